// What shots, pushes and blasts do to bonds.

#include "tests/server/physics/bonds/walls.h"

static tp_body fire(Rig *rig, Vec3 from, Vec3 velocity, float mass, float radius) {
    return rig_add(rig, tp_sphere(radius), from, .velocity = velocity, .mass = mass,
                   .friction = ROUGH, .restitution = 0.1f);
}

static void a_blow_counts_as_spread_over_a_sixtieth_of_a_second_at_any_rate(Rig *rig) {
    while (rig_next(rig)) {
        tp_world_def def = space();
        def.steps_per_second = (int)choose(rig, "rate", 30, 60, 240);
        def.iterations = (int)choose(rig, "substeps", 4, 32);
        const float cubes = choose(rig, "cubes", 1, 30), margin = choose(rig, "margin", 0.9f, 1.1f),
                    impulse = 500;
        rig_begin(rig, def);
        // Along the beam's axis, on a lip at each side of its end.
        const float mortar = margin * impulse * 60 / AREA;
        add_beam(rig, (int)cubes - 1, vec3(0, -1, 0), mortar);
        const tp_body end = rig_add(rig, tp_box(2, EDGE, EDGE), {0, -cubes * EDGE, 0}, .mass = MASS,
                                    .mortar = mortar);
        for (int side = -1; side < 2; side += 2)
            rig_add(rig, tp_sphere(0.1f), {0.7f * (float)side, 1 - cubes * EDGE, 0},
                    .velocity = {0, -10, 0}, .mass = impulse / 20);
        rig_step(rig, def.steps_per_second / 4);
        assert_int_equal(is_anchored(rig, end), margin > 1);
        assert_int_equal(tp_world_bond_count(rig->world), (int)cubes - (margin < 1));
        // A bond that fails passes on no more than it could bear.
        assert_between(-rig_momentum(rig).y, margin > 1 ? -1 : (0.99f - margin) * impulse,
                       margin > 1 ? 1 : impulse);
    }
}

static void a_blow_on_a_cantilever_breaks_the_nearest_bond_that_it_overloads(Rig *rig) {
    enum { CUBES = 20 };
    const float impulse = 20, lever = 7 * EDGE;
    rig_begin(rig, space());
    const tp_body tip = add_beam(rig, CUBES, X_AXIS, impulse * 60 * lever / MODULUS);
    rig_add(rig, tp_sphere(0.1f), {CUBES * EDGE, 0.5f, 0}, .velocity = {0, -10, 0},
            .mass = impulse / 10);
    rig_step(rig, 5);
    assert_int_equal(tp_body_list_piece(rig->world, tip, NULL, 0), 8);
    assert_int_equal(tp_world_bond_count(rig->world), CUBES - 1);
    assert_int_equal(tp_world_counter(rig->world, TP_BONDS_BROKEN_LATE), 0);
}

static void a_shell_holes_a_wall_and_the_rest_stands(Rig *rig) {
    while (rig_next(rig)) {
        const float stone = choose(rig, "stone", 100, 550);
        choose_below(rig, "trial", 6);
        Stones wall = {0};
        rig_begin(rig, tp_world_def_default());
        add_wall(rig, &wall, ZERO, 14, 12, stone, 300 * stone);
        const Vec3 from = vec3_add(vec3(0, 3, 2.5f), random_point(&rig->random, 1.2f));
        const tp_body shell = fire(
            rig, from, vec3_add(vec3(0, 0, -50), random_point(&rig->random, 5)), 2 * stone, 0.4f);
        const double energy = rig_energy(rig);
        for (int i = 0; i < SECOND; i++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 1.0001 * energy);
        }
        assert_at_most(position_of(rig, shell).z, -3);
        rig_step(rig, 2 * SECOND);
        assert_between(count_moved(rig, &wall, 0.3f), 2, 12);
        for (int i = 0; i < wall.count; i++)
            if (fabsf(wall.homes[i].x - from.x) > 3.5f)
                assert_true(is_anchored(rig, wall.bodies[i]));
    }
}

