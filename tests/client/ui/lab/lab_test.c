// The lab's keys, for an admin who stands 2 m up and looks along -Z at a crate 10 m away.

#include <string.h>

#include "client/ui/lab/lab.h"
#include "common/base/memory.h"
#include "tests/support/test.h"

#define CRATE (FIRST_BODY_SLOT + 4)
#define PILLAR (FIRST_BODY_SLOT + 9)

static const ViewBody BODIES[] = {
    {4, {{0, 2, -10}, {0, 0, 0, 1}}, {SHAPE_BOX, .size = {2, 2, 2}}},
    {9, {{5, 2, -10}, {0, 0, 0, 1}}, {SHAPE_CAPSULE, .radius = 1, .length = 2, .is_static = true}},
};

typedef struct {
    ClientLab lab;
    LabFacts facts;
} Fixture;

static void wait_for(Fixture *fixture, Nanoseconds time) {
    client_lab_follow(&fixture->lab, &fixture->facts, fixture->lab.now + time);
}

static void stand_at(Fixture *fixture, float x) {
    View view = {.bodies = BODIES, .body_count = COUNT_OF(BODIES)};
    client_lab_aim(&fixture->lab, &view, (Pose){{x, 2, 0}, quat_identity()}, true);
}

static void tap(Fixture *fixture, Action action) {
    client_lab_press(&fixture->lab, action);
    client_lab_release(&fixture->lab, action);
    if (action == ACTION_SPAWN && client_lab_is_in_use(&fixture->lab))
        stand_at(fixture, fixture->lab.camera.position.x);
}

static LabRequest taken(Fixture *fixture, LabRequestKind kind) {
    LabRequest request = {0};
    assert_true(client_lab_take_request(&fixture->lab, &request));
    assert_int_equal(request.kind, kind);
    return request;
}

static int set_up(void **state) {
    static Fixture fixture;
    fixture = (Fixture){.facts = {.world_number = 1, .is_admin = true}};
    *state = &fixture;
    wait_for(&fixture, SECOND);
    tap(&fixture, ACTION_LAB);
    stand_at(&fixture, 0);
    return 0;
}

static void a_closed_lab_asks_for_nothing_and_remembers_what_was_on(void **state) {
    Fixture *fixture = *state;
    tap(fixture, ACTION_CONTACTS);
    tap(fixture, ACTION_GHOSTS);
    tap(fixture, ACTION_LAB);
    for (Action action = ACTION_PAUSE; action <= ACTION_COUNT; action++) tap(fixture, action);
    assert_int_equal(fixture->lab.request_count, 0);
    assert_int_equal(client_lab_interest(&fixture->lab).shows, 0);
    assert_false(client_lab_interest(&fixture->lab).inspects);

    tap(fixture, ACTION_LAB);
    assert_int_equal(client_lab_interest(&fixture->lab).shows, SHOW_CONTACTS | SHOW_TIME);
    assert_true(client_lab_shown(&fixture->lab) & SHOW_GHOSTS);
}

static void quick_presses_count_before_the_server_has_answered(void **state) {
    Fixture *fixture = *state;
    tap(fixture, ACTION_PAUSE);
    tap(fixture, ACTION_PAUSE);
    taken(fixture, LAB_PAUSE);
    taken(fixture, LAB_PLAY);
    const uint32_t slownesses[] = {2, 4, 8, 16, 32, 32};
    for (size_t i = 0; i < COUNT_OF(slownesses); i++) {
        tap(fixture, ACTION_SLOWER);
        assert_int_equal(taken(fixture, LAB_SLOW).slowness, slownesses[i]);
        wait_for(fixture, 10 * MILLISECOND);
    }
    wait_for(fixture, 2 * SECOND);  // the server has refused them all
    tap(fixture, ACTION_FASTER);
    assert_int_equal(taken(fixture, LAB_SLOW).slowness, 1);
}

