#include "server/game/saved_scene.h"
#include "server/lab/measurement/audit.h"
#include "server/scene/scene_write.h"
#include "tests/server/game/load.h"

#define KEG_WITH(keys)                                                                             \
    "'shape': 'box', 'size': [0.6, 0.6, 0.6], 'mass': 50, "                                        \
    "'explosive': {'radius': 4, 'pressure': 20000" keys "}"
#define KEG KEG_WITH("")
#define PISTOL "'shots': [{'type': 'pistol', 'position': [0, 0.4, 2]}]"

/// Kegs 3 m apart along X, of which the pistol hits the first. The last is out of reach.
#define ROW                                                                                        \
    "{" PISTOL ", 'bodies': [{" KEG ", 'position': [0, 0.3, 0]}, {" KEG                            \
    ", 'position': [3, 0.3, 0]},"                                                                  \
    "{" KEG ", 'position': [6, 0.3, 0]}, {" KEG ", 'position': [9, 0.3, 0]},"                      \
    "{" KEG ", 'position': [20, 0.3, 0]}]}"

enum { ROW_KEGS = 5 };

/// Notes the tick at which each of the first ROW_KEGS bodies bursts, in 2 s.
static void watch(Game *game, uint64_t *ticks) {
    for (int i = 0; i < 120; i++) {
        game_step(game, NULL);
        for (size_t k = 0; k < game->blasts.count; k++)
            if (game->blasts.items[k].source < ROW_KEGS)
                ticks[game->blasts.items[k].source] = game->tick;
    }
}

static uint64_t tick_of_burst(const char *json) {
    Game game = load_game(json);
    uint64_t ticks[ROW_KEGS] = {0};
    watch(&game, ticks);
    assert_int_equal(game_has_body(&game, 0), ticks[0] == 0);
    game_destroy(&game);
    return ticks[0];
}

// A fall of h m takes sqrt(2 h / g), and ends at sqrt(2 g h).
static void a_keg_bursts_at_a_hard_blow_and_not_at_a_soft_one(void **state) {
    (void)state;
    assert_int_equal(tick_of_burst("{'bodies': [{" KEG ", 'position': [0, 1.3, 0]}]}"), 0);
    assert_near(tick_of_burst("{'bodies': [{" KEG ", 'position': [0, 3.3, 0]}]}"), 47, 1);
    assert_int_equal(
        tick_of_burst("{'bodies': [{" KEG_WITH(", 'trigger': 9") ", 'position': [0, 3.3, 0]}]}"),
        0);
    assert_near(tick_of_burst("{" PISTOL ", 'bodies': [{" KEG ", 'position': [0, 0.3, 0]}]}"), 5,
                1);
    assert_int_equal(tick_of_burst("{" PISTOL
                                   ", 'tuning': {'pistol': {'speed': 4}}, 'bodies': [{" KEG
                                   ", 'position': [0, 0.3, 0]}]}"),
                     0);
}

static void a_fuse_burns_for_its_ticks_unless_a_shot_comes_first(void **state) {
    (void)state;
#define LIT "'bodies': [{" KEG_WITH(", 'fuse': 90") ", 'position': [0, 0.3, 0]}]"
    assert_int_equal(tick_of_burst("{" LIT "}"), 90);
    assert_near(tick_of_burst("{" PISTOL ", " LIT "}"), 5, 1);
}

static void kegs_set_each_other_off_one_after_another(void **state) {
    (void)state;
    Game game = load_game(ROW);
    uint64_t ticks[ROW_KEGS] = {0};
    watch(&game, ticks);
    for (int i = 1; i < 4; i++) assert_between(ticks[i] - ticks[i - 1], 8, 12);
    assert_int_equal(ticks[4], 0);
    game_destroy(&game);
}

static void a_fireball_sets_off_a_keg_that_it_misses(void **state) {
    (void)state;
    assert_between(tick_of_burst("{'blast': {'radius': 3, 'impulse': 1}, 'shots': [{'type': "
                                 "'fireball', 'position': [2, 0.61, 0]}], 'bodies': [{" KEG
                                 ", 'position': [0, 0.3, 0]}]}"),
                   5, 15);
}

static Game save_and_load(const Game *game) {
    Scene scene = scene_of_game(game, game->start_view);
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    scene_write(&scene, out);
    assert_int_equal(fclose(out), 0);
    scene_free(&scene);
    Game loaded = load_game(text);
    free(text);
    return loaded;
}

static void a_copy_and_a_saved_scene_keep_a_burning_fuse(void **state) {
    (void)state;
    Game game = load_game(ROW), copy = load_game("{}");
    run_ticks(&game, 9);
    assert_true(!game_has_body(&game, 0) && game_has_body(&game, 1));
    game_copy(&copy, &game);
    Game saved = save_and_load(&game);
    uint64_t ticks[ROW_KEGS] = {0}, copied[ROW_KEGS] = {0}, loaded[ROW_KEGS] = {0};
    watch(&game, ticks);
    watch(&copy, copied);
    watch(&saved, loaded);
    assert_memory_equal(copied, ticks, sizeof ticks);
    assert_int_equal(game_hash(&copy), game_hash(&game));
    for (int i = 1; i < 4; i++) assert_int_equal(9 + loaded[i - 1], ticks[i]);
    game_destroy(&game);
    game_destroy(&copy);
    game_destroy(&saved);
}

