// Pointing, and what the readings become in a picture. The eye is 2 m up and looks along -Z.

#include "client/render/appearance.h"
#include "client/ui/lab/bond_marks.h"
#include "client/ui/lab/joint_marks.h"
#include "client/ui/lab/overlays.h"
#include "client/ui/lab/picking.h"
#include "client/ui/lab/strokes.h"
#include "common/base/memory.h"
#include "tests/common/geometry/samples.h"
#include "tests/support/test.h"

static const Pose EYE = {{0, 2, 0}, {0, 0, 0, 1}};
static const ShapeDesc CUBE = {SHAPE_BOX, .size = {2, 2, 2}};

static Picture blank(void) {
    return (Picture){.width = 1280, .height = 720, .camera = EYE};
}

static const WorldLine *first_of(const WorldLines *lines, Colour colour) {
    for (size_t i = 0; i < lines->count; i++) {
        Colour each = lines->items[i].from.colour;
        if (each.r == colour.r && each.g == colour.g && each.b == colour.b) return &lines->items[i];
    }
    return NULL;
}

static void assert_first_line(const WorldLines *lines, Colour colour, Vec3 from, Vec3 to) {
    const WorldLine *line = first_of(lines, colour);
    WorldLine found = line ? *line : (WorldLine){.from.position.x = NAN};
    assert_vec3_near(found.from.position, from, 1e-4);
    assert_vec3_near(found.to.position, to, 1e-4);
}

static void the_crosshair_meets_the_nearest_surface(void **state) {
    (void)state;
    // The second shows an edge, which stands out by the root of 2. The third holds the eye.
    ViewBody bodies[] = {{0, {{0, 2, -20}, quat_identity()}, CUBE},
                         {1, {{0.2f, 2, -10}, quat_from_axis_angle(vec3(0, 1, 0), PI / 4)}, CUBE},
                         {2, EYE, CUBE}};
    ViewShot shot = {
        .type = SHOT_PISTOL, .position = {0, 2, -4}, .slot = FIRST_SHOT_SLOT + 3, .radius = 0.2f};
    View view = {.bodies = bodies, .body_count = COUNT_OF(bodies)};
    PickHit target = pick_surface(&view, EYE, true);
    assert_int_equal(target.slot, FIRST_BODY_SLOT + 1);
    assert_near(target.distance, 10 - sqrt(2) + 0.2, 0.004);
    assert_vec3_near(target.normal, vec3(-sqrtf(0.5f), 0, sqrtf(0.5f)), 0.01);

    view.shots = &shot;
    view.shot_count = 1;
    target = pick_surface(&view, EYE, true);
    assert_int_equal(target.slot, shot.slot);
    assert_near(target.distance, 4 - shot_default(SHOT_PISTOL)->radius, 0.003);
}

static void the_ground_is_met_only_where_there_is_one(void **state) {
    (void)state;
    Pose down = {EYE.position, quat_from_axis_angle(vec3(1, 0, 0), -PI / 4)};
    PickHit target = pick_surface(&(View){0}, down, true);
    assert_int_equal(target.slot, NO_SLOT);
    assert_vec3_near(target.point, vec3(0, 0, -2), 1e-4);
    assert_false(pick_surface(&(View){0}, down, false).is_hit);
    assert_false(pick_surface(&(View){0}, EYE, true).is_hit);
}

static void room_for_a_body_is_clear_of_the_neighbours_and_the_ground(void **state) {
    (void)state;
    // The first is pointed at. The second stands just beside the line of sight, from z = -9 to -7.
    ViewBody bodies[] = {{0, {{0, 2, -10}, quat_identity()}, CUBE},
                         {1, {{1.2f, 2, -8}, quat_identity()}, CUBE}};
    View view = {.bodies = bodies, .body_count = 2};
    ShapeDesc ball = {SHAPE_SPHERE, .radius = 0.5f},
              tall = {SHAPE_CAPSULE, .radius = 0.5f, .length = 5};
    Vec3 point = pick_spawn_point(&view, EYE, true, &ball);
    assert_between(point.z, -7 + sqrt(0.5 * 0.5 - 0.2 * 0.2), -6);
    assert_near(point.x, 0, 1e-3);
    assert_at_least(pick_spawn_point(&view, EYE, true, &tall).y, 3);
}

