#include "server/game/modes/ties.h"

#include <string.h>

#include "common/base/memory.h"

static bool holds(const Joint *joint, TieKind kind) {
    return joint->status == JOINT_WHOLE && (kind == TIES_WHOLE || !joint->can_break);
}

static bool is_fixed(const Game *game, EntityId id, TieKind kind) {
    if (id == NO_ENTITY || !entity_is_dynamic(&game->entities.items[id])) return true;
    tp_piece piece;
    return kind == TIES_WHOLE
           && tp_body_get_piece(game->world, game->entities.items[id].body, &piece)
           && piece.is_anchored;
}

static void tie(const Game *game, EntityId body, TieKind kind, bool *is_tied, EntityIds *reached) {
    const Joints *joints = &game->joints;
    is_tied[body] = true;
    for (JointId id = joints_first(joints, body); id != NO_JOINT;
         id = joints_next(joints, id, body))
        if (holds(&joints->items[id], kind))
            array_push(reached, joint_other(&joints->items[id], body));
}

static void tie_piece(const Game *game, tp_body body, bool *is_tied, EntityIds *reached) {
    size_t count = tp_body_list_piece(game->world, body, NULL, 0);
    if (count == 0) return;
    tp_body *members = memory_allocate(count, sizeof *members);
    tp_body_list_piece(game->world, body, members, count);
    for (size_t i = 0; i < count; i++) {
        tp_body_state member;
        tp_body_get_state(game->world, members[i], &member);
        if (!is_tied[member.user_data])
            tie(game, (EntityId)member.user_data, TIES_WHOLE, is_tied, reached);
    }
    free(members);
}

void ties_find(const Game *game, TieKind kind, bool *is_tied) {
    const Joints *joints = &game->joints;
    memset(is_tied, 0, game->body_count * sizeof *is_tied);
    EntityIds reached = {0};
    for (JointId id = 0; id < joints->count; id++) {
        const Joint *joint = &joints->items[id];
        if (!holds(joint, kind)) continue;
        if (is_fixed(game, joint->a.body, kind)) array_push(&reached, joint->b.body);
        if (is_fixed(game, joint->b.body, kind)) array_push(&reached, joint->a.body);
    }
    while (reached.count > 0) {
        EntityId body = array_pop(&reached);
        if (is_fixed(game, body, kind) || is_tied[body]) continue;
        tie(game, body, kind, is_tied, &reached);
        if (kind == TIES_WHOLE) tie_piece(game, game->entities.items[body].body, is_tied, &reached);
    }
    array_free(&reached);
}
