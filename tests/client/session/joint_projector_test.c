#include "client/session/joint_projector.h"

#include "common/math/random.h"
#include "tests/support/angles.h"
#include "tests/support/test.h"

enum { MOST = 200 };

static ViewBody bodies[MOST];
static ViewJoint joints[MOST];

/// Cubes of 1 m at x = 0, 1, 2..., each joined to the last where they meet, the first to the world.
static void make_row(uint32_t count, JointKind kind) {
    for (uint32_t i = 0; i < count; i++) {
        bodies[i] = (ViewBody){i, {{(float)i, 0, 0}, quat_identity()}, {.size = {1, 1, 1}}};
        JointAnchor first = {i - 1, {i == 0 ? -0.5f : 0.5f, 0, 0}, i == 0};
        joints[i] = (ViewJoint){
            i, .desc = {kind, {first, {i, {-0.5f, 0, 0}, false}}, {0, 0, 1}, quat_identity(), 0}};
    }
}

static void project(uint32_t body_count, ViewJoint *first, size_t count) {
    JointProjector projector = {0};
    for (size_t i = 0; i < count; i++)
        assert_true(view_joint_find_bodies(&first[i], bodies, body_count));
    joint_projector_run(&projector, first, count, bodies, body_count);
    joint_projector_free(&projector);
}

static Vec3 anchor_of(const JointAnchor *side) {
    if (side->body == JOINT_WORLD) return side->anchor;
    Pose pose = bodies[side->body].pose;
    return vec3_add(pose.position, quat_rotate(pose.orientation, side->anchor));
}

static Vec3 gap_of(const ViewJoint *joint) {
    return vec3_sub(anchor_of(&joint->desc.sides[1]), anchor_of(&joint->desc.sides[0]));
}

static void scatter(uint32_t count, float metres, Random *random) {
    for (uint32_t i = 0; i < count; i++)
        bodies[i].pose.position =
            vec3_add_scaled(bodies[i].pose.position, random_direction(random), metres);
}

static void a_long_chain_is_closed_whether_it_is_held_or_free(void **state) {
    (void)state;
    for (uint32_t first = 0; first < 2; first++) {
        make_row(MOST, JOINT_BALL);
        scatter(MOST, 2, &(Random){1});
        project(MOST, joints + first, MOST - first);
        for (uint32_t i = first; i < MOST; i++)
            assert_at_most(vec3_length(gap_of(&joints[i])), 0.0052);
    }
}

static void a_span_that_is_held_at_both_ends_closes_most_of_each_gap(void **state) {
    (void)state;
    make_row(21, JOINT_BALL);
    scatter(20, 0.1f, &(Random){1});
    joints[20].desc.sides[1].is_fixed = true;
    project(21, joints, 21);
    for (uint32_t i = 0; i < 21; i++) assert_at_most(vec3_length(gap_of(&joints[i])), 0.02);
    assert_vec3_near(bodies[20].pose.position, vec3(20, 0, 0), 0);
}

static void one_body_that_is_out_of_place_hardly_moves_the_rest(void **state) {
    (void)state;
    make_row(11, JOINT_BALL);
    bodies[5].pose.position.y = 0.3f;
    project(11, joints + 1, 10);
    for (uint32_t i = 0; i < 11; i++)
        assert_vec3_near(bodies[i].pose.position, vec3((float)i, 0, 0), i == 5 ? 0.2 : 0.1);
}

static void settled_joints_are_held_only_if_some_of_their_mechanism_is_not(void **state) {
    (void)state;
    for (uint32_t unsettled = 0; unsettled <= 10; unsettled++) {
        make_row(10, JOINT_BALL);
        scatter(10, 0.3f, &(Random){1});
        joints[5].is_broken = true;
        for (uint32_t i = 0; i < 10; i++) joints[i].is_settled = i != unsettled;
        project(10, joints, 10);
        for (uint32_t i = 0; i < 10; i++) {
            bool is_held = i != 5 && unsettled != 5 && i / 5 == unsettled / 5;
            assert_int_equal(vec3_length(gap_of(&joints[i])) < 0.0052f, is_held);
        }
    }
}

