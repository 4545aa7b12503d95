#include "tests/server/scene/built_in/marksman.h"

#include "server/scene/convert.h"

#define CROWD_RADIUS 3.0f  // m
#define RANGE 5.0f         // m

enum { MAX_CANDIDATES = 200 };

static Vec3 centre_of(const Game *game, EntityId id) {
    return entity_centre(&game->entities.items[id], game_entity_state(game, id).pose);
}

void marksman_start(Marksman *marksman, Game *game) {
    *marksman = (Marksman){.game = game};
    falls_create(&marksman->falls, game);
    for (EntityId id = 0; id < game->body_count; id++)
        array_push(&marksman->homes, centre_of(game, id));
}

void marksman_free(Marksman *marksman) {
    falls_destroy(&marksman->falls);
    array_free(&marksman->homes);
}

static Vec3 choose_target(const Marksman *marksman) {
    const Game *game = marksman->game;
    ARRAY(Vec3) standing = {0};
    for (EntityId id = 0; id < game->body_count; id++) {
        if (!game->entities.items[id].is_alive || game->entities.items[id].is_static) continue;
        Vec3 position = centre_of(game, id);
        if (vec3_distance(position, marksman->homes.items[id]) < 0.2f)
            array_push(&standing, position);
    }
    Vec3 target = vec3(0, 0, 0);
    size_t most = 0;
    for (size_t i = 0; i < standing.count; i += 1 + standing.count / MAX_CANDIDATES) {
        size_t crowd = 0;
        for (size_t k = 0; k < standing.count; k++) {
            Vec3 way = vec3_sub(standing.items[k], standing.items[i]);
            crowd += way.y > -1 && way.x * way.x + way.z * way.z < CROWD_RADIUS * CROWD_RADIUS;
        }
        if (crowd <= most) continue;
        most = crowd;
        target = standing.items[i];
    }
    array_free(&standing);
    target.y = float_max(target.y, 0.7f);
    return target;
}

/// The shortest turn between two unit vectors that are not opposite.
static Quat turn_between(Vec3 from, Vec3 to) {
    Vec3 axis = vec3_cross(from, to);
    return quat_normalise((Quat){axis.x, axis.y, axis.z, 1 + vec3_dot(from, to)});
}

static Pose aim_along(const Game *game, ShotType type, Vec3 position, Vec3 way) {
    Vec3 muzzle = vec3_normalise_or(game_shot_spec(game, type).muzzle_velocity, vec3(0, 0, -1));
    return (Pose){position, turn_between(muzzle, way)};
}

Pose marksman_aim(const Marksman *marksman, ShotType type) {
    Vec3 target = choose_target(marksman), ahead = vec3(0, 0, -1);
    Vec3 side = marksman->game->start_view.position;
    Vec3 back = vec3_normalise_or(vec3(side.x - target.x, 0, side.z - target.z), ahead);
    back = vec3_normalise_or(vec3(back.x, 0.1f, back.z), ahead);
    Vec3 position = vec3_add_scaled(target, back, RANGE);
    while (tp_world_overlap(marksman->game->world, tp_sphere(1), vec3_to_physics(position),
                            quat_to_physics(quat_identity()), NULL, 0))
        position = vec3_add(position, back);
    return aim_along(marksman->game, type, position, vec3_negate(back));
}

static void step(Marksman *marksman, const GameCommands *commands) {
    static const ScorerId scorers[MAX_PLAYERS] = {0};
    game_step(marksman->game, commands);
    falls_observe(&marksman->falls, marksman->game, scorers);
}

void marksman_fire(Marksman *marksman, ShotType type, Pose camera) {
    GameCommand command = {GAME_COMMAND_FIRE, .fire = {.type = type, .camera = camera}};
    step(marksman, &(GameCommands){&command, 1, 1});
}

void marksman_fire_at(Marksman *marksman, ShotType type, Vec3 from, Vec3 target) {
    Vec3 way = vec3_normalise_or(vec3_sub(target, from), vec3(0, 0, -1));
    marksman_fire(marksman, type, aim_along(marksman->game, type, from, way));
}

void marksman_wait(Marksman *marksman, int ticks) {
    for (int i = 0; i < ticks; i++) step(marksman, NULL);
}
