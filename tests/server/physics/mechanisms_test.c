// Many joints at once: chains, loops, a cradle, and a net that is too large to solve directly.

#include "tests/server/physics/joint_rig.h"

static void a_chain_with_a_heavy_end_swings_without_stretching(Rig *rig) {
    while (rig_next(rig)) {
        enum { LINKS = 20 };
        float mass = choose(rig, "mass", 1, 1000);
        rig_begin(rig, choose_rate(rig, air()));
        const Quat turn = quat_from_axis_angle(Z_AXIS, 1);
        const Vec3 along = quat_rotate(turn, vec3(0, -0.3f, 0));
        tp_joint joints[LINKS];
        tp_body last = WORLD;
        for (int i = 0; i < LINKS; i++) {
            bool is_end = i == LINKS - 1;
            tp_body link =
                rig_add(rig, is_end ? tp_sphere(0.15f) : tp_capsule(0.04f, 0.2f),
                        vec3_scale(along, (float)i + 0.5f), turn, .mass = is_end ? mass : 1);
            joints[i] = rig_join(rig, tp_ball(last, link, to_tp(vec3_scale(along, (float)i))));
            last = link;
        }
        double energy = rig_energy(rig), drop = -energy * (1 / cos(1) - 1);
        for (int tick = 0; tick < 2 * rig_rate(rig); tick++) {
            rig_step(rig, 1);
            assert_at_most(worst_error(rig, joints, LINKS), 1e-3);
            assert_near(rig_energy(rig), energy, 0.02 * drop);
        }
    }
}

static void a_shot_moves_a_whole_chain_in_the_step_that_it_lands(Rig *rig) {
    while (rig_next(rig)) {
        int links = (int)choose(rig, "links", 2, 10, 40);
        int kind = (int)choose(rig, "joint kind", TP_JOINT_BALL, TP_JOINT_WELD, TP_JOINT_ROD);
        float bounce = choose(rig, "restitution", 0, 1), total = (float)links;
        rig_begin(rig, space());
        tp_body last = rig_add(rig, tp_sphere(0.2f), ZERO);
        for (int i = 1; i < links; i++) {
            Vec3 at = {(float)i, 0, 0};
            tp_body link = rig_add(rig, tp_sphere(0.2f), at);
            rig_join(rig, joint_of_kind(kind, last, link, vec3_sub(at, X_AXIS), at));
            last = link;
        }
        tp_body shot = rig_add(rig, tp_sphere(0.2f), {-0.5f, 0, 0}, .velocity = {30, 0, 0},
                               .mass = 5, .restitution = bounce);
        rig_step(rig, 1);
        float speed = (1 + bounce) * 150 / (5 + total);
        assert_near(velocity_of(rig, last).x, speed, 0.02f * speed);
        assert_near(velocity_of(rig, shot).x, 30 - speed * total / 5, 0.6);
    }
}

static void newtons_cradle_sends_out_as_many_balls_as_came_in(Rig *rig) {
    while (rig_next(rig)) {
        enum { BALLS = 5 };
        int lifted = (int)choose(rig, "lifted", 1, 2);
        int kind = (int)choose(rig, "joint kind", TP_JOINT_ROD, TP_JOINT_ROPE);
        float length = choose(rig, "length", 0.15f, 2), radius = length / 10, angle = 0.5f;
        rig_begin(rig, choose_rate(rig, air()));
        tp_body balls[BALLS];
        for (int i = 0; i < BALLS; i++) {
            float x = 2 * radius * (float)i, lift = i < lifted ? angle : 0;
            Vec3 at = {x - length * sinf(lift), -length * cosf(lift), 0};
            balls[i] = rig_add(rig, tp_sphere(radius), at, .restitution = 1);
            for (int side = -1; side <= 1; side += 2)
                rig_join(rig, joint_of_kind(kind, WORLD, balls[i],
                                            vec3(x, 0, 0.3f * length * (float)side), at));
        }
        rig_wait(rig, 1.016f * PI * sqrtf(length / G));
        for (int i = 0; i < BALLS; i++)
            assert_near(position_of(rig, balls[i]).x - 2 * radius * (float)i,
                        i >= BALLS - lifted ? length * sinf(angle) : 0, 0.02f * length);
    }
}

