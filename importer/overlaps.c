#include "importer/overlaps.h"

#include "common/protocol/limits.h"
#include "importer/shape/sets.h"
#include "server/scene/convert.h"

#define TOLERANCE 0.005f  // m
#define DEEP 0.1f         // of the thinner body's least width

typedef struct {
    uint32_t a, b;  // a < b
    float depth;    // m
    tp_vec3 point;
} Overlap;

typedef ARRAY(Overlap) Overlaps;

static void note_contact(void *context, const tp_contact *contact) {
    uint32_t a = (uint32_t)contact->user_data_a, b = (uint32_t)contact->user_data_b;
    for (int i = 0; i < contact->point_count; i++)
        if (contact->points[i].gap < -TOLERANCE / 10)
            array_push((Overlaps *)context,
                       (Overlap){a < b ? a : b, a < b ? b : a, -contact->points[i].gap,
                                 contact->points[i].position});
}

static int by_pair_deepest_first(const void *first, const void *second) {
    const Overlap *x = first, *y = second;
    if (x->a != y->a) return x->a < y->a ? -1 : 1;
    if (x->b != y->b) return x->b < y->b ? -1 : 1;
    return (x->depth < y->depth) - (x->depth > y->depth);
}

/// One for each pair, from the contacts of a first step.
static Overlaps find_overlaps(const SceneBodies *bodies) {
    tp_world_def space = tp_world_def_default();
    space.gravity.y = 0;
    space.has_ground = false;
    space.iterations = 1;
    tp_world *world = tp_world_create(&space);
    for (size_t i = 0; i < bodies->count; i++) {
        tp_body_def def = bodies->items[i].def;
        def.user_data = i;
        tp_world_add_body(world, &def);
    }
    tp_world_step(world);
    Overlaps all = {0};
    tp_world_visit_contacts(world, true, note_contact, &all);
    tp_world_destroy(world);
    if (all.count == 0) return all;

    qsort(all.items, all.count, sizeof *all.items, by_pair_deepest_first);
    size_t kept = 1;
    for (size_t i = 1; i < all.count; i++)
        if (all.items[i].a != all.items[kept - 1].a || all.items[i].b != all.items[kept - 1].b)
            all.items[kept++] = all.items[i];
    all.count = kept;
    return all;
}

static float least_width(tp_shape shape) {
    Vec3 extent = shape_extent(shape);
    return float_min(extent.x, float_min(extent.y, extent.z));
}

/// Both move, and the overlap is too deep to come from rough placing, from the fit of their hulls
/// or from thickening.
static bool is_meant(const Import *import, Overlap overlap) {
    const tp_body_def *a = &import->scene.bodies.items[overlap.a].def;
    const tp_body_def *b = &import->scene.bodies.items[overlap.b].def;
    float width = float_min(least_width(a->shape), least_width(b->shape));
    float growth = import->growths.items[overlap.a] + import->growths.items[overlap.b];
    return !a->is_static && !b->is_static && overlap.depth - growth > DEEP * width;
}

static void add_weld(Scene *scene, Overlap overlap) {
    SceneJoint weld = {
        .def = tp_weld((tp_body){0}, (tp_body){0}, overlap.point), .a = overlap.a, .b = overlap.b};
    array_push(&scene->joints, weld);
}

void overlaps_resolve(Import *import, bool welds) {
    Overlaps overlaps = find_overlaps(&import->scene.bodies);
    uint32_t *groups = sets_create(import->names.count);
    for (size_t i = 0; welds && i < overlaps.count; i++)
        if (is_meant(import, overlaps.items[i]))
            sets_join(groups, overlaps.items[i].a, overlaps.items[i].b);
    for (size_t i = 0; i < overlaps.count; i++) {
        Overlap overlap = overlaps.items[i];
        // Within a group even a shallow overlap needs a weld, which keeps the two from colliding.
        if (sets_find(groups, overlap.a) == sets_find(groups, overlap.b)
            && import->scene.joints.count < MAX_JOINTS)
            add_weld(&import->scene, overlap);
        else if (overlap.depth > TOLERANCE)
            warnings_add(&import->warnings,
                         "\"%s\" and \"%s\" overlap by %.2g m, and will be pushed apart",
                         import->names.items[overlap.a].text, import->names.items[overlap.b].text,
                         (double)overlap.depth);
    }
    free(groups);
    array_free(&overlaps);
}
