#include "client/bot/opponent.h"

#include "client/session/spawn.h"
#include "common/base/memory.h"

#define FLYING_SPEED 6.0f    // m/s
#define TURNING_RATE 6.0f    // of what is left to turn, per second
#define SHORTEST_PAUSE 1.2f  // s between shots, and before the first
#define LONGEST_PAUSE 2.6f
#define WORST_AIM 0.07f       // m off the target for each m of range
#define STANDING_WITHIN 0.2f  // m of where a body was first seen

// A shell can fell a whole structure, and would end a round before the people had taken aim.
#define ARTILLERY_HELD_FOR (30 * SECOND)

enum { HOMES_PER_TURN = 512, MAX_DRAWS = 256, CANDIDATES = 3 };

Name opponent_name(uint64_t number) {
    static const char *const names[] = {
        "Rubble (bot)", "Mortar (bot)", "Wobble (bot)", "Pebble (bot)",
        "Tumble (bot)", "Gravel (bot)", "Chisel (bot)", "Mallet (bot)",
        "Cobble (bot)", "Lintel (bot)", "Trowel (bot)", "Girder (bot)",
        "Flint (bot)",  "Slate (bot)",  "Rivet (bot)",  "Dusty (bot)"};
    return name_from(names[number % COUNT_OF(names)]);
}

Opponent opponent_create(uint64_t seed) {
    return (Opponent){.random = {seed}};
}

void opponent_destroy(Opponent *opponent) {
    array_free(&opponent->homes);
}

static void pause_from(Opponent *opponent, Nanoseconds now) {
    float seconds = random_between(&opponent->random, SHORTEST_PAUSE, LONGEST_PAUSE);
    opponent->fire_at = now + time_from_seconds((double)seconds);
}

static void enter_world(Opponent *opponent, const ClientSession *session, Nanoseconds now) {
    const WorldInfo *world = client_session_world(session);
    opponent->world_number = client_session_world_number(session);
    opponent->played_at = opponent->round_began_at = now;
    opponent->has_target = false;
    array_clear(&opponent->homes);
    array_resize(&opponent->homes, world->body_count);
    pause_from(opponent, now);

    opponent->camera = spawn_pose(world, client_session_player(session));
    opponent->destination = opponent->camera.position;
}

/// Notes where some more of the bodies stand. Before a round, they may yet be settling.
static void note_homes(Opponent *opponent, const ClientSession *session, bool is_settling) {
    uint32_t count = (uint32_t)opponent->homes.count;
    for (uint32_t i = 0; i < HOMES_PER_TURN && i < count; i++) {
        uint32_t id = opponent->next_home++ % count;
        Home *home = &opponent->homes.items[id];
        ViewBody body;
        if ((is_settling || !home->is_known) && client_session_find_body(session, id, &body))
            *home = (Home){body.pose.position, true};
    }
}

/// The nearest of a few bodies that stand, or of any that can move if none such turns up.
static bool pick_target(Opponent *opponent, const ClientSession *session) {
    uint32_t count = (uint32_t)opponent->homes.count;
    float least = INFINITY;
    for (int draw = 0, found = 0; draw < MAX_DRAWS && found < CANDIDATES && count > 0; draw++) {
        uint32_t id = random_below(&opponent->random, count);
        ViewBody body;
        if (!client_session_find_body(session, id, &body) || body.desc.is_static) continue;
        const Home *home = &opponent->homes.items[id];
        bool stands =
            !home->is_known || vec3_distance(body.pose.position, home->position) < STANDING_WITHIN;
        found += stands;
        float cost = vec3_distance(body.pose.position, opponent->camera.position)
                     + (stands ? 0 : 4 * CAMERA_RANGE);
        if (cost >= least) continue;
        least = cost;
        opponent->target = body.pose.position;
    }
    return isfinite(least);
}

static ShotType pick_shot(Opponent *opponent, Nanoseconds now) {
    static const ShotType habits[] = {SHOT_PISTOL,    SHOT_PISTOL,   SHOT_PISTOL,   SHOT_ARTILLERY,
                                      SHOT_ARTILLERY, SHOT_FIREBALL, SHOT_FIREBALL, SHOT_LASER};
    ShotType shot = habits[random_below(&opponent->random, COUNT_OF(habits))];
    bool is_early = now - opponent->round_began_at < ARTILLERY_HELD_FOR;
    return shot == SHOT_ARTILLERY && is_early ? SHOT_PISTOL : shot;
}

static void plan_shot(Opponent *opponent, ClientSession *session, Nanoseconds now) {
    Random *random = &opponent->random;
    opponent->has_target = pick_target(opponent, session);
    if (!opponent->has_target) return;
    opponent->shot = shot_tuned(&client_session_world(session)->tunings, pick_shot(opponent, now));

    Vec3 back = vec3_sub(opponent->camera.position, opponent->target);
    float bearing = atan2f(back.z, back.x) + random_between(random, -0.4f, 0.4f);
    float range = random_between(random, 12, 18);
    Vec3 place =
        vec3_add(opponent->target,
                 vec3(range * cosf(bearing), random_between(random, 2, 6), range * sinf(bearing)));
    place = bot_lift_over_terrain(session, place, now);
    Vec3 edge = vec3(CAMERA_RANGE, CAMERA_RANGE, CAMERA_RANGE);
    opponent->destination = vec3_min(vec3_max(place, vec3_negate(edge)), edge);

    float miss = vec3_length(back) * random_between(random, 0, WORST_AIM);
    opponent->target = vec3_add_scaled(opponent->target, random_direction(random), miss);
}

static void move(Opponent *opponent, float seconds) {
    Pose *camera = &opponent->camera;
    float distance = vec3_distance(opponent->destination, camera->position);
    float stride = float_min(FLYING_SPEED, distance) * seconds;  // it slows as it arrives
    if (distance > stride)
        camera->position = vec3_lerp(camera->position, opponent->destination, stride / distance);
    Quat wanted = bot_aim(&opponent->shot, camera->position, opponent->target);
    camera->orientation =
        quat_nlerp(camera->orientation, wanted, float_min(TURNING_RATE * seconds, 1));
}

void opponent_play(Opponent *opponent, ClientSession *session, Nanoseconds now) {
    if (client_session_state(session) != CLIENT_PLAYING) return;
    if (opponent->world_number != client_session_world_number(session))
        enter_world(opponent, session, now);
    const Round *round = &client_session_roster(session)->round;
    note_homes(opponent, session, round->phase == PHASE_COUNTDOWN);

    if (round->mode == MODE_PAR || round->phase != PHASE_PLAYING) {
        opponent->has_target = false;
        opponent->round_began_at = now;
    } else if (!opponent->has_target) {
        plan_shot(opponent, session, now);
        pause_from(opponent, now);
    }
    if (opponent->has_target) move(opponent, (float)time_to_seconds(now - opponent->played_at));
    opponent->played_at = now;
    client_session_set_camera(session, opponent->camera);
    if (opponent->has_target && now >= opponent->fire_at
        && client_session_fire(session, opponent->shot.type, now))
        opponent->has_target = false;
}
