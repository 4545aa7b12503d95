#include "server/scene/built_in.h"
#include "tests/server/game/load.h"
#include "tests/server/scene/built_in/marksman.h"

static bool has_won(const Marksman *marksman) {
    return (float)marksman->falls.count
           >= marksman->game->challenge.goal * (float)marksman->falls.total;
}

static void assert_par_is_reached(const char *name, ShotType type, int ticks_between) {
    Game game = load_game(built_in_scene_find(name)->text);
    Marksman marksman;
    marksman_start(&marksman, &game);
    marksman_wait(&marksman, 60);
    for (uint32_t shot = 0; shot < game.challenge.par && !has_won(&marksman); shot++) {
        marksman_fire(&marksman, type, marksman_aim(&marksman, type));
        for (int i = 0; i < ticks_between && !has_won(&marksman); i++) marksman_wait(&marksman, 1);
    }
    if (!has_won(&marksman))
        fail_msg("%s: only %u of %u fell", name, marksman.falls.count, marksman.falls.total);
    marksman_free(&marksman);
    game_destroy(&game);
}

static void a_plain_player_makes_par(void **state) {
    (void)state;
    assert_par_is_reached("glasshouse", SHOT_ARTILLERY, 100);
    assert_par_is_reached("planks", SHOT_FIREBALL, 200);
    assert_par_is_reached("bowling", SHOT_FIREBALL, 180);
    assert_par_is_reached("pyramid", SHOT_ARTILLERY, 120);
    assert_par_is_reached("ballpit", SHOT_ARTILLERY, 150);
    assert_par_is_reached("rope-bridge", SHOT_ARTILLERY, 150);
    assert_par_is_reached("aqueduct", SHOT_ARTILLERY, 150);
    assert_par_is_reached("temple", SHOT_ARTILLERY, 150);
    assert_par_is_reached("classic", SHOT_ARTILLERY, 150);
}

static void one_fireball_fells_something_and_wins_nothing(void **state) {
    (void)state;
    const char *const names[] = {"planks", "bowling", "aqueduct", "temple", "trebuchet"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        Game game = load_game(built_in_scene_find(names[i])->text);
        Marksman marksman;
        marksman_start(&marksman, &game);
        marksman_wait(&marksman, 60);
        marksman_fire(&marksman, SHOT_FIREBALL, marksman_aim(&marksman, SHOT_FIREBALL));
        marksman_wait(&marksman, 180);
        if (marksman.falls.count == 0 || has_won(&marksman))
            fail_msg("%s: %u of %u fell", names[i], marksman.falls.count, marksman.falls.total);
        marksman_free(&marksman);
        game_destroy(&game);
    }
}

/// How many bodies fall to one pistol shot from the starting view.
static uint32_t first_shot(const char *name, int ticks, uint32_t *total) {
    Game game = load_game(built_in_scene_find(name)->text);
    Marksman marksman;
    marksman_start(&marksman, &game);
    marksman_wait(&marksman, 60);
    marksman_fire(&marksman, SHOT_PISTOL, game.start_view);
    marksman_wait(&marksman, ticks);
    uint32_t count = marksman.falls.count;
    *total = marksman.falls.total;
    marksman_free(&marksman);
    game_destroy(&game);
    return count;
}

static void the_dominoes_run_to_both_ends_one_after_another(void **state) {
    (void)state;
    uint32_t total, early = first_shot("dominoes", 180, &total);
    assert_between(early, 10, total / 2.0);
    assert_int_equal(first_shot("dominoes", 1200, &total), total);
}

static void the_first_ball_is_a_strike(void **state) {
    (void)state;
    uint32_t total;
    assert_at_least(first_shot("bowling", 300, &total), 11);  // the ball and ten pins
}

static void one_shot_at_the_target_buries_the_village(void **state) {
    (void)state;
    enum { TARGET = 1 };
    Game game = load_game(built_in_scene_find("rockslide")->text);
    Marksman marksman;
    marksman_start(&marksman, &game);
    marksman_wait(&marksman, 240);
    Vec3 target =
        entity_centre(&game.entities.items[TARGET], game_entity_state(&game, TARGET).pose);
    marksman_fire(&marksman, SHOT_LASER, (Pose){vec3_add(target, vec3(0, 0, 60)), quat_identity()});
    for (int tick = 0; tick < 900 && !has_won(&marksman); tick++) marksman_wait(&marksman, 1);
    assert_at_least(marksman.falls.count, game.challenge.goal * (float)marksman.falls.total);
    marksman_free(&marksman);
    game_destroy(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_player_makes_par),
        cmocka_unit_test(one_fireball_fells_something_and_wins_nothing),
        cmocka_unit_test(the_dominoes_run_to_both_ends_one_after_another),
        cmocka_unit_test(the_first_ball_is_a_strike),
        cmocka_unit_test(one_shot_at_the_target_buries_the_village),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
