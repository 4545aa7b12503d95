// Casts, overlaps and blasts, against brute force.

#include "tests/server/physics/reference.h"

enum { BODIES = 60 };

/// m: answers may go either way this close to a surface.
static const double FUZZ = 1e-3;

typedef struct {
    Solid solids[BODIES];
    tp_body bodies[BODIES];
} Clutter;

/// Its bodies have moved since they were added, and some others have been removed.
static void begin_clutter(Rig *rig, Clutter *clutter, Vec3 centre) {
    rig_begin(rig, space());
    for (int i = 0; i < BODIES; i++) {
        Solid solid = {.shape = random_shape(&rig->random, i % SHAPE_KINDS, 0.1f, 4),
                       .fixed = i % 4 == 0};
        solid.at = vec3_add(centre, random_point(&rig->random, 8));
        solid.turn = i % 5 ? random_orientation(&rig->random) : quat_identity();
        solid.velocity = random_point(&rig->random, 5);
        tp_body_def def = solid_def(clutter->solids[i] = solid);
        def.user_data = (uint64_t)i;
        clutter->bodies[i] = rig_add_def(rig, def);
    }
    tp_body gone = rig_add(rig, tp_sphere(1), centre);
    rig_step(rig, 20);
    tp_world_remove_body(rig->world, gone);
    for (int i = 0; i < BODIES; i++)
        clutter->solids[i] = solid_now(rig, clutter->bodies[i], clutter->solids[i]);
}

/// Walks by the distance to the solid until a ball of that radius touches it.
static double walk_to(Solid solid, Vec3 origin, Vec3 way, double radius, double range) {
    for (double done = 0; done <= range;) {
        double room = distance_to_point(solid, vec3_add_scaled(origin, way, (float)done)) - radius;
        if (room < FUZZ / 10) return done;
        done += room;
    }
    return HUGE_VAL;
}

static void check_cast(const Rig *rig, const Clutter *clutter, Vec3 origin, Vec3 way, float radius,
                       float range) {
    double latest = HUGE_VAL;
    for (int i = 0; i < BODIES; i++)
        latest = fmin(
            latest, walk_to(clutter->solids[i], origin, way, (double)radius - FUZZ, (double)range));
    tp_hit hit;
    tp_vec3 direction = to_tp(vec3_scale(way, 7));
    if (!(radius == 0
              ? tp_world_cast_ray(rig->world, to_tp(origin), direction, range, &hit)
              : tp_world_cast_sphere(rig->world, to_tp(origin), radius, direction, range, &hit))) {
        assert_true(latest == HUGE_VAL);
        return;
    }
    assert_between(hit.distance, 0, fmin(latest, (double)range) + FUZZ);
    assert_true(same_body(hit.body, clutter->bodies[hit.user_data]));
    Solid solid = clutter->solids[hit.user_data];
    Vec3 centre = vec3_add_scaled(origin, way, hit.distance), point = from_tp(hit.point);
    assert_at_most(distance_to_point(solid, centre), (double)radius + FUZZ);
    assert_near(distance_to_point(solid, point), 0, FUZZ);
    assert_near(distance_to_point(solid, vec3_add_scaled(point, from_tp(hit.normal), 0.1f)), 0.1,
                2 * FUZZ);
    if (hit.distance > 0)
        assert_vec3_near(vec3_add_scaled(point, from_tp(hit.normal), radius), centre, 2 * FUZZ);
}

static void casts_find_the_first_body_on_their_way(Rig *rig) {
    Clutter clutter;
    while (rig_next(rig)) {
        Vec3 centre = vec3(choose(rig, "place", 0, 500), 0, 0);
        float radius = choose(rig, "radius", 0, 0.05f, 1), away = choose(rig, "from", 5, 300);
        begin_clutter(rig, &clutter, centre);
        for (int i = 0; i < 150; i++) {
            Vec3 way = i % 5 ? random_direction(&rig->random)
                             : quat_rotate(cube_turn(i % CUBE_TURNS), X_AXIS);
            Vec3 origin =
                vec3_add_scaled(vec3_add(centre, random_point(&rig->random, 6)), way, -away);
            check_cast(rig, &clutter, origin, way, radius,
                       away + random_between(&rig->random, 0, 15));
        }
    }
}

static void a_cast_hits_the_ground_if_there_is_one_within_range(Rig *rig) {
    while (rig_next(rig)) {
        float radius = choose(rig, "radius", 0, 0.5f), run = choose(rig, "run", 0, 4, 1000);
        const tp_vec3 origin = {0, 3 + radius, 0}, way = {run, -3, 0};
        float distance = hypotf(run, 3);
        tp_hit hit;
        rig_begin(rig, space());
        assert_false(tp_world_cast_sphere(rig->world, origin, radius, way, 2000, &hit));
        rig_begin(rig, earth());
        assert_false(tp_world_cast_sphere(rig->world, origin, radius, way, 0.99f * distance, &hit));
        assert_false(tp_world_cast_sphere(rig->world, origin, radius, to_tp(X_AXIS), 2000, &hit));
        assert_true(tp_world_cast_sphere(rig->world, origin, radius, way, 2000, &hit));
        assert_true(same_body(hit.body, (tp_body){0}));
        assert_near(hit.distance, distance, 1e-4f * distance);
        assert_vec3_near(from_tp(hit.point), vec3(run, 0, 0), 1e-4f * distance);
        assert_vec3_near(from_tp(hit.normal), Y_AXIS, 1e-6);
    }
}

