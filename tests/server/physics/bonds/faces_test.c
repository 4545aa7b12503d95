// Which faces are bonded, and over what area.

#include "tests/server/physics/bonds/walls.h"

#define GROUND ((tp_body){0})

static size_t bond_all(Rig *rig) {
    return tp_world_bond(rig->world, NULL, NULL);
}

static void a_bond_has_the_shared_area_and_the_lesser_mortar_however_the_pair_lies(Rig *rig) {
    while (rig_next(rig)) {
        const Quat turn = cube_turn(choose_below(rig, "turn", CUBE_TURNS)),
                   tilt = random_orientation(&rig->random);
        const Vec3 origin = random_point(&rig->random, 100);
        rig_begin(rig, space());
        const tp_body a = add_cube(rig, origin, quat_mul(tilt, turn), .mortar = 7e4f),
                      b = add_cube(
                          rig, vec3_add(origin, quat_rotate(tilt, vec3(0.2f, EDGE + 0.02f, 0.1f))),
                          tilt, .mortar = 9e4f);
        assert_int_equal(bond_all(rig), 1);
        const tp_bond bond = bond_between(rig, a, b);
        assert_near(bond.area, 0.3f * 0.4f, 1e-4f);
        assert_near(bond.strength, 7e4f, 0);
        assert_vec3_near(from_tp(bond.normal), quat_rotate(tilt, Y_AXIS), 1e-4f);
        assert_vec3_near(from_tp(bond.point),
                         vec3_add(origin, quat_rotate(tilt, vec3(0.1f, 0.26f, 0.05f))), 0.011f);
        assert_near(4 * vec3_length(from_tp(bond.half_u)) * vec3_length(from_tp(bond.half_v)),
                    bond.area, 1e-4f);
    }
}

static void nothing_is_bonded_across_a_wide_gap_an_edge_a_slant_or_without_mortar(Rig *rig) {
    const Solid others[] = {
        {.at = {0, EDGE + 0.035f, 0}, .mortar = 1e5f},
        {.at = {EDGE, EDGE, 0}, .mortar = 1e5f},
        {.at = {0, EDGE + 0.06f, 0}, quat_from_axis_angle(Z_AXIS, 0.3f), .mortar = 1e5f},
        {.at = {0, EDGE, 0}}};
    while (rig_next(rig)) {
        rig_begin(rig, space());
        add_cube(rig, ZERO, .mortar = 1e5f);
        add_cube_solid(rig, others[choose_below(rig, "other", COUNT_OF(others))]);
        assert_int_equal(bond_all(rig), 0);
    }
}

static void thin_sheets_have_one_bond(Rig *rig) {
    rig_begin(rig, space());
    for (int i = 0; i < 2; i++)
        rig_add(rig, tp_box(1, 0.01f, 1), {0, 0.01f * (float)i, 0}, .mortar = 1e5f);
    assert_int_equal(bond_all(rig), 1);
}

static void small_cubes_are_not_bonded_through_their_neighbours(Rig *rig) {
    while (rig_next(rig)) {
        const float edge = choose(rig, "edge", 0.01f, 0.02f, 0.029f);
        rig_begin(rig, earth());
        for (int i = 0; i < 6; i++)
            rig_add(rig, tp_box(edge, edge, edge), {0, edge * (0.5f + (float)i), 0},
                    .mortar = 1e5f);
        assert_int_equal(bond_all(rig), 6);
    }
}

static void a_cylinder_is_bonded_by_its_ends_and_a_ball_not_at_all(Rig *rig) {
    rig_begin(rig, earth());
    const tp_body drum = rig_add(rig, tp_cylinder(0.4f, 1), {0, 0.5f, 0}, .mortar = 1e5f),
                  cap = rig_add(rig, tp_box(1, 0.2f, 1), {0, 1.1f, 0}, .mortar = 1e5f);
    rig_add(rig, tp_cylinder(0.4f, 1), {3, 0.4f, 0}, lying(), .mortar = 1e5f);
    rig_add(rig, tp_sphere(0.4f), {0, 1.6f, 0}, .mortar = 1e5f);
    assert_int_equal(bond_all(rig), 2);
    assert_near(bond_between(rig, GROUND, drum).area, M_PI * 0.16, 1e-4f);
    assert_near(bond_between(rig, drum, cap).area, M_PI * 0.16, 1e-4f);
}

static void wedges_are_bonded_on_every_side(Rig *rig) {
    Stones ring = {0};
    rig_begin(rig, earth());
    add_ring(rig, &ring, 2, 12, 3, 1e5f);
    assert_int_equal(bond_all(rig), 12 + 3 * 12 + 2 * 24);
    assert_near(bond_between(rig, ring.bodies[0], ring.bodies[1]).area, 0.4f * 0.5f, 1e-4f);
}

