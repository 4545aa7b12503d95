// A long, thin body does not cut into a mesh, and one that is in it comes out.

#include "tests/server/physics/general/models.h"

static void note_gap(void *least, const tp_contact *contact) {
    for (int i = 0; i < contact->point_count; i++)
        *(float *)least = float_min(*(float *)least, contact->points[i].gap);
}

static float deepest_overlap(const Rig *rig) {
    float least = 0;
    tp_world_visit_contacts(rig->world, true, note_gap, &least);
    return -least;
}

enum { PLATES = 5, THIN_KINDS = 8 };

/// The plates come first, and are 0.1 m thick along Y.
static tp_shape thin_shape(int kind) {
    const tp_part halves[] = {part_at(tp_box(3, 0.1f, 1), vec3(0, 0, 0.5f), quat_identity()),
                              part_at(tp_box(3, 0.1f, 1), vec3(0, 0, -0.5f), quat_identity())};
    switch (kind) {
    case 0: return tp_box(3, 0.1f, 2);
    case 1: return box_hull(3, 0.1f, 2);
    case 2: return tp_cylinder(1.5f, 0.1f);
    case 3: return model_compound(halves, 2);
    case 4: return tp_box(3, 0.1f, 0.2f);
    case 5: return tp_cylinder(0.03f, 3);
    case 6: return tp_capsule(0.04f, 3);
    default: return dumbbell(0.3f);
    }
}

static float ridge(float x, float z) {
    return -0.06f * fabsf(x) + 0 * z;
}

/// The plane of the far slope runs 12 cm above the near one there, and so over the plate's centre.
static void a_plate_that_overhangs_a_ridge_is_not_drawn_into_it(Rig *rig) {
    while (rig_next(rig)) {
        const tp_shape shape = thin_shape(choose_below(rig, "plate", PLATES));
        const int cells = (int)choose(rig, "cells", 2, 20);
        const float sunk = choose(rig, "sunk", 0.003f, 0.02f);
        const Quat tilt = quat_from_axis_angle(Z_AXIS, atanf(0.06f));
        const Vec3 seat = quat_rotate(tilt, vec3(-1, 0.05f, 0.3f));
        // Its far end dips, so that it bears on the ridge.
        const Quat dip = quat_from_axis_angle(Z_AXIS, -sunk);
        rig_begin(rig, groundless());
        rig_add(rig, terrain(8, cells, REGULAR, ridge), ZERO, .fixed = true, .friction = ROUGH);
        tp_body plate = rig_add(rig, shape, seat, quat_mul(dip, tilt), .friction = ROUGH);
        for (int i = 0; i < SECOND; i++) {
            rig_step(rig, 1);
            assert_at_most(deepest_overlap(rig), 2 * sunk);
        }
        assert_near(quat_unrotate(tilt, position_of(rig, plate)).y, 0.05f, 0.001f);
    }
}

static float hillocks(float x, float z) {
    return 0.5f * sinf(0.8f * x) * cosf(0.7f * z);
}

/// With gravity turned over, it starts below the mesh and must end there.
static void comes_out(Rig *rig, tp_shape mesh, float side, float surface) {
    const tp_shape shape = thin_shape(choose_below(rig, "shape", THIN_KINDS));
    Vec3 at = random_point(&rig->random, 2);
    at.y = hillocks(at.x, at.z) + surface + 0.2f * side;
    tp_world_def def = groundless();
    def.gravity.y *= side;
    rig_begin(rig, def);
    rig_add(rig, mesh, ZERO, .fixed = true, .friction = ROUGH);
    tp_body body =
        rig_add(rig, shape, at, quat_from_axis_angle(random_direction(&rig->random), 0.9f),
                .mass = 0.4f, .friction = 0.9f);
    rig_step(rig, 2 * SECOND);
    at = position_of(rig, body);
    assert_at_least(side * (at.y - hillocks(at.x, at.z) - surface), -0.1f);  // the facets' error
    assert_at_most(deepest_overlap(rig), 0.005f);
}

static void a_body_that_is_cut_by_a_mesh_comes_out_on_the_side_of_its_centre(Rig *rig) {
    tp_shape meshes[2][MESH_STYLES];
    for (int style = 0; style < MESH_STYLES; style++)
        for (int fine = 0; fine < 2; fine++)
            meshes[fine][style] = terrain(20, fine ? 50 : 16, (MeshStyle)style, hillocks);
    while (rig_next(rig)) {
        const int fine = choose_below(rig, "fine", 2),
                  style = choose_below(rig, "style", MESH_STYLES);
        comes_out(rig, meshes[fine][style], (fine + style) % 2 ? -1 : 1, 0);
    }
}

static void a_body_comes_out_of_both_sheets_of_a_thin_wall(Rig *rig) {
    const float thicknesses[] = {0.002f, 0.2f};
    const tp_shape walls[] = {double_sheet(20, 20, thicknesses[0], hillocks),
                              double_sheet(20, 20, thicknesses[1], hillocks)};
    while (rig_next(rig)) {
        const int wall = choose_below(rig, "wall", 2);
        const float side = choose(rig, "side", 1, -1);
        comes_out(rig, walls[wall], side, side < 0 ? -thicknesses[wall] : 0);
    }
}

