// A piece is one rigid body, whose members keep all that a body has.

#include "tests/server/physics/bonds/walls.h"

#define STRONG 1e9f

/// Two by three by two cubes, which move as one.
static void add_block(Rig *rig, tp_body cubes[12], Solid block) {
    const Quat turn = solid_turn(block);
    for (int i = 0; i < 12; i++) {
        const int x = i % 2, y = i / 4, z = i / 2 % 2;
        const Vec3 arm = quat_rotate(
            turn, vec3_scale(vec3((float)x - 0.5f, (float)y - 1, (float)z - 0.5f), EDGE));
        cubes[i] = add_cube(rig, vec3_add(block.at, arm), turn,
                            .velocity = vec3_add(block.velocity, vec3_cross(block.spin, arm)),
                            .spin = block.spin, .mortar = STRONG);
    }
}

static tp_piece piece_of(const Rig *rig, tp_body body) {
    tp_piece piece;
    assert_true(tp_body_get_piece(rig->world, body, &piece));
    return piece;
}

static void a_piece_tumbles_as_a_box_of_its_size_does(Rig *rig) {
    const Solid solid = {tp_box(2 * EDGE, 3 * EDGE, 2 * EDGE),
                         {0, 0, 0},
                         random_orientation(&rig->random),
                         {1, 4, 0},
                         {2, 5, -1},
                         .mass = 12 * MASS};
    tp_body cubes[12];
    rig_begin(rig, midair());
    const tp_body box = rig_add_solid(rig, solid);
    rig_step(rig, SECOND);
    const Solid end = solid_now(rig, box, solid);
    rig_begin(rig, midair());
    add_block(rig, cubes, solid);
    const double energy = rig_energy(rig);
    rig_step(rig, SECOND);
    assert_near(piece_of(rig, cubes[0]).mass, solid.mass, 0.01f);
    assert_vec3_near(from_tp(piece_of(rig, cubes[0]).centre), end.at, 1e-4f);
    assert_vec3_near(spin_of(rig, cubes[5]), end.spin, 1e-3f);
    assert_vec3_near(position_of(rig, cubes[11]),
                     vec3_add(end.at, quat_rotate(end.turn, vec3(EDGE / 2, EDGE, EDGE / 2))),
                     1e-3f);
    assert_near(rig_energy(rig), energy, 1e-4 * energy);
    assert_int_equal(tp_world_body_count(rig->world), 12);
}

static void a_piece_lands_sleeps_and_wakes_as_one(Rig *rig) {
    tp_body cubes[12];
    tp_world_def def = tp_world_def_default();
    def.contact_events = true;
    rig_begin(rig, def);
    add_block(rig, cubes, (Solid){.at = {0, 1.5f, 0}});
    size_t count = 0;
    const tp_contact_event *events = NULL;
    for (int i = 0; i < SECOND && count == 0; i++) {
        rig_step(rig, 1);
        assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 12);
        events = tp_world_contact_events(rig->world, &count);
    }
    assert_between(count, 1, 4);
    assert_near(position_of(rig, events[0].b).y, EDGE / 2, 0.01f);
    rig_step(rig, 2 * SECOND);
    assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
    uint32_t labels[12];
    tp_world_label_islands(rig->world, labels, 12);
    for (int i = 0; i < 12; i++) assert_true(!is_awake(rig, cubes[i]) && labels[i] == 0);

    rig_push(rig, cubes[9], vec3(0, 12 * MASS * 2, 0), vec3(0, 1, 0));
    for (int i = 0; i < 12; i++) {
        assert_true(is_awake(rig, cubes[i]));
        assert_vec3_near(velocity_of(rig, cubes[i]), vec3(0, 2, 0), 0.01f);
    }
}

static void a_standing_wall_moves_nothing_and_keeps_its_mass(Rig *rig) {
    Stones wall = {0};
    rig_begin(rig, earth());
    add_wall(rig, &wall, ZERO, 4, 4, 100, 1e5f);
    const double energy = rig_energy(rig);
    rig_step(rig, 1);
    tp_body_details details;
    tp_body_get_details(rig->world, wall.bodies[0], &details);
    assert_near(details.mass, 100, 1e-3f);
    assert_near(rig_energy(rig), energy, 1e-6 * energy);
    assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
    assert_int_equal(count_moved(rig, &wall, 0), 0);
}

static void a_body_that_is_removed_placed_or_driven_leaves_its_piece(Rig *rig) {
    while (rig_next(rig)) {
        const int way = choose_below(rig, "way", 3);
        tp_body cubes[6];
        rig_begin(rig, midair());
        for (int i = 0; i < 6; i++)
            cubes[i] = add_cube(rig, {0, -EDGE * (float)i, 0}, .fixed = i == 0, .mortar = STRONG);
        rig_step(rig, 2);
        const uint32_t id = piece_of(rig, cubes[1]).id;
        if (way == 0) tp_world_remove_body(rig->world, cubes[2]);
        if (way == 1) rig_place(rig, cubes[2], vec3(5, 0, 0));
        if (way == 2) rig_drive(rig, cubes[2], vec3(9, 0, 0), ZERO);
        rig_step(rig, 1);
        size_t count;
        tp_world_regrouped_bodies(rig->world, &count);
        assert_int_equal(count, 5);
        assert_int_equal(tp_body_list_piece(rig->world, cubes[2], NULL, 0), 0);
        assert_true(is_anchored(rig, cubes[1]));
        assert_int_equal(piece_of(rig, cubes[5]).id, id);
        assert_int_equal(piece_of(rig, cubes[5]).body_count, 3);
        assert_near(velocity_of(rig, cubes[5]).y, -G * TICK, 0.02f);
    }
}

