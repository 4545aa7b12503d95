#include "client/session/readings.h"
#include "common/protocol/readings_page.h"
#include "tests/server/lab/measurement/fixture.h"

/// 400 cubes that stand apart, all in view. The crosshair is on the middle.
#define FIELD(sleep)                                                                               \
    "{'sleep': " sleep ", 'camera': {'position': [0, 50, 0.01], 'look_at': [0, 0, 0]},"            \
    " 'builders': [{'build': 'grid', 'count': [20, 1, 20], 'spacing': [2, 1, 2],"                  \
    " 'body': {'shape': 'box', 'size': [1, 1, 1]}}]}"

enum { FIELD_POINTS = 400 * 4 };

static const Interest CONTACTS = {.shows = SHOW_CONTACTS};

static void a_resting_box_has_four_points_that_bear_its_weight(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(
        &fixture,
        "{'bodies': [{'shape': 'box', 'size': [2, 1, 3], 'position': [10, 0.5, 0], 'mass': 6}]}",
        CONTACTS);
    fixture_stop_at(&fixture, 20);
    const Survey *survey = readings_survey(fixture.readings);
    assert_true(survey->tick == 20 && survey->mark_count == 4 && survey->left_out == 0);
    assert_int_equal(survey->contacts.count, 4);
    Vec3 sum = vec3(0, 0, 0);
    for (size_t i = 0; i < 4; i++) {
        const ContactMark *mark = &survey->contacts.items[i];
        Vec3 arm = vec3_sub(mark->position, vec3(10, 0, 0));
        assert_vec3_near(vec3_abs(arm), vec3(1, 0, 1.5f), 0.003);
        assert_vec3_near(mark->normal, vec3(0, 1, 0), 0);
        assert_near(mark->impulse, 6 * 9.81 / 60 / 4, 0.02);
        assert_between(mark->gap, -0.001, 0);
        sum = vec3_add(sum, arm);
    }
    assert_vec3_near(sum, vec3(0, 0, 0), 0.01);
    fixture_close(&fixture);
}

static void bodies_have_their_bounds_islands_velocities_and_sweeps(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture,
                 "{'camera': {'position': [0, 2, 30]}, 'bodies': ["
                 "{'shape': 'box', 'size': [1, 1, 1], 'position': [0, 0.5, 0]},"
                 "{'shape': 'box', 'size': [1, 1, 1], 'position': [0, 1.5, 0]},"
                 "{'shape': 'box', 'size': [1, 1, 1], 'position': [5, 0.5, 0]},"
                 "{'shape': 'box', 'size': [1, 1, 1], 'position': [9, 0.5, 0], 'static': true}],"
                 " 'shots': [{'type': 'laser', 'tick': 99, 'position': [-3, 5, 0]}]}",
                 (Interest){.shows = SURVEY_SHOWS & ~SHOW_CONTACTS});
    fixture_stop_at(&fixture, 100);
    const Survey *survey = readings_survey(fixture.readings);
    assert_true(survey->contacts.count == 0 && survey->bounds.count == 5);
    size_t around_third = 0;
    for (size_t i = 0; i < 5; i++)
        around_third += vec3_distance(survey->bounds.items[i].low, vec3(4.5f, 0, -0.5f)) < 0.3f
                        && vec3_distance(survey->bounds.items[i].high, vec3(5.5f, 1, 0.5f)) < 0.3f;
    assert_int_equal(around_third, 1);

    IslandMark of[5] = {0};
    assert_int_equal(survey->islands.count, 4);
    for (size_t i = 0; i < 4; i++)
        of[survey->islands.items[i].slot - FIRST_BODY_SLOT] = survey->islands.items[i];
    assert_true(of[0].island == of[1].island && of[0].island != of[2].island);
    assert_true(of[0].is_asleep && of[2].is_asleep && of[4].slot != 0 && !of[4].is_asleep);

    assert_true(survey->velocities.count == 1 && survey->sweeps.count == 1);
    assert_vec3_near(survey->velocities.items[0].velocity, vec3(0, 0, -100), 0.8);
    const SweepMark *sweep = &survey->sweeps.items[0];
    assert_true(sweep->slot == slot_of_entity(4) && sweep->allowed == 1);
    assert_vec3_near(sweep->from, vec3(-3, 5, 0), 0.002);
    assert_vec3_near(sweep->to, vec3(-3, 5, -100.0f / 60), 0.002);

    fixture_set_interest(&fixture, (Interest){.shows = SHOW_SWEEPS});
    assert_true(survey->bounds.count == 0 && survey->mark_count == 1);
    readings_reset(fixture.readings);
    assert_int_equal(readings_survey(fixture.readings)->mark_count, 0);
    fixture_close(&fixture);
}

