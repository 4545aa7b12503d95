#include "tests/server/lab/measurement/fixture.h"

static const char STACK[] =
    "{'gravity': [0, -10, 0], 'bodies': ["
    "{'shape': 'box', 'size': [2, 1, 2], 'position': [0, 0.5, 0], 'mass': 6},"
    "{'shape': 'box', 'size': [1, 1, 1], 'position': [0, 1.5, 0], 'mass': 3}]}";

static void the_tensor_of_a_turned_box_is_r_i_r_transposed(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(
        &fixture,
        "{'bodies': [{'shape': 'box', 'size': [3, 1, 2], 'mass': 12, 'position': [1, 9, 3],"
        " 'orientation': [0.1, 0.7, 0.5, 0.5], 'velocity': [0, 0, 2], 'friction': 0.25,"
        " 'angular_velocity': [1, 2, 3]}]}",
        (Interest){0});
    const Inspection *box = fixture_inspect(&fixture, 0);
    const double moments[3] = {5, 13, 10}, spin[3] = {1, 2, 3};
    const double r[3][3] = {{-0.48, -0.36, 0.8}, {0.64, 0.48, 0.6}, {-0.6, 0.8, 0}};
    double momentum[3] = {0}, energy = 0.5 * 12 * 2 * 2;
    for (int i = 0; i < 9; i++) {
        int row = i / 3, column = i % 3;
        double expected = 0;
        for (int k = 0; k < 3; k++) expected += r[row][k] * moments[k] * r[column][k];
        assert_near(box->inertia[row][column], expected, 1e-4);
        momentum[row] += expected * spin[column];
        energy += 0.5 * spin[row] * expected * spin[column];
    }
    assert_vec3_near(box->moments, vec3(5, 13, 10), 1e-4);
    assert_vec3_near(box->angular_momentum,
                     vec3((float)momentum[0], (float)momentum[1], (float)momentum[2]), 1e-3);
    assert_near(box->kinetic_energy, energy, 1e-3);
    assert_near(box->mass, 12, 1e-5);
    assert_vec3_near(box->pose.position, vec3(1, 9, 3), 0);
    assert_true(box->friction == 0.25f && box->contact_count == 0 && !box->is_static);
    fixture_close(&fixture);
}

static void a_box_in_a_stack_is_pressed_by_the_weights_that_it_bears_awake_or_not(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, STACK, (Interest){0});
    for (int is_asleep = 0; is_asleep < 2; is_asleep++) {
        fixture_run(&fixture, is_asleep ? 100 : 20);
        const Inspection *box = fixture_inspect(&fixture, 0);
        assert_int_equal(box->is_asleep, is_asleep);
        assert_true(box->contact_count == 2 && box->listed_count == 2);
        const InspectedContact *below = &box->contacts[0], *above = &box->contacts[1];
        assert_true(below->other == NO_SLOT && above->other == slot_of_entity(1));
        assert_true(below->point_count == 4 && above->point_count == 4);
        assert_near(below->impulse, (6 + 3) * 10 / 60.0, 0.01);
        assert_near(above->impulse, 3 * 10 / 60.0, 0.005);
        assert_vec3_near(below->normal, vec3(0, 1, 0), 1e-3);
        assert_vec3_near(above->normal, vec3(0, -1, 0), 1e-3);
        assert_vec3_near(above->position, vec3(0, 1, 0), 0.005);
    }
    assert_vec3_near(fixture_inspect(&fixture, 1)->contacts[0].normal, vec3(0, 1, 0), 1e-3);
    fixture_close(&fixture);
}

static void of_many_contacts_the_hardest_are_listed(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(
        &fixture,
        "{'bodies': [{'shape': 'box', 'size': [20, 1, 20], 'position': [0, 0.5, 0],"
        " 'static': true}, {'shape': 'sphere', 'radius': 0.5, 'position': [8, 1.5, 8],"
        " 'mass': 5}], 'builders': [{'build': 'grid', 'position': [0, 1, 0],"
        " 'count': [4, 1, 5], 'spacing': [2, 1, 2], 'body': {'shape': 'sphere', 'radius': 0.5}}]}",
        (Interest){0});
    fixture_run(&fixture, 20);
    const Inspection *table = fixture_inspect(&fixture, 0);
    assert_true(table->is_static && !table->is_asleep && table->mass == 0);
    assert_int_equal(table->contact_count, 21);
    assert_int_equal(table->listed_count, INSPECTED_CONTACTS);
    assert_int_equal(table->contacts[0].other, slot_of_entity(1));
    fixture_close(&fixture);
}

static void it_follows_its_body_closely_and_ends_with_it(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(
        &fixture,
        "{'gravity': [0, -60, 0], 'ground': false, 'bodies': [{'shape': 'sphere', 'radius': 1}]}",
        (Interest){.inspects = true, .slot = slot_of_entity(0)});
    for (int tick = 1; tick <= 30; tick++) {
        fixture_run(&fixture, 1);  // and its speed in m/s counts the ticks
        assert_between(-readings_inspection(fixture.readings)->velocity.y, tick - 3.01,
                       tick + 0.01);
    }
    game_apply(&fixture.game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
    fixture_run(&fixture, 5);
    assert_null(readings_inspection(fixture.readings));
    fixture_close(&fixture);
}

static void a_slot_with_no_body_has_no_inspection(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, STACK, (Interest){0});
    const uint32_t slots[] = {0, FIRST_SHOT_SLOT, slot_of_entity(2), MAX_SLOTS, NO_SLOT};
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
        fixture_inspect(&fixture, 0);
        fixture_set_interest(&fixture, (Interest){.inspects = true, .slot = slots[i]});
        assert_null(readings_inspection(fixture.readings));
        fixture_run(&fixture, 10);
        assert_null(readings_inspection(fixture.readings));
    }
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tensor_of_a_turned_box_is_r_i_r_transposed),
        cmocka_unit_test(a_box_in_a_stack_is_pressed_by_the_weights_that_it_bears_awake_or_not),
        cmocka_unit_test(of_many_contacts_the_hardest_are_listed),
        cmocka_unit_test(it_follows_its_body_closely_and_ends_with_it),
        cmocka_unit_test(a_slot_with_no_body_has_no_inspection),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
