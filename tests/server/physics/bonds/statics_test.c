// Steady loads on bonds, against the statics of beams.

#include "tests/server/physics/bonds/walls.h"

/// Of the mortar that would just do.
static float choose_margin(Rig *rig) {
    return choose(rig, "margin", 0.96f, 1.04f);
}

static void expect_verdict(Rig *rig, tp_body last, float margin) {
    rig_step(rig, SECOND / 2);
    assert_int_equal(is_anchored(rig, last), margin > 1);
}

static void a_cantilever_breaks_at_its_root_when_m_over_z_passes_the_strength(Rig *rig) {
    while (rig_next(rig)) {
        const float count = choose(rig, "cubes", 1, 5, 40, 300), margin = choose_margin(rig),
                    stress = count * MASS * G * count * EDGE / 2 / MODULUS;
        rig_begin(rig, midair());
        const tp_body tip = add_beam(rig, (int)count, X_AXIS, margin * stress);
        rig_step(rig, 2);
        assert_int_equal(is_anchored(rig, tip), margin > 1);
        assert_int_equal(tp_world_bond_count(rig->world), (int)count - (margin < 1));
    }
}

static void bending_about_both_axes_adds_up_at_a_corner(Rig *rig) {
    while (rig_next(rig)) {
        const float margin = choose_margin(rig);
        tp_world_def def = midair();
        def.gravity = (tp_vec3){0, -3, 4};
        rig_begin(rig, def);
        expect_verdict(rig, add_beam(rig, 6, X_AXIS, margin * 6 * MASS * 7 * 3 * EDGE / MODULUS),
                       margin);
    }
}

static void a_hanging_column_parts_when_its_weight_over_the_area_passes_the_strength(Rig *rig) {
    while (rig_next(rig)) {
        const float count = choose(rig, "cubes", 1, 100), margin = choose_margin(rig);
        rig_begin(rig, midair());
        expect_verdict(rig,
                       add_beam(rig, (int)count, vec3(0, -1, 0), margin * count * MASS * G / AREA),
                       margin);
    }
}

static void compression_breaks_nothing(Rig *rig) {
    rig_begin(rig, midair());
    expect_verdict(rig, add_beam(rig, 100, Y_AXIS, 1000), 2);
    assert_int_equal(tp_world_bond_count(rig->world), 100);
}

static void a_tile_slides_off_when_its_shear_passes_the_strength(Rig *rig) {
    while (rig_next(rig)) {
        const float margin = choose_margin(rig), mortar = margin * 20 * G / AREA;
        rig_begin(rig, midair());
        add_beam(rig, 0, X_AXIS, mortar);
        expect_verdict(rig,
                       rig_add(rig, tp_box(0.04f, EDGE, EDGE), {EDGE / 2 + 0.02f, 0, 0}, .mass = 20,
                               .mortar = mortar),
                       margin);
    }
}

static void a_shaft_twists_off_when_t_r_over_j_passes_the_strength(Rig *rig) {
    while (rig_next(rig)) {
        const bool is_round = choose_below(rig, "round", 2);
        const float margin = choose_margin(rig), torque = 900, r = EDGE / 2,
                    stress = is_round ? 2 * torque / ((float)M_PI * r * r * r)
                                      : torque * r * sqrtf(2) / (AREA * AREA / 6);
        rig_begin(rig, space());
        add_beam(rig, 0, Y_AXIS, 1e9f);
        tp_body_def def =
            solid_def((Solid){is_round ? tp_cylinder(r, EDGE) : tp_box(EDGE, EDGE, EDGE),
                              {0, EDGE, 0},
                              .mass = MASS,
                              .mortar = margin * stress});
        def.torque.y = torque;
        expect_verdict(rig, rig_add_def(rig, def), margin);
    }
}

static void a_beam_that_is_held_at_both_ends_has_the_moments_of_an_elastic_one(Rig *rig) {
    enum { CUBES = 40 };
    const float weight = CUBES * MASS * G, moment = weight * CUBES * EDGE / 12;
    rig_begin(rig, midair());
    tp_body cubes[CUBES + 2];
    for (int i = 0; i < CUBES + 2; i++)
        cubes[i] = add_cube(rig, {EDGE * (float)i, 0, 0}, .fixed = i == 0 || i > CUBES,
                            .mortar = 1.1f * moment / MODULUS);
    settle(rig);
    const tp_bond end = bond_between(rig, cubes[0], cubes[1]),
                  middle = bond_between(rig, cubes[CUBES / 2], cubes[CUBES / 2 + 1]);
    // Its end bonds are as soft as the others, where a beam's ends would be half as soft.
    assert_near(end.force.y, weight / 2, 0.01f * weight);
    assert_near(end.torque.z, moment, 0.04f * moment);
    assert_near(end.torque.z - middle.torque.z, 1.5f * moment, 0.01f * moment);
}

