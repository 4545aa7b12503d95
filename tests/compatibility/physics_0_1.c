// A program written for version 0.1 of the library, which uses all of its header.
//
// NEVER EDIT THIS FILE. It stands for the programs of other people, which cannot be edited either.
// If it stops building or passing, the library has broken them. What a later header adds gets a
// program of its own. Expected values come from mechanics, so the solver is free to improve.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <topple/physics.h>

#include "physics_0_1_shape.h"

#define CHECK(condition) check(condition, #condition, __LINE__)

static void check(bool holds, const char *condition, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: no longer true: %s\n", __FILE__, line, condition);
    exit(EXIT_FAILURE);
}

static bool near(float value, float wanted, float tolerance) {
    return value >= wanted - tolerance && value <= wanted + tolerance;
}

static bool same(tp_body a, tp_body b) {
    return a.index == b.index && a.generation == b.generation;
}

static void step(tp_world *world, int steps) {
    for (int i = 0; i < steps; i++) tp_world_step(world);
}

static tp_body add(tp_world *world, tp_shape shape, tp_vec3 position) {
    tp_body_def def = tp_body_def_default();
    def.shape = shape;
    def.position = position;
    def.mass = 2;
    def.user_data = 77;
    tp_body body = tp_world_add_body(world, &def);
    CHECK(tp_world_has_body(world, body));
    return body;
}

static tp_body_state state_of(const tp_world *world, tp_body body) {
    tp_body_state state;
    CHECK(tp_body_get_state(world, body, &state));
    return state;
}

static tp_world *create_earth(void) {
    tp_world_def def = tp_world_def_default();
    def.contact_events = true;
    return tp_world_create(&def);
}

static tp_world *create_space(void) {
    tp_world_def def = tp_world_def_default();
    def.gravity = (tp_vec3){0, 0, 0};
    def.has_ground = false;
    return tp_world_create(&def);
}

static void limits_have_not_narrowed(void) {
    CHECK(TP_MAX_BODIES >= 1000000 && TP_MAX_THREADS >= 32 && TP_MAX_ITERATIONS >= 256);
    const float tops[][2] = {
        {TP_MAX_SIZE, 200},      {TP_MAX_STATIC_SIZE, 4000}, {TP_MAX_MASS, 1e6f},
        {TP_MAX_SPEED, 1000},    {TP_MAX_SPIN, 2000},        {TP_MAX_ACCELERATION, 1000},
        {TP_MAX_FRICTION, 10},   {TP_WORLD_EXTENT, 4000},    {-TP_MIN_SIZE, -0.01f},
        {-TP_MIN_MASS, -0.001f},
    };
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++) CHECK(tops[i][0] >= tops[i][1]);
}

static void defaults_are_as_they_were(void) {
    tp_world_def world = tp_world_def_default();
    CHECK(!tp_world_def_check(&world).field);
    CHECK(world.gravity.x == 0 && world.gravity.y == -9.81f && world.gravity.z == 0);
    CHECK(world.has_ground && world.ground_friction == 0.6f && world.ground_restitution == 0);
    CHECK(world.sleep && !world.contact_events && world.threads == 1 && world.iterations >= 1);
    CHECK(world.simd == TP_SIMD_AUTO && !world.clock);

    tp_body_def body = tp_body_def_default();
    CHECK(!tp_body_def_check(&body).field);
    CHECK(body.shape.kind == TP_BOX && body.shape.size.x == 1 && body.orientation.w == 1);
    CHECK(body.mass == 1 && body.friction == 0.6f && body.restitution == 0);
    CHECK(body.linear_damping == 1 && body.angular_damping == 1);
    CHECK(!body.is_static && body.can_sleep && body.feels_gravity && body.acceleration.y == 0);
}

static void bad_definitions_and_stale_handles_are_refused(void) {
    tp_world_def def = tp_world_def_default();
    def.threads = 0;
    CHECK(strcmp(tp_world_def_check(&def).field, "threads") == 0 && !tp_world_create(&def));
    tp_world_destroy(NULL);

    tp_world *world = create_earth();
    tp_body_def bad = tp_body_def_default();
    bad.mass = -1;
    CHECK(strcmp(tp_body_def_check(&bad).field, "mass") == 0 && tp_body_def_check(&bad).reason);
    CHECK(same(tp_world_add_body(world, &bad), (tp_body){0, 0}));

    tp_body body = add(world, tp_capsule(0.25f, 1), (tp_vec3){0, 2, 0});
    CHECK(tp_world_body_count(world) == 1 && tp_world_remove_body(world, body));
    CHECK(tp_world_body_count(world) == 0 && !tp_world_has_body(world, body));
    CHECK(!tp_world_remove_body(world, body));
    tp_world_destroy(world);
}

