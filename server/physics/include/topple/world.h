// Worlds: making, stepping and copying them.
#ifndef TOPPLE_WORLD_H
#define TOPPLE_WORLD_H

#include <topple/base.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Back ends ----

/// The instruction set that steps a world. It changes the speed, and never the result.
typedef enum {
    TP_SIMD_AUTO,  // the widest that this CPU has
    TP_SIMD_PORTABLE,
    TP_SIMD_SSE2,
    TP_SIMD_AVX2,
    TP_SIMD_AVX512,
    TP_SIMD_NEON,
    TP_SIMD_COUNT
} tp_simd;

/// "auto", "portable", "sse2", "avx2", "avx512" or "neon".
const char *tp_simd_name(tp_simd simd);

/// Whether this build has the back end, and this CPU can run it.
bool tp_simd_is_available(tp_simd simd);

// ---- Worlds ----

typedef struct tp_world tp_world;

/// Start from tp_world_def_default, and change what differs.
typedef struct {
    tp_vec3 gravity;                            // m/s^2
    bool has_ground;                            // the plane y = 0, which is solid below
    float ground_friction, ground_restitution;  // as a body's
    bool sleep;                                 // whether resting bodies may sleep
    bool contact_events;                        // whether steps gather tp_world_contact_events
    int threads;     // that a step uses, the caller's included; the world starts the rest
    int iterations;  // the contact solver's substeps; an island under strain takes more
    tp_simd simd;
    uint64_t (*clock)(void);  // NULL, or the time in any unit, for tp_world_phase_time
    int steps_per_second;     // 30 to 240, or 0 for 60; the budget of work is the same for any step
    bool contact_end_events;  // whether steps gather tp_world_contact_end_events too
    uint32_t reserved[14];
} tp_world_def;

/// Gravity of 9.81 downwards, a ground with friction 0.6 and no bounce, sleep, no contact events,
/// one thread, 8 iterations, 60 steps a second and TP_SIMD_AUTO.
tp_world_def tp_world_def_default(void);

/// Names the first field that is out of range.
tp_problem tp_world_def_check(const tp_world_def *def);

/// Returns NULL when tp_world_def_check finds a problem. The caller owns the world.
tp_world *tp_world_create(const tp_world_def *def);

/// Frees the world with its bodies, and ends its threads. Accepts NULL.
void tp_world_destroy(tp_world *world);

/// Makes `to` the same as `from` in all but its threads, back end and clock: the same handles, and
/// the same bits from here on. A spare world so holds a snapshot, and reuses its memory.
void tp_world_copy(tp_world *to, const tp_world *from);

/// The definition in force: as created, copied or tuned, with the back end that was chosen.
tp_world_def tp_world_get_def(const tp_world *world);

/// Takes from `def` the gravity, the ground's friction and restitution, `sleep` and `iterations`,
/// and wakes every body. Returns false, and changes nothing, when one of those is out of range.
bool tp_world_tune(tp_world *world, const tp_world_def *def);

/// Advances the world by 1 / `steps_per_second` seconds. Bodies that have come to rest sleep: they
/// cost nothing until something wakes them.
void tp_world_step(tp_world *world);

/// A hash of every bit of every body's pose, velocities and sleep, to tell whether two runs agree.
/// Another version of the library may give another.
uint64_t tp_world_hash(const tp_world *world);

/// The back end in use; never TP_SIMD_AUTO.
tp_simd tp_world_simd(const tp_world *world);

#ifdef __cplusplus
}
#endif

#endif
