// Each property of contacts holds in islands of 2 to 2,000 bodies, with no speed limited.

#include "tests/server/physics/rig.h"

enum { MAX_BODIES = 2000 };

static int choose_size(Rig *rig) {
    return (int)choose(rig, "bodies", 2, 5, 33, 250, MAX_BODIES);
}

static void assert_one_island(const Rig *rig, int count) {
    uint32_t labels[MAX_BODIES + 8], lowest = TP_NO_ISLAND;
    tp_world_label_islands(rig->world, labels, COUNT_OF(labels));
    int members = 0;
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (lowest == TP_NO_ISLAND) lowest = labels[i];
        members += lowest != TP_NO_ISLAND && labels[i] == lowest;
    }
    assert_at_least(members, count);
}

static void assert_unlimited(const Rig *rig) {
    assert_int_equal(tp_world_counter(rig->world, TP_SPEEDS_LIMITED), 0);
}

/// A wall of unit cubes of 1 kg in two courses, from the origin along X, that has settled. It is
/// one island, and its top is at 2 m.
static void add_wall(Rig *rig, int count) {
    for (int i = 0; i < count; i++) {
        int column = i / 2, course = i % 2;
        rig_add(rig, tp_box(1, 1, 1), {(float)column, 0.5f + (float)course, 0}, .friction = ROUGH);
    }
    rig_step(rig, 4);
    assert_one_island(rig, count);
}

static void a_dead_weight_lands_dead_and_makes_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        add_wall(rig, choose_size(rig));
        float mass = choose(rig, "mass", 0.1f, 20);
        tp_body weight = rig_add(rig, tp_box(0.8f, 1, 0.8f), {0, 2.7f, 0}, .velocity = {0, -8, 0},
                                 .mass = mass, .friction = ROUGH);
        rig_step(rig, 3);
        double energy = rig_energy(rig);
        for (int tick = 0; tick < SECOND / 4; tick++) {
            assert_at_most(speed_of(rig, weight), 0.2);
            assert_near(position_of(rig, weight).y, 2.5, 0.01);
            assert_at_most(rig_energy(rig), energy + 0.01 * 32 * (double)mass);
            rig_step(rig, 1);
        }
        assert_unlimited(rig);
    }
}

static void a_ball_bounces_on_a_stack_by_its_restitution(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        add_wall(rig, choose_size(rig));
        float bounce = choose(rig, "restitution", 0.5f, 1);
        tp_body ball = rig_add(rig, tp_sphere(0.2f), {0, 2.4f, 0}, .velocity = {0, -6, 0},
                               .mass = 0.5f, .restitution = bounce);
        rig_step(rig, 6);
        float rise = velocity_of(rig, ball).y, height = position_of(rig, ball).y - 2.2f;
        assert_near(sqrtf(rise * rise + 2 * G * height), bounce * sqrtf(36 + 0.4f * G), 0.12);
        assert_unlimited(rig);
    }
}

/// The riders are held by friction alone, so they come to one speed with the raft.
static void a_raft_shares_its_momentum_with_all_its_riders(Rig *rig) {
    while (rig_next(rig)) {
        int count = choose_size(rig) - 1;
        tp_world_def def = earth();
        def.ground_friction = 0;
        rig_begin(rig, def);
        tp_body raft = rig_add(rig, tp_box(24, 1, 24), {0, 0.5f, 0}, .velocity = {2, 0, 0},
                               .mass = (float)count, .friction = ROUGH),
                rider = raft;
        for (int i = 0; i < count; i++) {
            int column = i % 45, row = i / 45;  // in rows along the motion, from the middle out
            float x = (float)((column + 22) % 45 - 22), z = (float)(row % 2 ? -row - 1 : row) / 2;
            rider = rig_add(rig, tp_box(0.3f, 0.1f, 0.3f), {0.4f * x, 1.05f, 0.4f * z},
                            .friction = ROUGH);
        }
        rig_step(rig, SECOND / 3);
        assert_near(velocity_of(rig, raft).x, 1, 0.01);
        assert_near(velocity_of(rig, rider).x, 1, 0.01);
        assert_unlimited(rig);
    }
}

static void a_bystander_on_the_wall_keeps_its_speed(Rig *rig) {
    while (rig_next(rig)) {
        int count = choose_size(rig);
        rig_begin(rig, earth());
        add_wall(rig, count);
        tp_body puck =
            rig_add(rig, tp_box(0.1f, 0.1f, 0.1f), {0.4f, 2.05f, -0.3f}, .velocity = {0, 0, 2});
        rig_add(rig, tp_sphere(0.2f), {0, 2.5f, 0}, .velocity = {0, -25, 0}, .mass = 10);
        rig_step(rig, 10);
        assert_vec3_near(velocity_of(rig, puck), vec3(0, 0, 2), 0.02);
        assert_unlimited(rig);
    }
}

static void two_pucks_on_the_wall_exchange_a_slow_speed(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        add_wall(rig, choose_size(rig));
        tp_body first = rig_add(rig, tp_sphere(0.1f), {0, 2.1f, -0.21f}, .velocity = {0, 0, 0.15f},
                                .mass = 0.2f, .restitution = 1);
        tp_body second =
            rig_add(rig, tp_sphere(0.1f), {0, 2.1f, 0}, .mass = 0.2f, .restitution = 1);
        rig_step(rig, 10);
        assert_near(velocity_of(rig, first).z, 0, 3e-3);
        assert_near(velocity_of(rig, second).z, 0.15, 3e-3);
        assert_unlimited(rig);
    }
}

