#include "server/scene/convert.h"
#include "tests/server/lab/measurement/desk.h"

static const Interest LEDGER = {.shows = SHOW_LEDGER};

static const char THROWN[] =
    "{'gravity': [0, -10, 0], 'bodies': [{'shape': 'sphere', 'radius': 0.5, 'mass': 2,"
    " 'position': [0, 1000, 0], 'velocity': [3, 0, 0], 'angular_velocity': [0, 5, 0]}]}";

static size_t entry_count(const Desk *desk) {
    size_t count;
    readings_ledger(desk->readings, &count);
    return count;
}

static void in_free_flight_height_becomes_speed_and_nothing_is_unexplained(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk, THROWN, LEDGER);
    desk_stop_at(&desk, 60);
    // After 1 s it is at (3, 995, 0), with a velocity of (3, -10, 0). Its moment is 0.2 kg m^2.
    const LedgerEntry *entry = desk_entry(&desk, 60);
    assert_near(entry->kinetic_energy, 9 + 100 + 2.5, 0.01);
    assert_near(entry->potential_energy, 2 * 10 * 995, 0.01);
    assert_vec3_near(entry->momentum, vec3(6, -20, 0), 0.02);
    assert_near(entry->angular_momentum.y, 1, 0.001);
    assert_near(entry->angular_momentum.z, 2 * (3 * -10 - 995 * 3), 4);
    assert_near(entry->step_seconds, 0.002, 2e-5);
    assert_true(entry->deepest_overlap == 0 && entry->shots == 0);
    for (uint64_t tick = 0; tick <= 60; tick++)
        assert_near(desk_entry(&desk, tick)->unexplained_energy, 0, 0.005);
    assert_no_energy_from_nothing(&desk);
    desk_close(&desk);
}

static void a_shot_is_marked_and_its_energy_and_its_drag_are_explained(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk, "{'shots': [{'type': 'pistol', 'tick': 5, 'position': [0, 100, 0]}]}", LEDGER);
    desk_stop_at(&desk, 310);
    assert_near(desk_entry(&desk, 5)->kinetic_energy, 0.5 * 1.5 * 20 * 20, 1e-3);
    assert_near(desk_entry(&desk, 5)->potential_energy, 1.5 * 0.5 * 100, 1e-3);
    assert_true(desk_entry(&desk, 310)->kinetic_energy == 0);
    // Drag alone takes 0.1 J a step.
    for (uint64_t tick = 0; tick <= 310; tick++) {
        assert_int_equal(desk_entry(&desk, tick)->shots, tick == 5);
        assert_near(desk_entry(&desk, tick)->unexplained_energy, 0, tick == 305 ? 0.1 : 0.002);
    }
    desk_close(&desk);
}

static void an_inelastic_hit_keeps_the_momentum_and_loses_the_energy_of_approach(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk,
              "{'gravity': [0, 0, 0], 'ground': false, 'bodies': ["
              "{'shape': 'sphere', 'radius': 0.5, 'mass': 1, 'velocity': [4, 0, 0]},"
              "{'shape': 'sphere', 'radius': 0.5, 'mass': 3, 'position': [2.03, 0, 0]}]}",
              LEDGER);
    desk_stop_at(&desk, 40);
    float lost = 0;
    for (uint64_t tick = 0; tick <= 40; tick++) {
        lost -= desk_entry(&desk, tick)->unexplained_energy;
        assert_vec3_near(desk_entry(&desk, tick)->momentum, vec3(4, 0, 0), 0.005);
    }
    // Both go on at 1 m/s.
    assert_near(desk_entry(&desk, 0)->kinetic_energy, 8, 1e-4);
    assert_near(desk_entry(&desk, 40)->kinetic_energy, 2, 0.01);
    assert_near(lost, 6, 0.02);
    desk_close(&desk);
}

static void energy_from_nowhere_shows_in_its_own_step(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk, THROWN, LEDGER);
    desk_run(&desk, 10);
    tp_body_apply_impulse(desk.game.world, desk.game.entities.items[0].body, (tp_vec3){0, 0, 4},
                          vec3_to_physics(game_entity_state(&desk.game, 0).pose.position));
    desk_stop_at(&desk, 20);
    assert_near(desk_entry(&desk, 11)->unexplained_energy, 4 * 4 / (2 * 2.0), 0.01);
    assert_at_most(desk_entry(&desk, 11)->allowance, 0.1);
    assert_near(desk_entry(&desk, 12)->unexplained_energy, 0, 0.005);
    desk_close(&desk);
}

