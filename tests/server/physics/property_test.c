// Random worlds, thrown at the invariants.

#include "tests/server/physics/reference.h"

enum { BODIES = 24, TICKS = 3 * SECOND };

typedef struct {
    Solid solids[BODIES];
    tp_body bodies[BODIES];
    Vec3 centre;   // of the cube in which bodies are added
    float extent;  // m: half of its width
    float speed;   // m/s: the most along each axis
} Crowd;

/// Puts a new body where it overlaps nothing, since undoing an overlap takes energy.
static void add_member(Rig *rig, Crowd *crowd, int index) {
    Random *random = &rig->random;
    Solid solid = {0};
    solid.turn = random_orientation(random);
    solid.velocity = random_point(random, crowd->speed);
    solid.spin = random_point(random, 10);
    solid.mass = random_scale(random, 0.3f, 30);
    solid.friction = random_below(random, 4) ? random_between(random, 0, 1.5f) : 0;
    solid.restitution = random_below(random, 2) ? float_min(random_between(random, 0, 1.2f), 1) : 0;
    tp_body_def def;
    int tries = 0;
    do {
        assert_at_most(tries++, 1000);
        solid.shape = random_shape(random, index % SHAPE_KINDS, 0.1f, 1.2f);
        solid.at = vec3_add(crowd->centre, random_point(random, crowd->extent));
        def = solid_def(solid);
    } while (tp_world_overlap(rig->world, def.shape, def.position, def.orientation, NULL, 0) > 0);
    crowd->solids[index] = solid;
    crowd->bodies[index] = rig_add_def(rig, def);
}

/// Now and then replaces a body, pushes one or sets off a blast.
static void meddle(Rig *rig, Crowd *crowd) {
    int index = (int)random_below(&rig->random, BODIES);
    Vec3 at = position_of(rig, crowd->bodies[index]), arm = random_point(&rig->random, 0.05f);
    switch (random_below(&rig->random, 40)) {
    case 0:
        assert_true(tp_world_remove_body(rig->world, crowd->bodies[index]));
        add_member(rig, crowd, index);
        break;
    case 1:
        rig_push(rig, crowd->bodies[index],
                 random_point(&rig->random, crowd->speed * crowd->solids[index].mass),
                 vec3_add(at, arm));
        break;
    case 2: tp_world_blast(rig->world, to_tp(vec3_add(at, X_AXIS)), 3, 0.3f * crowd->speed); break;
    default: break;
    }
}

static void check_finite(const Rig *rig, const Crowd *crowd) {
    for (int i = 0; i < BODIES; i++) {
        Solid now = solid_now(rig, crowd->bodies[i], crowd->solids[i]);
        assert_true(vec3_is_finite(now.at) && vec3_is_finite(now.velocity)
                    && vec3_is_finite(now.spin));
        assert_near(quat_dot(now.turn, now.turn), 1, 1e-5);
    }
}

typedef void Check(const Rig *rig, const Crowd *crowd, const tp_totals *before);

static void run_crowd(Rig *rig, Crowd *crowd, Check *check) {
    choose_below(rig, "world", 6);
    for (int i = 0; i < BODIES; i++) add_member(rig, crowd, i);
    for (int tick = 0; tick < TICKS; tick++) {
        meddle(rig, crowd);
        tp_totals before = tp_world_totals(rig->world);
        rig_step(rig, 1);
        check_finite(rig, crowd);
        check(rig, crowd, &before);
    }
}

static void in_space(Rig *rig, Check *check) {
    while (rig_next(rig)) {
        rig_begin(rig, space());
        run_crowd(rig, &(Crowd){.extent = 1, .speed = choose(rig, "speed", 0.3f, 3, 50)}, check);
    }
}

static void on_the_ground(Rig *rig, Check *check) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        run_crowd(rig,
                  &(Crowd){.centre = {0, 2.5f, 0},
                           .extent = 1.2f,
                           .speed = choose(rig, "speed", 0.3f, 3, 50)},
                  check);
    }
}

