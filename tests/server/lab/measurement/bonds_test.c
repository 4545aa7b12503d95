// The readings of bonds, and the ledger of a world that has them.

#include "tests/server/lab/measurement/fixture.h"

/// Three cubes of 1 m and 1,000 kg on each other, and one of 400 kg stuck to the side of the top.
static const char GALLOWS[] =
    "{'gravity': [0, -10, 0], 'camera': {'position': [0, 2, 9], 'look_at': [0, 2, 0]}, 'bodies': ["
    " {'shape': 'box', 'size': [1, 1, 1], 'position': [0, 0.5, 0], 'mass': 1000, 'mortar': 1e5},"
    " {'shape': 'box', 'size': [1, 1, 1], 'position': [0, 1.5, 0], 'mass': 1000, 'mortar': 1e5},"
    " {'shape': 'box', 'size': [1, 1, 1], 'position': [0, 2.5, 0], 'mass': 1000, 'mortar': 1e5},"
    " {'shape': 'box', 'size': [1, 1, 1], 'position': [1, 2.5, 0], 'mass': 400, 'mortar': 4e4}]}";

/// Of about 2,000 stones, with a ball that keeps the world from ever being still.
static const char KEEP[] =
    "{'camera': {'position': [0, 6, 30], 'look_at': [0, 6, 0]},"
    " 'bodies': [{'shape': 'sphere', 'radius': 1, 'position': [40, 1, 0], 'velocity': [9, 0, 0]}],"
    " 'builders': [{'build': 'masonry', 'length': 20, 'width': 20, 'height': 13,"
    "  'body': {'material': 'stone', 'mortar': 3e5}}]}";

static const BondedBody *told_of(const ReadingsFixture *fixture, EntityId id) {
    static const BondedBody nothing;
    const BondedBodies *bonded = readings_bonds(fixture->readings);
    return id < bonded->count ? &bonded->items[id] : &nothing;
}

static size_t count_marks(const ReadingsFixture *fixture) {
    size_t count = 0;
    for (EntityId id = 0; id < fixture->game.body_count; id++) count += told_of(fixture, id)->count;
    return count;
}

static void delete_body(ReadingsFixture *fixture, EntityId id) {
    game_apply(&fixture->game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = id});
}

static void
a_bond_is_marked_with_its_outline_and_load_until_it_ends_and_after_a_rewind(void **state) {
    (void)state;
    ReadingsFixture fixture;
    Game past = {0};
    fixture_open(&fixture, GALLOWS, (Interest){.shows = SHOW_BONDS});
    fixture_stop_at(&fixture, 40);
    game_copy(&past, &fixture.game);
    delete_body(&fixture, 3);
    fixture_stop_at(&fixture, 80);
    assert_true(count_marks(&fixture) == 3 && told_of(&fixture, 3)->pressure == 0);
    assert_near(bond_pressure_decode(told_of(&fixture, 0)->pressure), 30000, 2200);

    game_copy(&fixture.game, &past);
    fixture_tick(&fixture, TICK_JUMPED);
    fixture_stop_at(&fixture, 40);
    const BondedBody *arm = told_of(&fixture, 3);
    assert_true(count_marks(&fixture) == 4 && arm->count == 1);
    assert_near(bond_share_decode(arm->marks[0].share), 4000 * 0.5 * 6 / 4e4, 0.03);  // M / Z
    const BondOutline *outline = &arm->marks[0].outline;
    assert_vec3_near(bond_outline_part(outline, 0), vec3(-0.5f, 0, 0), 0.004);
    Vec3 quarter = vec3_cross(bond_outline_part(outline, 1), bond_outline_part(outline, 2));
    assert_vec3_near(vec3_abs(quarter), vec3(0.25f, 0, 0), 0.01);

    fixture_set_interest(&fixture, (Interest){0});
    assert_int_equal(count_marks(&fixture), 0);
    game_destroy(&past);
    fixture_close(&fixture);
}

static void
a_bonded_body_lists_its_piece_and_its_bonds_the_nearest_to_breaking_first(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, GALLOWS, (Interest){0});
    fixture_stop_at(&fixture, 40);
    const Inspection *top = fixture_inspect(&fixture, 2);
    assert_true(top->piece_count == 1 && top->piece.is_anchored && top->piece.body_count == 4);
    assert_true(top->piece.bond_count == 2 && top->listed_bond_count == 2);
    assert_true(top->bonds[0].other == slot_of_entity(3)
                && top->bonds[1].other == slot_of_entity(1));
    assert_near(top->bonds[0].share, 0.3, 0.02);
    assert_near(top->bonds[1].area, 1, 0.01);
    assert_near(top->bonds[1].pressure, 14000, 700);

    delete_body(&fixture, 1);
    fixture_stop_at(&fixture, 45);
    top = fixture_inspect(&fixture, 2);
    assert_true(!top->piece.is_anchored && top->piece.body_count == 2);
    assert_near(top->piece.mass, 1400, 0.1);
    fixture_close(&fixture);
}

