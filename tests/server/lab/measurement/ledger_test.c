#include <stdio.h>

#include "server/scene/convert.h"
#include "tests/server/lab/measurement/fixture.h"

static const Interest LEDGER = {.shows = SHOW_LEDGER};

static const char THROWN[] =
    "{'gravity': [0, -10, 0], 'bodies': [{'shape': 'sphere', 'radius': 0.5, 'mass': 2,"
    " 'position': [0, 1000, 0], 'velocity': [3, 0, 0], 'angular_velocity': [0, 5, 0]}]}";

static size_t entry_count(const ReadingsFixture *fixture) {
    size_t count;
    readings_ledger(fixture->readings, &count);
    return count;
}

static void in_free_flight_height_becomes_speed_and_nothing_is_unexplained(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, THROWN, LEDGER);
    fixture_stop_at(&fixture, 60);
    // After 1 s it is at (3, 995, 0), with a velocity of (3, -10, 0). Its moment is 0.2 kg m^2.
    const LedgerEntry *entry = fixture_entry(&fixture, 60);
    assert_near(entry->kinetic_energy, 9 + 100 + 2.5, 0.01);
    assert_near(entry->potential_energy, 2 * 10 * 995, 0.01);
    assert_vec3_near(entry->momentum, vec3(6, -20, 0), 0.02);
    assert_near(entry->angular_momentum.y, 1, 0.001);
    assert_near(entry->angular_momentum.z, 2 * (3 * -10 - 995 * 3), 4);
    assert_near(entry->step_seconds, 0.002, 2e-5);
    assert_true(entry->deepest_overlap == 0 && entry->shots == 0);
    for (uint64_t tick = 0; tick <= 60; tick++)
        assert_near(fixture_entry(&fixture, tick)->unexplained_energy, 0, 0.005);
    assert_no_energy_from_nothing(&fixture);
    fixture_close(&fixture);
}

static void a_shot_is_marked_and_its_energy_and_its_drag_are_explained(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, "{'shots': [{'type': 'pistol', 'tick': 5, 'position': [0, 100, 0]}]}",
                 LEDGER);
    fixture_stop_at(&fixture, 310);
    assert_near(fixture_entry(&fixture, 5)->kinetic_energy, 0.5 * 1.5 * 20 * 20, 1e-3);
    assert_near(fixture_entry(&fixture, 5)->potential_energy, 1.5 * 0.5 * 100, 1e-3);
    assert_true(fixture_entry(&fixture, 310)->kinetic_energy == 0);
    // Drag alone takes 0.1 J a step.
    for (uint64_t tick = 0; tick <= 310; tick++) {
        assert_int_equal(fixture_entry(&fixture, tick)->shots, tick == 5);
        assert_near(fixture_entry(&fixture, tick)->unexplained_energy, 0,
                    tick == 305 ? 0.1 : 0.002);
    }
    fixture_close(&fixture);
}

static void an_inelastic_hit_keeps_the_momentum_and_loses_the_energy_of_approach(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture,
                 "{'gravity': [0, 0, 0], 'ground': false, 'bodies': ["
                 "{'shape': 'sphere', 'radius': 0.5, 'mass': 1, 'velocity': [4, 0, 0]},"
                 "{'shape': 'sphere', 'radius': 0.5, 'mass': 3, 'position': [2.03, 0, 0]}]}",
                 LEDGER);
    fixture_stop_at(&fixture, 40);
    float lost = 0;
    for (uint64_t tick = 0; tick <= 40; tick++) {
        lost -= fixture_entry(&fixture, tick)->unexplained_energy;
        assert_vec3_near(fixture_entry(&fixture, tick)->momentum, vec3(4, 0, 0), 0.005);
    }
    // Both go on at 1 m/s.
    assert_near(fixture_entry(&fixture, 0)->kinetic_energy, 8, 1e-4);
    assert_near(fixture_entry(&fixture, 40)->kinetic_energy, 2, 0.01);
    assert_near(lost, 6, 0.02);
    fixture_close(&fixture);
}

