// Machines that are struck hard make no energy.

#include "tests/server/physics/joint_rig.h"

/// It goes round and round, and meets the post aslant from each side in turn.
static void an_elastic_ball_that_whirls_on_a_rod_bounces_no_faster(Rig *rig) {
    while (rig_next(rig)) {
        float offset = choose(rig, "offset", -0.6f, 0.6f);
        rig_begin(rig, space());
        tp_body ball = rig_add(rig, tp_sphere(0.5f), {4, 0, 0}, .velocity = {0, 150, 0}, .mass = 10,
                               .restitution = 1);
        rig_add(rig, tp_sphere(0.5f), {-4 - offset, 0, 0}, .fixed = true);
        rig_join(rig, tp_rod(WORLD, ball, ORIGIN, XYZ(4, 0, 0)));
        rig_step(rig, 1);
        for (int tick = 0; tick < 2 * SECOND; tick++) {
            double before = rig_energy(rig);
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig), 1.001 * before);
        }
    }
}

/// On two rods, which hold it to a circle of 4 m round (x, 0, 0).
static void add_elastic_bob(Rig *rig, float x, float angle, float speed) {
    const Vec3 out = vec3(cosf(angle), sinf(angle), 0), at = vec3(x + 4 * out.x, 4 * out.y, 0);
    tp_body ball = rig_add(rig, tp_sphere(0.5f), at, .mass = 10, .restitution = 1,
                           .velocity = {-speed * out.y, speed * out.x, 0});
    rig_join(rig, tp_rod(WORLD, ball, XYZ(x, 0, -1.5f), to_tp(at)));
    rig_join(rig, tp_rod(WORLD, ball, XYZ(x, 0, 1.5f), to_tp(at)));
}

static void assert_no_step_gains(Rig *rig, int steps) {
    const double start = rig_energy(rig);
    for (int tick = 0; tick < steps; tick++) {
        double before = rig_energy(rig);
        rig_step(rig, 1);
        assert_at_most(rig_energy(rig) - before, 0.005 * start);
    }
}

/// Their circles close in slowly, so the contact wedges them against their rods, and then lets go
/// of a great load.
static void elastic_balls_that_wedge_each_other_on_rods_bounce_no_faster(Rig *rig) {
    for (int trial = 0; trial < 1200; trial++) {
        tp_world_def def = space();
        def.iterations = 16;
        rig_begin(rig, def);
        add_elastic_bob(rig, 0, -0.13f, -22);
        const float angle = -random_scale(&rig->random, 0.15f, 0.2f);
        add_elastic_bob(rig, 1.01f, angle, -random_scale(&rig->random, 80, 130));
        assert_no_step_gains(rig, 4);
    }
}

static void a_ball_that_is_pushed_hard_into_a_post_bounces_no_faster(Rig *rig) {
    for (int trial = 0; trial < 400; trial++) {
        rig_begin(rig, space());
        rig_add(rig, tp_box(0.2f, 0.2f, 3.2f), {-3.1f, 0.3f, 0}, .fixed = true);
        add_elastic_bob(rig, 0, 2.572f, random_scale(&rig->random, 90, 120));
        add_elastic_bob(rig, 1.01f, 2.751f, random_scale(&rig->random, 45, 70));
        assert_no_step_gains(rig, 1);
    }
}

static void wedged_balls_that_are_parting_push_each_other_no_more(Rig *rig) {
    for (int trial = 0; trial < 400; trial++) {
        rig_begin(rig, space());
        add_elastic_bob(rig, 0, -0.200f, 8.8f * random_scale(&rig->random, 0.8f, 1.2f));
        add_elastic_bob(rig, 1.01f, -0.282f, 28.0f * random_scale(&rig->random, 0.8f, 1.2f));
        assert_no_step_gains(rig, 2);
    }
}

static void a_shell_that_strikes_a_taut_chain_makes_no_energy(Rig *rig) {
    enum { LINKS = 16 };
    for (int shot = 0; shot < 24; shot++) {
        rig_begin(rig, air());
        tp_body last = WORLD;
        for (int i = 0; i <= LINKS; i++) {
            const float top = -0.4f * (float)i;
            tp_body link = i < LINKS ? rig_add(rig, tp_capsule(0.06f, 0.25f), {0, top - 0.2f, 0},
                                               .mass = 2, .friction = ROUGH)
                                     : rig_add(rig, tp_sphere(1), {0, top - 1, 0}, .mass = 2000);
            rig_join(rig, tp_ball(last, link, XYZ(0, top, 0)));
            last = link;
        }
        rig_step(rig, 3);
        Vec3 from = vec3_add(vec3(-2, -3, 0), random_point(&rig->random, 0.4f));
        rig_add(rig, tp_sphere(0.4f), from, .velocity = {50, -20, 0}, .mass = 200,
                .friction = ROUGH, .restitution = 0.1f);
        for (int tick = 0; tick < 6; tick++) {
            double before = rig_energy(rig);
            rig_step(rig, 1);
            assert_at_most(rig_energy(rig) - before, 500);  // of the shell's 290 kJ
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(an_elastic_ball_that_whirls_on_a_rod_bounces_no_faster),
        rig_test(elastic_balls_that_wedge_each_other_on_rods_bounce_no_faster),
        rig_test(a_ball_that_is_pushed_hard_into_a_post_bounces_no_faster),
        rig_test(wedged_balls_that_are_parting_push_each_other_no_more),
        rig_test(a_shell_that_strikes_a_taut_chain_makes_no_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
