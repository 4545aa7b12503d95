#include <stdio.h>

#include "tests/server/lab/measurement/fixture.h"

static const Interest TIME = {.shows = SHOW_TIME};

/// 200 balls in nearly one place, which have too many contacts.
static const char *crowd(void) {
    static char json[20000];
    int at = sprintf(json, "{'bodies': [");
    for (int i = 0; i < 200; i++)
        at +=
            sprintf(json + at, "{'shape': 'sphere', 'radius': 0.5, 'position': [%de-3, 9, 0]},", i);
    sprintf(json + at, "]}");
    return json;
}

static void assert_rises_since(const ReadingsFixture *fixture, const Game *past) {
    const Shortfalls *shortfalls = readings_shortfalls(fixture->readings);
    assert_int_equal(shortfalls->ticks, fixture->game.tick - past->tick);
    uint32_t at = 0;
    for (tp_counter counter = 0; counter < TP_COUNTER_COUNT; counter++) {
        uint64_t rise =
            tp_world_counter(fixture->game.world, counter) - tp_world_counter(past->world, counter);
        if (rise == 0) continue;
        assert_string_equal(shortfalls->items[at].name.text, tp_counter_name(counter));
        assert_near(shortfalls->items[at++].rise, rise, 0);
    }
    assert_true(shortfalls->count == at && shortfalls->listed_count == at);
}

static void delete_all(Game *game) {
    for (EntityId id = 0; id < game->body_count; id++)
        game_apply(game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = id});
}

static void a_shortfall_shows_by_name_for_a_second_and_again_after_a_rewind(void **state) {
    (void)state;
    ReadingsFixture fixture;
    Game first = {0}, late = {0};
    fixture_open(&fixture, crowd(), TIME);
    assert_int_equal(readings_shortfalls(fixture.readings)->ticks, 0);
    fixture_run(&fixture, 1);
    game_copy(&first, &fixture.game);
    fixture_run(&fixture, 1);
    delete_all(&fixture.game);
    fixture_stop_at(&fixture, 61);
    game_copy(&late, &fixture.game);
    assert_at_least(readings_shortfalls(fixture.readings)->count, 1);
    assert_rises_since(&fixture, &first);

    fixture_stop_at(&fixture, 62);
    assert_int_equal(readings_shortfalls(fixture.readings)->count, 0);
    assert_int_equal(readings_shortfalls(fixture.readings)->ticks, 60);

    game_copy(&fixture.game, &late);
    fixture_tick(&fixture, TICK_JUMPED);
    fixture_stop_at(&fixture, 61);
    assert_rises_since(&fixture, &first);

    fixture_stop_at(&fixture, (uint64_t)3 * REWIND_TICKS);
    assert_int_equal(readings_shortfalls(fixture.readings)->ticks, 60);
    assert_at_most(fixture.instruments->counters.count, 2.1 * REWIND_TICKS);
    game_destroy(&first);
    game_destroy(&late);
    fixture_close(&fixture);
}

static void one_who_has_just_begun_to_look_is_told_of_all_since_the_start(void **state) {
    (void)state;
    ReadingsFixture fixture;
    Game start = {0};
    fixture_open(&fixture, crowd(), (Interest){0});
    game_copy(&start, &fixture.game);
    fixture_run(&fixture, 2);
    delete_all(&fixture.game);
    fixture_stop_at(&fixture, 100);
    fixture_set_interest(&fixture, TIME);
    fixture_stop_at(&fixture, 100);
    assert_rises_since(&fixture, &start);
    game_destroy(&start);
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shortfall_shows_by_name_for_a_second_and_again_after_a_rewind),
        cmocka_unit_test(one_who_has_just_begun_to_look_is_told_of_all_since_the_start),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
