#include "client/session/replica.h"

#include "common/base/memory.h"
#include "common/base/prefetch.h"

void replica_begin_world(Replica *replica, const Welcome *welcome) {
    ShapeTable shapes = replica->shapes;
    shape_table_truncate(&shapes, welcome->kept_shapes);
    replica->shapes = (ShapeTable){0};
    replica_destroy(replica);

    const WorldInfo *world = &welcome->world;
    size_t bodies = (size_t)world->body_count + MAX_PROPS;
    *replica = (Replica){.world = *world,
                         .tracks = memory_allocate(FIRST_BODY_SLOT + bodies, sizeof(Track)),
                         .shots = memory_allocate(MAX_SHOTS, sizeof(KnownShot)),
                         .bodies = memory_allocate(bodies, sizeof(KnownBody)),
                         .props = memory_allocate(MAX_PROPS, sizeof(KnownProp)),
                         .body_end = world->body_count,
                         .pieces.body_count = world->body_count,
                         .shapes = shapes};
    for (uint32_t slot = 0; slot < MAX_PLAYERS; slot++)
        replica->tracks[slot].traits = traits_of_player();
}

void replica_destroy(Replica *replica) {
    free(replica->tracks);
    free(replica->shots);
    free(replica->bodies);
    free(replica->props);
    array_free(&replica->joints);
    known_pieces_free(&replica->pieces);
    shape_table_free(&replica->shapes);
    shape_receiver_free(&replica->shape_receiver);
    *replica = (Replica){0};
}

static bool has_traits(const Track *track) {
    return track->traits.radius > 0;
}

/// Sets `baseline` to the state that a delta is coded against, and to NULL for any other entry.
static bool can_apply(const Replica *replica, const Entry *entry, int64_t baseline_tick,
                      const ReceivedState **baseline) {
    const Track *track = &replica->tracks[entry->slot];
    *baseline = NULL;
    if (entry->home != HOME_NONE && entry->slot >= FIRST_BODY_SLOT + replica->world.body_count)
        return false;
    if (entry->code.mode == MOTION_GONE || entry->kind == ENTRY_INTRODUCTION) return true;
    if (entry->kind == ENTRY_ABSOLUTE) return has_traits(track);
    *baseline = track_baseline(track, baseline_tick);
    if (!*baseline) return false;
    prefetch(*baseline, sizeof(ReceivedState));
    return (*baseline)->motion.mode != MOTION_GONE;
}

/// Returns whether the shape is that of a new prop.
static bool introduce_prop(Replica *replica, uint32_t id, const ShapeDesc *desc, int64_t tick) {
    const KnownBody *body = &replica->bodies[id];
    KnownProp *prop = &replica->props[id - replica->world.body_count];
    if (body->is_known && tick <= prop->introduced_at) return false;
    prop->introduced_at = tick;
    if (body->is_known && shape_desc_is_same(&body->desc, desc)) return false;
    prop->first_tick = tick;
    if (id >= replica->body_end) replica->body_end = id + 1;
    return true;
}

static void introduce(Replica *replica, const Entry *entry, int64_t tick) {
    Track *track = &replica->tracks[entry->slot];
    if (slot_is_body(entry->slot)) {
        uint32_t id = entry->slot - FIRST_BODY_SLOT;
        KnownBody *body = &replica->bodies[id];
        bool is_new = id < replica->world.body_count
                          ? !body->is_known
                          : introduce_prop(replica, id, &entry->desc, tick);
        if (!is_new) return;
        *body = (KnownBody){true, entry->desc};
        track->traits = traits_of_body(&entry->desc, &replica->world);
        return;
    }
    KnownShot *shot = &replica->shots[entry->slot - FIRST_SHOT_SLOT];
    int64_t birth_tick = tick - entry->shot.age;
    if (shot->is_known && shot->birth_tick >= birth_tick) return;
    *shot =
        (KnownShot){true, entry->shot.is_own, (ShotType)entry->shot.type, birth_tick, INT64_MAX};
    track->traits = traits_of_shot(shot->type, &replica->world);
}

static void note_removed_shots(Replica *replica, const Update *update) {
    for (uint32_t i = update->piece_count;
         i < update->entry_count && !slot_is_body(update->entries[i].slot); i++) {
        uint32_t slot = update->entries[i].slot;
        const ReceivedState *newest = track_state(&replica->tracks[slot], 0);
        if (slot_is_shot(slot))
            replica->shots[slot - FIRST_SHOT_SLOT].removal_tick =
                newest->motion.mode == MOTION_GONE ? newest->tick : INT64_MAX;
    }
}

static void apply_joint(KnownJoint *joint, const JointEntry *entry, int64_t tick) {
    if (joint->is_heard_of && tick <= joint->heard_at) return;
    bool has_ended = joint->is_heard_of && joint->news != JOINT_NEWS_WHOLE;
    if (!joint->is_heard_of) joint->whole_from = INT64_MIN;
    joint->is_heard_of = true;
    joint->heard_at = tick;
    if (entry->news == JOINT_NEWS_WHOLE) {
        if (has_ended) joint->whole_from = tick;
        joint->whole_until = INT64_MAX;
        joint->desc = joint_decode(&entry->form, entry->body);
        joint->is_described = true;
    } else if (has_ended) {
        return;
    } else {
        joint->whole_until = tick - entry->age;
    }
    joint->news = (JointNews)entry->news;
}

