// Bonds in a game, in its copies, and in the scene that it is saved as.
#include <string.h>

#include "common/base/embedded.h"
#include "common/base/memory.h"
#include "server/game/saved_scene.h"
#include "server/scene/scene_write.h"
#include "tests/server/game/load.h"

extern const EmbeddedFiles ruins;

#define CUBE "'shape': 'box', 'size': [1, 1, 1], 'mortar': 1e5"

/// A boulder is about to meet a wall. Far above, a bonded block tumbles.
static const char SIEGE[] =
    "{'bodies': [{'shape': 'sphere', 'radius': 0.4, 'mass': 900, 'position': [0, 1.3, 1.5],"
    "  'velocity': [0, 0, -20]}],"
    " 'builders': [{'build': 'masonry', 'length': 10, 'height': 4, 'stone': [1, 0.5, 0.3],"
    "  'body': {'material': 'brick', 'mortar': 3e5}},"
    "  {'build': 'shatter', 'size': [1, 1, 1], 'pieces': 6, 'position': [0, 900, 0],"
    "  'body': {'material': 'ice', 'angular_velocity': [1, 2, 0]}}]}";

/// The caller frees it.
static char *saved_text(const Game *game) {
    Scene scene = scene_of_game(game, game->start_view);
    static char *text;  // or GCC takes what it points at to be on the stack
    size_t size;
    FILE *out = open_memstream(&text, &size);
    scene_write(&scene, out);
    fclose(out);
    scene_free(&scene);
    return text;
}

static Game reloaded(const Game *game) {
    char *text = saved_text(game);
    Game loaded = load_game(text);
    free(text);
    return loaded;
}

/// All zeroes for a body that is in none.
static tp_piece piece_of(const Game *game, EntityId id) {
    tp_piece piece;
    return tp_body_get_piece(game->world, game->entities.items[id].body, &piece) ? piece
                                                                                 : (tp_piece){0};
}

static void count_cracks(void *count, const tp_bond *bond) {
    *(size_t *)count += bond->state == TP_BOND_CRACKED;
}

static size_t cracks_in(const Game *game) {
    size_t count = 0;
    tp_world_visit_bonds(game->world, count_cracks, &count);
    return count;
}

static void assert_reloads_with_the_same_bonds(const Game *game) {
    Game loaded = reloaded(game);
    assert_int_equal(loaded.bond_count, tp_world_bond_count(game->world));
    assert_int_equal(cracks_in(&loaded), cracks_in(game));
    for (EntityId id = 0, saved = 0; id < game->body_count; id++) {
        if (!game_has_body(game, id)) continue;
        tp_piece before = piece_of(game, id), after = piece_of(&loaded, saved++);
        assert_true(before.body_count == after.body_count
                    && before.is_anchored == after.is_anchored);
    }
    game_destroy(&loaded);
}

static void mortar_bonds_every_face_unless_the_scene_lists_its_bonds(void **state) {
    (void)state;
    Game game =
        load_game("{'builders': [{'build': 'grid', 'count': [3, 2, 1], 'body': {" CUBE "}}]}");
    assert_int_equal(game.bond_count, 3 + 3 + 2 * 2);
    game_destroy(&game);

    game = load_game(ruins.files[0].text);
    assert_int_equal(game.bond_count, 5);
    assert_int_equal(cracks_in(&game), 1);
    assert_true(piece_of(&game, 2).body_count == 0 && piece_of(&game, 5).body_count == 0);
    assert_reloads_with_the_same_bonds(&game);
    game_destroy(&game);
}

static void a_half_broken_wall_is_saved_with_its_bonds_and_its_cracks(void **state) {
    (void)state;
    Game game = load_game(SIEGE);
    for (int i = 0; i < 4; i++) {
        run_ticks(&game, 1 + 40 * i);
        assert_reloads_with_the_same_bonds(&game);
    }
    assert_between(game_broken_bonds(&game), 5, game.bond_count - 20);
    game_step(&game, &(GameCommands){&(GameCommand){GAME_COMMAND_DELETE, .deleted = 2}, 1, 1});
    assert_reloads_with_the_same_bonds(&game);
    game_destroy(&game);
}

static void what_has_fallen_is_not_bonded_to_where_it_lies(void **state) {
    (void)state;
    Game game =
        load_game("{'bodies': [{" CUBE ", 'position': [0, 0.5, 0]},"
                  " {" CUBE ", 'position': [0, 1.6, 0]}, {" CUBE ", 'position': [5, 0.6, 0]},"
                  " {" CUBE ", 'position': [6, 0.6, 0]}]}");
    run_ticks(&game, 60);
    assert_near(game_entity_state(&game, 1).pose.position.y, 1.5, 0.01);
    assert_near(game_entity_state(&game, 3).pose.position.y, 0.5, 0.01);
    Game loaded = reloaded(&game);
    run_ticks(&loaded, 2);
    assert_int_equal(tp_world_bond_count(loaded.world), 2);
    assert_int_equal(piece_of(&loaded, 1).body_count, 0);
    assert_true(piece_of(&loaded, 3).body_count == 2 && !piece_of(&loaded, 3).is_anchored);
    game_destroy(&loaded);
    game_destroy(&game);
}