static void normals_are_as_long_as_their_impulses_and_show_through_bodies(void **state) {
    (void)state;
    ContactMark marks[] = {{{0, 0, -5}, {0, 1, 0}, 40, 0},
                           {{1, 0, -5}, {1, 0, 0}, 10, -0.03f},
                           {{2, 0, -5}, {0, 1, 0}, 0, 0.01f}};
    Survey survey = {.contacts = {marks, .count = COUNT_OF(marks)}};
    Picture picture = blank();
    overlays_draw(&survey, SHOW_EVERYTHING & ~SHOW_CONTACTS, &(View){0}, &picture);
    assert_int_equal(picture.xrays.count, 0);
    overlays_draw(&survey, SHOW_CONTACTS, &(View){0}, &picture);
    assert_near(overlays_impulse_scale(&survey), 50, 1e-4);
    assert_first_line(&picture.xrays, COLOUR_PUSHING, vec3(0, 0, -5), vec3(0, 0.8f, -5));
    assert_first_line(&picture.xrays, COLOUR_TOO_DEEP, vec3(1, 0, -5), vec3(1.2f, 0, -5));
    assert_non_null(first_of(&picture.xrays, COLOUR_NEAR));
    assert_int_equal(picture.lines.count, 0);
    picture_free(&picture);
}

static void marks_hang_on_what_is_drawn_and_others_are_passed_over(void **state) {
    (void)state;
    ViewBody body = {7, {{1, 1, -9}, quat_identity()}, CUBE};
    VelocityMark velocities[] = {{FIRST_BODY_SLOT + 7, {10, 0, 0}, {0, 5, 0}},
                                 {FIRST_BODY_SLOT + 8, {0, 9, 0}, {9, 0, 0}},
                                 {NO_SLOT, {0, 9, 0}, {9, 0, 0}}};
    SweepMark sweep = {FIRST_SHOT_SLOT, {0, 1, -4}, {0, 1, -8}, 0.25f};
    Survey survey = {.velocities = {velocities, .count = 3}, .sweeps = {&sweep, .count = 1}};
    Picture picture = blank();
    overlays_draw(&survey, SHOW_EVERYTHING, &(View){.bodies = &body, .body_count = 1}, &picture);
    assert_first_line(&picture.xrays, COLOUR_VELOCITY, vec3(1, 1, -9), vec3(3, 1, -9));
    assert_first_line(&picture.xrays, COLOUR_SPIN, vec3(1, 1, -9), vec3(1, 1.5f, -9));
    assert_first_line(&picture.xrays, COLOUR_SWEEP, vec3(0, 1, -4), vec3(0, 1, -5));
    assert_first_line(&picture.xrays, COLOUR_TOO_DEEP, vec3(0, 1, -5), vec3(0, 1, -8));
    picture_free(&picture);
}

static void an_island_has_one_colour_and_sleep_another(void **state) {
    (void)state;
    ViewBody bodies[5];
    for (uint32_t i = 0; i < 5; i++) bodies[i] = (ViewBody){2 * i, EYE, CUBE};
    IslandMark marks[] = {{FIRST_BODY_SLOT + 4, 6, false},
                          {FIRST_BODY_SLOT, 6, false},
                          {FIRST_BODY_SLOT + 2, 7, false},
                          {FIRST_BODY_SLOT + 6, 6, true},
                          {FIRST_BODY_SLOT + 99, 6, false}};
    Survey survey = {.islands = {marks, .count = COUNT_OF(marks)}};
    Tinting tinting = {0};
    const ViewBody *tinted =
        overlays_tint(&tinting, &survey, &(View){.bodies = bodies, .body_count = 5})->bodies;
    assert_int_equal(tinted[0].desc.colour, tinted[2].desc.colour);
    for (int i = 1; i < 5; i++)
        for (int j = i + 1; j < 5; j++)
            assert_int_not_equal(tinted[i].desc.colour, tinted[j].desc.colour);
    array_free(&tinting.bodies);
}