static void energy_from_nowhere_shows_in_its_own_step(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, THROWN, LEDGER);
    fixture_run(&fixture, 10);
    tp_body_apply_impulse(fixture.game.world, fixture.game.entities.items[0].body,
                          (tp_vec3){0, 0, 4},
                          vec3_to_physics(game_entity_state(&fixture.game, 0).pose.position));
    fixture_stop_at(&fixture, 20);
    assert_near(fixture_entry(&fixture, 11)->unexplained_energy, 4 * 4 / (2 * 2.0), 0.01);
    assert_at_most(fixture_entry(&fixture, 11)->allowance, 0.1);
    assert_near(fixture_entry(&fixture, 12)->unexplained_energy, 0, 0.005);
    fixture_close(&fixture);
}

/// A row of light boxes that fits between two walls, and a heavy ball that strikes its side.
static void open_jammed_row(ReadingsFixture *fixture, int speed) {
    char json[1024];
    snprintf(json, sizeof json,
             "{'builders': [{'build': 'grid', 'position': [0, 0, 0], 'count': [15, 1, 1],"
             " 'body': {'shape': 'box', 'size': [2.7, 0.3, 2.6], 'mass': 0.8, 'friction': 0.9}}],"
             " 'bodies': [{'shape': 'box', 'size': [2, 4, 9], 'position': [21.25, 2, 0], 'static': "
             "true},"
             " {'shape': 'box', 'size': [2, 4, 9], 'position': [-21.25, 2, 0], 'static': true},"
             " {'shape': 'sphere', 'radius': 0.15, 'mass': 200, 'position': [1, 0.15, 1.6],"
             " 'velocity': [0, 0, -%d]}]}",
             speed);
    fixture_open(fixture, json, LEDGER);
}

static void what_jammed_contacts_give_back_of_a_blow_is_explained(void **state) {
    (void)state;
    for (int speed = 2; speed <= 32; speed *= 2) {
        ReadingsFixture fixture;
        open_jammed_row(&fixture, speed);
        fixture_stop_at(&fixture, 60);
        assert_no_energy_from_nothing(&fixture);
        fixture_close(&fixture);
    }
}

/// The boxes' weight explains about 2 J.
static void a_jam_is_allowed_only_what_it_has_taken_and_only_while_it_lasts(void **state) {
    (void)state;
    ReadingsFixture fixture;
    open_jammed_row(&fixture, 2);
    fixture_stop_at(&fixture, 60);
    float lost = 0;
    for (uint64_t tick = 0; tick <= 60; tick++) {
        assert_at_most(fixture_entry(&fixture, tick)->allowance, fmaxf(lost, 0) + 10);
        lost -= fixture_entry(&fixture, tick)->unexplained_energy;
    }
    assert_at_least(lost, 300);
    assert_at_most(fixture_entry(&fixture, 60)->allowance, 5);
    fixture_close(&fixture);
}

static void what_the_lab_does_is_explained_whether_or_not_the_world_is_paused(void **state) {
    (void)state;
    for (int pauses = 0; pauses < 2; pauses++) {
        ReadingsFixture fixture;
        fixture_open(&fixture, THROWN, LEDGER);
        WorldSettings heavy = fixture.game.world_settings;
        heavy.gravity.y = -20;
        const GameCommand commands[] = {
            {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = heavy},
            {GAME_COMMAND_SPAWN, .prop = {tp_box(1, 1, 1), {9, 50, 0}, 3, NO_COLOUR, false}},
            {GAME_COMMAND_FIRE, .fire = {SHOT_PISTOL, 0, 0, {{0, 20, 0}, quat_identity()}}},
            {GAME_COMMAND_GRIP, .grip = {0, {0, 0, 0}, {0, 1005, 5}}},
            {GAME_COMMAND_DELETE, .deleted = 0},
        };
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
            game_apply(&fixture.game, &commands[i]);
            if (pauses) fixture_tick(&fixture, TICK_JUMPED);
            fixture_run(&fixture, 3);
        }
        fixture_stop_at(&fixture, 15);
        assert_near(fixture_entry(&fixture, 1)->potential_energy, 2 * 20 * 1000, 1);
        assert_int_equal(fixture_entry(&fixture, 7)->shots, 1);
        for (uint64_t tick = 0; tick <= 15; tick++)
            assert_near(fixture_entry(&fixture, tick)->unexplained_energy, 0, 0.02);
        fixture_close(&fixture);
    }
}