static void what_the_lab_does_is_explained_whether_or_not_the_world_is_paused(void **state) {
    (void)state;
    for (int pauses = 0; pauses < 2; pauses++) {
        Desk desk;
        desk_open(&desk, THROWN, LEDGER);
        WorldSettings heavy = desk.game.world_settings;
        heavy.gravity.y = -20;
        const GameCommand commands[] = {
            {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = heavy},
            {GAME_COMMAND_SPAWN, .prop = {tp_box(1, 1, 1), {9, 50, 0}, 3, NO_COLOUR, false}},
            {GAME_COMMAND_FIRE, .fire = {SHOT_PISTOL, 0, 0, {{0, 20, 0}, quat_identity()}}},
            {GAME_COMMAND_GRIP, .grip = {0, {0, 0, 0}, {0, 1005, 5}}},
            {GAME_COMMAND_DELETE, .deleted = 0},
        };
        for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
            game_apply(&desk.game, &commands[i]);
            if (pauses) desk_tick(&desk, TICK_JUMPED);
            desk_run(&desk, 3);
        }
        desk_stop_at(&desk, 15);
        assert_near(desk_entry(&desk, 1)->potential_energy, 2 * 20 * 1000, 1);
        assert_int_equal(desk_entry(&desk, 7)->shots, 1);
        for (uint64_t tick = 0; tick <= 15; tick++)
            assert_near(desk_entry(&desk, tick)->unexplained_energy, 0, 0.02);
        desk_close(&desk);
    }
}

static void the_deepest_overlap_is_that_of_the_deepest_pair(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk,
              "{'bodies': [{'shape': 'sphere', 'radius': 0.5, 'position': [0, 0.49, 0]},"
              " {'shape': 'sphere', 'radius': 0.5, 'position': [5, 0.46, 0]}]}",
              LEDGER);
    desk_stop_at(&desk, 1);
    assert_near(desk_entry(&desk, 1)->deepest_overlap, 0.04, 0.001);
    desk_close(&desk);
}

static void a_rewind_cuts_the_ledger_back_and_a_new_future_replaces_the_old(void **state) {
    (void)state;
    Desk desk;
    Game past = {0};
    desk_open(&desk, THROWN, LEDGER);
    desk_run(&desk, 30);
    game_copy(&past, &desk.game);
    desk_stop_at(&desk, 700);
    assert_int_equal(entry_count(&desk), LEDGER_TICKS);

    game_copy(&desk.game, &past);
    desk_tick(&desk, TICK_JUMPED);
    desk_stop_at(&desk, 30);
    assert_int_equal(entry_count(&desk), 31);
    game_apply(&desk.game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 0});
    desk_stop_at(&desk, 40);
    assert_true(desk_entry(&desk, 30)->kinetic_energy > 0);
    assert_true(desk_entry(&desk, 31)->kinetic_energy == 0);
    assert_no_energy_from_nothing(&desk);
    game_destroy(&past);
    desk_close(&desk);
}

static void no_single_lost_page_leaves_a_hole(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk, THROWN, LEDGER);
    for (int page = 0; page < 20; page++) {
        desk.loss = (float)(page % 2);
        desk_run(&desk, 6);
    }
    desk.loss = 0;
    desk_stop_at(&desk, 120);
    assert_int_equal(entry_count(&desk), 121);
    assert_at_most(desk.bytes_sent * 8, 2 * 36000);  // in 2 s
    desk_close(&desk);
}

static void the_smallest_pages_still_carry_everything(void **state) {
    (void)state;
    Desk desk;
    desk_open(&desk, THROWN, (Interest){0});
    desk.page_size = MIN_PAGE_BYTES;
    desk.ticks_per_page = 4;
    desk.subscriber.camera = (Pose){vec3(0, 1000, 20), quat_identity()};
    desk_set_interest(&desk, (Interest){SHOW_EVERYTHING, true, slot_of_entity(0)});
    desk_run(&desk, 60);
    assert_at_least(entry_count(&desk), 5);
    assert_at_least(readings_time(desk.readings)->tick, 50);
    assert_at_most(readings_inspection(desk.readings)->velocity.y, -8);
    assert_int_equal(readings_survey(desk.readings)->velocities.count, 1);
    desk_pause(&desk, 240);
    assert_int_equal(entry_count(&desk), 60);
    desk_close(&desk);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_free_flight_height_becomes_speed_and_nothing_is_unexplained),
        cmocka_unit_test(a_shot_is_marked_and_its_energy_and_its_drag_are_explained),
        cmocka_unit_test(an_inelastic_hit_keeps_the_momentum_and_loses_the_energy_of_approach),
        cmocka_unit_test(energy_from_nowhere_shows_in_its_own_step),
        cmocka_unit_test(what_the_lab_does_is_explained_whether_or_not_the_world_is_paused),
        cmocka_unit_test(the_deepest_overlap_is_that_of_the_deepest_pair),
        cmocka_unit_test(a_rewind_cuts_the_ledger_back_and_a_new_future_replaces_the_old),
        cmocka_unit_test(no_single_lost_page_leaves_a_hole),
        cmocka_unit_test(the_smallest_pages_still_carry_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
