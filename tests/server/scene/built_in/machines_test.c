// Each built-in machine does what its description says, for a shot that is only roughly aimed.

#include "common/base/memory.h"
#include "server/scene/built_in.h"
#include "tests/server/game/load.h"
#include "tests/server/scene/built_in/marksman.h"

/// From the starting view, moved by `miss` m, after `delay` ticks.
typedef struct {
    ShotType type;
    Vec3 miss;
    int delay;
} Attempt;

static const Attempt ATTEMPTS[] = {
    {SHOT_PISTOL, {0, 0, 0}, 60},
    {SHOT_PISTOL, {0.2f, 0.15f, 0}, 0},
    {SHOT_LASER, {-0.2f, 0, 0}, 200},
};

static void shoot(Marksman *marksman, Game *game, const char *name, Attempt attempt) {
    *game = load_game(built_in_scene_find(name)->text);
    marksman_start(marksman, game);
    marksman_wait(marksman, attempt.delay);
    Pose camera = game->start_view;
    camera.position = vec3_add(camera.position, quat_rotate(camera.orientation, attempt.miss));
    marksman_fire(marksman, attempt.type, camera);
}

static void finish(Marksman *marksman) {
    game_destroy(marksman->game);
    marksman_free(marksman);
}

/// Returns how many seconds it took.
static double wait_for_the_goal(Marksman *marksman, int most_seconds) {
    const Falls *falls = &marksman->falls;
    int ticks = 0;
    for (; (float)falls->count < marksman->game->challenge.goal * (float)falls->total; ticks++) {
        if (ticks == most_seconds * TICKS_PER_SECOND)
            fail_msg("only %u of %u fell", falls->count, falls->total);
        marksman_wait(marksman, 1);
    }
    return (double)ticks / TICKS_PER_SECOND;
}

static Vec3 position(const Game *game, EntityId id) {
    return game_entity_state(game, id).pose.position;
}

static void the_wrecking_ball_fells_the_tower_for_whoever_shot_its_catch(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ATTEMPTS); i++) {
        Game game;
        Marksman marksman;
        shoot(&marksman, &game, "wrecking-ball", ATTEMPTS[i]);
        wait_for_the_goal(&marksman, 10);
        finish(&marksman);
    }
}

static void the_trebuchet_throws_its_stone_through_the_wall(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ATTEMPTS); i++) {
        Game game;
        Marksman marksman;
        shoot(&marksman, &game, "trebuchet", ATTEMPTS[i]);
        wait_for_the_goal(&marksman, 12);
        finish(&marksman);
    }
}

static void the_chain_reaction_runs_for_half_a_minute(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ATTEMPTS); i++) {
        Game game;
        Marksman marksman;
        shoot(&marksman, &game, "chain-reaction", ATTEMPTS[i]);
        assert_at_least(wait_for_the_goal(&marksman, 40), 27);
        finish(&marksman);
    }
}

static void a_puppet_that_is_hit_falls_and_a_shell_snaps_the_bridge(void **state) {
    (void)state;
    enum { MIDDLE_PLANK = 6 + 7, MIDDLE_HEAD = 6 + 15 + 2 * 11 + 2 };
    Game game;
    Marksman marksman;
    shoot(&marksman, &game, "rope-bridge", ATTEMPTS[0]);
    marksman_wait(&marksman, 240);
    assert_at_most(position(&game, MIDDLE_HEAD).y, 5.5);
    assert_at_least(marksman.falls.count, 11);
    assert_near(position(&game, MIDDLE_PLANK).y, 4.8, 0.3);

    Pose above = {{0, 8.4f, 0}, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2 - atan2f(30, 40))};
    marksman_fire(&marksman, SHOT_ARTILLERY, above);
    marksman_wait(&marksman, 240);
    assert_true(fabsf(position(&game, MIDDLE_PLANK).x) > 3 || position(&game, MIDDLE_PLANK).y < 2);
    finish(&marksman);
}

static void the_cradle_passes_a_blow_to_its_last_ball_and_back(void **state) {
    (void)state;
    enum { FIRST = 6, MIDDLE = 8, LAST = 10 };
    Game game;
    Marksman marksman;
    shoot(&marksman, &game, "cradle", ATTEMPTS[0]);
    float first = 0, middle = 0, last = 0;
    for (int tick = 0; tick < 270; tick++) {
        marksman_wait(&marksman, 1);
        first = float_min(first, position(&game, FIRST).x + 2.02f);
        middle = float_max(middle, fabsf(position(&game, MIDDLE).x));
        last = float_max(last, position(&game, LAST).x - 2.02f);
    }
    assert_at_least(last, 2);
    assert_at_most(first, -1.5);
    assert_at_most(middle, 0.1);
    wait_for_the_goal(&marksman, 5);
    finish(&marksman);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wrecking_ball_fells_the_tower_for_whoever_shot_its_catch),
        cmocka_unit_test(the_trebuchet_throws_its_stone_through_the_wall),
        cmocka_unit_test(the_chain_reaction_runs_for_half_a_minute),
        cmocka_unit_test(a_puppet_that_is_hit_falls_and_a_shell_snaps_the_bridge),
        cmocka_unit_test(the_cradle_passes_a_blow_to_its_last_ball_and_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