static void
a_building_is_marked_whole_in_seconds_over_a_lossy_link_and_then_costs_little(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, KEEP, (Interest){0});
    assert_between(fixture.game.body_count, 1900, 2100);
    fixture_run(&fixture, 60);
    size_t bonds = tp_world_bond_count(fixture.game.world);
    fixture.ticks_per_page = 2;
    fixture.loss = 0.1f;
    fixture_set_interest(&fixture, (Interest){.shows = SHOW_BONDS});
    fixture_run(&fixture, 2 * TICKS_PER_SECOND);
    assert_at_least(count_marks(&fixture), 0.8 * (double)bonds);
    assert_at_most(fixture.bytes_sent, 2 * 200e3 / 8);

    fixture.loss = 0;
    fixture.bytes_sent = 0;
    fixture_run(&fixture, 6 * TICKS_PER_SECOND);
    assert_int_equal(count_marks(&fixture), bonds);
    assert_at_most(fixture.bytes_sent, 6 * 36e3 / 8);
    fixture_close(&fixture);
}

static void on_a_thin_link_the_nearest_and_the_most_loaded_come_first(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, KEEP, (Interest){0});
    fixture_run(&fixture, 60);
    fixture.page_size = 256;
    fixture.ticks_per_page = 6;
    fixture_set_interest(&fixture, (Interest){.shows = SHOW_BONDS});
    fixture_run(&fixture, TICKS_PER_SECOND);
    int told = 0, near = 0, low = 0;
    for (EntityId id = 0; id < fixture.game.body_count; id++) {
        if (told_of(&fixture, id)->pressure == 0) continue;
        Vec3 place = game_entity_state(&fixture.game, id).pose.position;
        told++;
        near += fabsf(place.x) < 5;
        low += place.y < 6;
    }
    assert_between(told, 100, 600);
    assert_at_least(near, 0.6 * told);  // which a quarter of all are
    assert_at_least(low, 0.7 * told);
    fixture_close(&fixture);
}

static void pulling_at_bonded_bodies_and_deleting_them_makes_no_energy(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, GALLOWS, (Interest){.shows = SHOW_LEDGER});
    for (int tick = 0; tick < 240; tick++) {
        // The foot holds, the top is freed and carried off with its arm, and then they part.
        Grip grip = {tick < 30 ? 0 : 2, .target = {0, tick < 30 ? 0.7f : 4, 0}};
        if (tick == 30) {
            assert_near(fixture.game.lab_energy, 0, 0);
            delete_body(&fixture, 1);
        }
        if (tick == 150) {
            assert_at_least(game_entity_state(&fixture.game, 3).pose.position.y, 2.7);
            assert_at_least(fixture.game.lab_energy, 14000 * 0.5);
            delete_body(&fixture, 3);
        }
        if (tick < 160) game_apply(&fixture.game, &(GameCommand){GAME_COMMAND_GRIP, .grip = grip});
        fixture_run(&fixture, 1);
    }
    fixture_stop_at(&fixture, 240);
    assert_no_energy_from_nothing(&fixture);
    // Nor does any go missing while nothing touches.
    for (uint64_t tick = 1; tick < 160; tick++)
        assert_near(fixture_entry(&fixture, tick)->unexplained_energy, 0, 10);
    fixture_close(&fixture);
}

static void a_stone_that_is_torn_out_has_only_the_energy_that_the_hand_gave_it(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, GALLOWS, (Interest){.shows = SHOW_LEDGER});
    for (int tick = 0; tick < 90; tick++) {
        game_apply(&fixture.game,
                   &(GameCommand){GAME_COMMAND_GRIP, .grip = {3, .target = {6, 2.5f, 0}}});
        fixture_run(&fixture, 1);
    }
    fixture_stop_at(&fixture, 90);
    assert_vec3_near(game_entity_state(&fixture.game, 3).pose.position, vec3(6, 2.5f, 0), 0.1);
    assert_no_energy_from_nothing(&fixture);
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(
            a_bond_is_marked_with_its_outline_and_load_until_it_ends_and_after_a_rewind),
        cmocka_unit_test(a_bonded_body_lists_its_piece_and_its_bonds_the_nearest_to_breaking_first),
        cmocka_unit_test(
            a_building_is_marked_whole_in_seconds_over_a_lossy_link_and_then_costs_little),
        cmocka_unit_test(on_a_thin_link_the_nearest_and_the_most_loaded_come_first),
        cmocka_unit_test(pulling_at_bonded_bodies_and_deleting_them_makes_no_energy),
        cmocka_unit_test(a_stone_that_is_torn_out_has_only_the_energy_that_the_hand_gave_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
