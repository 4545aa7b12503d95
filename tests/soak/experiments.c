#include "tests/soak/experiments.h"

static WorldSettings choose_world_settings(Random *random) {
    WorldSettings world_settings = {.friction = -1, .restitution = -1};
    world_settings.gravity.y = -random_between(random, 2, 15);
    if (random_below(random, 2)) world_settings.friction = random_between(random, 0.1f, 1);
    if (random_below(random, 2)) world_settings.restitution = random_between(random, 0, 0.5f);
    world_settings.iterations = 4 + random_below(random, 9);
    return world_settings;
}

static ShapeDesc choose_shape(Random *random) {
    ShapeDesc desc = {.shape = (ShapeKind)random_below(random, PROP_KIND_COUNT)};
    float size = random_between(random, 0.2f, 1);
    if (desc.shape == SHAPE_BOX)
        desc.size = vec3(size, 2 * size, 1);
    else
        desc.radius = size / 2;
    if (desc.shape == SHAPE_CAPSULE) desc.length = 1;
    return desc;
}

static LabRequest choose_request(const Game *game, Random *random) {
    // The world should run for most of the time.
    LabRequest request = {.kind = (LabRequestKind)random_below(random, LAB_RESTART + 4)};
    if (request.kind >= LAB_RESTART) request.kind = LAB_PLAY;
    request.ticks = (int32_t)random_below(random, 150) - 120;
    request.tick = random_below(random, (uint32_t)(game->tick - game->first_tick) + 300);
    request.slowness = random_below(random, 2) ? 1 : 2 + random_below(random, 6);
    request.world_settings = choose_world_settings(random);
    request.desc = choose_shape(random);
    bool is_prop = game->body_count == 0 || random_below(random, 2);
    request.slot = FIRST_BODY_SLOT
                   + (is_prop ? game->body_count + random_below(random, 3)
                              : random_below(random, game->body_count));
    // A prop drops from above the scene, since one that began inside a body would gain energy.
    if (request.kind == LAB_SPAWN)
        request.point = vec3_add_scaled(vec3(0, 40, 0), random_direction(random), 10);
    return request;
}

void experiments_ask(Crowd *crowd, const Game *game, Random *random) {
    if (crowd->guest_count == 0 || random_below(random, TICKS_PER_SECOND) > 0) return;
    Guest *guest = &crowd->guests[random_below(random, crowd->guest_count)];
    LabRequest request = choose_request(game, random);
    if (guest_is_playing(guest) && !guest->is_stalled) client_session_ask(guest->session, &request);
}

bool experiments_follow(Lab *lab, const SessionEvent *event) {
    if (event->kind == SESSION_LEFT) grabs_release(&lab->grabs, event->player);
    LabAction action = {event->request, event->entity, event->player, event->info.camera};
    return event->kind == SESSION_LAB
           && timeline_request(&lab->live.timeline, &action, &(Error){0});
}

void experiments_move_hands(Lab *lab, const Sessions *sessions) {
    PlayerInfo info;
    for (uint32_t player = 0; lab->grabs.count > 0 && player < MAX_PLAYERS; player++)
        if (sessions_player(sessions, player, &info)) grabs_move(&lab->grabs, player, info.camera);
}

void experiments_end(Lab *lab) {
    lab->grabs = (Grabs){0};
    timeline_request(&lab->live.timeline, &(LabAction){.request = {LAB_SEEK, .tick = MAX_LAB_TICK}},
                     &(Error){0});
}
