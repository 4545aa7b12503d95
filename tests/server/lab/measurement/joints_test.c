// The readings of joints and of kinematic bodies.

#include <stdio.h>

#include "tests/server/lab/measurement/fixture.h"

/// A beam of 4 kg is welded to the world 1 m from its centre, and a ball of 6 kg hangs under that
/// centre. Beside them is a lift with a crate.
static const char BRACKET[] =
    "{'gravity': [0, -10, 0], 'camera': {'position': [2, 4, 20], 'look_at': [2, 4, 0]},"
    " 'bodies': [{'shape': 'box', 'size': [2, 0.2, 0.2], 'position': [1, 5, 0], 'mass': 4},"
    " {'shape': 'sphere', 'radius': 0.5, 'position': [1, 2, 0], 'mass': 6},"
    " {'shape': 'box', 'size': [2, 1, 2], 'position': [6, 1, 0], 'kinematic': true,"
    "  'velocity': [0, 1, 0]}, {'shape': 'box', 'size': [1, 1, 1], 'position': [6, 2, 0]}],"
    " 'joints': [{'type': 'rope', 'a': 0, 'b': 1, 'anchor_a': [1, 5, 0], 'anchor_b': [1, 2.5, 0]},"
    " {'type': 'weld', 'b': 0, 'anchor': [0, 5, 0], 'break_force': 1000, 'break_torque': 400}]}";

static const JointMark *find_mark(const ReadingsFixture *fixture, uint32_t id) {
    const Survey *survey = readings_survey(fixture->readings);
    for (size_t i = 0; i < survey->joints.count; i++)
        if (survey->joints.items[i].id == id) return &survey->joints.items[i];
    return NULL;
}

static JointMark mark_of(const ReadingsFixture *fixture, uint32_t id) {
    const JointMark *mark = find_mark(fixture, id);
    assert_non_null(mark);
    return mark ? *mark : (JointMark){0};
}

static void each_joint_is_marked_with_its_load_until_it_ends_and_after_a_rewind(void **state) {
    (void)state;
    ReadingsFixture fixture;
    Game past = {0};
    fixture_open(&fixture, BRACKET, (Interest){.shows = SHOW_JOINTS});
    fixture_stop_at(&fixture, 100);
    game_copy(&past, &fixture.game);
    game_apply(&fixture.game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 1});
    fixture_stop_at(&fixture, 120);
    assert_true(!find_mark(&fixture, 0) && find_mark(&fixture, 1));

    game_copy(&fixture.game, &past);
    fixture_tick(&fixture, TICK_JUMPED);
    fixture_stop_at(&fixture, 100);
    JointMark rope = mark_of(&fixture, 0), weld = mark_of(&fixture, 1);
    assert_true(rope.has_length && rope.load.share < 0 && !weld.has_length);
    assert_true(rope.slot == slot_of_entity(1) && rope.other == slot_of_entity(0));
    assert_vec3_near(rope.anchor, vec3(0, 0.5f, 0), 0.002);
    assert_vec3_near(weld.anchor, vec3(-1, 0, 0), 0.002);
    assert_near(rope.load.force, 60, 2);
    assert_near(weld.load.share, 100.0 / 400, 0.01);
    assert_at_most(joint_error_share(&weld.load), 0.1);
    game_destroy(&past);
    fixture_close(&fixture);
}

static void a_body_lists_its_joints_with_the_nearest_to_breaking_first(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, BRACKET, (Interest){0});
    fixture_run(&fixture, 100);
    const Inspection *beam = fixture_inspect(&fixture, 0);
    assert_true(beam->joint_count == 2 && beam->listed_joint_count == 2);
    const InspectedJoint *weld = &beam->joints[0], *rope = &beam->joints[1];
    assert_string_equal(weld->kind.text, "weld");
    assert_string_equal(rope->kind.text, "rope");
    assert_true(weld->other == NO_SLOT && rope->other == slot_of_entity(1) && !rope->is_angle);
    assert_near(rope->position, 2.5, 0.001);
    assert_near(weld->load.force, 100, 0.5);
    assert_near(weld->load.torque, 100, 0.5);

    tp_body_set_pose(fixture.game.world, fixture.game.entities.items[1].body, (tp_vec3){1, 1.9f, 0},
                     (tp_quat){0, 0, 0, 1});
    fixture_tick(&fixture, TICK_JUMPED);
    assert_near(fixture_inspect(&fixture, 1)->joints[0].load.error, 0.1, 0.001);
    fixture_close(&fixture);
}

static void jointed_bodies_are_one_island_and_a_lift_is_in_none(void **state) {
    (void)state;
    ReadingsFixture fixture;
    fixture_open(&fixture, BRACKET, (Interest){.shows = SHOW_ISLANDS | SHOW_SWEEPS});
    fixture_stop_at(&fixture, 10);
    const Survey *survey = readings_survey(fixture.readings);
    uint32_t islands[4] = {[2] = UINT32_MAX};
    for (size_t i = 0; i < survey->islands.count; i++)
        islands[survey->islands.items[i].slot - FIRST_BODY_SLOT] = survey->islands.items[i].island;
    assert_true(survey->islands.count == 3 && survey->sweeps.count == 0);
    assert_true(islands[0] == islands[1] && islands[0] != islands[3] && islands[2] == UINT32_MAX);
    const Inspection *lift = fixture_inspect(&fixture, 2);
    assert_true(lift->is_kinematic && lift->contact_count == 1);
    fixture_close(&fixture);
}

static void of_too_many_joints_the_nearest_and_the_worst_are_sent(void **state) {
    (void)state;
    enum { SIDE = 25, COUNT = SIDE * SIDE };
    static char json[200 * COUNT];
    int at = sprintf(
        json, "{'gravity': [0, -10, 0], 'sleep': false,"
              " 'camera': {'position': [12, 30, 12.01], 'look_at': [12, 2, 12]}, 'bodies': [");
    for (int i = 0; i < COUNT; i++)
        at += sprintf(json + at,
                      "{'shape': 'sphere', 'radius': 0.2, 'mass': 1, 'position': [%d, 2, %d]},",
                      i % SIDE, i / SIDE);
    at += sprintf(json + at, "], 'joints': [");
    for (int i = 0; i < COUNT; i++)
        at += sprintf(json + at,
                      "{'type': 'ball', 'b': %d, 'anchor': [%d, 3, %d], 'break_force': %d},", i,
                      i % SIDE, i / SIDE, i == 0 ? 12 : 1000);
    sprintf(json + at, "]}");

    ReadingsFixture fixture;
    fixture_open(&fixture, json, (Interest){.shows = SHOW_JOINTS});
    fixture_run(&fixture, 60);
    assert_true(find_mark(&fixture, 0) && find_mark(&fixture, COUNT / 2));
    assert_null(find_mark(&fixture, 1));
    assert_at_least(readings_survey(fixture.readings)->left_out, 0.5 * COUNT);
    assert_at_most(fixture.bytes_sent * 8, 120000);
    fixture_close(&fixture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_joint_is_marked_with_its_load_until_it_ends_and_after_a_rewind),
        cmocka_unit_test(a_body_lists_its_joints_with_the_nearest_to_breaking_first),
        cmocka_unit_test(jointed_bodies_are_one_island_and_a_lift_is_in_none),
        cmocka_unit_test(of_too_many_joints_the_nearest_and_the_worst_are_sent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