static void any_number_of_riders_keep_their_places_on_a_turntable(Rig *rig) {
    while (rig_next(rig)) {
        int count = choose_size(rig) - 1;
        const Vec3 spin = {0, 0.5f, 0};
        tp_world_def def = earth();
        def.ground_friction = 0;
        rig_begin(rig, def);
        tp_body table = rig_add(rig, tp_box(24, 1, 24), {0, 0.5f, 0}, .spin = spin, .mass = 1e5f,
                                .friction = ROUGH),
                rider = table;
        Vec3 at = ZERO;
        for (int i = 0; i < count; i++) {
            int column = i % 45, row = i / 45;
            at = vec3(0.4f * (float)(column - 22), 1.05f, 0.4f * (float)(row - 22));
            rider = rig_add(rig, tp_box(0.3f, 0.1f, 0.3f), at, .velocity = vec3_cross(spin, at),
                            .spin = spin, .friction = ROUGH);
        }
        rig_step(rig, SECOND);
        assert_one_island(rig, count + 1);
        Vec3 offset = vec3_sub(position_of(rig, rider), position_of(rig, table));
        assert_vec3_near(quat_unrotate(orientation_of(rig, table), offset), vec3(at.x, 0.55f, at.z),
                         5e-3);
        assert_unlimited(rig);
    }
}

static void a_wall_that_was_struck_comes_to_rest_and_sleeps(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        add_wall(rig, choose_size(rig));
        tp_body crate = rig_add(rig, tp_box(0.5f, 0.5f, 0.5f), {0.1f, 2.3f, 0},
                                .velocity = {0, -3, 0}, .friction = ROUGH);
        rig_step(rig, 3 * SECOND / 2);
        assert_int_equal(tp_world_moved_bodies(rig->world, NULL, 0), 0);
        assert_vec3_near(position_of(rig, crate), vec3(0.1f, 2.25f, 0), 5e-3);
        assert_unlimited(rig);
    }
}

static void a_shot_along_the_wall_makes_no_energy(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        add_wall(rig, choose_size(rig));
        rig_add(rig, tp_sphere(0.2f), {-1, 1.3f, 0.2f}, .velocity = {30, 0, 0}, .mass = 2,
                .friction = ROUGH, .restitution = 0.3f);
        double least = rig_energy(rig);
        for (int tick = 0; tick < SECOND / 3; tick++) {
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), least + 9);  // a hundredth of the shot's
            least = fmin(least, rig_energy(rig));
        }
        assert_unlimited(rig);
    }
}

static void the_fastest_bullet_does_not_tunnel_through_the_wall(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, earth());
        add_wall(rig, choose_size(rig));
        tp_body bullet = rig_add(rig, tp_sphere(0.01f), {0.1f, 0.5f, -3},
                                 .velocity = {0, 0, TP_MAX_SPEED}, .mass = 0.002f);
        for (int tick = 0; tick < 5; tick++) {
            rig_step(rig, 1);
            assert_at_most(position_of(rig, bullet).z, -0.5f + 2 * TICK * (float)(tick + 1));
        }
        assert_unlimited(rig);
    }
}

/// Every body is one contact from the plate, so that this tests their number and not a chain's
/// length.
static void a_plate_shares_its_momentum_with_all_that_it_strikes(Rig *rig) {
    while (rig_next(rig)) {
        int count = choose_size(rig) - 1;
        rig_begin(rig, space());
        tp_body plate = rig_add(rig, tp_box(1, 50, 50), {-0.8f, 0, 0}, .velocity = {6, 0, 0},
                                .mass = (float)count),
                last = plate;
        for (int i = 0; i < count; i++) {
            int ring = (i + count % 2 + 2) / 2 - count % 2;  // in opposite pairs, about any odd one
            float reach = (i % 2 ? 0.7f : -0.7f) * sqrtf((float)ring), angle = 1.2f * (float)ring;
            last = rig_add(rig, tp_sphere(0.1f), {0, reach * cosf(angle), reach * sinf(angle)});
        }
        rig_step(rig, 6);
        assert_near(velocity_of(rig, plate).x, 3, 0.06);
        assert_near(velocity_of(rig, last).x, 3, 0.06);
        assert_near(rig_momentum(rig).x, 6 * count, 1e-3 * count);
        assert_unlimited(rig);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_dead_weight_lands_dead_and_makes_no_energy),
        rig_test(a_ball_bounces_on_a_stack_by_its_restitution),
        rig_test(a_raft_shares_its_momentum_with_all_its_riders),
        rig_test(a_bystander_on_the_wall_keeps_its_speed),
        rig_test(two_pucks_on_the_wall_exchange_a_slow_speed),
        rig_test(any_number_of_riders_keep_their_places_on_a_turntable),
        rig_test(a_wall_that_was_struck_comes_to_rest_and_sleeps),
        rig_test(a_shot_along_the_wall_makes_no_energy),
        rig_test(the_fastest_bullet_does_not_tunnel_through_the_wall),
        rig_test(a_plate_shares_its_momentum_with_all_that_it_strikes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