static void an_islands_colour_covers_those_of_a_compounds_parts(void **state) {
    (void)state;
    ShapeTable table = {0};
    ShapePart part = {EYE, {SHAPE_BOX, {1, 1, 1}, .colour = 0xff0000, .has_colour = true}};
    ViewBody body = {0, EYE, sample_compound(&table, &part, 1)};
    View view = {0, &body, 1, .shapes = &table};
    Tinting tinting = {0};
    Picture picture = blank();
    picture_add_bodies(&picture, &view);
    assert_int_equal(picture.boxes.items[0].colour.g, 0);
    picture_clear(&picture);
    picture_add_bodies(&picture, overlays_tint(&tinting, &(Survey){0}, &view));
    assert_near(picture.boxes.items[0].colour.g, COLOUR_UNMARKED.g, 0.1 * COLOUR_UNMARKED.g);
    picture_free(&picture);
    array_free(&tinting.bodies);
    shape_table_free(&table);
}

static void a_ghost_shows_only_when_it_is_off_its_body(void **state) {
    (void)state;
    ViewBody body = {0, {{0, 1, -9}, quat_identity()}, CUBE};
    View view = {.bodies = &body, .body_count = 1};
    Ghost ghost = {FIRST_BODY_SLOT, body.pose, .desc = CUBE};
    Picture picture = blank();
    overlays_draw_ghosts(&(Ghosts){&ghost, 1}, &view, &picture);
    assert_int_equal(picture.lines.count, 0);
    ghost.pose.position.x = 3;
    overlays_draw_ghosts(&(Ghosts){&ghost, 1}, &view, &picture);
    assert_int_equal(picture.lines.count, 12);
    assert_first_line(&picture.lines, COLOUR_GHOST, vec3(2, 0, -10), vec3(4, 0, -10));
    picture_free(&picture);
}

static void the_ellipsoid_is_that_of_the_tensor_in_world_axes(void **state) {
    (void)state;
    // A quarter turn about Z lays the body's X along the world's Y.
    Inspection body = {.pose.orientation = quat_from_axis_angle(vec3(0, 0, 1), PI / 2),
                       .inertia = {{4, 0, 0}, {0, 1, 0}, {0, 0, 16}}};
    assert_vec3_near(inspected_ellipsoid(&body, 2), vec3(2, 1, 0.5f), 1e-4);
    assert_vec3_near(inspected_ellipsoid(&(Inspection){.pose = EYE}, 2), vec3(0, 0, 0), 0);
}

static void lines_stop_at_their_bound(void **state) {
    (void)state;
    Picture picture = blank();
    for (int i = 0; i < MAX_STROKES; i++)
        stroke_box((Stroke){&picture, COLOUR_BOUNDS, .width = 1}, EYE, vec3(1, 1, 1));
    assert_int_equal(picture.lines.count, MAX_STROKES);
    picture_free(&picture);
}

static Vec3 dot_of(const Picture *picture, Colour colour) {
    const WorldLine *line = first_of(&picture->xrays, colour);
    return line ? vec3_lerp(line->from.position, line->to.position, 0.5f) : vec3(NAN, 0, 0);
}