static uint64_t blow_up_a_store(int threads) {
    Scene scene = load_scene("{" PISTOL ", 'builders': [{'build': 'wall', 'columns': 15, "
                             "'courses': 6, 'body': {" KEG_WITH(", 'delay': 1") "}}]}");
    Game game;
    Error error;
    assert_true(game_create(&game, &scene, (GameOptions){.threads = threads}, &error));
    Audit audit = {0};
    audit_start(&audit, &game);
    size_t blasts = 0, most = 0;
    for (int tick = 0; tick < 40; tick++) {
        game_step(&game, NULL);
        audit_step(&audit, &game);
        assert_at_most(audit.gain, audit.allowance);
        blasts += game.blasts.count;
        if (game.blasts.count > most) most = game.blasts.count;
    }
    assert_int_equal(blasts, game.body_count);
    assert_int_equal(most, MAX_BLASTS_PER_STEP);
    uint64_t hash = game_hash(&game);
    audit_free(&audit);
    game_destroy(&game);
    scene_free(&scene);
    return hash;
}

static void a_built_store_goes_up_over_several_steps_with_its_energy_accounted(void **state) {
    (void)state;
    assert_int_equal(blow_up_a_store(1), blow_up_a_store(3));
}

static void a_keg_that_bursts_lets_go_of_its_joints(void **state) {
    (void)state;
    Game game = load_game("{'bodies': [{" KEG_WITH(
        ", 'fuse': 30") ", 'position': [0, 9, 0]}, {'shape': 'sphere', "
                        "'radius': 0.5, 'position': [0, 3, 0]}], 'joints': [{'type': 'ball', 'b': "
                        "0, 'anchor': "
                        "[0, 10, 0]}, {'type': 'ball', 'a': 0, 'b': 1, 'anchor': [0, 6, 0]}]}");
    run_ticks(&game, 30);
    assert_int_equal(game.joints.ended.count, 2);
    run_ticks(&game, 90);
    assert_near(game_entity_state(&game, 1).pose.position.y, 0.5, 0.05);
    game_destroy(&game);
}

// v = falloff * pressure * area / (60 * mass), and each body's nearest point is halfway out.
static void pressure_pushes_by_the_area_that_a_body_turns_to_it(void **state) {
    (void)state;
    Game game = load_game("{'gravity': [0, 0, 0], 'ground': false, 'bodies': [{" KEG_WITH(
        ", 'fuse': 1") "},"
                       "{'shape': 'box', 'size': [0.2, 1, 3], 'position': [2.1, 0, 0], 'mass': "
                       "100},"
                       "{'shape': 'box', 'size': [0.2, 1, 3], 'position': [0, 0, 3.5], 'mass': "
                       "100},"
                       "{'shape': 'sphere', 'radius': 1, 'position': [-3, 0, 0], 'mass': 100},"
                       "{'shape': 'cylinder', 'radius': 0.5, 'length': 2, 'position': [0, 3, 0], "
                       "'mass': 100},"
                       "{'shape': 'capsule', 'radius': 0.5, 'length': 2, 'position': [0, 0, -2.5], "
                       "'mass': 100},"
                       "{'shape': 'box', 'size': [1, 0.01, 1], 'position': [0, -2.005, 0], 'mass': "
                       "0.1}]}");
    game_step(&game, NULL);
    const float areas[] = {3, 0.2f, PI, PI / 4, 2 + PI / 4};
    for (EntityId id = 1; id <= 5; id++)
        assert_near(vec3_length(game_entity_state(&game, id).velocity),
                    0.5f * 20000 * areas[id - 1] / (60 * 100), 0.02);
    assert_near(game_entity_state(&game, 6).velocity.y, -10, 0.02);
    game_destroy(&game);
}

/// A stone wall of 205 bodies, and before it a keg, which the pistol hits.
static Game load_wall(float mortar, bool is_afloat) {
    Scene scene = load_scene(
        "{'shots': [{'type': 'pistol', 'position': [0, 0.4, 4]}], 'bodies': [{'shape': 'box', "
        "'size': [0.6, 0.6, 0.6], 'mass': 50, 'position': [0, 0.3, 1.5], 'mortar': 1e9, "
        "'explosive': {'radius': 8, 'pressure': 1e6}}], 'builders': [{'build': 'wall', 'columns': "
        "20, 'courses': 10, 'body': {'shape': 'box', 'size': [1, 0.5, 0.6], 'material': 'stone', "
        "'linear_damping': 0.5}}]}");
    for (size_t i = 1; i < scene.bodies.count; i++) scene.bodies.items[i].def.mortar = mortar;
    if (is_afloat) {
        scene.world.has_ground = false;
        scene.world.gravity = (tp_vec3){0};
    }
    return start_game(&scene);
}