static void a_ball_falls_on_a_parabola_and_strikes_the_ground(void) {
    tp_world *world = create_earth();
    tp_body ball = add(world, tp_sphere(0.5f), (tp_vec3){0, 10, 0});
    step(world, TP_STEPS_PER_SECOND);
    tp_body_state state;
    CHECK(tp_world_moved_bodies(world, &state, 1) == 1 && same(state.body, ball));
    CHECK(state.awake && state.user_data == 77);
    CHECK(near(state.position.y, 10 - 9.81f / 2, 0.1f) && near(state.velocity.y, -9.81f, 0.01f));
    tp_totals totals = tp_world_totals(world);
    CHECK(near((float)(totals.kinetic_energy + totals.potential_energy), 2 * 9.81f * 10, 2));
    CHECK(near((float)totals.momentum[1], -2 * 9.81f, 0.02f) && totals.removed_energy == 0);

    size_t count = 0;
    const tp_contact_event *event = NULL;
    for (int i = 0; i < TP_STEPS_PER_SECOND && count == 0; i++) {
        tp_world_step(world);
        event = tp_world_contact_events(world, &count);
    }
    CHECK(count == 1 && !tp_world_has_body(world, event->a) && same(event->b, ball));
    CHECK(event->user_data_b == 77 && near(event->normal.y, 1, 0.01f) && event->impulse > 0);
    tp_world_destroy(world);
}

static void add_ground_force(void *context, const tp_contact *contact) {
    if (!same(contact->a, (tp_body){0, 0})) return;
    for (int i = 0; i < contact->point_count; i++) *(float *)context += contact->points[i].force;
}

static void a_stack_sleeps_as_one_island_with_its_weight_on_the_ground(void) {
    tp_world *world = create_earth();
    tp_body low = add(world, tp_box(1, 1, 1), (tp_vec3){0, 0.5f, 0});
    tp_body high = add(world, tp_box(1, 1, 1), (tp_vec3){0, 1.5f, 0});
    step(world, 3 * TP_STEPS_PER_SECOND);
    CHECK(!state_of(world, high).awake && tp_world_moved_bodies(world, NULL, 0) == 0);

    float force = 0;
    tp_world_visit_contacts(world, true, add_ground_force, &force);
    CHECK(near(force, 4 * 9.81f, 2));

    uint32_t labels[8];
    tp_world_label_islands(world, labels, 8);
    CHECK(low.index < 7 && high.index < 7 && labels[7] == TP_NO_ISLAND);
    CHECK(labels[low.index] == labels[high.index] && labels[low.index] != TP_NO_ISLAND);

    tp_body_details details;
    CHECK(tp_body_set_material(world, high, 0.25f, 0.5f) && state_of(world, high).awake);
    CHECK(tp_body_get_details(world, high, &details));
    CHECK(details.mass == 2 && details.friction == 0.25f && details.restitution == 0.5f);
    CHECK(details.low.y < 1.01f && details.high.y > 1.99f);
    tp_world_destroy(world);
}

static void impulses_blasts_and_new_laws_change_motion(void) {
    tp_world *world = create_space();
    tp_body ball = add(world, tp_sphere(1), (tp_vec3){0, 0, 0});
    tp_mat3 inertia;
    CHECK(tp_body_get_inertia(world, ball, &inertia) && near(inertia.m[2][2], 0.8f, 1e-4f));

    CHECK(tp_body_apply_impulse(world, ball, (tp_vec3){4, 0, 0}, (tp_vec3){0, -1, 0}));
    CHECK(near(state_of(world, ball).velocity.x, 2, 1e-3f));
    CHECK(near(state_of(world, ball).angular_velocity.z, 5, 1e-3f));
    CHECK(near((float)tp_world_totals(world).angular_momentum[2], 4, 1e-3f));

    CHECK(tp_world_blast(world, (tp_vec3){0, 0, -3}, 4, 12) == 1);  // half way out: 6 N s
    CHECK(near(state_of(world, ball).velocity.z, 3, 0.01f));

    tp_world_def laws = tp_world_get_def(world);
    laws.gravity.y = 5;
    CHECK(tp_world_tune(world, &laws));
    step(world, TP_STEPS_PER_SECOND);
    CHECK(near(state_of(world, ball).velocity.y, 5, 0.01f));
    tp_world_destroy(world);
}

