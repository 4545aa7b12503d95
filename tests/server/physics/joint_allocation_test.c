// A warmed-up world of machines allocates nothing. The linker sends the library's allocations
// through here.

#include "tests/server/physics/joint_rig.h"

static size_t allocations;

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
#define COUNTED(type, name, parameters, arguments)                                                 \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
COUNTED(void *, malloc, (size_t size), (size))
COUNTED(void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, realloc, (void *block, size_t size), (block, size))
COUNTED(void *, reallocarray, (void *block, size_t count, size_t size), (block, count, size))
COUNTED(int, posix_memalign, (void **block, size_t alignment, size_t size),
        (block, alignment, size))
// NOLINTEND(bugprone-reserved-identifier)

enum { CHAINS = 2 * TP_JOINT_KIND_COUNT, LINKS = 4 };

/// Chains of each kind are hung and shot, half of them break, and all is removed.
static void play_round(Rig *rig) {
    tp_body bodies[CHAINS][LINKS + 1];
    for (int i = 0; i < CHAINS; i++) {
        for (int j = 0; j < LINKS; j++) {
            Vec3 at = {0, -(float)j, 9 * (float)i};
            bodies[i][j] = rig_add(rig, tp_sphere(0.3f), at);
            tp_joint_def def = joint_of_kind(i / 2, j ? bodies[i][j - 1] : WORLD, bodies[i][j],
                                             vec3_add(at, Y_AXIS), at);
            def.break_force = i % 2 ? 50 : INFINITY;
            rig_join(rig, def);
        }
        bodies[i][LINKS] =
            rig_add(rig, tp_sphere(0.2f), {-1, -2, 9 * (float)i}, .velocity = {20, 0, 0});
    }
    rig_wait(rig, 0.5f);
    assert_between(tp_world_joint_count(rig->world), CHAINS * LINKS / 2.0, CHAINS * LINKS - 1);
    for (int i = 0; i < CHAINS; i++)
        for (int j = 0; j <= LINKS; j++) tp_world_remove_body(rig->world, bodies[i][j]);
    rig_step(rig, 1);
}

static void machines_that_it_has_seen_before_allocate_nothing(Rig *rig) {
    rig_begin(rig, air());
    for (int round = 0; round < 3; round++) play_round(rig);
    size_t warm = allocations;
    assert_at_least(warm, 1);
    for (int round = 0; round < 4; round++) play_round(rig);
    assert_int_equal(allocations, warm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(machines_that_it_has_seen_before_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