/// Its four hinges say three things twice.
static void a_crank_drives_its_piston_by_the_closed_form(Rig *rig) {
    while (rig_next(rig)) {
        float speed = choose(rig, "speed", 2, 30);
        rig_begin(rig, choose_rate(rig, air()));
        tp_body crank = rig_add(rig, tp_sphere(0.4f), ZERO, .mass = 10);
        tp_body rod = rig_add(rig, tp_box(2, 0.1f, 0.1f), {1.5f, 0, 0});
        tp_body piston = rig_add(rig, tp_box(0.4f, 0.4f, 0.4f), {2.5f, 0, 0}, .mass = 5);
        tp_joint_def drive = tp_hinge(WORLD, crank, ORIGIN, to_tp(Z_AXIS));
        drive.motor = (tp_motor){speed, 1e4f, false};
        tp_joint shaft = rig_join(rig, drive);
        rig_join(rig, tp_hinge(crank, rod, XYZ(0.5f, 0, 0), to_tp(Z_AXIS)));
        rig_join(rig, tp_hinge(rod, piston, XYZ(2.5f, 0, 0), to_tp(Z_AXIS)));
        rig_join(rig, tp_slider(WORLD, piston, XYZ(2.5f, 0, 0), to_tp(X_AXIS)));
        for (int tick = 0; tick < 3 * rig_rate(rig); tick++) {
            rig_step(rig, 1);
            float angle = joint_state(rig, shaft).position, rise = 0.5f * sinf(angle);
            assert_vec3_near(position_of(rig, piston),
                             vec3(0.5f * cosf(angle) + sqrtf(4 - rise * rise), 0, 0), 3e-3);
        }
        assert_near(joint_state(rig, shaft).position, 3 * speed, 0.03f * speed);
    }
}

static void a_door_shares_its_weight_between_two_hinges(Rig *rig) {
    rig_begin(rig, air());
    tp_body door = rig_add(rig, tp_box(1, 2, 0.05f), {0.5f, 0, 0}, .velocity = {0, 0, -0.5f},
                           .spin = Y_AXIS, .mass = 20);
    tp_joint upper = rig_join(rig, tp_hinge(WORLD, door, XYZ(0, 0.8f, 0), to_tp(Y_AXIS)));
    tp_joint lower = rig_join(rig, tp_hinge(WORLD, door, XYZ(0, -0.8f, 0), to_tp(Y_AXIS)));
    rig_wait(rig, 10);
    assert_near(joint_state(rig, upper).position, 10, 0.05);
    assert_between(joint_state(rig, upper).force.y, -1, 20 * G + 1);
    assert_near(joint_state(rig, upper).force.y + joint_state(rig, lower).force.y, 20 * G, 0.5);
}

static void a_cart_with_driven_wheels_rolls_at_their_speed(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body cart = rig_add(rig, tp_box(3, 0.3f, 1.5f), {0, 0.5f, 0}, .mass = 500);
    for (int i = 0; i < 4; i++) {
        Vec3 at = {i % 2 ? 1 : -1, 0.4f, i / 2 ? 1 : -1};
        tp_body wheel = rig_add(rig, tp_sphere(0.4f), at, .mass = 10, .friction = 1);
        tp_joint_def def = tp_hinge(cart, wheel, to_tp(at), to_tp(Z_AXIS));
        def.motor = (tp_motor){-25, 200, false};
        rig_join(rig, def);
    }
    rig_wait(rig, 2);
    assert_near(velocity_of(rig, cart).x, 2 * 2000 / (500 + 1.4 * 40), 0.1);
    rig_wait(rig, 2);
    assert_vec3_near(velocity_of(rig, cart), vec3(10, 0, 0), 0.03);
}