static void a_body_that_leaves_the_world_is_listed(void) {
    tp_world *world = create_space();
    tp_body ball = add(world, tp_sphere(1), (tp_vec3){TP_WORLD_EXTENT - 1, 0, 0});
    CHECK(tp_body_apply_impulse(world, ball, (tp_vec3){1000, 0, 0}, (tp_vec3){0, 0, 0}));
    tp_world_step(world);
    size_t count = 0;
    const tp_body_state *lost = tp_world_lost_bodies(world, &count);
    CHECK(count == 1 && same(lost->body, ball) && !tp_world_has_body(world, ball));
    tp_world_destroy(world);
}

static void queries_find_a_body_where_it_was_posed(void) {
    tp_world *world = create_space();
    tp_body box = add(world, tp_box(2, 2, 2), (tp_vec3){0, 0, 0});
    tp_body_state state = state_of(world, box);
    state.position.x = 10;
    tp_world_pose(world, &state, 1);

    const tp_vec3 origin = {0, 0, 0}, along_x = {3, 0, 0};
    tp_hit hit;
    CHECK(tp_world_cast_ray(world, origin, along_x, 100, &hit) && same(hit.body, box));
    CHECK(near(hit.distance, 9, 0.01f) && near(hit.normal.x, -1, 0.01f) && hit.user_data == 77);
    CHECK(tp_world_cast_sphere(world, origin, 1, along_x, 100, &hit));
    CHECK(near(hit.distance, 8, 0.01f) && near(hit.point.x, 9, 0.01f));
    CHECK(!tp_world_cast_ray(world, origin, along_x, 5, &hit));

    const tp_quat upright = {0, 0, 0, 1};
    tp_body found;
    CHECK(tp_world_overlap(world, tp_sphere(1), (tp_vec3){8.5f, 0, 0}, upright, &found, 1) == 1);
    CHECK(same(found, box) && tp_world_overlap(world, tp_sphere(1), origin, upright, NULL, 0) == 0);
    tp_world_destroy(world);
}

static uint64_t count_calls(void) {
    static uint64_t calls;
    return ++calls;
}

static void a_copy_on_other_threads_and_another_back_end_gives_the_same_bits(void) {
    tp_world *world = create_earth();
    for (int i = 0; i < 6; i++)
        add(world, tp_box(1, 0.5f, 2), (tp_vec3){0.3f * (float)i, 1 + (float)i, 0});
    step(world, 20);

    tp_world_def def = tp_world_def_default();
    def.threads = 2;
    def.simd = TP_SIMD_PORTABLE;
    def.clock = count_calls;
    CHECK(tp_simd_is_available(def.simd));
    tp_world *copy = tp_world_create(&def);
    tp_world_copy(copy, world);
    const uint64_t before = tp_world_hash(world);
    step(world, 60);
    step(copy, 60);
    CHECK(tp_world_hash(copy) == tp_world_hash(world) && tp_world_hash(world) != before);

    CHECK(strcmp(tp_simd_name(tp_world_simd(copy)), "portable") == 0);
    CHECK(strcmp(tp_phase_name(TP_PHASE_SOLVE), "solve") == 0);
    CHECK(tp_world_phase_time(copy, TP_PHASE_SOLVE) > 0);
    CHECK(tp_world_phase_time(world, TP_PHASE_SOLVE) == 0);
    tp_world_destroy(copy);
    tp_world_destroy(world);
}

int main(void) {
    limits_have_not_narrowed();
    defaults_are_as_they_were();
    bad_definitions_and_stale_handles_are_refused();
    a_ball_falls_on_a_parabola_and_strikes_the_ground();
    a_stack_sleeps_as_one_island_with_its_weight_on_the_ground();
    impulses_blasts_and_new_laws_change_motion();
    a_body_that_leaves_the_world_is_listed();
    queries_find_a_body_where_it_was_posed();
    a_copy_on_other_threads_and_another_back_end_gives_the_same_bits();
    return EXIT_SUCCESS;
}
