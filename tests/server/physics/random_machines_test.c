// What holds for any machine: seeded trees and loops of every kind of joint, with masses over three
// decades.

#include "tests/server/physics/joint_rig.h"

enum { MAX_PARTS = 12, MAX_LOOPS = 2, SEEDS = 16 };

typedef struct {
    bool has_loops;
    bool is_lossless;  // no ropes, limits, friction or contacts
    bool has_motors;
} Style;

typedef struct {
    tp_body parts[MAX_PARTS];
    tp_joint joints[MAX_PARTS + MAX_LOOPS];
    int part_count, joint_count;
    float mass;
} Machine;

static void add_random_joint(Rig *rig, Machine *machine, Style style, int first, int second) {
    Random *random = &rig->random;
    tp_body a = machine->parts[first], b = machine->parts[second];
    int kind = (int)random_below(random, TP_JOINT_KIND_COUNT);
    if (style.is_lossless && kind == TP_JOINT_ROPE) kind = TP_JOINT_ROD;
    Vec3 from = vec3_lerp(position_of(rig, a), position_of(rig, b), kind < TP_JOINT_ROD ? 0.5f : 0);
    from = vec3_add(from, random_point(random, 0.1f));
    tp_joint_def def =
        joint_of_kind(kind, a, b, from, vec3_add(position_of(rig, b), random_point(random, 0.1f)));
    def.axis = to_tp(random_direction(random));
    if (kind == TP_JOINT_SLIDER || random_below(random, 4) == 0)
        def.stiffness = random_scale(random, 10, 1000);
    if (!style.is_lossless && random_below(random, 2)) {
        def.low = random_between(random, -1, 0);
        def.high = random_between(random, 0, 1);
        def.cone = random_between(random, 0.2f, 1.5f);
        def.friction = random_below(random, 2) ? 0.1f : 0;
    }
    if (style.has_motors && random_below(random, 2)) {
        def.motor.speed = random_between(random, -3, 3);
        def.motor.limit = random_scale(random, 1, 100);
        def.motor.is_servo = random_below(random, 2);
    }
    machine->joints[machine->joint_count++] = rig_join(rig, def);
}

/// Its parts are 1 m apart on a lattice, and so begin clear of each other.
static Machine add_machine(Rig *rig, Style style, Vec3 corner) {
    Random *random = &rig->random;
    Machine machine = {.part_count = 2 + (int)random_below(random, MAX_PARTS - 1)};
    for (int i = 0; i < machine.part_count; i++) {
        int x = i % 2, y = i / 2 % 2, z = i / 4;
        Solid solid = {.at = vec3_add(corner, vec3((float)x, (float)y, (float)z)),
                       .friction = ROUGH};
        solid.shape = random_shape(random, (int)random_below(random, SHAPE_KINDS), 0.2f, 0.5f);
        solid.turn = random_orientation(random);
        solid.velocity = random_point(random, 1);
        solid.spin = random_point(random, 2);
        machine.mass += solid.mass = random_scale(random, 0.1f, 100);
        solid.filter.group = style.is_lossless ? -1 : 0;
        machine.parts[i] = rig_add_solid(rig, solid);
        if (i > 0)
            add_random_joint(rig, &machine, style, (int)random_below(random, (uint32_t)i), i);
    }
    for (int i = 0; style.has_loops && i < MAX_LOOPS && i + 2 < machine.part_count; i++)
        add_random_joint(rig, &machine, style, i, machine.part_count - 1 - i / 2);
    return machine;
}

static Style choose_machine(Rig *rig) {
    rig->random = (Random){(uint64_t)choose_below(rig, "seed", SEEDS)};
    return (Style){.has_loops = choose_below(rig, "loops", 2)};
}

static void shoot_at(Rig *rig, const Machine *machine) {
    tp_body part = machine->parts[random_below(&rig->random, (uint32_t)machine->part_count)];
    Vec3 way = random_direction(&rig->random);
    way.y = -fabsf(way.y);
    rig_add(rig, tp_sphere(0.15f), vec3_add_scaled(position_of(rig, part), way, -5),
            .velocity = vec3_scale(way, 40), .mass = 2, .friction = ROUGH, .restitution = 0.2f);
}

