// The commands that the lab gives, and copies of a game.
#include "common/base/memory.h"
#include "server/game/grip.h"
#include "tests/server/game/load.h"

#define SLIDER                                                                                     \
    "{'ground': {'friction': 0.5}, 'bodies': [{'shape': 'box', 'size': [1, 0.2, 1],"               \
    " 'position': [0, 0.1, 0], 'velocity': [20, 0, 0], 'friction': 0.5}]}"
#define STACK                                                                                      \
    "{'builders': [{'build': 'grid', 'count': [2, 3, 1],"                                          \
    " 'body': {'shape': 'box', 'size': [1, 1, 1]}}]}"

static GameCommand spawning(Vec3 position) {
    return (GameCommand){GAME_COMMAND_SPAWN,
                         .prop = {tp_sphere(0.5f), position, 3, 0x123456, false}};
}

static GameCommand deleting(EntityId id) {
    return (GameCommand){GAME_COMMAND_DELETE, .deleted = id};
}

static void give(Game *game, GameCommand command) {
    assert_true(game_command_is_valid(&command));
    game_apply(game, &command);
}

static void set_world_settings(Game *game, float gravity, float friction, float restitution) {
    give(game, (GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS,
                             .world_settings = {{0, -gravity, 0}, friction, restitution, 8}});
}

static double energy_of(const Game *game) {
    tp_totals totals = tp_world_totals(game->world);
    return totals.kinetic_energy + totals.potential_energy + totals.removed_energy;
}

static void a_prop_falls_by_the_present_gravity_and_is_no_shot(void **state) {
    (void)state;
    Game game = load_game("{}");
    set_world_settings(&game, 2, -1, -1);
    give(&game, spawning(vec3(1, 50, 0)));
    assert_int_equal(game.entities.spawned.count, 1);
    EntityId id = game.entities.spawned.items[0];
    assert_null(game_shot(&game, id));
    assert_true(game_has_body(&game, id));
    assert_near(game.lab_energy, 3 * 2 * 50, 1e-3);

    run_ticks(&game, 6 * TICKS_PER_SECOND);  // longer than a shot lasts
    assert_vec3_near(game_entity_state(&game, id).pose.position, vec3(1, 50 - 6 * 6, 0), 0.05);
    set_world_settings(&game, 5, -1, -1);
    assert_near(game.lab_energy, 3 * 2 * 50 + 3 * (5 - 2) * 14, 0.5);
    game_destroy(&game);
}

static float slowing_over_a_second(Game *game) {
    float before = game_entity_state(game, 0).velocity.x;
    run_ticks(game, TICKS_PER_SECOND);
    return before - game_entity_state(game, 0).velocity.x;
}

static void friction_overrides_the_scenes_until_it_is_given_back(void **state) {
    (void)state;
    Game game = load_game(SLIDER);
    set_world_settings(&game, 10, 0.1f, -1);
    assert_near(slowing_over_a_second(&game), 1, 0.05);
    set_world_settings(&game, 10, -1, -1);
    assert_near(slowing_over_a_second(&game), 5, 0.1);
    game_destroy(&game);
}

static void restitution_holds_for_a_later_prop(void **state) {
    (void)state;
    Game game = load_game("{'ground': false, 'bodies': [{'shape': 'box', 'size': [9, 1, 9],"
                          " 'position': [0, -0.5, 0], 'static': true}]}");
    set_world_settings(&game, 10, -1, 0.5f);
    give(&game, spawning(vec3(0, 5.5f, 0)));
    tp_body_details details;
    tp_body_get_details(game.world, game.entities.items[1].body, &details);
    assert_near(details.restitution, 0.5, 0);
    run_ticks(&game, 90);  // a second to fall 5 m, and half of one to rise a quarter of that
    assert_near(game_entity_state(&game, 1).pose.position.y, 0.5 + 1.25, 0.1);
    game_destroy(&game);
}

static void what_slept_on_a_deleted_body_falls(void **state) {
    (void)state;
    Game game =
        load_game("{'bodies': [{'shape': 'box', 'size': [1, 1, 1], 'position': [0, 0.5, 0]},"
                  "{'shape': 'box', 'size': [1, 1, 1], 'position': [0, 1.5, 0]}]}");
    assert_stands(&game);
    give(&game, deleting(0));
    give(&game, deleting(0));
    give(&game, deleting(UINT32_MAX));
    assert_int_equal(game.entities.removed.count, 1);
    run_ticks(&game, 120);
    assert_false(game_has_body(&game, 0));
    assert_near(game_entity_state(&game, 1).pose.position.y, 0.5, 0.01);
    game_destroy(&game);
}

static void props_are_bounded_however_long_a_tick_stays_open(void **state) {
    (void)state;
    Game game = load_game("{}");
    for (EntityId id = 0; id < 2 * MAX_PROPS; id++) {
        give(&game, spawning(vec3(0, 9, 0)));
        give(&game, deleting(id));
    }
    assert_int_equal(game.entities.count, MAX_PROPS);
    assert_int_equal(game.entities.live_props.count, 0);
    run_ticks(&game, 1);
    give(&game, spawning(vec3(0, 9, 0)));
    assert_int_equal(game.entities.live_props.count, 1);
    assert_int_equal(game.entities.count, MAX_PROPS);
    game_destroy(&game);
}

