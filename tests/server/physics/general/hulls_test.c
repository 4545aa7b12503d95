// Hulls stand, slide and settle as solids should.

#include "tests/server/physics/general/models.h"

static void the_hull_of_a_box_takes_a_blow_as_the_box_does(Rig *rig) {
    while (rig_next(rig)) {
        Solid striker = {shape_of_kind(choose_kind(rig), 0.3f), {0.2f, 0.3f, 3}, .friction = ROUGH};
        striker.velocity.z = -choose(rig, "speed", 5, 100);
        striker.restitution = choose(rig, "restitution", 0, 0.8f);
        choose_below(rig, "trial", 5);
        striker.turn = random_orientation(&rig->random);
        const Quat turn = quat_from_axis_angle(random_direction(&rig->random), 0.3f);
        Vec3 velocity[2], spin[2];
        for (int i = 0; i < 2; i++) {
            rig_begin(rig, space());
            tp_body target = rig_add(rig, i ? box_hull(1, 2, 0.5f) : tp_box(1, 2, 0.5f), ZERO, turn,
                                     .mass = 4, .friction = ROUGH);
            rig_add_solid(rig, striker);
            while (speed_of(rig, target) == 0) rig_step(rig, 1);
            velocity[i] = velocity_of(rig, target);
            spin[i] = spin_of(rig, target);
        }
        assert_vec3_near(velocity[1], velocity[0], -0.003f * striker.velocity.z);
        assert_vec3_near(spin[1], spin[0], -0.01f * striker.velocity.z);
    }
}

static void a_stone_of_any_number_of_vertices_comes_to_rest(Rig *rig) {
    while (rig_next(rig)) {
        size_t points = (size_t)choose(rig, "points", 8, 16, 60, 250);
        float radius = choose(rig, "radius", 0.1f, 2);
        bool on_hull = choose_below(rig, "on a hull", 2);
        choose_below(rig, "trial", 3);
        rig_begin(rig, on_hull ? groundless() : earth());
        if (on_hull)
            rig_add(rig, box_hull(100, 2, 100), {0, -1, 0}, .fixed = true, .friction = ROUGH);
        tp_body_def def = solid_def(
            (Solid){rock(&rig->random, radius, points), {0, radius, 0}, .friction = ROUGH});
        def.angular_damping = 0.3f;
        tp_body stone = rig_add_def(rig, def);
        rig_step(rig, 15 * SECOND);
        assert_at_most(speed_of(rig, stone), 1e-4f);
    }
}

static void a_heap_of_every_shape_gains_no_energy_and_falls_asleep(Rig *rig) {
    tp_world_def world = tp_world_def_default();
    world.has_ground = false;
    rig_begin(rig, world);
    rig_add_room(rig, 3, 1, ROUGH);
    tp_body last = {0};
    for (int i = 0; i < 64; i++) {
        const int column = i % 4, row = i / 4 % 4, layer = i / 16;
        tp_shape shape =
            i % 7 < SOLID_KINDS ? solid_of_kind(i % 7, 0.4f) : rock(&rig->random, 0.34f, 16);
        Vec3 at = vec3_add_scaled(vec3(-1.08f, -1.08f, -1.08f),
                                  vec3((float)column, (float)layer, (float)row), 0.72f);
        tp_body_def def =
            solid_def((Solid){shape, at, random_orientation(&rig->random), .friction = ROUGH});
        def.rolling_resistance = 0.05f;
        last = rig_add_def(rig, def);
    }
    for (int i = 0; i < 10 * SECOND; i++) {
        double before = rig_energy(rig);
        rig_step(rig, 1);
        assert_at_most(rig_energy(rig), before + 0.2);
    }
    assert_false(is_awake(rig, last));
}

/// A half circle needs a thickness of 0.1075 of its radius (Milankovitch, 1907).
static void an_arch_stands_only_if_it_is_thick_enough(Rig *rig) {
    while (rig_next(rig)) {
        const int stones = (int)choose(rig, "stones", 15, 41, 91);
        const float radius = choose(rig, "radius", 1, 12),
                    thickness = choose(rig, "thickness", 0.095f, 0.12f);
        rig_begin(rig, earth());
        tp_body crown = {0};
        for (int i = 0; i < stones; i++) {
            Vec3 corners[8];
            for (int j = 0; j < 8; j++) {
                float angle = PI * (float)(i + j % 2) / (float)stones,
                      out = 1 + (j & 2 ? thickness : -thickness) / 2;
                corners[j] = vec3_scale(
                    vec3(out * cosf(angle), out * sinf(angle), j & 4 ? 0.2f : -0.2f), radius);
            }
            tp_body stone = rig_add(rig, model_hull(corners, 8), ZERO, .mass = 50, .friction = 2);
            if (i == stones / 2) crown = stone;
        }
        rig_step(rig, 8 * SECOND);
        Vec3 top = vec3_add(position_of(rig, crown),
                            quat_rotate(orientation_of(rig, crown), vec3(0, radius, 0)));
        assert_int_equal(top.y > 0.98f * radius, thickness > 0.1075f);
    }
}