static void a_shell_drives_keystones_into_a_round_tower(Rig *rig) {
    while (rig_next(rig)) {
        choose_below(rig, "trial", 4);
        Stones ring = {0};
        rig_begin(rig, tp_world_def_default());
        add_ring(rig, &ring, 3, 20, 14, 2e5f);
        const tp_body shell = fire(rig, vec3_add(vec3(0, 3, 5), random_point(&rig->random, 0.5f)),
                                   vec3(0, 0, -50), 800, 0.4f);
        rig_step(rig, SECOND / 4);
        assert_at_most(position_of(rig, shell).z, 2);
        rig_step(rig, 2 * SECOND);
        assert_between(count_moved(rig, &ring, 0.3f), 2, 30);
    }
}

static void a_light_shot_leaves_a_wall_whole(Rig *rig) {
    Stones wall = {0};
    rig_begin(rig, tp_world_def_default());
    add_wall(rig, &wall, ZERO, 10, 8, 550, 2e5f);
    const size_t bonds = tp_world_bond(rig->world, NULL, NULL);
    const tp_body shot = fire(rig, vec3(0.2f, 3.3f, 2), vec3(0, 0, -20), 1.5f, 0.2f);
    rig_step(rig, SECOND / 4);
    assert_near(velocity_of(rig, shot).z, 2, 0.01f);
    assert_int_equal(tp_world_bond_count(rig->world), bonds);
}

static void a_blow_passes_through_a_loose_stone_to_the_bond_behind_it(Rig *rig) {
    rig_begin(rig, space());
    const tp_body stone = add_beam(rig, 1, Y_AXIS, 1e5f);
    add_cube(rig, {-EDGE, EDGE + 0.01f, 0});
    rig_add(rig, tp_sphere(0.2f), {-1.5f, EDGE, 0}, .velocity = {30, 0, 0}, .mass = MASS);
    rig_step(rig, 10);
    assert_false(is_anchored(rig, stone));
    assert_at_least(rig_momentum(rig).x, 0.7f * 30 * MASS);
}

static void a_wall_that_bursts_in_space_keeps_its_momentum_and_gains_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        const float mortar = choose(rig, "mortar", 1e3f, 3e4f, 2e5f);
        choose_below(rig, "trial", 3);
        Stones wall = {0};
        rig_begin(rig, space());
        add_wall(rig, &wall, ZERO, 6, 8, 100, mortar);
        fire(rig, vec3_add(vec3(0, 2, 3), random_point(&rig->random, 1)),
             vec3_add(vec3(0, 0, -40), random_point(&rig->random, 8)), 300, 0.4f);
        const Vec3 momentum = rig_momentum(rig), angular = rig_angular_momentum(rig);
        double energy = rig_energy(rig);
        const double slack = 1e-3 * energy;
        for (int i = 0; i < SECOND; i++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), energy + slack);
            energy = rig_energy(rig);
        }
        assert_at_most(tp_body_list_piece(rig->world, wall.bodies[0], NULL, 0), wall.count - 2);
        assert_vec3_near(rig_momentum(rig), momentum, 1e-4f * vec3_length(momentum));
        assert_vec3_near(rig_angular_momentum(rig), angular, 0.25f * vec3_length(momentum));
    }
}

static void a_push_tears_a_stone_off_at_once_or_is_taken_by_the_anchor(Rig *rig) {
    while (rig_next(rig)) {
        const float times = choose(rig, "times the strength", 0.8f, 3), bearable = 1e5f * AREA / 60;
        rig_begin(rig, space());
        const tp_body stone = add_beam(rig, 1, Y_AXIS, 1e5f);
        rig_push(rig, stone, vec3(0, times * bearable, 0), vec3(0, EDGE, 0));
        assert_near(velocity_of(rig, stone).y, fmaxf(times - 1, 0) * bearable / MASS, 0.01f);
        size_t count;
        for (size_t step = 0; step < 3; step++) {
            tp_world_broken_bonds(rig->world, &count);
            assert_int_equal(count, step == 1 && times > 1);
            rig_step(rig, 1);
        }
    }
}

