#include "client/session/viewer.h"

// A frame finds the tracks out of the cache, and too far apart for the CPU to guess the next. Each
// one's head is fetched first, since it says which states will be read.
static void fetch_ahead(const Replica *replica, uint32_t id) {
    enum { AHEAD = 8 };
    if (id + 2 * AHEAD >= replica->world.body_count) return;
    const Track *track = &replica->tracks[FIRST_BODY_SLOT + id + AHEAD];
    __builtin_prefetch(track + AHEAD);
    for (uint32_t age = 0; age < 2; age++) {
        __builtin_prefetch(track_state(track, age));
        __builtin_prefetch(&track_state(track, age)->warning);
    }
}

static void list_bodies(Viewer *viewer, const Replica *replica, double tick) {
    array_clear(&viewer->bodies);
    array_reserve(&viewer->bodies, replica->world.body_count);
    for (uint32_t id = 0; id < replica->world.body_count; id++) {
        fetch_ahead(replica, id);
        ViewBody *body = &viewer->bodies.items[viewer->bodies.count];
        if (!replica_body_at(replica, id, tick, &body->pose)) continue;
        body->id = id;
        body->look = replica->bodies[id].look;
        viewer->bodies.count++;
    }
}

static void list_shots(Viewer *viewer, const Replica *replica, const OwnShots *own, double tick) {
    array_reserve(&viewer->shots, OWN_SHOT_LIMIT);
    viewer->shots.count = own_shots_view(own, replica, tick, viewer->shots.items);
    for (uint32_t i = 0; i < MAX_SHOTS; i++) {
        const KnownShot *shot = &replica->shots[i];
        Vec3 position;
        if (shot->is_own || !replica_shot_at(replica, FIRST_SHOT_SLOT + i, tick, 0, &position))
            continue;
        // The top bit is for the player's own shots.
        uint32_t id = ((uint32_t)shot->birth_tick * MAX_SHOTS + i) & INT32_MAX;
        array_push(&viewer->shots,
                   (ViewShot){id, shot->type, position, false, FIRST_SHOT_SLOT + i});
    }
}

static void list_players(Viewer *viewer, const Replica *replica, double tick) {
    array_clear(&viewer->players);
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        Pose camera;
        if (replica_player_at(replica, id, tick, &camera))
            array_push(&viewer->players, (ViewPlayer){id, camera});
    }
}

void viewer_look(Viewer *viewer, const Replica *replica, const OwnShots *own_shots, double tick) {
    list_bodies(viewer, replica, tick);
    list_shots(viewer, replica, own_shots, tick);
    list_players(viewer, replica, tick);
    viewer->view = (View){tick,
                          viewer->bodies.items,
                          viewer->bodies.count,
                          viewer->shots.items,
                          viewer->shots.count,
                          viewer->players.items,
                          viewer->players.count};
}

void viewer_free(Viewer *viewer) {
    array_free(&viewer->bodies);
    array_free(&viewer->shots);
    array_free(&viewer->players);
}
