// A compound collides as its parts would, if they were one solid.

#include "tests/server/physics/general/models.h"

static void a_dumbbell_rolls_downhill_as_its_inertia_says(Rig *rig) {
    while (rig_next(rig)) {
        const float radius = 0.2f, angle = choose(rig, "angle", 0.02f, 0.2f);
        const tp_shape shape = dumbbell(radius);
        tp_world_def def = earth();
        def.gravity = to_tp(vec3(0, -G * cosf(angle), G * sinf(angle)));
        rig_begin(rig, def);
        tp_body body = rig_add(rig, shape, {0, radius, 0}, lying(), .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        // Two balls of 2/5 m r^2, and a bar with 0.03 of their volume and a fifth of their radius.
        float inertia = (0.4f + 0.03f * 0.02f) / 1.03f, speed = 2 * G * sinf(angle) / (1 + inertia);
        assert_vec3_near(velocity_of(rig, body), vec3(0, 0, speed), 0.005f * speed);
    }
}

/// Bricks of 0.5 m, `high` of them upwards, about the origin.
static tp_shape brickwork(int long_way, int high, int across) {
    const int count = long_way * high * across;
    tp_part *parts = memory_allocate((size_t)count, sizeof *parts);
    for (int i = 0; i < count; i++) {
        const int x = i % long_way, y = i / long_way % high, z = i / long_way / high;
        Vec3 place = vec3((float)(2 * x + 1 - long_way), (float)(2 * y + 1 - high),
                          (float)(2 * z + 1 - across));
        parts[i] = part_at(tp_box(0.5f, 0.5f, 0.5f), vec3_scale(place, 0.25f), quat_identity());
    }
    tp_shape shape = model_compound(parts, (size_t)count);
    free(parts);
    return shape;
}

static void nothing_catches_between_flush_parts(Rig *rig) {
    const tp_shape floor = brickwork(30, 1, 8);
    while (rig_next(rig)) {
        tp_shape shape =
            solid_of_kind(choose_below(rig, "solid", SOLID_KINDS), choose(rig, "size", 0.3f, 1.2f));
        Vec3 velocity = vec3_scale(vec3(1, 0, 0.1f), choose(rig, "speed", 0.3f, 3, 10));
        rig_begin(rig, groundless());
        rig_add(rig, floor, {5, -0.25f, 0}, .fixed = true);
        tp_body body = rig_add(rig, shape, {-0.2f, tp_shape_get_details(shape).high.y, 0},
                               .velocity = velocity);
        for (int i = 0; i < SECOND; i++) {
            rig_step(rig, 1);
            assert_vec3_near(velocity_of(rig, body), velocity, 0.002f * velocity.x + 0.005f);
        }
    }
}

static void a_plank_stands_in_the_corner_of_two_parts(Rig *rig) {
    const tp_part corner[] = {part_at(tp_box(4, 1, 4), vec3(2, -0.5f, 0), quat_identity()),
                              part_at(tp_box(1, 5, 4), vec3(-0.5f, 1.5f, 0), quat_identity()),
                              part_at(tp_box(1, 1, 4), vec3(1.5f, 0.5f, 0), quat_identity())};
    const Quat lean = quat_from_axis_angle(Z_AXIS, PI / 4);
    const Vec3 start = quat_rotate(lean, vec3(1, 0.05f, 0));
    rig_begin(rig, groundless());
    rig_add(rig, model_compound(corner, 3), ZERO, .fixed = true);
    tp_body plank = rig_add(rig, tp_box(2, 0.1f, 1), vec3_add(start, vec3(0.08f, 0.08f, 0)), lean);
    rig_step(rig, 3 * SECOND);
    assert_vec3_near(position_of(rig, plank), start, 0.1f);
    assert_at_most(speed_of(rig, plank), 1e-3f);
}

static void each_part_has_its_own_friction_and_bounce(Rig *rig) {
    tp_part halves[] = {part_at(tp_box(10, 1, 4), vec3(-5, -0.5f, 0), quat_identity()),
                        part_at(tp_box(10, 1, 4), vec3(5, -0.5f, 0), quat_identity())};
    halves[0].friction = 0;
    halves[0].restitution = 0.8f;
    rig_begin(rig, groundless());
    rig_add(rig, model_compound(halves, 2), ZERO, .fixed = true, .friction = 0.5f);
    tp_body puck = rig_add(rig, tp_cylinder(0.1f, 0.04f), {-3, 0.02f, 1}, .velocity = {4, 0, 0},
                           .friction = 0.5f);
    tp_body lively = rig_add(rig, tp_sphere(0.1f), {-3, 1.1f, -1}),
            dead = rig_add(rig, tp_sphere(0.1f), {3, 1.1f, -1});
    rig_step(rig, 49);  // a fall of 1 m, and a climb of 0.64 m
    assert_near(position_of(rig, lively).y, 0.74f, 0.01f);
    assert_near(position_of(rig, dead).y, 0.1f, 0.001f);
    rig_step(rig, 2 * SECOND);
    assert_near(position_of(rig, puck).x, 4 * 4 / (2 * 0.5f * G), 0.1f);
}

static void ten_thousand_parts_land_and_sleep_as_one(Rig *rig) {
    rig_begin(rig, tp_world_def_default());
    tp_body block = rig_add(rig, brickwork(25, 20, 20), {0, 5.2f, 0},
                            quat_from_axis_angle(X_AXIS, 0.02f), .mass = 1e5f, .friction = ROUGH);
    tp_body crate = rig_add(rig, box_hull(1, 1, 1), {1, 11, 1}, .mass = 100, .friction = ROUGH);
    rig_step(rig, 3 * SECOND);
    assert_near(position_of(rig, block).y, 5, 0.002f);
    assert_near(position_of(rig, crate).y, 10.5f, 0.003f);
    assert_false(is_awake(rig, block));
}

static tp_shape hollow_cube(float wall) {
    tp_part walls[6];
    for (int i = 0; i < 6; i++) {
        const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS}, axis = axes[i / 2];
        Vec3 size = vec3_add_scaled(vec3(2, 2, 2), axis, wall - 2);
        walls[i] = part_at(tp_box(size.x, size.y, size.z), vec3_scale(axis, i % 2 ? 1 : -1),
                           quat_identity());
    }
    return model_compound(walls, 6);
}