static void a_frictionless_machine_in_space_keeps_its_energy_and_its_momenta(Rig *rig) {
    while (rig_next(rig)) {
        Style style = choose_machine(rig);
        style.is_lossless = true;
        rig_begin(rig, space());
        Machine machine = add_machine(rig, style, ZERO);
        Vec3 momentum = rig_momentum(rig), angular = rig_angular_momentum(rig);
        rig_step(rig, 2);  // the joints take what their bodies' first velocities disagree by
        double energy = rig_ledger(rig);
        for (int tick = 0; tick < 3 * SECOND; tick++) {
            rig_step(rig, 1);
            assert_at_most(worst_error(rig, machine.joints, machine.joint_count), 2e-3);
            assert_near(rig_ledger(rig), energy, 0.02 * energy);
        }
        assert_vec3_near(rig_momentum(rig), momentum, 1e-3f * machine.mass);
        assert_vec3_near(rig_angular_momentum(rig), angular, 0.01f * machine.mass);
    }
}

/// The ledger may pass its least value so far by a share of the most energy that was in play.
static void watch_machine(Rig *rig, const Machine *machine, int steps, float most_error) {
    double least = rig_ledger(rig), scale = 0;
    for (int tick = 0; tick < steps; tick++) {
        tp_totals totals = tp_world_totals(rig->world);
        scale = fmax(scale, totals.kinetic_energy + totals.spring_energy + fabs(totals.motor_work));
        rig_step(rig, 1);
        assert_at_most(worst_error(rig, machine->joints, machine->joint_count), most_error);
        assert_at_most(rig_ledger(rig), least + 0.02 * scale);
        least = fmin(least, rig_ledger(rig));
    }
}

static void motors_in_space_give_only_their_work_and_no_momentum(Rig *rig) {
    while (rig_next(rig)) {
        Style style = choose_machine(rig);
        style.has_motors = true;
        rig_begin(rig, space());
        Machine machine = add_machine(rig, style, ZERO);
        Vec3 momentum = rig_momentum(rig), angular = rig_angular_momentum(rig);
        watch_machine(rig, &machine, 2 * SECOND, 5e-3f);
        assert_vec3_near(rig_momentum(rig), momentum, 1e-3f * machine.mass);
        assert_vec3_near(rig_angular_momentum(rig), angular, 0.01f * machine.mass);
    }
}

static void a_machine_that_is_shot_in_space_holds_and_keeps_the_momentum(Rig *rig) {
    while (rig_next(rig)) {
        Style style = choose_machine(rig);
        rig_begin(rig, space());
        Machine machine = add_machine(rig, style, ZERO);
        shoot_at(rig, &machine);
        Vec3 momentum = rig_momentum(rig);
        watch_machine(rig, &machine, SECOND, 0.05f);
        assert_vec3_near(rig_momentum(rig), momentum, 0.1f + 1e-3f * machine.mass);
    }
}

static void a_machine_that_is_dropped_and_shot_holds_and_gains_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        Style style = choose_machine(rig);
        style.has_motors = true;
        rig_begin(rig, earth());
        Machine machine = add_machine(rig, style, vec3(0, 2, 0));
        watch_machine(rig, &machine, 2 * SECOND, 0.05f);
        shoot_at(rig, &machine);
        watch_machine(rig, &machine, SECOND / 2, 0.05f);
        for (int i = 0; i < machine.part_count; i++)
            assert_at_least(position_of(rig, machine.parts[i]).y, 0.09);
    }
}

