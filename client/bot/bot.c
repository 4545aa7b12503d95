#include "client/bot/bot.h"

#include "client/session/aim/terrain.h"
#include "common/protocol/ballistics.h"

#define FLYING_SPEED 12.0f  // m/s
#define CLEARANCE 3.0f      // m, over terrain

enum { TARGET_SAMPLES = 6, MAX_DRAWS = 32, AIMING_PASSES = 6 };

Bot bot_create(BotConfig config, uint64_t seed) {
    return (Bot){.config = config, .random = {seed}};
}

// Aims above the target by as much as the shot will drop, which in turn depends on the aim.
Quat bot_aim(const ShotSpec *spec, Vec3 eye, Vec3 target) {
    Vec3 offset = vec3_sub(target, eye), line = offset;
    for (int pass = 0; pass < AIMING_PASSES; pass++) {
        float seconds = float_min(vec3_length(line) / vec3_length(spec->muzzle_velocity), 3);
        line = vec3_add_scaled(offset, spec->acceleration, -0.5f * seconds * seconds);
    }
    return ballistics_launch_along(spec, line);
}

Vec3 bot_lift_over_terrain(ClientSession *session, Vec3 point, Nanoseconds now) {
    if (client_session_shapes(session)->triangle_count == 0) return point;
    ViewTerrain terrain =
        terrain_of(client_session_view(session, client_session_view_tick(session, now)));
    Vec3 sky = {point.x, CAMERA_RANGE - CLEARANCE, point.z};
    CastHit top;
    if (terrain_buries(&terrain, point) && terrain_find_floor(&terrain, sky, sky.y - point.y, &top))
        point.y = top.point.y + CLEARANCE;
    terrain_free(&terrain);
    return point;
}

/// The nearest of a few bodies that can move, drawn at random. Returns false if none turns up.
static bool pick_body(Bot *bot, const ClientSession *session, int samples, Vec3 *position) {
    uint32_t count = client_session_world(session)->body_count;
    float nearest = INFINITY;
    for (int draw = 0; draw < MAX_DRAWS && samples > 0 && count > 0; draw++) {
        ViewBody body;
        if (!client_session_find_body(session, random_below(&bot->random, count), &body)
            || body.desc.is_static)
            continue;
        samples--;
        float distance = vec3_distance(body.pose.position, bot->camera.position);
        if (distance >= nearest) continue;
        nearest = distance;
        *position = body.pose.position;
    }
    return isfinite(nearest);
}

/// Somewhere above `centre` and to one side of it.
static Vec3 vantage_point(Bot *bot, Vec3 centre) {
    float bearing = random_between(&bot->random, 0, 2 * PI);
    float distance = random_between(&bot->random, 8, 14);
    return vec3_add(centre, vec3(distance * cosf(bearing), random_between(&bot->random, 4, 9),
                                 distance * sinf(bearing)));
}

static void join(Bot *bot, Nanoseconds now) {
    bot->cease_fire_at = now + time_from_seconds(bot->config.fire_for);
    // Bots that join together should not all fire in the same tick.
    if (bot->config.fire_rate > 0)
        bot->fire_at = now
                       + time_from_seconds((double)random_between(&bot->random, 0.5f, 1.5f)
                                           / bot->config.fire_rate);
    bot->next_shot = (ShotType)random_below(&bot->random, SHOT_TYPE_COUNT);
}

static void enter_world(Bot *bot, const ClientSession *session, Nanoseconds now) {
    const WorldInfo *world = client_session_world(session);
    bot->world_number = client_session_world_number(session);
    bot->played_at = now;
    bot->camera = bot->config.holds_camera ? bot->config.camera : world->start_view;
    if (!bot->config.holds_camera) bot->camera.position = vantage_point(bot, bot->camera.position);
    bot->destination = bot->camera.position;
    bot->target =
        vec3_add(bot->camera.position, quat_rotate(bot->camera.orientation, vec3(0, 0, -20)));
}

static void fly(Bot *bot, ClientSession *session, Nanoseconds now) {
    float seconds = (float)time_to_seconds(now - bot->played_at);
    Vec3 way = vec3_sub(bot->destination, bot->camera.position);
    float distance = vec3_length(way), stride = FLYING_SPEED * seconds;
    if (distance > stride)
        bot->camera.position = vec3_add_scaled(bot->camera.position, way, stride / distance);
    else if (pick_body(bot, session, 1, &bot->target))
        bot->destination = bot_lift_over_terrain(session, vantage_point(bot, bot->target), now);
    Quat wanted = look_along(vec3_sub(bot->target, bot->camera.position), 0);
    bot->camera.orientation =
        quat_nlerp(bot->camera.orientation, wanted, float_min(5 * seconds, 1));
}

static void fire(Bot *bot, ClientSession *session, Nanoseconds now) {
    if (!bot->config.holds_camera) {
        pick_body(bot, session, TARGET_SAMPLES, &bot->target);
        ShotSpec shot = shot_tuned(&client_session_world(session)->tunings, bot->next_shot);
        bot->camera.orientation = bot_aim(&shot, bot->camera.position, bot->target);
        client_session_set_camera(session, bot->camera);
    }
    if (!client_session_fire(session, bot->next_shot, now)) return;
    bot->next_shot = (ShotType)((bot->next_shot + 1) % SHOT_TYPE_COUNT);
    bot->fire_at += time_from_seconds(1 / bot->config.fire_rate);
    if (bot->fire_at < now - SECOND) bot->fire_at = now - SECOND;
}

void bot_play(Bot *bot, ClientSession *session, Nanoseconds now) {
    if (client_session_state(session) != CLIENT_PLAYING) return;
    if (bot->world_number == 0) join(bot, now);
    if (bot->world_number != client_session_world_number(session)) enter_world(bot, session, now);
    if (!bot->config.holds_camera) fly(bot, session, now);
    bot->played_at = now;
    client_session_set_camera(session, bot->camera);
    if (bot->config.fire_rate > 0 && now >= bot->fire_at && now < bot->cease_fire_at
        && client_session_cooldown(session, now) == 0)
        fire(bot, session, now);
}