static void in_a_room(Rig *rig, Check *check) {
    while (rig_next(rig)) {
        tp_world_def def = space();
        def.gravity.y = -choose(rig, "gravity", 0, G);
        rig_begin(rig, def);
        rig_add_room(rig, 4, 0.05f, ROUGH);
        run_crowd(rig, &(Crowd){.extent = 1.8f, .speed = choose(rig, "speed", 3, 30, 200)}, check);
    }
}

/// The allowance is a hundredth of the kinetic energy, and a lift of a millimetre.
static void check_energy(const Rig *rig, const Crowd *crowd, const tp_totals *before) {
    float weight = 0;
    for (int i = 0; i < BODIES; i++)
        weight += before->potential_energy == 0 ? 0 : G * crowd->solids[i].mass;
    assert_at_most(rig_energy(rig) - before->kinetic_energy - before->potential_energy,
                   0.01 * before->kinetic_energy + 1e-3 * (double)weight);
}

static void no_step_gains_energy_in_space(Rig *rig) {
    in_space(rig, check_energy);
}

static void no_step_gains_energy_on_the_ground(Rig *rig) {
    on_the_ground(rig, check_energy);
}

static void no_step_gains_energy_in_a_room(Rig *rig) {
    in_a_room(rig, check_energy);
}

/// Each is held to a share of the sum of the bodies' own sizes of it.
static void check_momenta(const Rig *rig, const Crowd *crowd, const tp_totals *before) {
    float linear = 0, angular = 0;
    for (int i = 0; i < BODIES; i++) {
        float momentum = crowd->solids[i].mass * speed_of(rig, crowd->bodies[i]);
        linear += momentum;
        angular += momentum * vec3_length(position_of(rig, crowd->bodies[i]));
    }
    tp_totals after = tp_world_totals(rig->world);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(after.momentum[axis], before->momentum[axis], 1e-4f * linear);
        assert_near(after.angular_momentum[axis], before->angular_momentum[axis], 0.02f * angular);
    }
}

static void every_step_in_space_keeps_momentum_and_angular_momentum(Rig *rig) {
    in_space(rig, check_momenta);
}

static void check_above_ground(const Rig *rig, const Crowd *crowd, const tp_totals *before) {
    (void)before;
    for (int i = 0; i < BODIES; i++) {
        Solid now = solid_now(rig, crowd->bodies[i], crowd->solids[i]);
        assert_at_least(now.at.y - reach_along(now, Y_AXIS), -inner_radius(now.shape));
    }
}

static void nothing_gets_under_the_ground(Rig *rig) {
    on_the_ground(rig, check_above_ground);
}

static void check_in_room(const Rig *rig, const Crowd *crowd, const tp_totals *before) {
    (void)before;
    for (int i = 0; i < BODIES; i++)
        assert_at_most(distance_to_point((Solid){.shape = tp_box(4, 4, 4)},
                                         position_of(rig, crowd->bodies[i])),
                       0);
}

static void nothing_gets_out_of_a_closed_room(Rig *rig) {
    in_a_room(rig, check_in_room);
}

static void check_apart(const Rig *rig, const Crowd *crowd, const tp_totals *before) {
    (void)before;
    for (int i = 0; i < BODIES; i++) {
        Solid now = solid_now(rig, crowd->bodies[i], crowd->solids[i]);
        for (int j = 0; j < BODIES; j++)
            if (j != i)
                assert_at_least(distance_to_point(now, position_of(rig, crowd->bodies[j])), 0);
    }
}

static void no_centre_gets_inside_another_body(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        run_crowd(
            rig,
            &(Crowd){.centre = {0, 2.5f, 0}, .extent = 1.2f, .speed = choose(rig, "speed", 3, 30)},
            check_apart);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(no_step_gains_energy_in_space),
        rig_test(no_step_gains_energy_on_the_ground),
        rig_test(no_step_gains_energy_in_a_room),
        rig_test(every_step_in_space_keeps_momentum_and_angular_momentum),
        rig_test(nothing_gets_under_the_ground),
        rig_test(nothing_gets_out_of_a_closed_room),
        rig_test(no_centre_gets_inside_another_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