static void a_held_key_repeats_no_faster_than_the_server_takes_requests(void **state) {
    Fixture *fixture = *state;
    client_lab_press(&fixture->lab, ACTION_STEP_BACK);
    assert_int_equal(taken(fixture, LAB_STEP).ticks, -1);
    wait_for(fixture, 200 * MILLISECOND);
    assert_int_equal(fixture->lab.request_count, 0);
    wait_for(fixture, 200 * MILLISECOND);
    int count = 0;
    for (int frame = 0; frame < 1000; frame++) {
        wait_for(fixture, MILLISECOND);
        for (LabRequest request; client_lab_take_request(&fixture->lab, &request);)
            count -= request.ticks;
    }
    assert_in_range(count, 10, LAB_REQUESTS_PER_SECOND);
    client_lab_release(&fixture->lab, ACTION_STEP_BACK);
    wait_for(fixture, SECOND);
    tap(fixture, ACTION_REWIND);
    assert_int_equal(taken(fixture, LAB_STEP).ticks, -60);
}

static void without_the_rights_only_readings_are_asked_for(void **state) {
    Fixture *fixture = *state;
    fixture->facts.is_admin = false;
    wait_for(fixture, 0);
    for (Action action = ACTION_PAUSE; action <= ACTION_RESTART; action++) tap(fixture, action);
    assert_int_equal(fixture->lab.request_count, 0);
    assert_non_null(strstr(fixture->lab.notice, "admins"));
    tap(fixture, ACTION_LEDGER);
    assert_true(client_lab_interest(&fixture->lab).shows & SHOW_LEDGER);

    fixture->facts.status.is_open_to_all = true;
    fixture->facts.mode = MODE_VERSUS;
    wait_for(fixture, 0);
    tap(fixture, ACTION_PAUSE);
    assert_non_null(strstr(fixture->lab.notice, "Versus"));
    fixture->facts.mode = MODE_SANDBOX;
    wait_for(fixture, 0);
    tap(fixture, ACTION_DELETE);
    assert_int_equal(taken(fixture, LAB_DELETE).slot, CRATE);
}

static void in_a_recording_time_may_change_and_the_world_may_not(void **state) {
    Fixture *fixture = *state;
    tap(fixture, ACTION_LAB);
    fixture->facts.status.is_recording = true;
    wait_for(fixture, 0);
    assert_int_equal(client_lab_interest(&fixture->lab).shows, SHOW_TIME);
    tap(fixture, ACTION_SPAWN);
    assert_non_null(strstr(fixture->lab.notice, "recording"));
    tap(fixture, ACTION_SKIP);
    assert_int_equal(taken(fixture, LAB_STEP).ticks, 60);
}

static void a_body_is_spawned_just_clear_of_what_is_pointed_at(void **state) {
    Fixture *fixture = *state;
    tap(fixture, ACTION_SPAWN);
    LabRequest box = taken(fixture, LAB_SPAWN);
    assert_int_equal(box.desc.shape, SHAPE_BOX);
    assert_between(box.point.z - box.desc.size.z / 2, -9, -8.9);

    stand_at(fixture, -20);
    tap(fixture, ACTION_SHAPE);
    tap(fixture, ACTION_SPAWN);
    LabRequest ball = taken(fixture, LAB_SPAWN);
    assert_int_equal(ball.desc.shape, SHAPE_SPHERE);
    assert_vec3_near(ball.point, vec3(-20, 2, -8), 1e-4);
}