static void bonds_side_by_side_share_a_load_by_their_areas(Rig *rig) {
    const float weight = 3000 * G, stress = weight / (0.2f * 0.2f * 2 + 0.4f * 0.4f);
    rig_begin(rig, midair());
    const tp_body slab =
        rig_add(rig, tp_box(3, 0.5f, 1), ZERO, .mass = 3000, .mortar = 1.1f * stress);
    tp_body hangers[3];
    for (int i = 0; i < 3; i++)
        hangers[i] = rig_add(rig, tp_box(i == 1 ? 0.4f : 0.2f, 1, i == 1 ? 0.4f : 0.2f),
                             {(float)i - 1, 0.75f, 0}, .fixed = true, .mortar = 1e9f);
    settle(rig);
    for (int i = 0; i < 3; i++) {
        const tp_bond bond = bond_between(rig, hangers[i], slab);
        assert_near(bond.force.y, weight * (i == 1 ? 4 : 1) / 6, 0.005f * weight);
        assert_near(bond.share, 1 / 1.1f, 0.01f);
    }
}

typedef struct {
    float sum, left, worst;
} Footing;

static void add_if_on_ground(void *context, const tp_bond *bond) {
    Footing *footing = context;
    footing->worst = fmaxf(footing->worst, bond->share);
    if (bond->a.generation != 0) return;
    footing->sum += bond->force.y;
    footing->left += bond->point.x < 0 ? bond->force.y : 0;
}

static void the_load_of_a_wall_finds_another_way_down_within_half_a_second(Rig *rig) {
    while (rig_next(rig)) {
        const int columns = (int)choose(rig, "columns", 10, 40), courses = 2 * columns / 3;
        Stones wall = {0};
        rig_begin(rig, tp_world_def_default());
        add_wall(rig, &wall, ZERO, columns, courses, 500, 1e6f);
        settle(rig);
        for (int i = -2; i < 2; i++) tp_world_remove_body(rig->world, wall.bodies[columns / 2 + i]);
        assert_at_most(settle(rig), 0.5 * SECOND);
        Footing footing = {0};
        tp_world_visit_bonds(rig->world, add_if_on_ground, &footing);
        const float weight = (float)(columns * courses - 4) * 500 * G;
        assert_near(footing.sum, weight, 0.02f * weight);
        assert_near(footing.left, weight / 2, 0.02f * weight);
        const tp_bond edge = bond_between(rig, (tp_body){0}, wall.bodies[columns / 2 + 2]),
                      far = bond_between(rig, (tp_body){0}, wall.bodies[columns - 1]);
        assert_at_least(edge.pressure, 1.3f * far.pressure);
    }
}

static tp_bond_state crack_the_prop(const tp_bond *bond, void *context) {
    return same_body(bond->a, *(tp_body *)context) ? TP_BOND_CRACKED : TP_BOND_WHOLE;
}

static void a_crack_props_up_a_beam_and_does_not_hold_one_from_above(Rig *rig) {
    while (rig_next(rig)) {
        const float side = choose(rig, "side", -1, 1);
        rig_begin(rig, midair());
        const tp_body tip = add_beam(rig, 10, X_AXIS, 0.5f * 10 * MASS * G * 5 * EDGE / MODULUS);
        tp_body prop = add_cube(rig, {10 * EDGE, side * EDGE, 0}, .fixed = true, .mortar = 1e9f);
        assert_int_equal(tp_world_bond(rig->world, crack_the_prop, &prop), 11);
        expect_verdict(rig, tip, 1 - side);
        if (side < 0)
            assert_between(bond_between(rig, prop, tip).force.y, 3 * MASS * G, 6 * MASS * G);
    }
}

static void a_crack_bears_no_more_shear_than_its_friction(Rig *rig) {
    tp_world_def def = midair();
    def.gravity = (tp_vec3){0, -3, 9};
    rig_begin(rig, def);
    const tp_body tip = add_beam(rig, 10, X_AXIS, 2.5e6f);
    tp_body prop = add_cube(rig, {10 * EDGE, -EDGE, 0}, .fixed = true, .mortar = 1e9f);
    tp_world_bond(rig->world, crack_the_prop, &prop);
    settle(rig);
    const tp_bond crack = bond_between(rig, prop, tip);
    assert_at_least(crack.force.y, MASS * 3);
    // If it stuck, that would be five times its friction. Both are under 1% of its strength.
    assert_between(-crack.force.z, 0.7f * ROUGH * crack.force.y, 1.5f * ROUGH * crack.force.y);
}

