#include "common/protocol/limits.h"
#include "tests/server/game/load.h"

#define CUBE "'shape': 'box', 'size': [1, 1, 1]"

static void step_firing(Game *game, Vec3 position, uint32_t fire_id) {
    Firing firing = {SHOT_PISTOL, 3, fire_id, {position, quat_identity()}};
    GameCommand command = {GAME_COMMAND_FIRE, .fire = firing};
    game_step(game, &(GameCommands){&command, 1, 1});
}

static void assert_only(const EntityIds *ids, EntityId id) {
    assert_int_equal(ids->count, 1);
    assert_int_equal(ids->items[0], id);
}

static void a_fire_command_spawns_a_shot_that_remembers_its_firing(void **state) {
    (void)state;
    Game game = load_game("{'bodies': [{" CUBE ", 'static': true, 'colour': '#010203'}]}");
    assert_null(game_shot(&game, 0));
    assert_true(game.entities.items[0].is_static && game.entities.items[0].colour == 0x010203);
    run_ticks(&game, 5);
    step_firing(&game, vec3(0, 9, 0), 77);
    assert_only(&game.entities.spawned, 1);
    const Shot *shot = game_shot(&game, 1);
    assert_true(shot->birth_tick == 5 && shot->firing.owner == 3 && shot->firing.fire_id == 77);
    assert_vec3_near(game_entity_state(&game, 1).pose.position, vec3(0, 9, -20.0f / 60), 1e-3);
    run_ticks(&game, 1);
    assert_int_equal(game.entities.spawned.count, 0);
    game_destroy(&game);
}

static void a_shot_lasts_300_ticks_and_then_its_id_is_reused(void **state) {
    (void)state;
    Game game = load_game("{}");
    step_firing(&game, vec3(0, 50, 0), 1);
    run_ticks(&game, 298);
    assert_only(&game.entities.live_shots, 0);

    step_firing(&game, vec3(0, 50, 0), 2);
    assert_only(&game.entities.removed, 0);
    assert_only(&game.entities.spawned, 1);
    assert_int_equal(game_shot(&game, 0)->firing.fire_id, 1);

    step_firing(&game, vec3(9, 50, 0), 3);
    assert_only(&game.entities.spawned, 0);
    assert_int_equal(game.entities.items[0].generation, 2);
    assert_int_equal(game_shot(&game, 0)->number, 2);
    game_destroy(&game);
}

static void a_scene_fires_each_shot_at_its_tick_whatever_their_order(void **state) {
    (void)state;
    Game game = load_game("{'shots': [{'type': 'laser', 'tick': 2, 'position': [5, 5, 5]},"
                          "{'type': 'pistol', 'position': [0, 5, 0]}]}");
    assert_only(&game.entities.spawned, 0);
    assert_int_equal(game_shot(&game, 0)->number, 1);
    run_ticks(&game, 2);
    assert_only(&game.entities.spawned, 1);
    assert_int_equal(game_shot(&game, 1)->number, 0);
    assert_int_equal(game_shot(&game, 1)->firing.owner, NO_PLAYER);
    assert_vec3_near(game_entity_state(&game, 1).pose.position, vec3(5, 5, 5), 0);
    game_destroy(&game);
}

static void what_leaves_the_world_is_removed_once(void **state) {
    (void)state;
    Game game = load_game("{'ground': false, 'bodies': [{" CUBE
                          ", 'position': [3999, 0, 0], 'velocity': [600, 0, 0]}]}");
    step_firing(&game, vec3(0, 0, -3999.9f), 1);
    assert_only(&game.entities.spawned, 1);
    assert_int_equal(game.entities.removed.count, 2);
    assert_false(game.entities.items[0].is_alive || game.entities.items[1].is_alive);
    assert_int_equal(game.entities.player_shot_room, MAX_SHOTS);

    EntityStates moved = {0};
    for (int i = 0; i < 305; i++) {
        game_list_moved(&game, &moved);
        game_step(&game, NULL);
        assert_int_equal(moved.count + game.entities.removed.count, 0);
    }
    step_firing(&game, vec3(0, 0, 0), 2);
    assert_only(&game.entities.spawned, 1);
    array_free(&moved);
    game_destroy(&game);
}

static void a_body_is_listed_as_moved_until_it_comes_to_rest(void **state) {
    (void)state;
    Game game = load_game("{'bodies': [{" CUBE ", 'position': [5, 0.5, 0], 'static': true},"
                          "{" CUBE ", 'position': [0, 1, 0]}]}");
    EntityStates moved = {0};
    do {
        game_step(&game, NULL);
        game_list_moved(&game, &moved);
        assert_int_equal(moved.count, 1);
        assert_int_equal(moved.items[0].id, 1);
        assert_at_most(game.tick, 300);
    } while (moved.items[0].awake);
    assert_vec3_near(moved.items[0].pose.position, vec3(0, 0.5f, 0), 0.005);
    game_step(&game, NULL);
    game_list_moved(&game, &moved);
    assert_int_equal(moved.count, 0);
    array_free(&moved);
    game_destroy(&game);
}

static void players_cannot_take_the_room_of_the_scenes_shots(void **state) {
    (void)state;
    Game game = load_game("{'shots': [{'type': 'laser', 'tick': 2, 'position': [0, 900, 0]}]}");
    GameCommands commands = {0};
    for (uint32_t i = 0; i < MAX_SHOTS + 10; i++) {
        Pose camera = {vec3((float)(i & 127), 10 + (float)(i >> 7), 0), quat_identity()};
        array_push(&commands,
                   (GameCommand){GAME_COMMAND_FIRE, .fire = {SHOT_PISTOL, 0, i, camera}});
    }
    game_step(&game, &commands);
    assert_int_equal(game.entities.spawned.count, MAX_SHOTS - 1);
    assert_int_equal(game.entities.player_shot_room, 0);
    game_step(&game, &commands);
    assert_only(&game.entities.spawned, MAX_SHOTS - 1);
    assert_int_equal(game_shot(&game, MAX_SHOTS - 1)->firing.owner, NO_PLAYER);
    array_free(&commands);
    game_destroy(&game);
}

static uint64_t hash_when_fired_at(int tick) {
    Game game = load_game("{'bodies': [{" CUBE ", 'position': [0, 0.5, -3]}]}");
    run_ticks(&game, tick);
    step_firing(&game, vec3(0.2f, 0.8f, 0), 1);
    run_ticks(&game, 30 - tick);
    uint64_t hash = game_hash(&game);
    game_destroy(&game);
    return hash;
}

static void the_commands_and_their_ticks_decide_the_hash(void **state) {
    (void)state;
    assert_int_equal(hash_when_fired_at(3), hash_when_fired_at(3));
    assert_int_not_equal(hash_when_fired_at(3), hash_when_fired_at(4));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fire_command_spawns_a_shot_that_remembers_its_firing),
        cmocka_unit_test(a_shot_lasts_300_ticks_and_then_its_id_is_reused),
        cmocka_unit_test(a_scene_fires_each_shot_at_its_tick_whatever_their_order),
        cmocka_unit_test(what_leaves_the_world_is_removed_once),
        cmocka_unit_test(a_body_is_listed_as_moved_until_it_comes_to_rest),
        cmocka_unit_test(players_cannot_take_the_room_of_the_scenes_shots),
        cmocka_unit_test(the_commands_and_their_ticks_decide_the_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
