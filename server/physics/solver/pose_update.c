#include "server/physics/solver/pose_update.h"

#include "server/physics/collision/kernels.h"
#include "server/physics/solver/carried_bodies.h"

/// What pose_update_run works on, for its jobs.
typedef struct {
    PoseUpdate *pose_update;
    const Step *step;
    Bodies *bodies;
    const BroadPhase *broad_phase;
    const Quat *end_orientations;
    const Ids *ids;  // those that are awake, or the members that they carry
} Phase;

void pose_update_free(PoseUpdate *pose_update) {
    array_free(&pose_update->outgrown);
    array_free(&pose_update->outgrown_counts);
    array_free(&pose_update->lost);
}

static float twice_spin_energy(const Body *body, Quat orientation) {
    Vec3 own = quat_unrotate(orientation, body->angular_velocity), inverse = body->inverse_inertia;
    return own.x * own.x / inverse.x + own.y * own.y / inverse.y + own.z * own.z / inverse.z;
}

/// Its spin was solved for an orientation that it does not reach, and may hold more energy in the
/// one that it has.
static void hold_back(Body *body, Quat end) {
    float solved = twice_spin_energy(body, end), held = twice_spin_energy(body, body->orientation);
    if (held > solved)
        body->angular_velocity = vec3_scale(body->angular_velocity, sqrtf(solved / held));
}

/// The solver has turned these exactly, so the move has only to carry them along. The continuous
/// collision's sweeps, and a move that those cut short, make do with the mean spin.
static void turn_jointed_bodies(const Phase *phase, const BodyId *ids, size_t count) {
    for (size_t i = 0; phase->end_orientations && i < count; i++) {
        Body *body = &phase->bodies->items[ids[i]];
        if (!(phase->bodies->flags.items[ids[i]] & BODY_JOINTED)) continue;
        if (body->move_fraction < 1) {
            hold_back(body, phase->end_orientations[ids[i]]);
            continue;
        }
        body->orientation = phase->end_orientations[ids[i]];
        body->rotation = vec3(0, 0, 0);
    }
}

static void move_chunk(void *context, size_t chunk, int thread) {
    (void)thread;
    const Phase *phase = context;
    const BodyId *ids = &phase->ids->items[chunk * CHUNK];
    size_t count = chunk_length(chunk * CHUNK, phase->ids->count, CHUNK);
    Bounds paths[CHUNK];
    if (phase->ids == &phase->bodies->carried) {
        carried_bodies_move(phase->bodies, ids, count);
    } else {
        turn_jointed_bodies(phase, ids, count);
        phase->step->collision->move_bodies(phase->step, phase->bodies->items, ids, count);
    }
    phase->step->collision->bound_paths(phase->step, phase->bodies->items, ids, count, false,
                                        paths);

    NewBounds *outgrown = &phase->pose_update->outgrown.items[chunk * CHUNK];
    uint32_t outgrown_count = 0;
    for (size_t i = 0; i < count; i++) {
        phase->bodies->flags.items[ids[i]] &=
            (BodyFlags) ~(BODY_FAST | BODY_DEFLECTED | BODY_STRUCK | BODY_REORIENTED | BODY_HELD);
        if (phase->bodies->flags.items[ids[i]] & BODY_CARRIER) continue;
        if (broad_phase_outgrown(phase->broad_phase, phase->step, phase->bodies, ids[i], &paths[i])
            || !is_inside_world(phase->bodies->items[ids[i]].position))
            outgrown[outgrown_count++] = (NewBounds){ids[i], paths[i]};
    }
    phase->pose_update->outgrown_counts.items[chunk] = outgrown_count;
}

static void move_listed(Phase phase, BroadPhase *broad_phase) {
    PoseUpdate *pose_update = phase.pose_update;
    Bodies *bodies = phase.bodies;
    size_t chunks = chunks_for(phase.ids->count, CHUNK);
    array_reserve(&pose_update->outgrown, phase.ids->count);
    array_reserve(&pose_update->outgrown_counts, chunks);
    pool_run(phase.step->pool, chunks, move_chunk, &phase);

    for (size_t chunk = 0; chunk < chunks; chunk++) {
        const NewBounds *outgrown = &pose_update->outgrown.items[chunk * CHUNK];
        for (const NewBounds *end = outgrown + pose_update->outgrown_counts.items[chunk];
             outgrown < end; outgrown++) {
            if (is_inside_world(bodies->items[outgrown->id].position))
                broad_phase_set_bounds(broad_phase, bodies, outgrown->id, outgrown->bounds);
            else
                array_push(&pose_update->lost, outgrown->id);
        }
    }
}

void pose_update_run(PoseUpdate *pose_update, const Step *step, Bodies *bodies,
                     BroadPhase *broad_phase, const Quat *end_orientations) {
    Phase phase = {pose_update, step, bodies, broad_phase, end_orientations, &bodies->awake};
    array_clear(&pose_update->lost);
    move_listed(phase, broad_phase);
    phase.ids = &bodies->carried;
    if (phase.ids->count > 0) move_listed(phase, broad_phase);
}
