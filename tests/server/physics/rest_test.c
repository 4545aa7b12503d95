// Rest is rest. Sleep is off here, so that it hides nothing.

#include "tests/server/physics/reference.h"

enum { MOST_PARTS = 64 };

typedef struct {
    Solid solids[MOST_PARTS];
    int count;
} Structure;

static void structure_add(Structure *structure, Solid solid) {
    assert_true(structure->count < MOST_PARTS);
    if (solid.friction == 0) solid.friction = ROUGH;
    structure->solids[structure->count++] = solid;
}

static Structure stack_of(int count, Vec3 size, Vec3 foot) {
    Structure stack = {0};
    for (int i = 0; i < count; i++)
        structure_add(&stack, (Solid){.shape = tp_box(size.x, size.y, size.z),
                                      vec3_add_scaled(foot, Y_AXIS, ((float)i + 0.5f) * size.y)});
    return stack;
}

/// After 3 s each part is within `tolerance` of its place, and in 2 s more it moves a tenth of
/// that.
static void check_stands(Rig *rig, tp_world_def def, const Structure *structure, float tolerance) {
    tp_body bodies[MOST_PARTS] = {0};
    Vec3 settled[MOST_PARTS] = {0};
    rig_begin(rig, def);
    for (int i = 0; i < structure->count; i++) bodies[i] = rig_add_solid(rig, structure->solids[i]);
    rig_step(rig, 3 * SECOND);
    for (int i = 0; i < structure->count; i++) settled[i] = position_of(rig, bodies[i]);
    rig_step(rig, 2 * SECOND);
    for (int i = structure->count - 1; i >= 0; i--) {
        assert_vec3_near(position_of(rig, bodies[i]), structure->solids[i].at, tolerance);
        assert_vec3_near(position_of(rig, bodies[i]), settled[i], tolerance / 10);
        assert_at_most(speed_of(rig, bodies[i]), tolerance / 2);
    }
}

static void tall_stacks_stand(Rig *rig) {
    const struct {
        int count;
        Vec3 size;
    } stacks[] = {{50, {1, 1, 1}},        {20, {0.05f, 0.05f, 0.05f}}, {10, {0.01f, 0.01f, 0.01f}},
                  {40, {2, 0.04f, 0.3f}}, {15, {20, 20, 20}},          {4, {0.2f, 1, 0.2f}}};
    while (rig_next(rig)) {
        int which = choose_below(rig, "stack", COUNT_OF(stacks));
        Vec3 size = stacks[which].size;
        Structure stack = stack_of(stacks[which].count, size, ZERO);
        check_stands(rig, earth(), &stack, 0.005f * size.y * (float)stack.count);
    }
}

static void an_untidy_stack_stands_in_any_order_of_its_bodies(Rig *rig) {
    Structure stack = stack_of(15, vec3(1, 1, 1), ZERO);
    for (int i = 0; i < stack.count; i++) {
        stack.solids[i].at.x = random_between(&rig->random, -0.05f, 0.05f);
        stack.solids[i].turn = quat_mul(
            quat_from_axis_angle(Y_AXIS, random_between(&rig->random, 0, PI)), cube_turn(i));
    }
    while (rig_next(rig)) {
        choose_below(rig, "order", 6);
        check_stands(rig, earth(), &stack, 0.03f);
        for (uint32_t i = 1; i < (uint32_t)stack.count; i++) {
            Solid *other = &stack.solids[random_below(&rig->random, i + 1)], moved = *other;
            *other = stack.solids[i];
            stack.solids[i] = moved;
        }
    }
}

static void heavy_bodies_stand_on_light_ones(Rig *rig) {
    while (rig_next(rig)) {
        Structure stack = stack_of((int)choose(rig, "light cubes", 1, 4), vec3(1, 1, 1), ZERO);
        float size = choose(rig, "size", 1, 3);
        structure_add(
            &stack, (Solid){.shape = tp_box(size, size, size),
                            {choose(rig, "off centre", 0, 0.1f), (float)stack.count + size / 2, 0},
                            .mass = choose(rig, "mass", 100, 1000)});
        check_stands(rig, earth(), &stack, 0.02f);
    }
}

