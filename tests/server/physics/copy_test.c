#include "tests/server/physics/rig.h"

static tp_body add_at(tp_world *world, tp_shape shape, float x, float y, float z) {
    tp_body_def def = tp_body_def_default();
    def.shape = shape;
    def.position = (tp_vec3){x, y, z};
    return tp_world_add_body(world, &def);
}

static void build_towers(tp_world *world) {
    for (int tower = 0; tower < 12; tower++)
        for (int level = 0; level < 5; level++)
            add_at(world, tp_box(1, 1, 1), 1.5f * (float)tower, 0.5f + (float)level, 0);
}

/// What happens in a step depends on its number alone. Returns the hash after it.
static uint64_t play(tp_world *world, int step) {
    if (step % 50 == 45) {
        tp_body_def def = tp_body_def_default();
        def.shape = step % 100 == 45 ? tp_sphere(0.3f) : tp_capsule(0.2f, 1);
        def.position = (tp_vec3){(float)(step % 17), 2, 6};
        def.velocity = (tp_vec3){1, 0, -30};
        def.mass = 10;
        tp_world_add_body(world, &def);
    }
    if (step % 70 == 69) tp_world_remove_body(world, (tp_body){(uint32_t)step % 60, 1});
    tp_world_step(world);
    return tp_world_hash(world);
}

static void a_copy_from_any_step_goes_on_to_the_same_bits(Rig *rig) {
    enum { STEPS = 300, INTERVAL = 23 };
    uint64_t hashes[STEPS];
    rig_begin(rig, tp_world_def_default());
    build_towers(rig->world);
    tp_world_def other = space();
    tp_world *copies[STEPS / INTERVAL + 1];
    for (int step = 0; step < STEPS; step++) {
        if (step % INTERVAL == 0) {
            copies[step / INTERVAL] = tp_world_create(&other);
            tp_world_copy(copies[step / INTERVAL], rig->world);
        }
        hashes[step] = play(rig->world, step);
    }
    // Back into the world that has run on, with all of its scratch in use.
    for (int first = 0; first < STEPS; first += INTERVAL) {
        tp_world *copy = copies[first / INTERVAL];
        tp_world_copy(rig->world, copy);
        for (int step = first; step < STEPS && step < first + 3 * INTERVAL; step++) {
            assert_int_equal(play(rig->world, step), hashes[step]);
            assert_int_equal(play(copy, step), hashes[step]);
        }
        tp_world_destroy(copy);
    }
}

static void new_gravity_wakes_and_moves_only_what_feels_it(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body cube = add_at(rig->world, tp_box(1, 1, 1), 0, 0.5f, 0);
    tp_body_def floating = tp_body_def_default();
    floating.position = (tp_vec3){5, 5, 0};
    floating.feels_gravity = false;
    tp_body balloon = tp_world_add_body(rig->world, &floating);
    for (int step = 0; step < SECOND; step++) tp_world_step(rig->world);

    tp_world_def def = tp_world_get_def(rig->world);
    def.iterations = 0;
    assert_false(tp_world_tune(rig->world, &def));
    def.iterations = 2;
    def.gravity = (tp_vec3){0, 2, 0};
    assert_true(tp_world_tune(rig->world, &def));
    for (int step = 0; step < SECOND; step++) tp_world_step(rig->world);
    tp_body_state state;
    tp_body_get_state(rig->world, cube, &state);
    assert_near(state.velocity.y, 2, 0.03);
    tp_body_get_state(rig->world, balloon, &state);
    assert_near(state.position.y, 5, 0);
}

static void a_tuned_world_steps_as_one_that_was_made_so(Rig *rig) {
    static const float pulls[] = {0, -0.05f, -900};
    for (size_t i = 0; i < sizeof pulls / sizeof *pulls; i++) {
        tp_world_def def = tp_world_def_default();
        rig_begin(rig, def);
        def.gravity.y = pulls[i];
        tp_world *made = tp_world_create(&def);
        tp_body_def cube = tp_body_def_default();
        cube.position.y = 3;
        cube.velocity.x = 0.005f;
        tp_world_add_body(made, &cube);
        tp_world_add_body(rig->world, &cube);
        assert_true(tp_world_tune(rig->world, &def));
        for (int step = 0; step < 2 * SECOND; step++) {
            tp_world_step(made);
            tp_world_step(rig->world);
        }
        uint64_t hash = tp_world_hash(made);
        tp_world_destroy(made);
        assert_int_equal(tp_world_hash(rig->world), hash);
    }
}

static void a_cube_that_loses_its_friction_slides_down_sideways_gravity(Rig *rig) {
    tp_world_def def = tp_world_def_default();
    def.gravity.x = 1;
    rig_begin(rig, def);
    tp_body cube = add_at(rig->world, tp_box(1, 1, 1), 0, 0.5f, 0);
    for (int step = 0; step < SECOND; step++) tp_world_step(rig->world);
    assert_false(tp_body_set_material(rig->world, cube, -1, 0));
    assert_true(tp_body_set_material(rig->world, cube, 0, 0));
    for (int step = 0; step < SECOND; step++) tp_world_step(rig->world);
    tp_body_state state;
    tp_body_get_state(rig->world, cube, &state);
    assert_near(state.velocity.x, 1, 0.02);
}

typedef struct {
    int contacts;
    double ground_force;
} Tally;

static void count_contact(void *context, const tp_contact *contact) {
    Tally *tally = context;
    tally->contacts++;
    for (int i = 0; i < contact->point_count && contact->a.generation == 0; i++) {
        tally->ground_force += (double)contact->points[i].force;
        assert_near(contact->points[i].position.y, 0, 0.01);
        assert_near(fabsf(contact->points[i].position.z), 0.5, 0.01);
    }
}

static void contacts_and_islands_are_those_of_the_towers_awake_or_asleep(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    build_towers(rig->world);
    for (int step = 1; step <= 3 * SECOND; step++) {
        tp_world_step(rig->world);
        if (step % 20) continue;
        Tally tally = {0};
        tp_world_visit_contacts(rig->world, true, count_contact, &tally);
        assert_int_equal(tally.contacts, 60);
        assert_near(tally.ground_force, 60 * G, 1);
        uint32_t labels[61];
        tp_world_label_islands(rig->world, labels, COUNT_OF(labels));
        for (uint32_t i = 0; i < 60; i++) assert_int_equal(labels[i], i - i % 5);
        assert_int_equal(labels[60], TP_NO_ISLAND);
    }
    Tally awake = {0};
    tp_world_visit_contacts(rig->world, false, count_contact, &awake);
    assert_int_equal(awake.contacts, 0);
    tp_body_details details;
    assert_true(tp_body_get_details(rig->world, (tp_body){0, 1}, &details));
    assert_near(details.mass, 1, 1e-6);
    assert_between(details.high.x, 0.5, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_copy_from_any_step_goes_on_to_the_same_bits),
        rig_test(new_gravity_wakes_and_moves_only_what_feels_it),
        rig_test(a_tuned_world_steps_as_one_that_was_made_so),
        rig_test(a_cube_that_loses_its_friction_slides_down_sideways_gravity),
        rig_test(contacts_and_islands_are_those_of_the_towers_awake_or_asleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