static void each_part_of_a_compound_has_its_own_bonds(Rig *rig) {
    tp_part parts[] = {tp_part_default(tp_box(0.2f, 1, 0.3f)),
                       tp_part_default(tp_box(0.2f, 1, 0.3f)), tp_part_default(tp_box(3, 0.2f, 1))};
    parts[0].position = (tp_vec3){-1, 0.5f, 0};
    parts[1].position = (tp_vec3){0.4f, 0.5f, 0.2f};
    parts[2].position = (tp_vec3){0, 1.1f, 0};
    tp_shape table;
    assert_null(tp_compound_create(parts, COUNT_OF(parts), &table).field);
    table.offset.y = 0.3f;
    rig_begin(rig, earth());
    const Quat turn = quat_from_axis_angle(Y_AXIS, 1);
    const tp_body lower = rig_add(rig, table, {0, -0.3f, 0}, turn, .mortar = 1e6f),
                  upper = rig_add(rig, table, {0, 0.9f, 0}, turn, .mortar = 1e6f);
    tp_shape_release(table);
    assert_int_equal(bond_all(rig), 4);
    assert_near(bond_between(rig, GROUND, lower).area, 0.06f, 1e-4f);
    assert_near(bond_between(rig, lower, upper).point.y, 1.2f, 1e-4f);
}

static void a_static_mesh_bonds_as_the_ground_does(Rig *rig) {
    const tp_vec3 vertices[] = {{-2, 0, -2}, {-2, 0, 2}, {2, 0, 2}, {2, 0, -2}, {0.1f, 0, 0}};
    const tp_triangle triangles[] = {{{0, 1, 4}}, {{1, 2, 4}}, {{2, 3, 4}}, {{3, 0, 4}}};
    tp_shape mesh;
    assert_null(tp_mesh_create(vertices, 5, triangles, 4, &mesh).field);
    const Quat slope = quat_from_axis_angle(Z_AXIS, 1.2f);
    rig_begin(rig, midair());
    const tp_body hill = rig_add(rig, mesh, ZERO, slope, .fixed = true),
                  cube = add_cube(rig, quat_rotate(slope, vec3(0, EDGE / 2, 0)), slope,
                                  .mortar = 1e5f);
    tp_shape_release(mesh);
    assert_int_equal(bond_all(rig), 1);
    assert_near(bond_between(rig, hill, cube).area, AREA, 1e-4f);
    rig_step(rig, SECOND);
    assert_true(is_anchored(rig, cube));
    tp_world_remove_body(rig->world, hill);
    rig_step(rig, SECOND);
    assert_near(velocity_of(rig, cube).y, -G, 1e-3f);
}

static void a_body_that_is_added_later_joins_what_stands(Rig *rig) {
    rig_begin(rig, earth());
    const tp_body left = add_cube(rig, {-EDGE, EDGE / 2, 0}, .mortar = 1e5f),
                  right = add_cube(rig, {EDGE, EDGE / 2, 0}, .mortar = 1e5f);
    rig_step(rig, 1);
    assert_int_equal(tp_body_list_piece(rig->world, left, NULL, 0), 1);
    rig_add(rig, tp_box(1.5f, 0.2f, EDGE), {0, EDGE + 0.1f, 0}, .mortar = 1e5f);
    rig_step(rig, 1);
    assert_int_equal(tp_world_bond_count(rig->world), 4);
    assert_int_equal(tp_body_list_piece(rig->world, right, NULL, 0), 3);
}

static void mortar_is_refused_on_what_it_cannot_hold(Rig *rig) {
    while (rig_next(rig)) {
        const int fault = choose_below(rig, "fault", 5);
        tp_body_def def = solid_def((Solid){tp_box(1, 1, 1), .kinematic = fault == 0,
                                            .sensor = fault == 1, .mortar = 1e5f});
        def.locked_axes = fault == 2;
        if (fault > 2) def.mortar = fault == 3 ? -1 : NAN;
        assert_string_equal(tp_body_def_check(&def).field, "mortar");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_bond_has_the_shared_area_and_the_lesser_mortar_however_the_pair_lies),
        rig_test(nothing_is_bonded_across_a_wide_gap_an_edge_a_slant_or_without_mortar),
        rig_test(thin_sheets_have_one_bond),
        rig_test(small_cubes_are_not_bonded_through_their_neighbours),
        rig_test(a_cylinder_is_bonded_by_its_ends_and_a_ball_not_at_all),
        rig_test(wedges_are_bonded_on_every_side),
        rig_test(each_part_of_a_compound_has_its_own_bonds),
        rig_test(a_static_mesh_bonds_as_the_ground_does),
        rig_test(a_body_that_is_added_later_joins_what_stands),
        rig_test(mortar_is_refused_on_what_it_cannot_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