static void a_joint_is_marked_where_its_bodies_are_drawn_in_the_colour_of_its_load(void **state) {
    (void)state;
    ViewBody body = {0, {{0, 2, -10}, quat_from_axis_angle(vec3(0, 0, 1), PI / 2)}, CUBE};
    View view = {.bodies = &body, .body_count = 1};
    JointMark marks[] = {
        {0, FIRST_BODY_SLOT, {1, 0, 0}, .load = {9000, .share = 1}},
        {1, FIRST_BODY_SLOT, {0, 0, 0}, {50, .share = UNBREAKABLE}, true, NO_SLOT, {4, 2, -10}},
        {2, FIRST_BODY_SLOT + 1, .load = {.error = 1}}};  // whose body has not arrived
    Survey survey = {.joints = {.items = marks, .count = COUNT_OF(marks)}};
    Picture picture = blank();
    overlays_draw(&survey, SHOW_JOINTS, &view, &picture);
    assert_vec3_near(dot_of(&picture, joint_strength_colour(1)), vec3(0, 3, -10), 1e-4);
    assert_vec3_near(dot_of(&picture, joint_force_colour(1)), vec3(2, 2, -10), 1e-4);
    assert_null(first_of(&picture.xrays, COLOUR_JOINT_ERROR));
    marks[0].load.error = 0.011f;
    overlays_draw(&survey, SHOW_JOINTS, &view, &picture);
    assert_non_null(first_of(&picture.xrays, COLOUR_JOINT_ERROR));
    array_free(&picture.xrays);
}

static float gully(float x, float z) {
    (void)z;
    return 2 * fabsf(x);
}

static void the_crosshair_sees_through_a_compounds_gap_and_finds_room_in_a_gully(void **state) {
    (void)state;
    ShapeTable table = {0};
    ShapeTrees trees = {0};
    ShapeDesc post = sample_prism(&table, 4, 0.5f, 4);
    const ShapePart parts[] = {{{{-1, 0, 0}, quat_identity()}, post},
                               {{{1, 0, 0}, quat_identity()}, post}};
    ViewBody bodies[] = {{0, {{0, 2, -3}, quat_identity()}, sample_compound(&table, parts, 2)},
                         {1,
                          {{0, -5, 0}, quat_identity()},
                          sample_terrain(&table, (SampleTerrain){gully, 2, 2, 9})}};
    View view = {0, bodies, 2, .shapes = &table, .trees = &trees};
    assert_false(pick_surface(&view, EYE, false).is_hit);
    PickHit target = pick_surface(&view, (Pose){{1.2f, 3, 0}, quat_identity()}, false);
    assert_int_equal(target.slot, FIRST_BODY_SLOT);
    assert_vec3_near(target.local_point, vec3(1.2f, 1, 0.5f), 0.003);

    Pose down = {{0.1f, 2, 0}, quat_from_axis_angle(vec3(1, 0, 0), -PI / 2)};
    Vec3 point = pick_spawn_point(&view, down, false, &(ShapeDesc){SHAPE_SPHERE, .radius = 0.5f});
    assert_between((point.y + 5 - gully(point.x, 0)) / sqrtf(5), 0.499, 0.7);

    Picture picture = blank();
    stroke_outline((Stroke){&picture, COLOUR_GHOST, .width = 1}, bodies[0].pose, &bodies[0].desc,
                   &table);
    assert_int_equal(picture.lines.count, 2 * 12);
    picture_free(&picture);
    shape_trees_free(&trees);
    shape_table_free(&table);
}

static void the_ellipsoid_lies_along_principal_axes_that_are_not_the_bodys_own(void **state) {
    (void)state;
    // A moment of 1 about (1, 1, 1), and of 4 across that.
    Inspection body = {.pose = EYE, .inertia = {{3, -1, -1}, {-1, 3, -1}, {-1, -1, 3}}};
    Vec3 semi_axes = inspected_ellipsoid(&body, 2);
    assert_near(semi_axes.x + semi_axes.y + semi_axes.z, 4, 0.01);
    Vec3 longest = quat_rotate(inspected_principal_axes(&body), vec3_sub(semi_axes, vec3(1, 1, 1)));
    assert_near(fabsf(longest.x + longest.y + longest.z), sqrt(3), 0.01);
}