static void pull(Game *game, Grip grip) {
    double before = energy_of(game) - game->lab_energy;
    give(game, (GameCommand){GAME_COMMAND_GRIP, .grip = grip});
    double after = energy_of(game);
    assert_near(after - game->lab_energy, before, 1e-3 * fabs(after));
    game_step(game, NULL);
}

static void a_grip_brings_any_mass_to_its_target_without_overshoot(void **state) {
    (void)state;
    static const float masses[] = {TP_MIN_MASS, 1, TP_MAX_MASS};
    for (size_t i = 0; i < COUNT_OF(masses); i++) {
        Game game = load_game("{}");
        give(&game, (GameCommand){GAME_COMMAND_SPAWN,
                                  .prop = {tp_box(1, 1, 1), {0, 5, 0}, .mass = masses[i]}});
        for (int tick = 0; tick < 180; tick++) {
            float speed = game_entity_state(&game, 0).velocity.x;
            pull(&game, (Grip){0, .target = {40, 5, 0}});
            EntityState now = game_entity_state(&game, 0);
            assert_at_most(fabsf(now.velocity.x - speed) * TICKS_PER_SECOND,
                           1.001f * GRIP_MAX_ACCELERATION);
            assert_at_most(now.pose.position.x, 40.02);
        }
        assert_vec3_near(game_entity_state(&game, 0).pose.position, vec3(40, 5, 0), 0.01);
        game_destroy(&game);
    }
}

static void a_plank_held_by_its_end_comes_to_hang_from_it(void **state) {
    (void)state;
    Game game = load_game("{'bodies': [{'shape': 'box', 'size': [4, 0.05, 0.2],"
                          " 'position': [0, 0.025, 0]}]}");
    for (int tick = 0; tick < 900; tick++) pull(&game, (Grip){0, {2, 0, 0}, {3, 8, 1}});
    EntityState plank = game_entity_state(&game, 0);
    assert_vec3_near(plank.pose.position, vec3(3, 6, 1), 0.05);
    assert_at_most(vec3_length(plank.angular_velocity), 0.05);
    game_destroy(&game);
}

static void commands_given_one_by_one_have_the_bits_of_one_step(void **state) {
    (void)state;
    GameCommand items[] = {
        spawning(vec3(0, 4, 0)),
        deleting(1),
        {GAME_COMMAND_FIRE, .fire = {SHOT_PISTOL, 0, 0, {{0.3f, 1, 5}, {0, 0, 0, 1}}}},
        {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = {{1, -5, 0}, 0.2f, 0.4f, 3}},
        {GAME_COMMAND_GRIP, .grip = {2, {0.5f, 0, 0}, {0, 9, 0}}},
    };
    Game together = load_game(STACK), apart = load_game(STACK), untouched = load_game(STACK);
    game_step(&together, &(GameCommands){items, COUNT_OF(items), 0});
    for (size_t i = 0; i < 3; i++) give(&apart, items[i]);
    game_step(&apart, &(GameCommands){items + 3, 2, 0});
    assert_int_equal(apart.entities.spawned.count, 2);
    assert_int_equal(apart.entities.removed.count, 1);

    Game copy = {0};
    game_copy(&copy, &apart);
    game_destroy(&apart);
    run_ticks(&together, 400);
    run_ticks(&copy, 400);
    run_ticks(&untouched, 401);
    assert_int_equal(game_hash(&copy), game_hash(&together));
    assert_int_not_equal(game_hash(&untouched), game_hash(&together));
    game_destroy(&together);
    game_destroy(&copy);
    game_destroy(&untouched);
}

static void commands_out_of_range_are_not_valid(void **state) {
    (void)state;
    const GameCommand commands[] = {
        {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = {{0, NAN, 0}, -1, -1, 8}},
        {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = {{900, 900, 0}, -1, -1, 8}},
        {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = {{0, 0, 0}, NAN, -1, 8}},
        {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = {{0, 0, 0}, -1, 1.1f, 8}},
        {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = {{0, 0, 0}, -1, -1, 0}},
        {GAME_COMMAND_SPAWN, .prop = {tp_sphere(0), {0, 0, 0}, .mass = 1}},
        {GAME_COMMAND_SPAWN, .prop = {tp_sphere(1), {0, 0, 0}, .mass = 0}},
        {GAME_COMMAND_SPAWN, .prop = {tp_sphere(1), {0, 5000, 0}, .mass = 1}},
        {GAME_COMMAND_SPAWN, .prop = {tp_sphere(1), {0, 0, 0}, 1, .colour = 0x1000000}},
        {GAME_COMMAND_GRIP, .grip = {0, .target = {INFINITY, 0, 0}}},
        {GAME_COMMAND_GRIP, .grip = {0, .point = {0, NAN, 0}}},
    };
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (game_command_is_valid(&commands[i])) fail_msg("command %zu passed", i);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prop_falls_by_the_present_gravity_and_is_no_shot),
        cmocka_unit_test(friction_overrides_the_scenes_until_it_is_given_back),
        cmocka_unit_test(restitution_holds_for_a_later_prop),
        cmocka_unit_test(what_slept_on_a_deleted_body_falls),
        cmocka_unit_test(props_are_bounded_however_long_a_tick_stays_open),
        cmocka_unit_test(a_grip_brings_any_mass_to_its_target_without_overshoot),
        cmocka_unit_test(a_plank_held_by_its_end_comes_to_hang_from_it),
        cmocka_unit_test(commands_given_one_by_one_have_the_bits_of_one_step),
        cmocka_unit_test(commands_out_of_range_are_not_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
