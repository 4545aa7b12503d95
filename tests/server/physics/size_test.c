// What happens at one spot does not depend on the size of its island, or on a blow elsewhere in it.

#include "tests/server/physics/rig.h"

/// Touching cubes of 1 kg and 1 m along the X axis, on the ground.
static void add_wall(Rig *rig, int columns, int courses) {
    for (int y = 0; y < courses; y++)
        for (int x = -columns / 2; x < columns - columns / 2; x++)
            rig_add(rig, tp_box(1, 1, 1), {(float)x, 0.5f + (float)y, 0}, .friction = ROUGH);
}

static void a_dead_weight_stops_on_a_wall_of_any_length(Rig *rig) {
    while (rig_next(rig)) {
        int columns = (int)choose(rig, "columns", 1, 5, 17, 120, 1000);
        float mass = choose(rig, "mass", 1, 40), lowest = INFINITY;
        rig_begin(rig, earth());
        add_wall(rig, columns, 2);
        tp_body weight = rig_add(rig, tp_box(1, 1, 1), {0, 3, 0}, .velocity = {0, -5, 0},
                                 .mass = mass, .friction = ROUGH);
        for (int tick = 0; tick < SECOND / 2; tick++) {
            rig_step(rig, 1);
            lowest = float_min(lowest, position_of(rig, weight).y);
            assert_at_most(velocity_of(rig, weight).y, 0.25);
        }
        assert_near(lowest, 2.5, 0.01);
    }
}

static void an_inelastic_impact_is_shared_evenly_along_a_row(Rig *rig) {
    while (rig_next(rig)) {
        int count = (int)choose(rig, "cubes", 2, 9, 31, 33, 50);
        rig_begin(rig, space());
        tp_body first =
            rig_add(rig, tp_box(0.5f, 0.5f, 0.5f), {-0.6f, 0, 0}, .velocity = {8, 0, 0});
        tp_body last = first;
        for (int i = 0; i < count - 1; i++)
            last = rig_add(rig, tp_box(0.5f, 0.5f, 0.5f), {0.5f * (float)i, 0, 0});
        rig_step(rig, 3);
        float shared = 8 / (float)count;
        assert_near(velocity_of(rig, first).x, shared, 0.05f * shared);
        assert_near(velocity_of(rig, last).x, shared, 0.05f * shared);
    }
}

static void a_cradle_of_any_length_passes_on_a_slow_impact(Rig *rig) {
    while (rig_next(rig)) {
        int count = (int)choose(rig, "balls", 2, 5, 40, 300);
        float speed = choose(rig, "speed", 0.2f, 3);
        rig_begin(rig, space());
        tp_body first = rig_add(rig, tp_sphere(0.25f), {-0.51f, 0, 0}, .velocity = {speed, 0, 0},
                                .restitution = 1);
        tp_body last = first;
        for (int i = 0; i < count - 1; i++)
            last = rig_add(rig, tp_sphere(0.25f), {0.5f * (float)i, 0, 0}, .restitution = 1);
        rig_step(rig, SECOND / 4);
        assert_near(velocity_of(rig, first).x, 0, 0.01f * speed);
        assert_near(velocity_of(rig, last).x, speed, 0.01f * speed);
    }
}

static void a_puck_on_a_wall_keeps_its_speed_while_the_far_end_is_crushed(Rig *rig) {
    while (rig_next(rig)) {
        int columns = (int)choose(rig, "columns", 20, 200, 2000);
        float mass = choose(rig, "mass", 200, 3e4f);
        rig_begin(rig, earth());
        add_wall(rig, columns, 1);
        tp_body puck =
            rig_add(rig, tp_box(0.2f, 0.1f, 0.2f), {8, 1.05f, -0.3f}, .velocity = {0, 0, 2});
        rig_add(rig, tp_sphere(0.4f), {-9, 2, 0}, .velocity = {0, -25, 0}, .mass = mass,
                .friction = ROUGH);
        rig_step(rig, 8);
        assert_near(velocity_of(rig, puck).z, 2, 0.01);
    }
}

/// Past a ratio of about 4 / ln(1 / e)^2, the rattling ends with both at rest.
static void a_shell_stops_on_a_light_bouncy_ball_that_it_pins(Rig *rig) {
    while (rig_next(rig)) {
        float mass = choose(rig, "mass", 0.004f, 0.1f, 2);
        rig_begin(rig, earth());
        rig_add(rig, tp_sphere(0.2f), {0, 0.2f, 0}, .mass = mass, .restitution = 0.5f);
        tp_body shell =
            rig_add(rig, tp_sphere(0.4f), {0, 1.2f, 0}, .velocity = {0, -9, 0}, .mass = 200);
        for (int tick = 0; tick < 12; tick++) {
            rig_step(rig, 1);
            assert_at_most(velocity_of(rig, shell).y, 0.2);
        }
        assert_near(position_of(rig, shell).y, 0.8, 0.005);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(a_dead_weight_stops_on_a_wall_of_any_length),
        rig_test(an_inelastic_impact_is_shared_evenly_along_a_row),
        rig_test(a_cradle_of_any_length_passes_on_a_slow_impact),
        rig_test(a_puck_on_a_wall_keeps_its_speed_while_the_far_end_is_crushed),
        rig_test(a_shell_stops_on_a_light_bouncy_ball_that_it_pins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