static void the_deepest_overlap_is_that_of_the_deepest_pair(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture,
                 "{'bodies': [{'shape': 'sphere', 'radius': 0.5, 'position': [0, 0.49, 0]},"
                 " {'shape': 'sphere', 'radius': 0.5, 'position': [5, 0.46, 0]}]}",
                 LEDGER);
    fixture_stop_at(&fixture, 1);
    assert_near(fixture_entry(&fixture, 1)->deepest_overlap, 0.04, 0.001);
    fixture_close(&fixture);
}

static void a_rewind_cuts_the_ledger_back_and_a_new_future_replaces_the_old(void **state) {
    (void)state;
    ReadingsFixture fixture;
    Game past = {0};
    fixture_open(&fixture, THROWN, LEDGER);
    fixture_run(&fixture, 30);
    game_copy(&past, &fixture.game);
    fixture_stop_at(&fixture, 700);
    assert_int_equal(entry_count(&fixture), LEDGER_TICKS);

    game_copy(&fixture.game, &past);
    fixture_tick(&fixture, TICK_JUMPED);
    fixture_stop_at(&fixture, 30);
    assert_int_equal(entry_count(&fixture), 31);
    game_apply(&fixture.game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
    fixture_stop_at(&fixture, 40);
    assert_true(fixture_entry(&fixture, 30)->kinetic_energy > 0);
    assert_true(fixture_entry(&fixture, 31)->kinetic_energy == 0);
    assert_no_energy_from_nothing(&fixture);
    game_destroy(&past);
    fixture_close(&fixture);
}

static void no_single_lost_page_leaves_a_hole(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, THROWN, LEDGER);
    for (int page = 0; page < 20; page++) {
        fixture.loss = (float)(page % 2);
        fixture_run(&fixture, 6);
    }
    fixture.loss = 0;
    fixture_stop_at(&fixture, 120);
    assert_int_equal(entry_count(&fixture), 121);
    assert_at_most(fixture.bytes_sent * 8, 2 * 36000);  // in 2 s
    fixture_close(&fixture);
}

static void the_smallest_pages_still_carry_everything(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, THROWN, (Interest){0});
    fixture.page_size = MIN_PAGE_BYTES;
    fixture.ticks_per_page = 4;
    fixture.subscriber.camera = (Pose){vec3(0, 1000, 20), quat_identity()};
    fixture_set_interest(&fixture, (Interest){SHOW_EVERYTHING, true, slot_of_entity(0)});
    fixture_run(&fixture, 60);
    assert_at_least(entry_count(&fixture), 5);
    assert_at_least(readings_time(fixture.readings)->tick, 50);
    assert_at_most(readings_inspection(fixture.readings)->velocity.y, -8);
    assert_int_equal(readings_survey(fixture.readings)->velocities.count, 1);
    fixture_pause(&fixture, 240);
    assert_int_equal(entry_count(&fixture), 60);
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_free_flight_height_becomes_speed_and_nothing_is_unexplained),
        cmocka_unit_test(a_shot_is_marked_and_its_energy_and_its_drag_are_explained),
        cmocka_unit_test(an_inelastic_hit_keeps_the_momentum_and_loses_the_energy_of_approach),
        cmocka_unit_test(energy_from_nowhere_shows_in_its_own_step),
        cmocka_unit_test(what_jammed_contacts_give_back_of_a_blow_is_explained),
        cmocka_unit_test(a_jam_is_allowed_only_what_it_has_taken_and_only_while_it_lasts),
        cmocka_unit_test(what_the_lab_does_is_explained_whether_or_not_the_world_is_paused),
        cmocka_unit_test(the_deepest_overlap_is_that_of_the_deepest_pair),
        cmocka_unit_test(a_rewind_cuts_the_ledger_back_and_a_new_future_replaces_the_old),
        cmocka_unit_test(no_single_lost_page_leaves_a_hole),
        cmocka_unit_test(the_smallest_pages_still_carry_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