static void what_rests_on_a_beam_or_hangs_from_it_loads_it(Rig *rig) {
    while (rig_next(rig)) {
        const int kind = choose_below(rig, "lying, hung or forced", 3);
        const float margin = choose(rig, "margin", 0.9f, 1.1f),
                    stress = (4 * MASS * 2 + 1000 * 3.5f) * G * EDGE / MODULUS;
        rig_begin(rig, midair());
        const tp_body tip = add_beam(rig, 4, X_AXIS, margin * stress);
        const Vec3 end = {4 * EDGE, 0, 0};
        if (kind == 0) add_cube(rig, {end.x, EDGE, 0}, .mass = 1000);
        if (kind == 1) {
            const tp_body load = add_cube(rig, {end.x, -2, 0}, .mass = 1000);
            const tp_joint_def rod = tp_rod(tip, load, to_tp(end), (tp_vec3){end.x, -2, 0});
            tp_world_add_joint(rig->world, &rod);
        }
        for (int i = 0; i < SECOND / 2; i++) {
            if (kind == 2)
                tp_body_apply_force(rig->world, tip, (tp_vec3){0, -1000 * G, 0}, to_tp(end));
            rig_step(rig, 1);
        }
        assert_int_equal(is_anchored(rig, tip), margin > 1);
    }
}

static void a_load_that_has_fallen_asleep_still_counts(Rig *rig) {
    rig_begin(rig, midair());
    const tp_body root = add_beam(rig, 0, X_AXIS, 1e9f),
                  shelf = add_cube(rig, {EDGE, 0, 0}, .mortar = 2e5f),
                  load = add_cube(rig, {EDGE, EDGE, 0}, .mass = 1000);
    rig_step(rig, 2 * SECOND);
    assert_false(is_awake(rig, load));
    assert_near(bond_between(rig, root, shelf).force.y, (1000 + MASS) * G, 100);
}

static void stronger_gravity_breaks_what_stood(Rig *rig) {
    rig_begin(rig, midair());
    const tp_body tip = add_beam(rig, 1, X_AXIS, 1.5f * MASS * G * EDGE / 2 / MODULUS);
    expect_verdict(rig, tip, 1.5f);
    tp_world_def def = midair();
    def.gravity.y *= 2;
    tp_world_tune(rig->world, &def);
    expect_verdict(rig, tip, 0.75f);
}

static void a_spinning_bar_bursts_in_the_middle_at_rho_w2_l2_over_8(Rig *rig) {
    while (rig_next(rig)) {
        const float margin = choose_margin(rig), spin = 3, length = 12 * EDGE;
        rig_begin(rig, space());
        tp_body cubes[12];
        for (int i = 0; i < 12; i++) {
            const float x = EDGE * ((float)i - 5.5f);
            cubes[i] = add_cube(rig, {x, 0, 0}, .velocity = {0, 0, -spin * x}, .spin = {0, spin, 0},
                                .mortar = margin * MASS / (AREA * EDGE) * spin * spin * length
                                          * length / 8);
        }
        rig_step(rig, SECOND);
        assert_int_equal(tp_body_list_piece(rig->world, cubes[0], NULL, 0), margin > 1 ? 12 : 6);
    }
}

static void a_falling_piece_bears_no_load(Rig *rig) {
    Stones wall = {0};
    rig_begin(rig, midair());
    add_wall(rig, &wall, vec3(3000, 0, -3000), 8, 8, 500, 100);
    rig_step(rig, SECOND);
    assert_int_equal(tp_body_list_piece(rig->world, wall.bodies[0], NULL, 0), wall.count);
    assert_near(position_of(rig, wall.bodies[0]).y, 0.25f - G / 2, 1e-3f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_cantilever_breaks_at_its_root_when_m_over_z_passes_the_strength),
        rig_test(bending_about_both_axes_adds_up_at_a_corner),
        rig_test(a_hanging_column_parts_when_its_weight_over_the_area_passes_the_strength),
        rig_test(compression_breaks_nothing),
        rig_test(a_tile_slides_off_when_its_shear_passes_the_strength),
        rig_test(a_shaft_twists_off_when_t_r_over_j_passes_the_strength),
        rig_test(a_beam_that_is_held_at_both_ends_has_the_moments_of_an_elastic_one),
        rig_test(bonds_side_by_side_share_a_load_by_their_areas),
        rig_test(the_load_of_a_wall_finds_another_way_down_within_half_a_second),
        rig_test(a_crack_props_up_a_beam_and_does_not_hold_one_from_above),
        rig_test(a_crack_bears_no_more_shear_than_its_friction),
        rig_test(what_rests_on_a_beam_or_hangs_from_it_loads_it),
        rig_test(a_load_that_has_fallen_asleep_still_counts),
        rig_test(stronger_gravity_breaks_what_stood),
        rig_test(a_spinning_bar_bursts_in_the_middle_at_rho_w2_l2_over_8),
        rig_test(a_falling_piece_bears_no_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
