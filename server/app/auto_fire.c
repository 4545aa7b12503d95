#include "server/app/auto_fire.h"

#define FLIGHT_TICKS 42.0f
#define ELEVATION 0.04f      // rad, at the muzzle; the shot has begun to fall when it hits
#define WIDEST_ANGLE 0.9f    // rad to either side of the scene's line of sight
#define STANDING_SPEED 1.0f  // m/s

enum { CANDIDATES = 12, HOLD_TICKS = 30 };  // a film opens on the scene as it was built

static const Vec3 RIGHT = {1, 0, 0}, UP = {0, 1, 0};

// The highest of a few, so that tall things go first and yet not always the same one.
static bool choose_target(AutoFire *auto_fire, const Game *game, Vec3 *target) {
    bool is_found = false;
    for (int i = 0; i < CANDIDATES && game->body_count > 0; i++) {
        EntityId id = random_below(&auto_fire->random, game->body_count);
        if (!game_has_body(game, id) || game->entities.items[id].is_static) continue;
        EntityState state = game_entity_state(game, id);
        if (is_found
            && (vec3_length(state.velocity) > STANDING_SPEED || state.pose.position.y < target->y))
            continue;
        *target = state.pose.position;
        is_found = true;
    }
    // Low, so that what is above falls.
    float radius = shot_spec(SHOT_ARTILLERY)->radius;
    if (is_found && game->has_ground) target->y = float_max(0.35f * target->y, radius);
    return is_found;
}

// The muzzle is put where the shot must start to arrive, which needs no aiming.
bool auto_fire_next(AutoFire *auto_fire, const Game *game, GameCommand *command) {
    double due =
        ((double)(game->tick - game->first_tick) - HOLD_TICKS) * auto_fire->shots_per_second;
    if (auto_fire->shots_per_second == 0 || due < (double)auto_fire->shots_fired * TICKS_PER_SECOND)
        return false;
    uint32_t number = auto_fire->shots_fired++;
    Vec3 target;
    if (!choose_target(auto_fire, game, &target)) return false;

    Vec3 back = quat_rotate(game->start_view.orientation, vec3(0, 0, 1));
    Vec3 muzzle = shot_spec(SHOT_ARTILLERY)->muzzle_velocity;
    float side = number % 2 ? 1 : -1;
    float heading =
        atan2f(back.x, back.z) + side * WIDEST_ANGLE * random_between(&auto_fire->random, 0.6f, 1);
    float pitch = ELEVATION - atan2f(muzzle.y, -muzzle.z);
    Pose camera = {.orientation = quat_mul(quat_from_axis_angle(UP, heading),
                                           quat_from_axis_angle(RIGHT, pitch))};
    camera.position = vec3_sub(target, shot_position_after(SHOT_ARTILLERY, camera, FLIGHT_TICKS));
    *command = (GameCommand){GAME_COMMAND_FIRE, .fire = {SHOT_ARTILLERY, 0, number, camera}};
    return game_command_is_valid(command);
}