/// Each sheet has the centre on its inner side, so neither may give way.
static void a_plate_that_is_cut_by_both_sheets_of_a_slot_ends_between_them(Rig *rig) {
    while (rig_next(rig)) {
        const tp_shape shape = thin_shape(choose_below(rig, "plate", PLATES));
        rig_begin(rig, groundless());
        rig_add(rig, double_sheet(10, (int)choose(rig, "cells", 1, 25), 0.3f, level), ZERO,
                .fixed = true);
        tp_body plate = rig_add(rig, shape, {0.1f, -0.15f, 0}, quat_from_axis_angle(Z_AXIS, 0.4f));
        rig_step(rig, 2 * SECOND);
        assert_near(position_of(rig, plate).y, -0.25f, 0.002f);
    }
}

/// The mesh passes between the lower jaw and the clamp's centre, but through no part.
static void a_clamp_keeps_a_jaw_on_each_side_of_a_sheet(Rig *rig) {
    const tp_part parts[] = {part_at(tp_box(3, 0.4f, 1), vec3(0, 0.2f, 0), quat_identity()),
                             part_at(tp_box(1, 0.1f, 1), vec3(1, -0.15f, 0), quat_identity()),
                             part_at(tp_box(0.1f, 0.6f, 1), vec3(1.55f, 0.1f, 0), quat_identity())};
    rig_begin(rig, groundless());
    rig_add(rig, terrain(8, 20, REGULAR, level), {-2.7f, 0, 0}, .fixed = true, .friction = ROUGH);
    tp_body clamp =
        rig_add(rig, model_compound(parts, COUNT_OF(parts)), {0, 0.145f, 0}, .friction = ROUGH);
    rig_step(rig, SECOND);
    assert_near(position_of(rig, clamp).y, 0, 0.002f);
}

static void a_rod_that_is_thrown_along_fine_hillocks_never_sticks_in_them(Rig *rig) {
    const tp_shape mesh = terrain(40, 100, REGULAR, hillocks);
    while (rig_next(rig)) {
        const tp_shape shape = thin_shape((int)choose(rig, "shape", 5, 6));
        choose_below(rig, "trial", 10);
        const Quat turn = random_orientation(&rig->random);
        const Vec3 velocity = vec3_add(random_point(&rig->random, 8), vec3(0, -8, 0)),
                   spin = random_point(&rig->random, 8);
        rig_begin(rig, groundless());
        rig_add(rig, mesh, ZERO, .fixed = true, .friction = ROUGH);
        rig_add(rig, shape, {0, 2.5f, 0}, turn, velocity, spin, .mass = 0.4f, .friction = 0.9f);
        for (int i = 0; i < 90; i++) {
            rig_step(rig, 1);
            assert_at_most(deepest_overlap(rig), 0.1f);
        }
    }
}

static void a_blow_does_not_swing_a_wobbling_disc_into_a_mesh(Rig *rig) {
    const tp_shape mesh = terrain(40, 100, REGULAR, hillocks);
    while (rig_next(rig)) {
        choose_below(rig, "trial", 20);
        const Quat turn = quat_from_axis_angle(random_direction(&rig->random), 0.9f);
        rig_begin(rig, groundless());
        rig_add(rig, mesh, ZERO, .fixed = true, .friction = ROUGH);
        tp_body disc =
            rig_add(rig, tp_cylinder(1.2f, 0.08f), {0, 2, 0}, turn, .mass = 0.4f, .friction = 0.9f);
        rig_step(rig, SECOND);
        const Vec3 back = vec3_add(random_point(&rig->random, 0.5f), Y_AXIS),
                   aim = vec3_add(position_of(rig, disc), random_point(&rig->random, 0.5f));
        rig_add(rig, tp_sphere(0.35f), vec3_add_scaled(aim, back, 3),
                .velocity = vec3_scale(back, -40), .mass = 100, .friction = ROUGH);
        for (int i = 0; i < 10; i++) {
            rig_step(rig, 1);
            assert_at_most(deepest_overlap(rig), 0.1f);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_plate_that_overhangs_a_ridge_is_not_drawn_into_it),
        rig_test(a_body_that_is_cut_by_a_mesh_comes_out_on_the_side_of_its_centre),
        rig_test(a_body_comes_out_of_both_sheets_of_a_thin_wall),
        rig_test(a_plate_that_is_cut_by_both_sheets_of_a_slot_ends_between_them),
        rig_test(a_clamp_keeps_a_jaw_on_each_side_of_a_sheet),
        rig_test(a_rod_that_is_thrown_along_fine_hillocks_never_sticks_in_them),
        rig_test(a_blow_does_not_swing_a_wobbling_disc_into_a_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, models_release);
}
