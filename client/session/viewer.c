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
        __builtin_prefetch(&track_state(track, age)->headroom);
    }
}

static void list_bodies(Viewer *viewer, const Replica *replica, double tick) {
    array_clear(&viewer->bodies);
    array_reserve(&viewer->bodies, replica->body_end);
    array_reserve(&viewer->bondings, replica->body_end);
    for (uint32_t id = 0; id < replica->body_end; id++) {
        fetch_ahead(replica, id);
        ViewBody *body = &viewer->bodies.items[viewer->bodies.count];
        Bonding *bonding = &viewer->bondings.items[viewer->bodies.count];
        if (!replica_body_at(replica, id, tick, &body->pose, bonding)) continue;
        body->id = id;
        body->desc = replica->bodies[id].desc;
        viewer->bodies.count++;
    }
}

static bool is_settled(const Replica *replica, const JointAnchor *side, double tick) {
    return side->body == JOINT_WORLD
           || track_is_settled(&replica->tracks[FIRST_BODY_SLOT + side->body], tick);
}

static void list_joints(Viewer *viewer, const Replica *replica, double tick) {
    array_clear(&viewer->joints);
    for (uint32_t id = 0; id < replica->joints.count; id++) {
        const KnownJoint *known = &replica->joints.items[id];
        double ended_for = tick - (double)known->whole_until;
        double shown_for = known->news == JOINT_NEWS_BROKEN ? BREAK_SHOWN_TICKS : 0;
        if (!known->is_described || tick < (double)known->whole_from || ended_for >= shown_for)
            continue;
        ViewJoint joint = {id, known->desc, .is_broken = ended_for >= 0};
        if (joint.is_broken) joint.broken_for = (float)ended_for * TICK_SECONDS;
        if (!view_joint_find_bodies(&joint, viewer->bodies.items, viewer->bodies.count)) continue;
        joint.is_settled = is_settled(replica, &joint.desc.sides[0], tick)
                           && is_settled(replica, &joint.desc.sides[1], tick);
        // To close the joint by moving one body would pull it out of its piece.
        for (int i = 0; i < 2; i++) {
            JointAnchor *side = &joint.desc.sides[i];
            if (side->body != JOINT_WORLD)
                side->is_fixed |= viewer->bondings.items[joint.places[i]] != BONDING_LOOSE;
        }
        array_push(&viewer->joints, joint);
    }
}

static void list_shots(Viewer *viewer, const Replica *replica, const OwnShots *own, double tick) {
    array_reserve(&viewer->shots, OWN_SHOT_LIMIT);
    viewer->shots.count = own_shots_view(own, replica, tick, viewer->shots.items);
    for (uint32_t i = 0; i < MAX_SHOTS; i++) {
        const KnownShot *shot = &replica->shots[i];
        Vec3 position;
        uint32_t slot = FIRST_SHOT_SLOT + i;
        if (!shot->is_known || !replica_shot_at(replica, slot, tick, 0, &position)
            || (shot->is_own && own_shots_cover(own, replica, slot)))
            continue;
        // The top bit is for the shots that are predicted.
        uint32_t id = ((uint32_t)shot->birth_tick * MAX_SHOTS + i) & INT32_MAX;
        // A recording has shots of whoever once had this player's place.
        bool is_own = shot->is_own && own->sent > 0;
        float radius = shot_tuned(&replica->world.tunings, shot->type).radius;
        array_push(&viewer->shots, (ViewShot){id, shot->type, position, is_own, slot, radius});
    }
}

static void list_players(Viewer *viewer, const Replica *replica, double tick) {
    array_clear(&viewer->players);
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        Pose camera;
        if (track_sample(&replica->tracks[id], (Sampling){tick, .first_tick = INT64_MIN}, &camera))
            array_push(&viewer->players, (ViewPlayer){id, camera});
    }
}

void viewer_update(Viewer *viewer, const Replica *replica, const OwnShots *own_shots, double tick) {
    list_bodies(viewer, replica, tick);
    list_joints(viewer, replica, tick);
    joint_projector_run(&viewer->projector, viewer->joints.items, viewer->joints.count,
                        viewer->bodies.items, viewer->bodies.count);
    list_shots(viewer, replica, own_shots, tick);
    list_players(viewer, replica, tick);
    viewer->view = (View){tick,
                          viewer->bodies.items,
                          viewer->bodies.count,
                          viewer->shots.items,
                          viewer->shots.count,
                          viewer->players.items,
                          viewer->players.count,
                          viewer->joints.items,
                          viewer->joints.count,
                          &replica->shapes,
                          .trees = &viewer->trees,
                          .bondings = viewer->bondings.items};
}

static void add_ghost(Viewer *viewer, const Replica *replica, uint32_t slot, ShapeDesc desc,
                      double tick) {
    const ReceivedState *state = track_state(&replica->tracks[slot], 0);
    if (state->motion.mode == MOTION_GONE) return;
    float age = (float)(tick - (double)state->tick) / TICKS_PER_SECOND;
    array_push(&viewer->ghost_items, (Ghost){slot, received_pose(state), desc, age});
}

void viewer_find_ghosts(Viewer *viewer, const Replica *replica, double tick) {
    array_clear(&viewer->ghost_items);
    for (uint32_t slot = FIRST_SHOT_SLOT; slot < FIRST_BODY_SLOT; slot++) {
        const KnownShot *shot = &replica->shots[slot - FIRST_SHOT_SLOT];
        if (!shot->is_known || replica_shot_is_removed(replica, slot, tick)) continue;
        ShapeDesc ball = {SHAPE_SPHERE,
                          .radius = shot_tuned(&replica->world.tunings, shot->type).radius};
        add_ghost(viewer, replica, slot, ball, tick);
    }
    for (uint32_t id = 0; id < replica->body_end; id++)
        if (replica->bodies[id].is_known)
            add_ghost(viewer, replica, FIRST_BODY_SLOT + id, replica->bodies[id].desc, tick);
    viewer->ghosts = (Ghosts){viewer->ghost_items.items, viewer->ghost_items.count};
}

void viewer_free(Viewer *viewer) {
    array_free(&viewer->ghost_items);
    array_free(&viewer->bodies);
    array_free(&viewer->bondings);
    array_free(&viewer->shots);
    array_free(&viewer->players);
    array_free(&viewer->joints);
    shape_trees_free(&viewer->trees);
    joint_projector_free(&viewer->projector);
}