/// The budget for direct solutions is spent on the first few hundred.
static void the_last_of_a_crowd_of_joints_does_what_the_first_does(Rig *rig) {
    while (rig_next(rig)) {
        enum { CROWD = 700 };
        int kind = choose_hinge_or_slider(rig), feature = choose_below(rig, "feature", 5);
        const float inertia = wheel_inertia(kind), positions[] = {0.5f, 0.75f, 0.8f, sinf(2), 1};
        tp_joint joints[CROWD];
        rig_begin(rig, space());
        for (int i = 0; i < CROWD; i++) {
            tp_joint_def def = rig_add_wheel(rig, kind, 2);
            def.anchor_a = def.anchor_b = XYZ(2 * (float)i, 0, 0);
            rig_place(rig, def.b, from_tp(def.anchor_a));
            switch (feature) {
            case 0: def.high = 0.5f; break;
            case 1: def.friction = 8 * inertia / 3; break;
            case 2: def.motor = (tp_motor){2, 100 * inertia, true}, def.target = 0.8f; break;
            case 3: def.stiffness = 4 * inertia; break;
            default: def.motor = (tp_motor){-9, 2 * inertia, false};
            }
            joints[i] = rig_join(rig, def);
        }
        rig_wait(rig, 1);
        assert_near(joint_state(rig, joints[0]).position, positions[feature], 0.01);
        assert_near(joint_state(rig, joints[CROWD - 1]).position, positions[feature], 0.01);
    }
}

enum { SIDE = 32, NET_JOINTS = 2 * SIDE * (SIDE - 1) };

/// A level net of slack ropes, with knots 0.5 m apart, whose rim is static. Returns a knot in its
/// middle.
static tp_body add_net(Rig *rig, tp_joint joints[NET_JOINTS]) {
    tp_body knots[SIDE][SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, z = i / SIDE;
        Vec3 at = {0.5f * (float)x, 0, 0.5f * (float)z};
        knots[x][z] =
            rig_add(rig, tp_sphere(0.1f), at, .fixed = x % (SIDE - 1) == 0 || z % (SIDE - 1) == 0);
        for (int way = 0; way < 2; way++) {
            if ((way ? z : x) == 0) continue;
            tp_body other = knots[x - !way][z - way];
            tp_joint_def def =
                tp_rope(other, knots[x][z], to_tp(position_of(rig, other)), to_tp(at));
            def.length *= 1.05f;
            *joints++ = rig_join(rig, def);
        }
    }
    return knots[SIDE / 2][SIDE / 2];
}

static void a_large_net_holds_gains_no_energy_and_is_counted_when_overloaded(Rig *rig) {
    while (rig_next(rig)) {
        float mass = choose(rig, "mass", 1, 1000);
        tp_joint joints[NET_JOINTS];
        rig_begin(rig, air());
        tp_body knot = add_net(rig, joints);
        Vec3 at = vec3_sub(position_of(rig, knot), Y_AXIS);
        tp_body load = rig_add(rig, tp_sphere(0.3f), at, .mass = mass);
        rig_join(rig, tp_rod(knot, load, to_tp(position_of(rig, knot)), to_tp(at)));
        double energy = rig_energy(rig);
        for (int tick = 0; tick < 3 * SECOND / 2; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), energy + 10);  // what a fall of 1 mm gives the net
            assert_at_most(worst_error(rig, joints, NET_JOINTS), mass > 1 ? 0.25 : 0.025);
        }
        if (mass > 1) assert_at_least(tp_world_counter(rig->world, TP_SOFT_MECHANISMS), 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_chain_with_a_heavy_end_swings_without_stretching),
        rig_test(a_shot_moves_a_whole_chain_in_the_step_that_it_lands),
        rig_test(newtons_cradle_sends_out_as_many_balls_as_came_in),
        rig_test(a_crank_drives_its_piston_by_the_closed_form),
        rig_test(a_door_shares_its_weight_between_two_hinges),
        rig_test(a_cart_with_driven_wheels_rolls_at_their_speed),
        rig_test(the_last_of_a_crowd_of_joints_does_what_the_first_does),
        rig_test(a_large_net_holds_gains_no_energy_and_is_counted_when_overloaded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