static void each_kind_keeps_the_freedom_that_it_has_and_loses_the_rest(void **state) {
    (void)state;
    Quat about_axis = quat_from_axis_angle(vec3(0, 0, 1), 1);
    Quat askew = quat_mul(quat_from_axis_angle(vec3(1, 0, 0), 0.5f), about_axis);
    for (JointKind kind = JOINT_BALL; kind < JOINT_SPRING; kind++) {
        make_row(1, kind);
        joints[0].desc.sides[1].anchor = vec3(0, 0, 0);
        joints[0].desc.length = kind == JOINT_ROPE ? 6 : 2.5f;
        bodies[0].pose = (Pose){{-0.5f, 3, 4}, askew};
        project(1, joints, 1);
        Vec3 gaps[JOINT_KIND_COUNT] = {
            [JOINT_SLIDER] = {0, 0, 4}, [JOINT_ROD] = {0, 1.5f, 2}, [JOINT_ROPE] = {0, 3, 4}};
        Quat turn = joint_has_turn(kind) ? quat_identity() : askew;
        assert_vec3_near(gap_of(&joints[0]), gaps[kind], 0.0052);
        assert_at_most(
            angle_between(bodies[0].pose.orientation, kind == JOINT_HINGE ? about_axis : turn),
            0.021);
    }
}

static void a_slider_that_is_far_along_a_free_rail_is_not_thrown_about(void **state) {
    (void)state;
    make_row(2, JOINT_SLIDER);
    joints[1].desc.axis = vec3(1, 0, 0);
    bodies[1].pose.position = vec3(60, 0.1f, 0);
    project(2, joints + 1, 1);
    assert_vec3_near(bodies[0].pose.position, vec3(0, 0, 0), 0.1);
    assert_vec3_near(bodies[1].pose.position, vec3(60, 0, 0), 0.1);
}

static Steps random_steps(Random *random) {
    float most = (float)(1U << random_below(random, JOINT_CODE_BITS));
    Vec3 v = vec3_scale(random_direction(random), most - 1);
    return (Steps){(int32_t)v.x, (int32_t)v.y, (int32_t)v.z};
}

static void joints_that_cannot_be_met_still_leave_sound_poses(void **state) {
    (void)state;
    Random random = {1};
    for (int run = 0; run < 300; run++) {
        uint32_t count = 1 + random_below(&random, 40);
        make_row(count, JOINT_BALL);
        scatter(count, 8000, &random);
        for (uint32_t i = 0; i < MOST; i++) {
            uint32_t a = random_below(&random, count), b = random_below(&random, count);
            JointForm form = {random_below(&random, JOINT_KIND_COUNT), .span = (int32_t)(b - a)};
            form.length = random_below(&random, 1U << JOINT_CODE_BITS);
            form.axis = random_steps(&random);
            form.turn = random_steps(&random);
            for (int side = 0; side < 2; side++) {
                form.is_fixed[side] = random_below(&random, 4) == 0;
                form.anchors[side] = random_steps(&random);
            }
            joints[i] = (ViewJoint){i, .desc = joint_decode(&form, b)};
        }
        project(count, joints, 1 + random_below(&random, MOST));
        for (uint32_t i = 0; i < count; i++) {
            assert_at_most(vec3_length(bodies[i].pose.position), 1e7);
            assert_near(quat_dot(bodies[i].pose.orientation, bodies[i].pose.orientation), 1, 1e-3);
        }
    }
}

static void a_joint_finds_its_bodies_among_gaps_and_knows_when_one_is_missing(void **state) {
    (void)state;
    const ViewBody some[] = {{.id = 1}, {.id = 2}, {.id = 5}, {.id = 9}};
    for (uint32_t id = 0, place = 0; id < 12; id++) {
        ViewJoint joint = {.desc.sides = {{.body = JOINT_WORLD}, {.body = id}}};
        bool is_there = place < 4 && some[place].id == id;
        assert_false(view_joint_find_bodies(&joint, some, 0));
        assert_int_equal(view_joint_find_bodies(&joint, some, 4), is_there);
        if (is_there) assert_int_equal(joint.places[1], place++);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_chain_is_closed_whether_it_is_held_or_free),
        cmocka_unit_test(a_span_that_is_held_at_both_ends_closes_most_of_each_gap),
        cmocka_unit_test(one_body_that_is_out_of_place_hardly_moves_the_rest),
        cmocka_unit_test(settled_joints_are_held_only_if_some_of_their_mechanism_is_not),
        cmocka_unit_test(each_kind_keeps_the_freedom_that_it_has_and_loses_the_rest),
        cmocka_unit_test(a_slider_that_is_far_along_a_free_rail_is_not_thrown_about),
        cmocka_unit_test(joints_that_cannot_be_met_still_leave_sound_poses),
        cmocka_unit_test(a_joint_finds_its_bodies_among_gaps_and_knows_when_one_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