static void a_bond_is_drawn_on_its_body_and_only_a_failing_one_shows_through(void **state) {
    (void)state;
    // The face towards +X of a cube of 1 m, which has been turned so that it is on top.
    BondedBody body = {FIRST_BODY_SLOT, 1, 1, {{{{{128, 0, 0}, {0, 128, 0}, {0, 0, 128}}}, 0}}};
    ViewBody cube = {0,
                     {{0, 0, -5}, quat_from_axis_angle(vec3(0, 0, 1), PI / 2)},
                     {SHAPE_BOX, .size = {1, 1, 1}}};
    const uint16_t shares[] = {bond_share_encode(0.02f), bond_share_encode(0.95f), CRACKED_CODE};
    for (int i = 0; i < 3; i++) {
        Picture drawn = {1280, 720, .camera = {{2, 0, 0}, quat_identity()}};
        body.marks[0].share = shares[i];
        bond_marks_draw(&(BondedBodies){&body, 1, 1}, &(View){.bodies = &cube, .body_count = 1},
                        &drawn);
        assert_true(drawn.lines.count == 2 && drawn.xrays.count == (i > 0 ? 2 : 0));
        assert_vec3_near(drawn.lines.items[0].from.position, vec3(0.5f, 0.5f, -4.5f), 1e-4);
        assert_vec3_near(
            vec3_add(drawn.lines.items[0].to.position, drawn.lines.items[1].to.position),
            vec3(0, 1, -10), 1e-4);
        Colour colour = drawn.lines.items[0].from.colour;
        assert_true((colour.g > colour.r) == (i == 0) && (colour.b > 200) == (i == 2));
        picture_free(&drawn);
    }
}

static void
stones_darken_with_compression_on_a_scale_that_one_pinched_stone_does_not_set(void **state) {
    (void)state;
    enum { COUNT = 60 };
    BondedBody bonded[COUNT] = {0};
    ViewBody stones[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        stones[i] = (ViewBody){i, .desc = {SHAPE_BOX, .look = MATERIAL_STONE}};
        if (i > 0) bonded[i].pressure = bond_pressure_encode(i == 1 ? 1e8f : 3000 * (float)i);
    }
    BondedBodies all = {bonded, COUNT, COUNT};
    assert_near(bond_marks_scale(&all).pressure, 2e5, 1);
    Tinting tinting = {0};
    const ViewBody *tinted =
        overlays_tint_bonded(&tinting, &all, &(View){.bodies = stones, .body_count = COUNT})
            ->bodies;
    assert_true(!tinted[0].desc.has_colour && tinted[0].desc.look == MATERIAL_STONE);
    for (int i = 12; i < COUNT; i += 10)
        assert_true(tinted[i].desc.look == MATERIAL_NONE
                    && tinted[i].desc.colour < tinted[i - 10].desc.colour);
    array_free(&tinting.bodies);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_joint_is_marked_where_its_bodies_are_drawn_in_the_colour_of_its_load),
        cmocka_unit_test(the_crosshair_meets_the_nearest_surface),
        cmocka_unit_test(the_ground_is_met_only_where_there_is_one),
        cmocka_unit_test(room_for_a_body_is_clear_of_the_neighbours_and_the_ground),
        cmocka_unit_test(normals_are_as_long_as_their_impulses_and_show_through_bodies),
        cmocka_unit_test(marks_hang_on_what_is_drawn_and_others_are_passed_over),
        cmocka_unit_test(an_island_has_one_colour_and_sleep_another),
        cmocka_unit_test(an_islands_colour_covers_those_of_a_compounds_parts),
        cmocka_unit_test(a_ghost_shows_only_when_it_is_off_its_body),
        cmocka_unit_test(the_ellipsoid_is_that_of_the_tensor_in_world_axes),
        cmocka_unit_test(lines_stop_at_their_bound),
        cmocka_unit_test(the_crosshair_sees_through_a_compounds_gap_and_finds_room_in_a_gully),
        cmocka_unit_test(the_ellipsoid_lies_along_principal_axes_that_are_not_the_bodys_own),
        cmocka_unit_test(a_bond_is_drawn_on_its_body_and_only_a_failing_one_shows_through),
        cmocka_unit_test(
            stones_darken_with_compression_on_a_scale_that_one_pinched_stone_does_not_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
