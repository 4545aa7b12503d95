// A query and a warmed-up step allocate nothing. The linker sends the library's allocations through
// here.

#include <stdatomic.h>

#include "tests/server/physics/joint_rig.h"

static atomic_size_t allocations;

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

enum { STACKS = 100, HEIGHT = 3 };

/// A ball drops on each stack and is removed, and the stacks go back to sleep.
static void play_round(Rig *rig) {
    tp_body balls[STACKS];
    for (int i = 0; i < STACKS; i++)
        balls[i] = rig_add(rig, tp_sphere(0.2f), {2 * (float)i, HEIGHT + 2, 0},
                           .velocity = {0, -30, 0}, .mass = 0.1f, .restitution = 0.3f);
    rig_step(rig, SECOND / 4);
    for (int i = 0; i < STACKS; i++) tp_world_remove_body(rig->world, balls[i]);
    rig_step(rig, SECOND);
    assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
}

static void a_world_that_has_seen_it_all_before_allocates_nothing(Rig *rig) {
    tp_world_def def = tp_world_def_default();
    def.contact_events = def.contact_end_events = true;
    rig_begin(rig, def);
    rig_add(rig, tp_box(4 * STACKS, 1, 1), {0, HEIGHT + 1, 0}, .fixed = true, .sensor = true);
    for (int i = 0; i < STACKS; i++)
        for (int level = 0; level < HEIGHT; level++)
            rig_add(rig, tp_box(1, 1, 1), {2 * (float)i, 0.5f + (float)level, 0},
                    .friction = ROUGH);
    for (int round = 0; round < 3; round++) play_round(rig);
    size_t warm = allocations;
    assert_at_least(warm, 1);
    for (int round = 0; round < 5; round++) play_round(rig);
    assert_int_equal(allocations, warm);
}

static void no_cast_or_overlap_allocates_even_the_first_time(Rig *rig) {
    rig_begin(rig, space());
    for (int i = 0; i < 500; i++) rig_add(rig, tp_sphere(0.4f), {(float)i, 0, 0});
    const tp_vec3 from = {-9, 0, 0}, way = {1, 0, 0};
    const tp_query_filter nothing = {.mask = 2};
    size_t before = allocations;
    tp_hit hit;
    assert_true(tp_world_cast_ray(rig->world, from, way, INFINITY, &hit));
    assert_true(tp_world_cast_sphere(rig->world, from, 2, way, INFINITY, &hit));
    assert_false(tp_world_cast_ray_with(rig->world, from, way, INFINITY, nothing, &hit));
    assert_int_equal(
        tp_world_overlap(rig->world, tp_sphere(999), from, (tp_quat){0, 0, 0, 1}, NULL, 0), 500);
    assert_int_equal(allocations, before);

    tp_world_blast(rig->world, from, 999, 1e-3f);
    before = allocations;
    assert_int_equal(tp_world_blast(rig->world, from, 999, 1e-3f), 500);
    assert_int_equal(allocations, before);
}

enum { CHAINS = 2 * TP_JOINT_KIND_COUNT, LINKS = 4 };

/// Chains of each kind are hung and shot, half of them break, and all is removed.
static void play_machines(Rig *rig) {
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
    for (int round = 0; round < 3; round++) play_machines(rig);
    size_t warm = allocations;
    assert_at_least(warm, 1);
    for (int round = 0; round < 4; round++) play_machines(rig);
    assert_int_equal(allocations, warm);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_world_that_has_seen_it_all_before_allocates_nothing),
        rig_test(no_cast_or_overlap_allocates_even_the_first_time),
        rig_test(machines_that_it_has_seen_before_allocate_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
