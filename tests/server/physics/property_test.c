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
static void add_member(Lab *lab, Crowd *crowd, int index) {
    Random *random = &lab->random;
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
    } while (tp_world_overlap(lab->world, def.shape, def.position, def.orientation, NULL, 0) > 0);
    crowd->solids[index] = solid;
    crowd->bodies[index] = lab_add_def(lab, def);
}

/// Now and then replaces a body, pushes one or sets off a blast.
static void meddle(Lab *lab, Crowd *crowd) {
    int index = (int)random_below(&lab->random, BODIES);
    Vec3 at = position_of(lab, crowd->bodies[index]), arm = random_point(&lab->random, 0.05f);
    switch (random_below(&lab->random, 40)) {
    case 0:
        assert_true(tp_world_remove_body(lab->world, crowd->bodies[index]));
        add_member(lab, crowd, index);
        break;
    case 1:
        lab_push(lab, crowd->bodies[index],
                 random_point(&lab->random, crowd->speed * crowd->solids[index].mass),
                 vec3_add(at, arm));
        break;
    case 2: tp_world_blast(lab->world, to_tp(vec3_add(at, X_AXIS)), 3, 0.3f * crowd->speed); break;
    default: break;
    }
}

static void check_finite(const Lab *lab, const Crowd *crowd) {
    for (int i = 0; i < BODIES; i++) {
        Solid now = solid_now(lab, crowd->bodies[i], crowd->solids[i]);
        assert_true(vec3_is_finite(now.at) && vec3_is_finite(now.velocity)
                    && vec3_is_finite(now.spin));
        assert_near(quat_dot(now.turn, now.turn), 1, 1e-5);
    }
}

typedef void Check(const Lab *lab, const Crowd *crowd, const tp_totals *before);

static void run_crowd(Lab *lab, Crowd *crowd, Check *check) {
    choose_below(lab, "world", 6);
    for (int i = 0; i < BODIES; i++) add_member(lab, crowd, i);
    for (int tick = 0; tick < TICKS; tick++) {
        meddle(lab, crowd);
        tp_totals before = tp_world_totals(lab->world);
        lab_step(lab, 1);
        check_finite(lab, crowd);
        check(lab, crowd, &before);
    }
}

static void in_space(Lab *lab, Check *check) {
    while (lab_next(lab)) {
        lab_begin(lab, space());
        run_crowd(lab, &(Crowd){.extent = 1, .speed = choose(lab, "speed", 0.3f, 3, 50)}, check);
    }
}

static void on_the_ground(Lab *lab, Check *check) {
    while (lab_next(lab)) {
        lab_begin(lab, tp_world_def_default());
        run_crowd(lab,
                  &(Crowd){.centre = {0, 2.5f, 0},
                           .extent = 1.2f,
                           .speed = choose(lab, "speed", 0.3f, 3, 50)},
                  check);
    }
}

static void in_a_room(Lab *lab, Check *check) {
    while (lab_next(lab)) {
        tp_world_def def = space();
        def.gravity.y = -choose(lab, "gravity", 0, G);
        lab_begin(lab, def);
        lab_add_room(lab, 4, 0.05f, ROUGH);
        run_crowd(lab, &(Crowd){.extent = 1.8f, .speed = choose(lab, "speed", 3, 30, 200)}, check);
    }
}

/// The allowance is a hundredth of the kinetic energy, and a lift of a millimetre.
static void check_energy(const Lab *lab, const Crowd *crowd, const tp_totals *before) {
    float weight = 0;
    for (int i = 0; i < BODIES; i++)
        weight += before->potential_energy == 0 ? 0 : G * crowd->solids[i].mass;
    assert_at_most(lab_energy(lab) - before->kinetic_energy - before->potential_energy,
                   0.01 * before->kinetic_energy + 1e-3 * (double)weight);
}

static void no_step_gains_energy_in_space(Lab *lab) {
    in_space(lab, check_energy);
}

static void no_step_gains_energy_on_the_ground(Lab *lab) {
    on_the_ground(lab, check_energy);
}

static void no_step_gains_energy_in_a_room(Lab *lab) {
    in_a_room(lab, check_energy);
}

/// Each is held to a share of the sum of the bodies' own sizes of it.
static void check_momenta(const Lab *lab, const Crowd *crowd, const tp_totals *before) {
    float linear = 0, angular = 0;
    for (int i = 0; i < BODIES; i++) {
        float momentum = crowd->solids[i].mass * speed_of(lab, crowd->bodies[i]);
        linear += momentum;
        angular += momentum * vec3_length(position_of(lab, crowd->bodies[i]));
    }
    tp_totals after = tp_world_totals(lab->world);
    for (int axis = 0; axis < 3; axis++) {
        assert_near(after.momentum[axis], before->momentum[axis], 1e-4f * linear);
        assert_near(after.angular_momentum[axis], before->angular_momentum[axis], 0.02f * angular);
    }
}

static void every_step_in_space_keeps_momentum_and_angular_momentum(Lab *lab) {
    in_space(lab, check_momenta);
}

static void check_above_ground(const Lab *lab, const Crowd *crowd, const tp_totals *before) {
    (void)before;
    for (int i = 0; i < BODIES; i++) {
        Solid now = solid_now(lab, crowd->bodies[i], crowd->solids[i]);
        assert_at_least(now.at.y - reach_along(now, Y_AXIS), -inner_radius(now.shape));
    }
}

static void nothing_gets_under_the_ground(Lab *lab) {
    on_the_ground(lab, check_above_ground);
}

static void check_in_room(const Lab *lab, const Crowd *crowd, const tp_totals *before) {
    (void)before;
    for (int i = 0; i < BODIES; i++)
        assert_at_most(distance_to_point((Solid){.shape = tp_box(4, 4, 4)},
                                         position_of(lab, crowd->bodies[i])),
                       0);
}

static void nothing_gets_out_of_a_closed_room(Lab *lab) {
    in_a_room(lab, check_in_room);
}

static void check_apart(const Lab *lab, const Crowd *crowd, const tp_totals *before) {
    (void)before;
    for (int i = 0; i < BODIES; i++) {
        Solid now = solid_now(lab, crowd->bodies[i], crowd->solids[i]);
        for (int j = 0; j < BODIES; j++)
            if (j != i)
                assert_at_least(distance_to_point(now, position_of(lab, crowd->bodies[j])), 0);
    }
}

static void no_centre_gets_inside_another_body(Lab *lab) {
    while (lab_next(lab)) {
        lab_begin(lab, earth());
        run_crowd(
            lab,
            &(Crowd){.centre = {0, 2.5f, 0}, .extent = 1.2f, .speed = choose(lab, "speed", 3, 30)},
            check_apart);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        lab_test(no_step_gains_energy_in_space),
        lab_test(no_step_gains_energy_on_the_ground),
        lab_test(no_step_gains_energy_in_a_room),
        lab_test(every_step_in_space_keeps_momentum_and_angular_momentum),
        lab_test(nothing_gets_under_the_ground),
        lab_test(nothing_gets_out_of_a_closed_room),
        lab_test(no_centre_gets_inside_another_body),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
