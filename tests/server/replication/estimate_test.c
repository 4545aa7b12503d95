#include "server/replication/estimate.h"

#include "tests/support/test.h"

enum { ARM = 4 };  // m from the piece's pivot to the body that leaves it

/// The error that a scan finds in a body that is at `position`, half a second after the client was
/// last sent its piece, which was then turning about Y at 2 rad/s and moving along it at 8 m/s.
static float error_of_leaver_at(Vec3 position, float angle) {
    NetSnapshot snapshot;
    snapshot_create(&snapshot, &(WorldInfo){.body_count = 2}, true, 100);
    Traits traits = traits_of_piece(&(PieceForm){0}, &snapshot.world);
    snapshot_set_traits(&snapshot, FIRST_BODY_SLOT, traits);
    Pose pose = {position, quat_from_axis_angle(vec3(0, 1, 0), angle)};
    snapshot_set_motion(&snapshot, FIRST_BODY_SLOT, (MotionState){pose, .mode = MOTION_RESTING});

    ClientEstimate estimate;
    estimate_create(&estimate, &snapshot);
    MotionState sent = {
        {.orientation = quat_identity()}, {0, 8, 0}, {0, 2, 0}, .mode = MOTION_FLYING};
    motion_plan(&sent, &traits);
    estimate_set(&estimate, snapshot.pieces.first_slot, &sent, 70);
    Pose offset = {{ARM, 0, 0}, quat_from_axis_angle(vec3(0, 1, 0), 0.5f)};
    estimate_inherit(&estimate,
                     &(Handover){snapshot.pieces.first_slot, FIRST_BODY_SLOT, .offset = offset});

    Candidates candidates = {0};
    estimate_scan(&estimate, &snapshot, &(ClientCamera){.pose.orientation = quat_identity()}, 0,
                  &candidates);
    assert_int_equal(candidates.count, 1);
    float error = candidates.items[0].error;
    array_free(&candidates);
    estimate_destroy(&estimate);
    snapshot_destroy(&snapshot);
    return error;
}

static void a_body_that_leaves_a_piece_is_taken_to_be_drawn_going_round_its_pivot(void **state) {
    (void)state;
    Vec3 on_the_circle = {ARM * cosf(1), 4, -ARM * sinf(1)}, on_the_tangent = {ARM, 4, -ARM};
    float least = error_of_leaver_at(on_the_circle, 1.5f);
    assert_between(least, 0.01, 0.06);  // it is owed an update all the same
    assert_near(error_of_leaver_at(on_the_tangent, 1.5f) - least,
                vec3_distance(on_the_circle, on_the_tangent), 0.002);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_body_that_leaves_a_piece_is_taken_to_be_drawn_going_round_its_pivot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
