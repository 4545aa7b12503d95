#include "server/physics/dynamics/filters.h"

void filters_set(Bodies *bodies, BodyId id, tp_filter filter) {
    if (filter.category == 0 && filter.mask == 0)
        filter = (tp_filter){TP_DEFAULT_CATEGORY, TP_ALL_CATEGORIES, filter.group};
    bodies->extras.items[id].filter = filter;
    bodies->flags.items[id] &= (BodyFlags)~BODY_FILTERED;
    if (filter.category != TP_DEFAULT_CATEGORY || filter.mask != TP_ALL_CATEGORIES
        || filter.group != 0)
        bodies->flags.items[id] |= BODY_FILTERED;
}

bool filters_allow(const Bodies *bodies, BodyId a, BodyId b) {
    tp_filter first = bodies->extras.items[a].filter, second = bodies->extras.items[b].filter;
    bool match = first.group != 0 && first.group == second.group
                     ? first.group > 0
                     : first.category & second.mask && second.category & first.mask;
    return match
           && !joints_forbid_collision(
               &bodies->joints, (BodyId[]){a, b},
               (BodyId[]){bodies_mover(bodies, a), bodies_mover(bodies, b)});
}

void filters_sift(const Bodies *bodies, BodyId id, Ids *others) {
    size_t kept = 0;
    for (size_t i = 0; i < others->count; i++)
        if (bodies_may_collide(bodies, id, others->items[i]))
            others->items[kept++] = others->items[i];
    others->count = kept;
}