static void a_tumbling_box_keeps_what_rattles_in_it(Rig *rig) {
    const tp_shape box = hollow_cube(0.04f);
    while (rig_next(rig)) {
        tp_shape shape = solid_of_kind(choose_below(rig, "solid", SOLID_KINDS), 0.15f);
        float speed = choose(rig, "speed", 5, 150);
        rig_begin(rig, space());
        tp_body outer = rig_add(rig, box, ZERO, .spin = random_point(&rig->random, 4), .mass = 30,
                                .friction = ROUGH);
        tp_body inner =
            rig_add(rig, shape, ZERO, .velocity = vec3_scale(random_direction(&rig->random), speed),
                    .restitution = 0.7f, .friction = ROUGH);
        const double energy = rig_energy(rig);
        const Vec3 momentum = rig_momentum(rig);
        rig_step(rig, 2 * SECOND);
        assert_at_most(vec3_distance(position_of(rig, inner), position_of(rig, outer)), sqrtf(3));
        assert_at_most(rig_energy(rig), energy);
        assert_vec3_near(rig_momentum(rig), momentum, 1e-3f * speed);
    }
}

static void a_pair_with_several_manifolds_begins_and_ends_once(Rig *rig) {
    tp_world_def def = groundless();
    def.contact_events = def.contact_end_events = true;
    rig_begin(rig, def);
    const tp_part trough[] = {
        part_at(tp_box(2, 0.1f, 2), vec3(0.7f, 0, 0), quat_from_axis_angle(Z_AXIS, 0.7f)),
        part_at(tp_box(2, 0.1f, 2), vec3(-0.7f, 0, 0), quat_from_axis_angle(Z_AXIS, -0.7f))};
    rig_add(rig, model_compound(trough, 2), ZERO, .fixed = true);
    tp_body ball = rig_add(rig, tp_sphere(0.3f), {0, 0.2f, 0});
    size_t begun = 0, ended = 0, count;
    for (int i = 0; i < SECOND; i++) {
        if (i == 50) rig_drive(rig, ball, vec3(0, 5, 0), ZERO);
        rig_step(rig, 1);
        rig_recopy(rig);
        const tp_contact_event *events = tp_world_contact_events(rig->world, &count);
        for (size_t j = 0; j < count; j++) begun += events[j].begins;
        tp_world_contact_end_events(rig->world, &count);
        ended += count;
    }
    assert_int_equal(begun, 1);
    assert_int_equal(ended, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_dumbbell_rolls_downhill_as_its_inertia_says),
        rig_test(nothing_catches_between_flush_parts),
        rig_test(a_plank_stands_in_the_corner_of_two_parts),
        rig_test(each_part_has_its_own_friction_and_bounce),
        rig_test(ten_thousand_parts_land_and_sleep_as_one),
        rig_test(a_tumbling_box_keeps_what_rattles_in_it),
        rig_test(a_pair_with_several_manifolds_begins_and_ends_once),
    };
    return cmocka_run_group_tests(tests, NULL, models_release);
}
