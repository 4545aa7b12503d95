#include "tests/truth/wholeness.h"

#include <topple/bonds.h>

#include "tests/truth/truth.h"

#define LEVER 0.5f  // m from the centre, at which an error of orientation is measured

/// The first body of a piece that is drawn, and the latest.
typedef struct {
    const ViewBody *first, *last;
} Landmarks;

static float chord_between(Quat a, Quat b) {
    Quat turn = quat_mul(a, quat_conjugate(b));
    return 2 * LEVER * vec3_length(vec3(turn.x, turn.y, turn.z));
}

/// Of `b` in the axes of `a`. The turn of a home is rounded too, which would swing a far neighbour
/// about, so beyond the lever only its distance counts in full.
static float error_between(const Game *game, const ViewBody *a, const ViewBody *b) {
    Pose true_a = true_pose(game, a->id), true_b = true_pose(game, b->id);
    Vec3 drawn = quat_unrotate(a->pose.orientation, vec3_sub(b->pose.position, a->pose.position));
    Vec3 truth = quat_unrotate(true_a.orientation, vec3_sub(true_b.position, true_a.position));
    float stretch = fabsf(vec3_length(drawn) - vec3_length(truth));
    float swing = vec3_distance(drawn, truth) / (1 + vec3_length(truth) / LEVER);
    float twist = chord_between(quat_mul(quat_conjugate(a->pose.orientation), b->pose.orientation),
                                quat_mul(quat_conjugate(true_a.orientation), true_b.orientation));
    return float_max(stretch, float_max(swing, twist));
}

static float error_in_place(const Game *game, const ViewBody *body) {
    Pose truth = true_pose(game, body->id);
    return float_max(vec3_distance(body->pose.position, truth.position),
                     chord_between(body->pose.orientation, truth.orientation));
}

Wholeness wholeness_of(const View *view, const Game *game) {
    Wholeness result = {0};
    if (tp_world_bond_count(game->world) == 0) return result;
    ARRAY(Landmarks) pieces = {0};  // by id
    for (size_t i = 0; i < view->body_count && view->bodies[i].id < game->body_count; i++) {
        const ViewBody *body = &view->bodies[i];
        const Entity *entity = &game->entities.items[body->id];
        tp_piece piece;
        if (!entity->is_alive || !tp_body_get_piece(game->world, entity->body, &piece)) continue;
        if (piece.id >= pieces.count) array_resize(&pieces, piece.id + 1);
        Landmarks *marks = &pieces.items[piece.id];
        if (!marks->first) *marks = (Landmarks){body, body};
        float error = piece.is_anchored ? error_in_place(game, body)
                                        : float_max(error_between(game, marks->first, body),
                                                    error_between(game, marks->last, body));
        marks->last = body;
        result.compared += !piece.is_anchored;
        if (error > result.error) result = (Wholeness){result.compared, error, body->id};
    }
    array_free(&pieces);
    return result;
}
