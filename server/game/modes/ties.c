#include "server/game/modes/ties.h"

#include <string.h>

static bool holds(const Joint *joint, TieKind kind) {
    return joint->status == JOINT_WHOLE && (kind == TIES_WHOLE || !joint->can_break);
}

static bool is_fixed(const Game *game, EntityId id) {
    return id == NO_ENTITY || !entity_is_dynamic(&game->entities.items[id]);
}

void ties_find(const Game *game, TieKind kind, bool *is_tied) {
    const Joints *joints = &game->joints;
    memset(is_tied, 0, game->body_count * sizeof *is_tied);
    EntityIds reached = {0};
    for (JointId id = 0; id < joints->count; id++) {
        const Joint *joint = &joints->items[id];
        if (!holds(joint, kind)) continue;
        if (is_fixed(game, joint->a.body)) array_push(&reached, joint->b.body);
        if (is_fixed(game, joint->b.body)) array_push(&reached, joint->a.body);
    }
    while (reached.count > 0) {
        EntityId body = array_pop(&reached);
        if (is_fixed(game, body) || is_tied[body]) continue;
        is_tied[body] = true;
        for (JointId id = joints_first(joints, body); id != NO_JOINT;
             id = joints_next(joints, id, body))
            if (holds(&joints->items[id], kind))
                array_push(&reached, joint_other(&joints->items[id], body));
    }
    array_free(&reached);
}