static void two_faces_between_the_same_bodies_are_told_apart(void **state) {
    (void)state;
    Game game = load_game(
        "{'cracks': [[1, [0, 1]]], 'bodies': [{'shape': 'box', 'size': [4, 1, 1], 'mortar': 1e5},"
        " {'shape': 'compound', 'mortar': 1e5, 'parts': ["
        "  {'shape': 'box', 'size': [1, 1, 1], 'position': [-1, 1, 0]},"
        "  {'shape': 'box', 'size': [1, 1, 1], 'position': [1, 1, 0]}]}], 'ground': false}");
    char *text = saved_text(&game);
    assert_non_null(
        strstr(text, "\"bonds\": [\n    [1, 0]\n  ],\n  \"cracks\": [\n    [1, [0, 1]]\n"));
    free(text);
    game_destroy(&game);
}

static void a_slab_with_thousands_of_neighbours_is_saved_and_the_list_is_short(void **state) {
    (void)state;
    Game game =
        load_game("{'builders': [{'build': 'grid', 'count': [45, 1, 45], 'body': {" CUBE "}},"
                  " {'build': 'row', 'count': 1, 'position': [0, 1, 0], 'body': "
                  "{'shape': 'box', 'size': [45, 1, 45], 'mortar': 1e5}}]}");
    char *text = saved_text(&game);
    assert_between(strlen(strstr(text, "\"bonds\"")), game.bond_count, 12 * game.bond_count);
    free(text);
    assert_reloads_with_the_same_bonds(&game);
    game_destroy(&game);
}

static void a_copy_from_before_a_blow_breaks_the_same_bonds(void **state) {
    (void)state;
    Game game = load_game(SIEGE), checkpoint = {0};
    run_ticks(&game, 1);
    game_copy(&checkpoint, &game);
    run_ticks(&game, 30);
    uint64_t hash = game_hash(&game);
    uint32_t broken = game_broken_bonds(&game);
    game_copy(&game, &checkpoint);
    assert_true(broken > 0 && game_broken_bonds(&game) == 0);
    run_ticks(&game, 30);
    assert_true(game_hash(&game) == hash && game_broken_bonds(&game) == broken);
    game_destroy(&checkpoint);
    game_destroy(&game);
}

static void a_grip_s_work_is_that_done_on_the_whole_piece(void **state) {
    (void)state;
    Game game = load_game("{'gravity': [0, 0, 0], 'ground': false, 'builders': "
                          "[{'build': 'row', 'count': 5, 'body': {" CUBE "}}]}");
    game_apply(&game, &(GameCommand){GAME_COMMAND_GRIP, .grip = {.id = 2, .target = {0, 9, 0}}});
    double speed = (double)game_entity_state(&game, 0).velocity.y;
    assert_at_least(speed, 0.01);
    assert_near(game.lab_energy / (5 * speed * speed / 2), 1, 1e-3);
    game_destroy(&game);
}

static void mistakes_in_the_lists_are_refused_with_their_place(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"{'bonds': [[0]]}", "bonds[0]: must be a body's id and then its neighbours"},
        {"{'bonds': [['ground', 0]]}", "bonds[0][0]: must be a whole number"},
        {"{'bonds': [[1, 0, 'sky']]}", "bonds[0][2]: must be a body's id or \"ground\""},
        {"{'cracks': [[1, [0, -1]]]}", "cracks[0][1][1]: must be a whole number from 0"},
        {"{'cracks': [[1, 1]]}", "cracks[0][1]: is the body itself"},
        {"{'bodies': [{" CUBE "}], 'bonds': [[0, 4]]}",
         "bonds: there is no body 4; the scene has 1"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_scene_refused(cases[i][0], cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mortar_bonds_every_face_unless_the_scene_lists_its_bonds),
        cmocka_unit_test(a_half_broken_wall_is_saved_with_its_bonds_and_its_cracks),
        cmocka_unit_test(what_has_fallen_is_not_bonded_to_where_it_lies),
        cmocka_unit_test(two_faces_between_the_same_bodies_are_told_apart),
        cmocka_unit_test(a_slab_with_thousands_of_neighbours_is_saved_and_the_list_is_short),
        cmocka_unit_test(a_copy_from_before_a_blow_breaks_the_same_bonds),
        cmocka_unit_test(a_grip_s_work_is_that_done_on_the_whole_piece),
        cmocka_unit_test(mistakes_in_the_lists_are_refused_with_their_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