static void a_heavy_slab_stands_on_four_light_legs(Rig *rig) {
    while (rig_next(rig)) {
        Structure table = {0};
        float height = choose(rig, "height", 0.3f, 1);
        for (int i = 0; i < 4; i++)
            structure_add(&table, (Solid){.shape = tp_box(0.3f, height, 0.3f),
                                          quat_rotate(cube_turn(i), vec3(1, height / 2, 1))});
        structure_add(&table, (Solid){.shape = tp_box(3, 0.4f, 3),
                                      {0.1f, height + 0.2f, 0},
                                      .mass = choose(rig, "mass", 10, 1000)});
        check_stands(rig, earth(), &table, 0.01f);
    }
}

static void stacks_stand_under_strong_and_weak_gravity(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = earth();
        def.gravity.y = -choose(rig, "gravity", 0.1f, 100, TP_MAX_ACCELERATION);
        float size = choose(rig, "size", 0.2f, 1);
        Structure stack = stack_of(6, vec3(size, size, size), ZERO);
        check_stands(rig, def, &stack, 0.03f * size);
    }
}

static void a_stack_stands_far_from_the_origin(Rig *rig) {
    while (rig_next(rig)) {
        float far = choose(rig, "distance", 1000, 3900), size = choose(rig, "size", 0.2f, 1);
        Vec3 foot = {far, choose(rig, "height", 0, 1000), -far};
        Structure stack = stack_of(10, vec3(size, size, size), foot);
        if (foot.y > 0)
            structure_add(&stack,
                          (Solid){.shape = tp_box(9, 2, 9), vec3_sub(foot, Y_AXIS), .fixed = true});
        check_stands(rig, earth(), &stack, 0.05f * size);
    }
}

static void a_pyramid_stands(Rig *rig) {
    Structure pyramid = {0};
    for (int level = 0; level < 10; level++)
        for (int i = 0; i < 10 - level; i++)
            structure_add(&pyramid,
                          (Solid){.shape = tp_box(1, 1, 1),
                                  {(float)i + 0.5f * (float)level, 0.5f + (float)level, 0}});
    check_stands(rig, earth(), &pyramid, 0.01f);
}

static void a_crib_of_planks_or_of_logs_stands(Rig *rig) {
    while (rig_next(rig)) {
        tp_shape shape = choose_below(rig, "logs", 2) ? tp_capsule(0.1f, 2) : tp_box(0.2f, 2, 0.3f);
        Quat facing = quat_from_axis_angle(Y_AXIS, choose(rig, "facing", 0, 0.39f, 1.3f));
        Structure crib = {0};
        for (int level = 0; level < 8; level++)
            for (int side = 0; side < 2; side++) {
                Quat yaw = quat_mul(facing, cube_turn(level % 2 + 2 * side));
                structure_add(&crib,
                              (Solid){.shape = shape,
                                      quat_rotate(yaw, vec3(0, 0.1f + 0.2f * (float)level, 0.7f)),
                                      quat_mul(yaw, lying())});
            }
        check_stands(rig, earth(), &crib, 0.01f);
    }
}

static void add_leaning_cards(Structure *house, Vec3 foot, Solid card) {
    for (int side = 0; side < 2; side++) {
        card.at =
            vec3_add(foot, quat_rotate(cube_turn(2 * side), vec3(reach_along(card, X_AXIS),
                                                                 reach_along(card, Y_AXIS), 0)));
        Solid placed = card;
        placed.turn = quat_mul(cube_turn(2 * side), card.turn);
        structure_add(house, placed);
    }
}

static void a_house_of_cards_stands(Rig *rig) {
    while (rig_next(rig)) {
        int storeys = (int)choose(rig, "storeys", 1, 2, 4);
        const Solid card = {.shape = tp_box(0.01f, 1, 0.6f),
                            .turn = quat_from_axis_angle(Z_AXIS, 0.35f),
                            .friction = 0.9f};
        const float height = 2 * reach_along(card, Y_AXIS), pitch = 0.8f;
        Structure house = {0};
        for (int storey = 0; storey < storeys; storey++)
            for (int i = 0; i < storeys - storey; i++) {
                Vec3 foot = {((float)i + 0.5f * (float)storey) * pitch,
                             (float)storey * (height + 0.01f), 0};
                add_leaning_cards(&house, foot, card);
                if (storey > 0)
                    structure_add(&house, (Solid){.shape = tp_box(pitch - 5e-4f, 0.01f, 0.6f),
                                                  vec3_add_scaled(foot, Y_AXIS, -0.005f),
                                                  .friction = 0.9f});
            }
        check_stands(rig, earth(), &house, 0.02f);
    }
}