/// Returns the sum of the pushes. It stops at the blast, or after 2 s if that is past.
static Vec3 run_audited(Game *game) {
    Audit audit = {0};
    audit_start(&audit, game);
    int ticks = 0;
    do {
        game_step(game, NULL);
        audit_step(&audit, game);
        assert_at_most(audit.gain, audit.allowance);
    } while (game->blasts.count == 0 && ++ticks < 120);
    audit_free(&audit);
    Vec3 sum = {0};
    for (size_t i = 0; i < game->pushes.count; i++)
        sum = vec3_add(sum, game->pushes.items[i].impulse);
    return sum;
}

static int count_blown_out(float mortar) {
    Game game = load_wall(mortar, false);
    assert_at_least(vec3_length(run_audited(&game)), 1e5);
    run_audited(&game);
    int count = 0;
    for (EntityId id = 1; id < game.body_count; id++)
        count += game_entity_state(&game, id).pose.position.z < -1;
    game_destroy(&game);
    return count;
}

static void a_keg_in_mortar_blows_out_a_stone_wall_unless_that_is_far_stronger(void **state) {
    (void)state;
    assert_at_least(count_blown_out(2e5f), 20);
    assert_int_equal(count_blown_out(1e10f), 0);
}

static void more_powder_breaks_stronger_mortar_and_throws_no_stone_faster(void **state) {
    (void)state;
    Game game = load_wall(4e6f, false);
    game.explosives.charges.items[0].explosive.blast.pressure = 3e7f;
    run_audited(&game);
    int thrown = 0;
    for (EntityId id = 1; id < game.body_count; id++) {
        float speed = vec3_length(game_entity_state(&game, id).velocity);
        if (tp_body_get_piece(game.world, game.entities.items[id].body, &(tp_piece){0})) continue;
        assert_at_most(speed, BLAST_MAX_SPEED + 0.01f);
        thrown += speed > 15;
    }
    assert_at_least(thrown, 20);
    game_destroy(&game);
}

static void a_free_piece_takes_the_sum_of_its_pushes_and_no_other_energy(void **state) {
    (void)state;
    Game game = load_wall(1e10f, true);
    Vec3 sum = run_audited(&game);
    tp_piece piece;
    assert_true(tp_body_get_piece(game.world, game.entities.items[1].body, &piece));
    assert_int_equal(piece.body_count, game.body_count - 1);
    assert_near(piece.velocity.z, sum.z / piece.mass, 1e-3);
    for (size_t i = 0; i < game.pushes.count; i++)
        assert_vec3_near(game.pushes.items[i].before.velocity, vec3(0, 0, 0), 0);
    run_audited(&game);
    game_destroy(&game);
}

static void a_bad_explosive_is_refused_with_its_place(void **state) {
    (void)state;
    assert_scene_refused("{'bodies': [{" KEG ", 'static': true}]}",
                         "bodies[0].explosive: is only for");
    assert_scene_refused("{'bodies': [{" KEG_WITH(", 'impulse': 1") "}]}", "explosive: has both");
    assert_scene_refused("{'bodies': [{" KEG_WITH(", 'trigger': 0") "}]}",
                         "explosive.trigger: must");
    assert_scene_refused("{'bodies': [{" KEG_WITH(", 'delay': 0") "}]}", "explosive.delay: must");
    assert_scene_refused("{'bodies': [{'shape': 'sphere', 'radius': 1, 'explosive': true}]}",
                         "explosive: must be an object");
    assert_scene_refused("{'blast': {'radius': 3, 'pressure': 0}}", "blast.pressure: must");
    assert_scene_refused("{'blast': {'radius': 3, 'pressure': 1, 'fuse': 1}}", "fuse");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_keg_bursts_at_a_hard_blow_and_not_at_a_soft_one),
        cmocka_unit_test(a_fuse_burns_for_its_ticks_unless_a_shot_comes_first),
        cmocka_unit_test(kegs_set_each_other_off_one_after_another),
        cmocka_unit_test(a_fireball_sets_off_a_keg_that_it_misses),
        cmocka_unit_test(a_copy_and_a_saved_scene_keep_a_burning_fuse),
        cmocka_unit_test(a_built_store_goes_up_over_several_steps_with_its_energy_accounted),
        cmocka_unit_test(a_keg_that_bursts_lets_go_of_its_joints),
        cmocka_unit_test(pressure_pushes_by_the_area_that_a_body_turns_to_it),
        cmocka_unit_test(a_keg_in_mortar_blows_out_a_stone_wall_unless_that_is_far_stronger),
        cmocka_unit_test(more_powder_breaks_stronger_mortar_and_throws_no_stone_faster),
        cmocka_unit_test(a_free_piece_takes_the_sum_of_its_pushes_and_no_other_energy),
        cmocka_unit_test(a_bad_explosive_is_refused_with_its_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
