#include "server/host/access/notices.h"

#include "tests/support/test.h"

static const Name ada = {"Ada"};

static bool ask(Notices *notices, LabRequest request, Nanoseconds now) {
    return notices_admit(notices, &(Notice){lab_notice(&ada, &request), .kind = request.kind}, now);
}

static void assert_settles(Notices *notices, Nanoseconds now, const char *text) {
    Notice notice;
    assert_true(notices_take_settled(notices, now, &notice));
    assert_string_equal(notice.line.text, text);
}

static void the_last_value_of_each_setting_is_told_once_it_settles(void **state) {
    (void)state;
    Notices notices = {0};
    Notice notice;
    for (uint32_t slowness = 2; slowness <= 32; slowness *= 2)
        assert_int_equal(ask(&notices, (LabRequest){LAB_SLOW, .slowness = slowness}, SECOND),
                         slowness == 2);
    assert_true(ask(&notices,
                    (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = {{0, -4, 0}, 1, -1, 8}},
                    SECOND));
    assert_false(ask(
        &notices, (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = {{0, -4, 0}, 1, 0.5f, 8}},
        SECOND));
    assert_false(notices_take_settled(&notices, 2 * SECOND - 1, &notice));
    assert_settles(&notices, 2 * SECOND, "Ada set the world to 1/32 speed");
    assert_settles(&notices, 2 * SECOND,
                   "Ada set gravity 4, friction 1, restitution 0.5, iterations 8");
    assert_false(notices_take_settled(&notices, 60 * SECOND, &notice));
}

static void a_setting_that_ends_as_it_was_told_is_not_told_again(void **state) {
    (void)state;
    Notices notices = {0};
    Notice notice;
    assert_true(ask(&notices, (LabRequest){LAB_SLOW, .slowness = 2}, SECOND));
    assert_false(ask(&notices, (LabRequest){LAB_SLOW, .slowness = 4}, SECOND));
    assert_false(ask(&notices, (LabRequest){LAB_SLOW, .slowness = 2}, SECOND));
    assert_false(notices_take_settled(&notices, 60 * SECOND, &notice));
}

static void a_flood_of_pauses_ends_with_the_true_one(void **state) {
    (void)state;
    Notices notices = {0};
    int told = 0;
    for (int i = 0; i < 20; i++)
        told += ask(&notices, (LabRequest){.kind = i % 2 ? LAB_PLAY : LAB_PAUSE}, SECOND);
    assert_int_equal(told, 5);
    assert_settles(&notices, 3 * SECOND, "Ada let the world run");
}

static void gravity_that_is_not_downwards_is_told_by_its_parts(void **state) {
    (void)state;
    Line line = lab_notice(
        &ada, &(LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = {{0, 5, 3}, 1, 0, 8}});
    assert_string_equal(line.text,
                        "Ada set gravity (0, 5, 3), friction 1, restitution 0, iterations 8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_value_of_each_setting_is_told_once_it_settles),
        cmocka_unit_test(a_setting_that_ends_as_it_was_told_is_not_told_again),
        cmocka_unit_test(a_flood_of_pauses_ends_with_the_true_one),
        cmocka_unit_test(gravity_that_is_not_downwards_is_told_by_its_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