static void a_cast_takes_any_direction_and_refuses_nonsense(Rig *rig) {
    rig_begin(rig, space());
    rig_add(rig, tp_box(2, 2, 2), {5, 0, 0});
    const tp_vec3 origin = {0, 0, 0}, way = {1, 0, 0};
    tp_hit hit;
    while (rig_next(rig)) {
        assert_true(tp_world_cast_ray(rig->world, origin,
                                      (tp_vec3){choose(rig, "length", 1e-40f, 1, 3e38f), 0, 0},
                                      3e38f, &hit));
        assert_near(hit.distance, 4, 1e-4);
    }
    assert_true(tp_world_cast_ray(rig->world, (tp_vec3){5.5f, 0, 0}, way, 0, &hit));
    assert_true(hit.distance == 0);
    assert_false(tp_world_cast_ray(rig->world, origin, origin, 9, &hit));
    while (rig_next(rig)) {
        float bad = choose(rig, "value", NAN, INFINITY, -INFINITY);
        assert_false(tp_world_cast_ray(rig->world, (tp_vec3){bad, 0, 0}, way, 9, &hit));
        assert_false(tp_world_cast_ray(rig->world, origin, (tp_vec3){1, bad, 0}, 9, &hit));
        assert_false(tp_world_cast_ray(rig->world, origin, way, -fabsf(bad), &hit));
        assert_false(tp_world_cast_sphere(rig->world, origin, bad, way, 9, &hit));
        assert_int_equal(
            tp_world_overlap(rig->world, tp_sphere(bad), origin, (tp_quat){0, 0, 0, 1}, NULL, 0),
            0);
        assert_int_equal(tp_world_blast(rig->world, origin, bad, 1), 0);
        assert_int_equal(tp_world_blast(rig->world, origin, 9, bad), 0);
        assert_int_equal(tp_world_blast(rig->world, (tp_vec3){bad, 0, 0}, 9, 1), 0);
    }
}

static void an_overlap_lists_just_the_bodies_that_the_shape_reaches_into(Rig *rig) {
    Clutter clutter;
    begin_clutter(rig, &clutter, ZERO);
    size_t total = 0;
    while (rig_next(rig)) {
        Solid probe = {.shape = random_shape(&rig->random, choose_kind(rig), 0.1f, 12)};
        choose_below(rig, "trial", 100);
        probe.at = random_point(&rig->random, 8);
        probe.turn = random_orientation(&rig->random);
        tp_body_def def = solid_def(probe);
        tp_body found[BODIES];
        size_t count = tp_world_overlap(rig->world, def.shape, def.position, def.orientation, found,
                                        BODIES),
               known = 0;
        assert_int_equal(
            tp_world_overlap(rig->world, def.shape, def.position, def.orientation, NULL, 0), count);
        for (int i = 0; i < BODIES; i++) {
            size_t listed = 0;
            for (size_t j = 0; j < count; j++) listed += same_body(found[j], clutter.bodies[i]);
            double distance = separation(probe, clutter.solids[i]).distance;
            if (fabs(distance) > FUZZ) assert_int_equal(listed, distance < 0);
            known += listed;
        }
        assert_int_equal(known, count);
        total += count;
    }
    assert_at_least(total, 100);
}

static void a_blast_pushes_each_body_in_reach_at_its_nearest_point(Rig *rig) {
    const Vec3 centre = {1, 2, 3};
    const float radius = 7, strength = 2;
    Clutter clutter;
    begin_clutter(rig, &clutter, ZERO);
    size_t pushed = tp_world_blast(rig->world, to_tp(centre), radius, strength), in_reach = 0;
    for (int i = 0; i < BODIES; i++) {
        Solid before = clutter.solids[i], after = solid_now(rig, clutter.bodies[i], before);
        Separation gap = separation((Solid){.at = centre}, before);
        float distance = float_max((float)gap.distance, 0);
        bool reached = distance < radius && !before.fixed;
        in_reach += reached;
        Vec3 impulse = vec3_scale(gap.normal, reached ? strength * (1 - distance / radius) : 0);
        assert_vec3_near(vec3_sub(after.velocity, before.velocity), impulse, 1e-3);
        assert_vec3_near(apply_inertia(before, vec3_sub(after.spin, before.spin)),
                         vec3_cross(vec3_sub(centre, before.at), impulse), 5e-3);
    }
    assert_int_equal(pushed, in_reach);
    assert_between(pushed, 5, 0.5 * BODIES);
}

static void a_blast_wakes_sleepers_and_is_whole_at_its_centre(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        tp_body body =
            rig_add(rig, shape_of_kind(choose_kind(rig), 1), {0, 0.5f, 0}, lying(), .mass = 2);
        tp_body beyond = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 3.6f});
        rig_step(rig, 2 * SECOND);
        assert_int_equal(tp_world_blast(rig->world, to_tp(position_of(rig, body)), 3, 10), 1);
        assert_true(is_awake(rig, body) && !is_awake(rig, beyond));
        assert_near(speed_of(rig, body), 5, 1e-4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(casts_find_the_first_body_on_their_way),
        rig_test(a_cast_hits_the_ground_if_there_is_one_within_range),
        rig_test(a_cast_takes_any_direction_and_refuses_nonsense),
        rig_test(an_overlap_lists_just_the_bodies_that_the_shape_reaches_into),
        rig_test(a_blast_pushes_each_body_in_reach_at_its_nearest_point),
        rig_test(a_blast_wakes_sleepers_and_is_whole_at_its_centre),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