static void a_blast_blows_a_panel_out_of_a_wall_unless_its_mortar_is_strong(Rig *rig) {
    while (rig_next(rig)) {
        const float mortar = choose(rig, "mortar", 1e5f, 1e8f);
        Stones wall = {0};
        rig_begin(rig, tp_world_def_default());
        add_wall(rig, &wall, ZERO, 20, 14, 100, mortar);
        tp_world_blast(rig->world, (tp_vec3){0, 3, 2}, 4, 3000);
        rig_step(rig, SECOND);
        assert_between(count_moved(rig, &wall, 1), mortar < 1e6f ? 10 : 0, mortar < 1e6f ? 150 : 0);
    }
}

/// The stones are 0.5 m thick, so no two centres can be closer than that.
static void the_rubble_of_a_blast_comes_to_rest_with_no_stone_inside_another(Rig *rig) {
    while (rig_next(rig)) {
        const float impulse = choose(rig, "impulse", 2000, 5000, 10000);
        Stones wall = {0};
        rig_begin(rig, tp_world_def_default());
        add_wall(rig, &wall, ZERO, 10, 10, 550, 1.5e5f);
        tp_world_blast(rig->world, (tp_vec3){0, 0.4f, 1.5f}, 6, impulse);
        rig_step(rig, 8 * SECOND);
        assert_at_least(count_moved(rig, &wall, 0.3f), 10);
        for (int i = 0; i < wall.count; i++)
            for (int j = 0; j < i; j++)
                assert_at_least(vec3_distance(position_of(rig, wall.bodies[i]),
                                              position_of(rig, wall.bodies[j])),
                                0.49f);
    }
}

static void a_tower_with_half_a_footing_falls_that_way_and_bursts(Rig *rig) {
    Stones ring = {0};
    rig_begin(rig, tp_world_def_default());
    add_ring(rig, &ring, 1.2f, 8, 30, 1e5f);
    for (int i = 0; i < 3 * 8; i++)
        if (ring.homes[i].x > -0.5f) tp_world_remove_body(rig->world, ring.bodies[i]);
    const tp_body top = ring.bodies[ring.count - 1];
    for (int i = 0; i < 5 * SECOND && position_of(rig, top).x < 4; i++) rig_step(rig, 1);
    assert_at_least(tp_body_list_piece(rig->world, top, NULL, 0), 4 * 8);
    rig_step(rig, 4 * SECOND);
    assert_at_least(position_of(rig, top).x, 8);
    assert_at_most(tp_body_list_piece(rig->world, top, NULL, 0), 2 * 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_blow_counts_as_spread_over_a_sixtieth_of_a_second_at_any_rate),
        rig_test(a_blow_on_a_cantilever_breaks_the_nearest_bond_that_it_overloads),
        rig_test(a_shell_holes_a_wall_and_the_rest_stands),
        rig_test(a_shell_drives_keystones_into_a_round_tower),
        rig_test(a_light_shot_leaves_a_wall_whole),
        rig_test(a_blow_passes_through_a_loose_stone_to_the_bond_behind_it),
        rig_test(a_wall_that_bursts_in_space_keeps_its_momentum_and_gains_no_energy),
        rig_test(a_push_tears_a_stone_off_at_once_or_is_taken_by_the_anchor),
        rig_test(a_blast_blows_a_panel_out_of_a_wall_unless_its_mortar_is_strong),
        rig_test(the_rubble_of_a_blast_comes_to_rest_with_no_stone_inside_another),
        rig_test(a_tower_with_half_a_footing_falls_that_way_and_bursts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
