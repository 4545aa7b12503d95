#include "tests/server/game/load.h"

#define BLAST "'blast': {'radius': 5, 'impulse': 10}"
#define FIREBALL "'shots': [{'type': 'fireball', 'position': [0, 1, 3]}]"
#define SCREEN "{'shape': 'box', 'size': [2, 4, 0.2], 'position': [0, 2, 0], 'static': true}"

static void run_until_blast(Game *game) {
    while (game->blasts.count == 0 && game->tick < 60) game_step(game, NULL);
}

static void a_fireball_bursts_at_its_first_hit_and_is_gone(void **state) {
    (void)state;
    Game game = load_game("{" BLAST ", " FIREBALL ", 'bodies': [" SCREEN "]}");
    size_t room = game.entities.player_shot_room;
    run_until_blast(&game);
    assert_int_equal(game.blasts.count, 1);
    Blast blast = game.blasts.items[0];
    assert_vec3_near(blast.centre, vec3(0, 0.9f, 0.7f), 0.05);
    assert_true(blast.source == 1 && blast.spec.radius == 5 && blast.spec.impulse == 10);
    assert_true(game.entities.removed.count == 1 && game.entities.removed.items[0] == 1);
    assert_true(game.entities.live_shots.count == 0 && game.entities.player_shot_room == room);
    assert_int_equal(tp_world_body_count(game.world), 1);
    game_step(&game, NULL);
    assert_int_equal(game.blasts.count, 0);
    game_destroy(&game);
}

static void nothing_bursts_without_the_key_and_no_other_shot_does(void **state) {
    (void)state;
    const char *const scenes[] = {
        "{" FIREBALL ", 'bodies': [" SCREEN "]}",
        "{'blast': false, " FIREBALL ", 'bodies': [" SCREEN "]}",
        "{" BLAST ", 'shots': [{'type': 'pistol', 'position': [0, 1, 3]}], 'bodies': [" SCREEN
        "]}"};
    for (size_t i = 0; i < 3; i++) {
        Game game = load_game(scenes[i]);
        run_until_blast(&game);
        assert_true(game.blasts.count == 0 && game.entities.live_shots.count == 1);
        game_destroy(&game);
    }
}

static void the_push_fades_with_distance_and_is_limited_for_light_bodies(void **state) {
    (void)state;
    Game game = load_game(
        "{'gravity': [0, 0, 0], " BLAST ", " FIREBALL ", 'bodies': ["
        "{'shape': 'sphere', 'radius': 0.5, 'position': [3, 0.9, 0.7], 'mass': 2},"
        "{'shape': 'box', 'size': [1, 1, 1], 'position': [-1.5, 0.9, 0.7], 'mass': 2},"
        "{'shape': 'capsule', 'radius': 0.5, 'length': 2, 'position': [0, 6.4, 0.7]},"
        "{'shape': 'box', 'size': [0.01, 0.01, 0.01], 'position': [0, 0.9, -1.8], 'mass': 0.001},"
        "{'shape': 'sphere', 'radius': 0.5, 'position': [6, 0.9, 0.7]}, " SCREEN "]}");
    run_until_blast(&game);
    const Vec3 velocities[] = {{2.5f, 0, 0}, {-4, 0, 0}, {0, 2, 0}, {0, 0, -10}, {0, 0, 0}};
    for (EntityId id = 0; id < 5; id++) {
        assert_vec3_near(game_entity_state(&game, id).velocity, velocities[id], 0.2);
        assert_between(vec3_length(game_entity_state(&game, id).angular_velocity), 0, 30);
    }
    assert_int_equal(game.pushes.count, 4);
    game_destroy(&game);
}

static void a_blast_spares_other_shots(void **state) {
    (void)state;
    Game game = load_game("{" BLAST ", 'bodies': [" SCREEN
                          "], 'shots': [{'type': 'fireball', 'position': [0, 1, 3]},"
                          "{'type': 'fireball', 'position': [3, 1, 3]}]}");
    run_until_blast(&game);
    assert_int_equal(game.blasts.count, 1);
    assert_near(game_entity_state(&game, 2).velocity.x, 0, 0);
    game_destroy(&game);
}

static void a_step_has_only_so_many_blasts(void **state) {
    (void)state;
    Scene scene = load_scene("{" BLAST "}");
    Quat down = quat_from_axis_angle(vec3(1, 0, 0), -PI / 2);
    for (uint32_t i = 0; i < MAX_BLASTS_PER_STEP + 3; i++)
        array_push(&scene.shots,
                   (SceneShot){0, i, SHOT_FIREBALL, {vec3(2 * (float)i, 2, 0), down}});
    Game game = start_game(&scene);
    run_until_blast(&game);
    assert_true(game.blasts.count == MAX_BLASTS_PER_STEP && game.entities.live_shots.count == 3);
    game_destroy(&game);
}

static uint64_t blow_up_a_tower(GameOptions options) {
    Scene scene =
        load_scene("{" BLAST ", " FIREBALL ", 'builders': [{'build': 'tower', 'columns': 3,"
                   " 'courses': 12, 'body': {'shape': 'box', 'size': [1, 0.5, 0.5]}}]}");
    Game game;
    Error error;
    assert_true(game_create(&game, &scene, options, &error));
    run_until_blast(&game);
    assert_at_least(game.pushes.count, 100);
    run_ticks(&game, 30);
    uint64_t hash = game_hash(&game);
    game_destroy(&game);
    scene_free(&scene);
    return hash;
}

static void a_blast_gives_the_same_bits_on_every_back_end_and_thread_count(void **state) {
    (void)state;
    uint64_t hash = blow_up_a_tower((GameOptions){.threads = 3});
    for (tp_simd simd = TP_SIMD_PORTABLE; simd < TP_SIMD_COUNT; simd++)
        if (tp_simd_is_available(simd))
            assert_int_equal(blow_up_a_tower((GameOptions){.simd = simd}), hash);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fireball_bursts_at_its_first_hit_and_is_gone),
        cmocka_unit_test(nothing_bursts_without_the_key_and_no_other_shot_does),
        cmocka_unit_test(the_push_fades_with_distance_and_is_limited_for_light_bodies),
        cmocka_unit_test(a_blast_spares_other_shots),
        cmocka_unit_test(a_step_has_only_so_many_blasts),
        cmocka_unit_test(a_blast_gives_the_same_bits_on_every_back_end_and_thread_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
