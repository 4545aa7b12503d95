#include "tests/soak/views.h"

#include "common/base/memory.h"
#include "tests/truth/truth.h"
#include "tests/truth/wholeness.h"

#define RESTING_ERROR 0.003f  // m
#define LEVER 0.5f            // m from the centre, at which an error of orientation is measured

void view_check_finite(const View *view, const char *name, Findings *findings) {
    const char *what = isfinite(view->tick) ? NULL : "a tick";
    for (size_t i = 0; i < view->body_count; i++)
        if (!pose_is_finite(view->bodies[i].pose)) what = "a body";
    for (size_t i = 0; i < view->shot_count; i++)
        if (!vec3_is_finite(view->shots[i].position)) what = "a shot";
    for (size_t i = 0; i < view->player_count; i++)
        if (!pose_is_finite(view->players[i].camera)) what = "a player";
    if (what) findings_add(findings, CHECK_FINITE, "%s draws %s that is not finite", name, what);
}

void view_check_players(const View *view, const char *name, uint32_t own_id,
                        const Attendance *attendance, Findings *findings) {
    bool is_drawn[MAX_PLAYERS] = {0};
    for (size_t i = 0; i < view->player_count; i++) is_drawn[view->players[i].id] = true;
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        uint64_t absence = findings->tick - attendance->seen[id];
        if (is_drawn[id] && (id == own_id || absence >= SETTLED_TICKS))
            findings_add(findings, CHECK_CONVERGENCE, "%s draws a player who is not there", name);
        if (!is_drawn[id] && id != own_id && attendance->is_live[id])
            findings_add(findings, CHECK_CONVERGENCE, "%s does not draw every other player", name);
    }
}

size_t view_check_pieces(const View *view, const char *name, const Game *game, Findings *findings) {
    Wholeness wholeness = wholeness_of(view, game);
    if (wholeness.error > WHOLE_ERROR)
        findings_add(findings, CHECK_PIECES, "%s draws body %u %.1f mm out of its piece", name,
                     wholeness.culprit, 1000 * (double)wholeness.error);
    return wholeness.compared;
}

static bool has_settled(const Game *game, uint64_t changed) {
    return game->tick - changed >= SETTLED_TICKS;
}

static float pose_error(Pose a, Pose b) {
    Quat turn = quat_mul(a.orientation, quat_conjugate(b.orientation));
    float chord = 2 * LEVER * vec3_length(vec3(turn.x, turn.y, turn.z));
    return float_max(vec3_distance(a.position, b.position), chord);
}

/// Their slots are the sessions' secret, so each is matched with the nearest that is drawn.
static size_t check_props(const ViewBody *drawn, size_t count, const char *name, const Game *game,
                          const WorldWatch *watch, Findings *findings) {
    size_t compared = 0;
    for (size_t i = 0; i < game->entities.live_props.count; i++) {
        EntityId id = game->entities.live_props.items[i];
        if (!has_settled(game, watch->entities.items[id].changed)) continue;
        float error = INFINITY;
        for (size_t k = 0; k < count; k++)
            error = float_min(error, pose_error(drawn[k].pose, true_pose(game, id)));
        if (error > RESTING_ERROR)
            findings_add(findings, CHECK_CONVERGENCE, "%s draws no prop where %u rests", name, id);
        compared++;
    }
    if (count > game->entities.live_props.count)
        findings_add(findings, CHECK_CONVERGENCE,
                     "%s draws body %u, which the world never had or has lost", name,
                     drawn[count - 1].id);
    return compared;
}

static bool has_side_settled(const Game *game, const WorldWatch *watch, const JointSide *side) {
    return side->body == NO_ENTITY || has_settled(game, watch->entities.items[side->body].changed);
}

/// A joint ends only as its bodies change. It comes back only by a jump, which counts as a shot.
static void check_joints(const View *view, const char *name, const Game *game,
                         const WorldWatch *watch, Findings *findings) {
    size_t next = 0;
    for (JointId id = 0; id < game->joints.count; id++) {
        const Joint *joint = &game->joints.items[id];
        bool is_drawn = next < view->joint_count && view->joints[next].id == id;
        next += is_drawn;
        bool is_settled =
            has_side_settled(game, watch, &joint->a) && has_side_settled(game, watch, &joint->b);
        if (joint->status != JOINT_WHOLE && is_drawn && is_settled)
            findings_add(findings, CHECK_CONVERGENCE, "%s draws joint %u, which has ended", name,
                         id);
        if (joint->status == JOINT_WHOLE && !is_drawn
            && (is_settled || has_settled(game, watch->shot_seen)))
            findings_add(findings, CHECK_CONVERGENCE, "%s does not draw joint %u", name, id);
    }
}

/// Bodies that share a description and a shape are compared once.
static void check_shapes(const View *view, const char *name, const Game *game, Findings *findings) {
    const void **compared = memory_allocate(MAX_SHAPES, sizeof *compared);  // by data id
    for (size_t i = 0; i < view->body_count && view->bodies[i].id < game->body_count; i++) {
        const ViewBody *body = &view->bodies[i];
        tp_shape shape = game->entities.items[body->id].shape;
        if (!game->entities.items[body->id].is_alive) continue;
        if (shape_kind_has_data(body->desc.shape) && shape.geometry) {
            if (compared[body->desc.data_id] == shape.geometry) continue;
            compared[body->desc.data_id] = shape.geometry;
        }
        const char *fault = shape_fault(view->shapes, &body->desc, shape);
        if (fault)
            findings_add(findings, CHECK_CONVERGENCE, "%s draws body %u %s", name, body->id, fault);
    }
    free(compared);
}

size_t view_check_convergence(const View *view, const char *name, const Game *game,
                              const WorldWatch *watch, Findings *findings) {
    size_t next = 0, compared = 0;
    for (EntityId id = 0; id < game->body_count; id++) {
        const ViewBody *drawn =
            next < view->body_count && view->bodies[next].id == id ? &view->bodies[next++] : NULL;
        bool is_settled = has_settled(game, watch->entities.items[id].changed);
        if (!game->entities.items[id].is_alive) {
            if (drawn && is_settled)
                findings_add(findings, CHECK_CONVERGENCE, "%s draws body %u, which is gone", name,
                             id);
        } else if (!drawn) {
            findings_add(findings, CHECK_CONVERGENCE, "%s does not draw body %u", name, id);
        } else if (is_settled) {
            compared++;
            float error = pose_error(drawn->pose, true_pose(game, id));
            if (error > RESTING_ERROR)
                findings_add(findings, CHECK_CONVERGENCE,
                             "%s draws body %u %.1f mm from where it rests", name, id,
                             1000 * (double)error);
        }
    }
    check_shapes(view, name, game, findings);
    const ViewBody *props = next < view->body_count ? &view->bodies[next] : NULL;
    compared +=
        check_props(props, props ? view->body_count - next : 0, name, game, watch, findings);
    check_joints(view, name, game, watch, findings);
    if (view->shot_count > 0 && has_settled(game, watch->shot_seen))
        findings_add(findings, CHECK_CONVERGENCE, "%s draws %zu shots, and there are none", name,
                     view->shot_count);
    return compared;
}