static void a_block_slides_over_flush_hulls(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = solid_of_kind(choose_below(rig, "solid", SOLID_KINDS), 0.4f);
        bool of_hulls = choose_below(rig, "of hulls", 2);
        Vec3 velocity = vec3(choose(rig, "speed", 0.3f, 4), 0, 0);
        rig_begin(rig, groundless());
        for (int i = -1; i < 10; i++)
            rig_add(rig, of_hulls ? box_hull(0.5f, 0.2f, 2) : tp_box(0.5f, 0.2f, 2),
                    {0.5f * (float)i, -0.1f, 0}, .fixed = true);
        tp_body body =
            rig_add(rig, shape, {0, tp_shape_get_details(shape).high.y, 0}, .velocity = velocity);
        rig_step(rig, SECOND);
        assert_vec3_near(velocity_of(rig, body), velocity, 0.01f * velocity.x);
    }
}

/// Its manifold is recycled while it rests.
static void a_stone_at_rest_feels_a_new_friction_at_once(Rig *rig) {
    tp_world_def def = earth();
    def.gravity.x = 3;
    rig_begin(rig, def);
    tp_body stone = rig_add(rig, box_hull(1, 0.2f, 1), {0, 0.1f, 0}, .friction = ROUGH);
    rig_step(rig, SECOND);
    assert_at_most(speed_of(rig, stone), 1e-4f);
    tp_body_set_material(rig->world, stone, 0, 0);
    rig_step(rig, 2);
    assert_near(speed_of(rig, stone), 3 * 2 * TICK, 0.005f);
}

/// A keel lies almost along a ridge, and may not roll off. No face gives their normal.
static void two_edges_that_are_nearly_parallel_come_to_rest(Rig *rig) {
    while (rig_next(rig)) {
        const float skew = choose(rig, "skew", 1e-4f, 1e-3f, 0.01f, 0.05f),
                    flare = choose(rig, "flare", 0.002f, 0.02f, 0.2f);
        const Vec3 prism[] = {{0, 0, -0.4f},
                              {0, 0, 0.4f},
                              {-0.3f, 0.3f * flare, -0.4f},
                              {-0.3f, 0.3f * flare, 0.4f},
                              {0.3f, 0.2f, -0.4f},
                              {0.3f, 0.2f, 0.4f},
                              {0, 0.5f, 0}};
        const tp_shape shape = model_hull(prism, COUNT_OF(prism));
        tp_world_def world = groundless();
        world.sleep = true;
        rig_begin(rig, world);
        rig_add(rig, shape, ZERO, quat_from_axis_angle(Z_AXIS, PI), .fixed = true,
                .friction = ROUGH);
        tp_body_def def =
            solid_def((Solid){shape, ZERO, quat_from_axis_angle(Y_AXIS, skew), .friction = ROUGH});
        def.locked_axes = TP_LOCK_X | TP_LOCK_TURN_Y | TP_LOCK_TURN_Z;
        tp_body keel = rig_add_def(rig, def);
        rig_step(rig, 3 * SECOND);
        assert_false(is_awake(rig, keel));
        assert_near(position_of(rig, keel).y, 0, 0.001f);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(the_hull_of_a_box_takes_a_blow_as_the_box_does),
        rig_test(a_stone_of_any_number_of_vertices_comes_to_rest),
        rig_test(a_heap_of_every_shape_gains_no_energy_and_falls_asleep),
        rig_test(an_arch_stands_only_if_it_is_thick_enough),
        rig_test(a_block_slides_over_flush_hulls),
        rig_test(a_stone_at_rest_feels_a_new_friction_at_once),
        rig_test(two_edges_that_are_nearly_parallel_come_to_rest),
    };
    return cmocka_run_group_tests(tests, NULL, models_release);
}