/// Block k from the top may stick out by 1 / 2k of its length.
static void an_overhang_stands_just_short_of_the_harmonic_limit_and_falls_beyond_it(Rig *rig) {
    while (rig_next(rig)) {
        float share = choose(rig, "share of the limit", 0.9f, 1.1f);
        Structure stack = stack_of(6, vec3(1, 0.2f, 0.5f), ZERO);
        for (int i = 1; i < 6; i++)
            stack.solids[i].at.x = stack.solids[i - 1].at.x + share / (float)(2 * (6 - i));
        if (share < 1) {
            check_stands(rig, earth(), &stack, 0.015f);
            continue;
        }
        rig_begin(rig, tp_world_def_default());
        tp_body top = {0};
        for (int i = 0; i < 6; i++) top = rig_add_solid(rig, stack.solids[i]);
        rig_step(rig, 4 * SECOND);
        assert_at_most(position_of(rig, top).y, 0.8);
    }
}

static void nothing_creeps_on_a_slope_that_holds_it(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = earth();
        float slope = choose(rig, "slope", 0, 0.2f, 0.5f), gravity = choose(rig, "gravity", G, 200);
        def.gravity = to_tp(vec3_scale(vec3(sinf(slope), -cosf(slope), 0), gravity));
        rig_begin(rig, def);
        rig_add(rig, tp_box(1, 0.3f, 1), {0, 0.15f, 0}, .friction = ROUGH);
        tp_body top = rig_add(rig, tp_box(0.7f, 0.3f, 0.7f), {0, 0.45f, 0.1f},
                              quat_from_axis_angle(Y_AXIS, 0.4f), .friction = ROUGH);
        rig_step(rig, 2 * SECOND);
        Solid settled = solid_now(rig, top, (Solid){0});
        rig_step(rig, 60 * SECOND);
        // At this rate, a millimetre and a twentieth of a degree in an hour.
        assert_vec3_near(position_of(rig, top), settled.at, 1e-3 / 60);
        assert_at_most(angle_between(orientation_of(rig, top), settled.turn), 1e-3 / 60);
    }
}

static void a_dropped_body_comes_to_rest_on_the_surface(Rig *rig) {
    while (rig_next(rig)) {
        float size = choose(rig, "size", 0.03f, 1, 10);
        Solid solid = {.shape = random_shape(&rig->random, TP_BOX, size / 3, size),
                       {0, size + 0.5f, 0},
                       random_orientation(&rig->random),
                       .friction = ROUGH};
        solid.mass = choose(rig, "mass", TP_MIN_MASS, 1, TP_MAX_MASS);
        solid.restitution = choose(rig, "restitution", 0, 0.5f);
        rig_begin(rig, earth());
        tp_body body = rig_add_solid(rig, solid);
        rig_step(rig, 15 * SECOND);
        solid = solid_now(rig, body, solid);
        assert_near(solid.at.y, reach_along(solid, Y_AXIS), 1e-3);
        assert_at_most(vec3_length(solid.velocity) + size * vec3_length(solid.spin), 1e-3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(tall_stacks_stand),
        rig_test(an_untidy_stack_stands_in_any_order_of_its_bodies),
        rig_test(heavy_bodies_stand_on_light_ones),
        rig_test(a_heavy_slab_stands_on_four_light_legs),
        rig_test(stacks_stand_under_strong_and_weak_gravity),
        rig_test(a_stack_stands_far_from_the_origin),
        rig_test(a_pyramid_stands),
        rig_test(a_crib_of_planks_or_of_logs_stands),
        rig_test(a_house_of_cards_stands),
        rig_test(an_overhang_stands_just_short_of_the_harmonic_limit_and_falls_beyond_it),
        rig_test(nothing_creeps_on_a_slope_that_holds_it),
        rig_test(a_dropped_body_comes_to_rest_on_the_surface),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