static void a_grip_ends_with_the_button_the_focus_or_the_lab(void **state) {
    Fixture *fixture = *state;
    stand_at(fixture, 0.25f);
    for (int way = 0; way < 3; way++) {
        client_lab_press(&fixture->lab, ACTION_DRAG);
        LabRequest grab = taken(fixture, LAB_GRAB);
        assert_int_equal(grab.slot, CRATE);
        assert_vec3_near(grab.point, vec3(0.25f, 0, 1), 0.003);
        if (way == 0) client_lab_release(&fixture->lab, ACTION_DRAG);
        if (way == 1) client_lab_release_all(&fixture->lab);
        if (way == 2) tap(fixture, ACTION_LAB);
        taken(fixture, LAB_RELEASE);
    }
    tap(fixture, ACTION_LAB);
    stand_at(fixture, 5);
    tap(fixture, ACTION_DRAG);
    assert_non_null(strstr(fixture->lab.notice, "fixed"));
    stand_at(fixture, -20);
    tap(fixture, ACTION_DELETE);
    assert_int_equal(fixture->lab.request_count, 0);
}

static void the_inspector_follows_the_crosshair_until_it_is_pinned(void **state) {
    Fixture *fixture = *state;
    tap(fixture, ACTION_INSPECT);
    assert_int_equal(client_lab_interest(&fixture->lab).slot, CRATE);
    stand_at(fixture, 5);
    stand_at(fixture, -20);
    assert_int_equal(client_lab_interest(&fixture->lab).slot, PILLAR);
    tap(fixture, ACTION_PIN);
    stand_at(fixture, 0);
    assert_int_equal(client_lab_interest(&fixture->lab).slot, PILLAR);
    tap(fixture, ACTION_PIN);  // moves the pin
    stand_at(fixture, 5);
    assert_int_equal(client_lab_interest(&fixture->lab).slot, CRATE);

    fixture->facts.world_number++;
    wait_for(fixture, 0);
    assert_false(client_lab_interest(&fixture->lab).inspects);
}

static void each_part_of_a_lesson_switches_on_its_own_readings(void **state) {
    Fixture *fixture = *state;
    tap(fixture, ACTION_LAB);
    fixture->facts.lesson = (LessonPart){1, 2, "Look.", {SHOW_SWEEPS, true, PILLAR}};
    fixture->facts.status.is_paused = true;
    wait_for(fixture, 0);
    stand_at(fixture, 0);
    tap(fixture, ACTION_BOUNDS);
    wait_for(fixture, 0);
    Interest interest = client_lab_interest(&fixture->lab);
    assert_int_equal(interest.shows, SHOW_SWEEPS | SHOW_BOUNDS | SHOW_TIME);
    assert_int_equal(interest.slot, PILLAR);

    // The world runs on to the next part and stops again, all between two frames.
    tap(fixture, ACTION_PAUSE);
    taken(fixture, LAB_PLAY);
    fixture->facts.lesson = (LessonPart){2, 2, "Again.", {.shows = SHOW_LEDGER}};
    wait_for(fixture, 0);
    assert_int_equal(client_lab_interest(&fixture->lab).shows, SHOW_LEDGER | SHOW_TIME);
    assert_false(client_lab_interest(&fixture->lab).inspects);
    fixture->facts.is_admin = false;  // a guest may go on too
    wait_for(fixture, 0);
    tap(fixture, ACTION_PAUSE);
    taken(fixture, LAB_PLAY);
}

int main(void) {
#define LAB_TEST(name) cmocka_unit_test_setup(name, set_up)
    const struct CMUnitTest tests[] = {
        LAB_TEST(a_closed_lab_asks_for_nothing_and_remembers_what_was_on),
        LAB_TEST(quick_presses_count_before_the_server_has_answered),
        LAB_TEST(a_held_key_repeats_no_faster_than_the_server_takes_requests),
        LAB_TEST(without_the_rights_only_readings_are_asked_for),
        LAB_TEST(in_a_recording_time_may_change_and_the_world_may_not),
        LAB_TEST(a_body_is_spawned_just_clear_of_what_is_pointed_at),
        LAB_TEST(a_grip_ends_with_the_button_the_focus_or_the_lab),
        LAB_TEST(the_inspector_follows_the_crosshair_until_it_is_pinned),
        LAB_TEST(each_part_of_a_lesson_switches_on_its_own_readings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