static void assert_all_near(const Survey *survey, Vec3 point, float distance) {
    for (size_t i = 0; i < survey->contacts.count; i++)
        assert_at_most(vec3_distance(survey->contacts.items[i].position, point), distance);
}

static void a_moving_world_gets_what_is_at_the_crosshair_ten_times_a_second(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, FIELD("false"), CONTACTS);
    fixture_run(&fixture, 60);
    fixture.bytes_sent = 0;
    const Survey *survey = readings_survey(fixture.readings);
    for (int i = 0; i < 60; i++) {
        fixture_run(&fixture, 1);
        assert_at_most(fixture.game.tick - survey->tick, 6);
        assert_at_least(survey->mark_count, 100);
        assert_int_equal(survey->mark_count + survey->left_out, FIELD_POINTS);
        assert_all_near(survey, vec3(0, 0, 0), 9);
    }
    assert_between(fixture.bytes_sent * 8, 80000, 110000);

    fixture.subscriber.camera.position.x = 10;
    fixture_run(&fixture, 12);
    assert_all_near(survey, vec3(10, 0, 0), 9);
    fixture.subscriber.camera.orientation = quat_identity();  // at the horizon
    fixture_run(&fixture, 12);
    assert_true(survey->mark_count == 0 && survey->left_out == FIELD_POINTS);
    fixture_close(&fixture);
}

static void losing_every_fourth_page_makes_nothing_blink(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, FIELD("false"), CONTACTS);
    fixture.page_size = 500;
    fixture_run(&fixture, 60);
    uint32_t usual = readings_survey(fixture.readings)->mark_count;
    for (int i = 0, pages = 0; i < 120; i++) {
        size_t before = fixture.bytes_sent;
        fixture.loss = pages % 4 == 0 ? 1 : 0;
        fixture_run(&fixture, 1);
        pages += fixture.bytes_sent > before;
        assert_between(readings_survey(fixture.readings)->mark_count, 0.9 * usual, 1.1 * usual);
    }
    fixture_close(&fixture);
}

static void a_paused_or_sleeping_world_is_told_in_full_in_spite_of_loss(void **state) {
    (void)state;
    for (int sleeps = 0; sleeps < 2; sleeps++) {
        ReadingsFixture fixture;
        fixture_open(&fixture, sleeps ? FIELD("true") : FIELD("false"), CONTACTS);
        fixture.loss = 0.25f;
        fixture_run(&fixture, 60);
        const Survey *survey = readings_survey(fixture.readings);
        uint32_t before = 0;
        for (int i = 0; i < 15 * TICKS_PER_SECOND; i++) {
            if (i == 14 * TICKS_PER_SECOND) fixture.bytes_sent = 0;
            fixture_tick(&fixture, sleeps ? TICK_STEPPED : TICK_STILL);
            if (i > 30) assert_at_least(survey->mark_count, before);
            before = survey->mark_count;
        }
        assert_true(survey->contacts.count == FIELD_POINTS && survey->left_out == 0);
        assert_at_most(fixture.bytes_sent * 8, 45000);
        fixture_close(&fixture);
    }
}