/// Enough machines to fill the lanes and the threads, which are shot at, and some of which break.
static uint64_t play_yard(Rig *rig, tp_simd simd, int threads, bool copies) {
    enum { MACHINES = 20 };
    tp_world_def def = tp_world_def_default();
    def.simd = simd;
    def.threads = threads;
    rig_begin(rig, def);
    rig->random = (Random){1};
    Machine machines[MACHINES];
    for (int i = 0; i < MACHINES; i++) {
        machines[i] = add_machine(rig, (Style){.has_loops = i % 2, .has_motors = i % 3 == 0},
                                  vec3(3 * (float)i, 0.6f, 0));
        tp_joint_def weak = joint_def(rig, machines[i].joints[0]);
        weak.break_force = 300;
        assert_true(tp_joint_tune(rig->world, machines[i].joints[0], &weak));
    }
    size_t joints = tp_world_joint_count(rig->world);
    for (int tick = 0; tick < SECOND; tick++) {
        if (tick % 3 == 0) shoot_at(rig, &machines[tick / 3]);
        if (copies && tick % 7 == 0) rig_recopy(rig);
        rig_step(rig, 1);
    }
    assert_at_most(tp_world_joint_count(rig->world), joints - 1);
    return tp_world_hash(rig->world);
}

static void machines_give_the_same_bits_on_any_back_end_and_threads_and_in_a_copy(Rig *rig) {
    uint64_t hash = play_yard(rig, TP_SIMD_AUTO, 1, false);
    assert_int_equal(play_yard(rig, TP_SIMD_AUTO, 3, false), hash);
    assert_int_equal(play_yard(rig, TP_SIMD_PORTABLE, 1, false), hash);
    assert_int_equal(play_yard(rig, TP_SIMD_AUTO, 1, true), hash);
}

static void a_hub_of_many_joints_gains_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        int arms = (int)choose(rig, "arms", 16, 64);
        int kind = (int)choose(rig, "joint kind", TP_JOINT_WELD, TP_JOINT_BALL, TP_JOINT_ROD);
        float hub_mass = choose(rig, "hub's mass", 1, 100), spin = choose(rig, "spin", 0, 1);
        rig_begin(rig, air());
        tp_body hub = rig_add(rig, tp_sphere(0.3f), ZERO, .spin = {0, spin, 0}, .mass = hub_mass);
        rig_join(rig, tp_ball(WORLD, hub, XYZ(0, 0.3f, 0)));
        for (int i = 0; i < arms; i++) {
            float angle = 2 * PI * (float)i / (float)arms;
            Vec3 at = {3 * cosf(angle), 0, 3 * sinf(angle)};
            tp_body seat =
                rig_add(rig, tp_sphere(0.1f), at, .spin = {0, spin, 0}, .mass = 5,
                        .velocity = vec3_cross(vec3(0, spin, 0), at), .filter.group = -1);
            rig_join(rig, joint_of_kind(kind, hub, seat, vec3_scale(at, 0.1f), at));
        }
        double energy = rig_energy(rig);
        for (int tick = 0; tick < SECOND / 2; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), energy + arms);
        }
    }
}

static void a_taut_bridge_gains_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, choose_rate(rig, air()));
        tp_body last = WORLD;
        for (int i = 0; i < 20; i++) {
            tp_body plank = rig_add(rig, tp_box(0.45f, 0.05f, 1), {0.25f + 0.5f * (float)i, 0, 0});
            rig_join(rig, tp_hinge(last, plank, XYZ(0.5f * (float)i, 0, 0), to_tp(Z_AXIS)));
            last = plank;
        }
        rig_join(rig, tp_hinge(WORLD, last, XYZ(10, 0, 0), to_tp(Z_AXIS)));
        for (int tick = 0; tick < 5 * rig_rate(rig); tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_frictionless_machine_in_space_keeps_its_energy_and_its_momenta),
        rig_test(motors_in_space_give_only_their_work_and_no_momentum),
        rig_test(a_machine_that_is_shot_in_space_holds_and_keeps_the_momentum),
        rig_test(a_machine_that_is_dropped_and_shot_holds_and_gains_no_energy),
        rig_test(machines_give_the_same_bits_on_any_back_end_and_threads_and_in_a_copy),
        rig_test(a_hub_of_many_joints_gains_no_energy),
        rig_test(a_taut_bridge_gains_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