static void a_piece_swings_from_a_member_s_joint_which_stays_with_that_member(Rig *rig) {
    tp_body cubes[12];
    rig_begin(rig, midair());
    add_block(rig, cubes, (Solid){.at = ZERO});
    const Vec3 pivot = {EDGE / 2, EDGE, EDGE / 2};
    const tp_joint_def def = tp_ball((tp_body){0}, cubes[11], to_tp(pivot));
    const tp_joint joint = tp_world_add_joint(rig->world, &def);
    const double energy = rig_energy(rig);
    rig_step(rig, SECOND / 2);
    assert_vec3_near(position_of(rig, cubes[11]), pivot, 1e-3f);
    assert_at_least(vec3_length(spin_of(rig, cubes[0])), 0.5f);
    assert_near(rig_energy(rig), energy, 30);
    tp_joint_def now;
    assert_true(tp_joint_get_def(rig->world, joint, &now) && same_body(now.b, cubes[11]));

    for (int i = 0; i < 11; i++) tp_world_remove_body(rig->world, cubes[i]);
    rig_step(rig, SECOND);
    assert_vec3_near(position_of(rig, cubes[11]), pivot, 1e-3f);
    tp_world_remove_body(rig->world, cubes[11]);
    assert_false(tp_world_has_joint(rig->world, joint));
}

static void a_joint_within_a_piece_holds_once_that_has_split(Rig *rig) {
    rig_begin(rig, space());
    tp_body cubes[5];
    for (int i = 0; i < 5; i++) cubes[i] = add_cube(rig, {EDGE * (float)i, 0, 0}, .mortar = STRONG);
    const tp_joint_def rod =
        tp_rod(cubes[0], cubes[4], (tp_vec3){0, 0, 0}, (tp_vec3){4 * EDGE, 0, 0});
    tp_world_add_joint(rig->world, &rod);
    rig_step(rig, 2);
    tp_world_remove_body(rig->world, cubes[2]);
    rig_push(rig, cubes[4], vec3(4 * MASS, 0, 0), vec3(4 * EDGE, 0, 0));
    rig_step(rig, SECOND);
    assert_vec3_near(velocity_of(rig, cubes[1]), X_AXIS, 0.01f);
}

static void a_force_on_one_member_moves_and_turns_its_piece(Rig *rig) {
    while (rig_next(rig)) {
        const bool is_constant = choose_below(rig, "constant", 2);
        rig_begin(rig, space());
        tp_body_def def = solid_def(
            (Solid){tp_box(EDGE, EDGE, EDGE), {EDGE / 2, 0, 0}, .mass = MASS, .mortar = STRONG});
        def.force.y = is_constant ? 40 : 0;
        const tp_body pushed = rig_add_def(rig, def),
                      other = add_cube(rig, {-EDGE / 2, 0, 0}, .mortar = STRONG);
        for (int i = 0; i < 6; i++) {
            if (!is_constant)
                tp_body_apply_force(rig->world, pushed, (tp_vec3){0, 40, 0},
                                    to_tp(position_of(rig, pushed)));
            rig_step(rig, 1);
        }
        assert_near(rig_momentum(rig).y, 4, 1e-3f);
        assert_near(spin_of(rig, other).z, 4 * EDGE / 2 / (2 * MASS * 5 * AREA / 12), 1e-4f);
    }
}

static void a_fast_piece_does_not_pass_through_a_thin_wall(Rig *rig) {
    while (rig_next(rig)) {
        tp_body cubes[12];
        const float speed = choose(rig, "speed", 20, 100, 400);
        choose_below(rig, "trial", 4);
        rig_begin(rig, space());
        rig_add(rig, tp_box(0.05f, 400, 400), ZERO, .fixed = true);
        add_block(rig, cubes,
                  (Solid){.at = {-3, 0, 0},
                          random_orientation(&rig->random),
                          {speed, 0, 0},
                          random_point(&rig->random, 5)});
        rig_step(rig, SECOND / 3);
        for (int i = 0; i < 12; i++) assert_at_most(position_of(rig, cubes[i]).x, 0);
    }
}

static void a_piece_that_leaves_the_world_is_lost_member_by_member(Rig *rig) {
    tp_body cubes[12];
    rig_begin(rig, space());
    add_block(rig, cubes, (Solid){.at = {0, TP_WORLD_EXTENT - 2, 0}, .velocity = {0, 10, 0}});
    size_t lost = 0, count;
    for (int i = 0; i < SECOND / 2; i++, lost += count) {
        rig_step(rig, 1);
        tp_world_lost_bodies(rig->world, &count);
    }
    assert_int_equal(lost, 12);
    assert_int_equal(tp_world_body_count(rig->world) + tp_world_bond_count(rig->world), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_piece_tumbles_as_a_box_of_its_size_does),
        rig_test(a_piece_lands_sleeps_and_wakes_as_one),
        rig_test(a_standing_wall_moves_nothing_and_keeps_its_mass),
        rig_test(a_body_that_is_removed_placed_or_driven_leaves_its_piece),
        rig_test(a_piece_swings_from_a_member_s_joint_which_stays_with_that_member),
        rig_test(a_joint_within_a_piece_holds_once_that_has_split),
        rig_test(a_force_on_one_member_moves_and_turns_its_piece),
        rig_test(a_fast_piece_does_not_pass_through_a_thin_wall),
        rig_test(a_piece_that_leaves_the_world_is_lost_member_by_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