static bool apply_joints(Replica *replica, const Update *update, int64_t tick) {
    const JointEntry *end = update->joints + update->joint_count;
    uint32_t body_count = replica->world.body_count;
    for (const JointEntry *entry = update->joints; entry < end; entry++)
        if (entry->news == JOINT_NEWS_WHOLE
            && (entry->body >= body_count
                || entry->body - (uint32_t)entry->form.span >= body_count))
            return false;
    for (const JointEntry *entry = update->joints; entry < end; entry++) {
        if (entry->id >= replica->joints.count) array_resize(&replica->joints, entry->id + 1);
        apply_joint(&replica->joints.items[entry->id], entry, tick);
    }
    return true;
}

/// All but those of pieces. `stamp` has what the update's states share.
static bool apply_entries(Replica *replica, const Update *update, ReceivedState stamp) {
    int64_t tick = stamp.tick;
    const Entry *entries = update->entries + update->piece_count;
    uint32_t count = update->entry_count - update->piece_count;
    if (count == 0) return true;
    if (entries[count - 1].slot >= FIRST_BODY_SLOT + replica->world.body_count + MAX_PROPS)
        return false;

    // Nearly every track is out of cache, so ask for them all before waiting for any.
    for (uint32_t i = 0; i < count; i++)
        prefetch(&replica->tracks[entries[i].slot], offsetof(Track, states));
    for (uint32_t i = 0; i < count; i++) {
        const Track *track = &replica->tracks[entries[i].slot];
        prefetch(track_state(track, 0), sizeof(ReceivedState));
        prefetch(track_state(track, KEPT_STATES - 1), sizeof(ReceivedState));
    }

    const ReceivedState *baselines[MAX_ENTRIES];
    for (uint32_t i = 0; i < count; i++)
        if (!can_apply(replica, &entries[i], tick - update->baseline_age, &baselines[i]))
            return false;

    Traits unknown = traits_of_player();  // any will do, for a thing that is gone before it came
    Coding codings[MAX_ENTRIES];
    for (uint32_t i = 0; i < count; i++) {
        const Track *track = &replica->tracks[entries[i].slot];
        if (entries[i].kind == ENTRY_INTRODUCTION) introduce(replica, &entries[i], tick);
        codings[i] = (Coding){(MotionCode *)&entries[i].code,
                              .traits = has_traits(track) ? &track->traits : &unknown};
        if (!baselines[i]) continue;
        codings[i].baseline = &baselines[i]->motion;
        codings[i].age = (uint32_t)(tick - baselines[i]->tick);
    }
    MotionState motions[MAX_ENTRIES];
    motions_decode(codings, count, motions);
    for (uint32_t i = 0; i < count; i++) {
        const Entry *entry = &entries[i];
        if (entry->home != HOME_NONE)
            known_pieces_set_home(&replica->pieces, entry->slot - FIRST_BODY_SLOT, motions[i].pose);
        if (entry->home == HOME_AWAY) continue;
        stamp.motion = motions[i];
        stamp.is_final = motion_code_is_final(&entry->code);
        stamp.bonding = entry->home == HOME_HERE ? BONDING_ANCHORED : BONDING_LOOSE;
        track_add(&replica->tracks[entry->slot], &stamp);
    }
    note_removed_shots(replica, update);
    return true;
}

bool replica_apply(Replica *replica, const Update *update, int64_t tick, double view_tick,
                   bool is_late) {
    ReceivedState stamp = {
        .tick = tick, .headroom = (float)((double)tick - view_tick), .is_late = is_late};
    if (!shape_receiver_can_take(&replica->shape_receiver, &update->shapes)
        || !known_pieces_can_apply(&replica->pieces, update, tick)
        || !(update->entry_count > 0 ? apply_entries(replica, update, stamp)
                                     : apply_joints(replica, update, tick)))
        return false;
    known_pieces_apply(&replica->pieces, update, stamp, &replica->world,
                       replica->tracks + FIRST_BODY_SLOT);
    shape_receiver_take(&replica->shape_receiver, &update->shapes, &replica->shapes);
    return true;
}

bool replica_body_at(const Replica *replica, uint32_t id, double tick, Pose *pose,
                     Bonding *bonding) {
    Sampling sampling = {.tick = tick, .first_tick = INT64_MIN, .appears_early = true};
    if (id >= replica->world.body_count)
        sampling.first_tick = replica->props[id - replica->world.body_count].first_tick;
    return replica->bodies[id].is_known
           && track_sample_body(&replica->tracks[FIRST_BODY_SLOT + id], sampling, pose, bonding);
}

bool replica_shot_at(const Replica *replica, uint32_t slot, double tick, double lead,
                     Vec3 *position) {
    const KnownShot *shot = &replica->shots[slot - FIRST_SHOT_SLOT];
    if (!shot->is_known || replica_shot_is_removed(replica, slot, tick)) return false;
    Pose pose;
    Sampling sampling = {.tick = tick, .lead = lead, .first_tick = shot->birth_tick};
    if (!track_sample(&replica->tracks[slot], sampling, &pose)) return false;
    *position = pose.position;
    return true;
}
