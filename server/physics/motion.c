#include "server/physics/motion.h"

#include "server/physics/world.h"

void motion_free(Motion *motion) {
    array_free(&motion->outgrown);
    array_free(&motion->outgrown_counts);
    array_free(&motion->lost);
}

/// Written so that a NaN counts as outside.
static bool is_inside_world(Vec3 position) {
    return fabsf(position.x) <= TP_WORLD_EXTENT && fabsf(position.y) <= TP_WORLD_EXTENT
           && fabsf(position.z) <= TP_WORLD_EXTENT;
}

static void move_chunk(void *context, size_t chunk, int thread) {
    (void)thread;
    tp_world *world = context;
    const BodyId *ids = &world->awake.items[chunk * CHUNK];
    size_t count = chunk_length(chunk * CHUNK, world->awake.count, CHUNK);
    Bounds paths[CHUNK];
    world->kernels->move_bodies(world->bodies.items, ids, count);
    world->kernels->bound_paths(world->bodies.items, ids, count, false, paths);

    NewBounds *outgrown = &world->motion.outgrown.items[chunk * CHUNK];
    uint32_t outgrown_count = 0;
    for (size_t i = 0; i < count; i++) {
        world->flags.items[ids[i]] &= (BodyFlags) ~(BODY_FAST | BODY_DEFLECTED | BODY_TURNED_LATE);
        if (broad_phase_outgrown(world, ids[i], &paths[i])
            || !is_inside_world(world->bodies.items[ids[i]].position))
            outgrown[outgrown_count++] = (NewBounds){ids[i], paths[i]};
    }
    world->motion.outgrown_counts.items[chunk] = outgrown_count;
}

void motion_run(tp_world *world) {
    Motion *motion = &world->motion;
    size_t chunks = chunks_for(world->awake.count, CHUNK);
    array_reserve(&motion->outgrown, world->awake.count);
    array_reserve(&motion->outgrown_counts, chunks);
    pool_run(world->pool, chunks, move_chunk, world);

    array_clear(&motion->lost);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        const NewBounds *outgrown = &motion->outgrown.items[chunk * CHUNK];
        for (const NewBounds *end = outgrown + motion->outgrown_counts.items[chunk]; outgrown < end;
             outgrown++) {
            if (is_inside_world(world->bodies.items[outgrown->id].position))
                broad_phase_set_bounds(world, outgrown->id, outgrown->bounds);
            else
                array_push(&motion->lost, outgrown->id);
        }
    }
}
