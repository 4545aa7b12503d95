#include "tests/network/view_error.h"

#include "tests/support/angles.h"
#include "tests/truth/truth.h"

#define HALF_HEIGHT 0.57735f  // of the screen, at a depth of 1
#define HALF_WIDTH (HALF_HEIGHT * 16 / 9)
#define PIXELS_PER_RADIAN (540 / HALF_HEIGHT)

static bool is_in_view(Pose camera, Vec3 position) {
    Vec3 p = quat_unrotate(camera.orientation, vec3_sub(position, camera.position));
    return -p.z > 1 && fabsf(p.x) < -p.z * HALF_WIDTH && fabsf(p.y) < -p.z * HALF_HEIGHT;
}

void view_error_sample(ViewError *error, const Rig *rig) {
    if (error->is_waiting) return;
    array_clear(&error->truth);
    for (EntityId id = 0; id < rig->game.body_count; id++) {
        if (!rig->game.entities.items[id].is_alive) continue;
        EntityState state = game_entity_state(&rig->game, id);
        if (vec3_length(state.velocity) <= 0.05f) continue;
        state.pose = true_pose(&rig->game, id);
        if (is_in_view(error->camera, state.pose.position)) array_push(&error->truth, state);
    }
    error->tick = rig->game.tick;
    error->stepped_at = rig->now - rig->tick_length;
    error->is_waiting = true;
}

static float pixels_between(Pose camera, Pose truth, Pose drawn) {
    float metres = vec3_distance(truth.position, drawn.position)
                   + 0.6f * angle_between(truth.orientation, drawn.orientation);
    return PIXELS_PER_RADIAN * metres / vec3_distance(truth.position, camera.position);
}

void view_error_update(ViewError *error, const Rig *rig, const RigClient *client) {
    if (!error->is_waiting
        || client_session_view_tick(client->session, rig->now) < (double)error->tick)
        return;
    error->is_waiting = false;
    if (rig->now - error->stepped_at > error->longest_delay)
        error->longest_delay = rig->now - error->stepped_at;

    const View *view = client_session_view(client->session, (double)error->tick);
    size_t next = 0;
    for (size_t i = 0; i < error->truth.count; i++) {
        const EntityState *truth = &error->truth.items[i];
        while (next < view->body_count && view->bodies[next].id < truth->id) next++;
        bool is_drawn = next < view->body_count && view->bodies[next].id == truth->id;
        array_push(&error->pixels,
                   is_drawn ? pixels_between(error->camera, truth->pose, view->bodies[next].pose)
                            : INFINITY);
    }
}

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float view_error_percentile(ViewError *error, double fraction) {
    if (error->pixels.count == 0) return NAN;
    qsort(error->pixels.items, error->pixels.count, sizeof(float), compare_floats);
    return error->pixels.items[(size_t)(fraction * (double)error->pixels.count)];
}

void view_error_free(ViewError *error) {
    array_free(&error->truth);
    array_free(&error->pixels);
}