static void every_player_of_a_full_house_gets_a_survey_but_not_all_in_one_tick(void **state) {
    (void)state;
    Game game = load_game("{'sleep': false, 'builders': [{'build': 'grid', 'count': [50, 1, 50],"
                          " 'spacing': [2, 1, 2], 'body': {'shape': 'sphere', 'radius': 0.5}}]}");
    Instruments *instruments = instruments_create();
    Subscriber subscriber = {{.shows = SURVEY_SHOWS}, game.start_view, lens_default()};
    Interest interests[MAX_PLAYERS];
    Reporter *reporters[MAX_PLAYERS];
    int pages[MAX_PLAYERS] = {0};
    for (int i = 0; i < MAX_PLAYERS; i++) {
        interests[i] = subscriber.interest;
        reporters[i] = reporter_create();
    }
    for (int tick = 0; tick < 10; tick++) {
        game_step(&game, NULL);
        TickResult tick_result = tick_result_of(&game);
        instruments_update(instruments, &tick_result, interests, MAX_PLAYERS, fixture_slots());
        Page page;
        for (int i = 0; i < MAX_PLAYERS; i++)
            pages[i] += reporter_fill(reporters[i], instruments, &subscriber, 600, &page);
        if (tick == 0) assert_true(pages[0] == 1 && pages[MAX_PLAYERS / 4] == 0);
    }
    for (int i = 0; i < MAX_PLAYERS; i++) {
        assert_at_least(pages[i], 1);
        reporter_destroy(reporters[i]);
    }
    instruments_destroy(instruments);
    game_destroy(&game);
}

static void with_no_interest_the_world_is_not_read_and_nothing_is_sent(void **state) {
    (void)state;
    Instruments *instruments = instruments_create();
    Reporter *reporter = reporter_create();
    Subscriber subscriber = {0};
    Page page;
    for (int i = 0; i < 40; i++) {
        instruments_update(instruments, &(TickResult){.game = NULL}, &subscriber.interest, 1,
                           (SlotMap){0});
        assert_false(reporter_fill(reporter, instruments, &subscriber, 1000, &page));
    }
    reporter_destroy(reporter);
    instruments_destroy(instruments);
}

static void a_client_keeps_a_bounded_number_of_marks_and_no_overtaken_page(void **state) {
    (void)state;
    Readings *readings = readings_create();
    readings_set_interest(readings, (Interest){.shows = SHOW_ISLANDS});
    static PageContents contents = {.stamp = 65500, .has_survey = true};
    Page page, late;
    for (uint32_t slot = 0; slot < MAX_KEPT_SIGHTINGS + 500; contents.stamp++) {
        for (contents.survey.count = 0; contents.survey.count < 100; slot++)
            contents.survey.sightings[contents.survey.count++] =
                (Sighting){.slot = slot, .shows = SHOW_ISLANDS};
        page_write(&contents, sizeof page.bytes, &page);
        assert_true(readings_take(readings, &page));
        if (slot == 100) late = page;
    }
    assert_false(readings_take(readings, &late));
    const Survey *survey = readings_survey(readings);
    assert_int_equal(survey->islands.count, MAX_KEPT_SIGHTINGS);
    for (size_t i = 0; i < survey->islands.count; i++)
        assert_at_least(survey->islands.items[i].slot, 500);
    readings_destroy(readings);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_box_has_four_points_that_bear_its_weight),
        cmocka_unit_test(bodies_have_their_bounds_islands_velocities_and_sweeps),
        cmocka_unit_test(a_moving_world_gets_what_is_at_the_crosshair_ten_times_a_second),
        cmocka_unit_test(losing_every_fourth_page_makes_nothing_blink),
        cmocka_unit_test(a_paused_or_sleeping_world_is_told_in_full_in_spite_of_loss),
        cmocka_unit_test(every_player_of_a_full_house_gets_a_survey_but_not_all_in_one_tick),
        cmocka_unit_test(with_no_interest_the_world_is_not_read_and_nothing_is_sent),
        cmocka_unit_test(a_client_keeps_a_bounded_number_of_marks_and_no_overtaken_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
