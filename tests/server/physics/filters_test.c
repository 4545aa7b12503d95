// Collision filters.

#include "tests/server/physics/rig.h"

static const tp_filter GHOST = {.category = 2, .mask = 0}, ALOOF = {.group = -1};

static void two_bodies_collide_as_their_categories_masks_and_groups_say(Rig *rig) {
    const struct {
        tp_filter a, b;
        bool collide;
    } cases[] = {
        {{0}, {0}, true},
        {{2, 4, 0}, {4, 2, 0}, true},
        {{2, 4, 0}, {4, 1, 0}, false},
        {{2, 1, 0}, {4, 2, 0}, false},
        {{0}, {2, 1, 0}, true},
        {{0}, {1, 2, 0}, false},
        {{0, 0, -1}, {0, 0, -1}, false},
        {{0, 0, -1}, {0, 0, -2}, true},
        {{2, 0, 3}, {2, 0, 3}, true},
        {{2, 0, 3}, {2, 0, 4}, false},
    };
    while (rig_next(rig)) {
        int i = choose_below(rig, "case", COUNT_OF(cases));
        float speed = choose(rig, "speed", 3, 900);
        rig_begin(rig, space());
        tp_body ball = rig_add(rig, tp_sphere(0.5f), {-2, 0, 0}, .velocity = {speed, 0, 0},
                               .filter = cases[i].a);
        rig_add(rig, tp_box(1, 1, 1), ZERO, .filter = cases[i].b);
        rig_step(rig, SECOND);
        assert_near(velocity_of(rig, ball).x, cases[i].collide ? speed / 2 : speed, 0.01f * speed);
    }
}

static void a_rebound_passes_through_a_sleeper_that_it_may_not_hit(Rig *rig) {
    tp_world_def def = space();
    def.sleep = true;
    rig_begin(rig, def);
    tp_body sleeper = rig_add(rig, tp_box(1, 1, 1), {-2, 0, 0}, .filter = ALOOF);
    rig_add(rig, tp_box(1, 1, 1), {2, 0, 0}, .fixed = true);
    rig_step(rig, SECOND);
    tp_body ball = rig_add(rig, tp_sphere(0.1f), ZERO, .velocity = {600, 0, 0}, .restitution = 1,
                           .filter = ALOOF);
    rig_step(rig, 1);
    assert_near(position_of(rig, ball).x, 2 * 1.4 - 10, 0.01);
    assert_false(is_awake(rig, sleeper));
}

static void a_sleeper_falls_through_a_floor_when_either_changes_its_filter(Rig *rig) {
    while (rig_next(rig)) {
        rig_begin(rig, tp_world_def_default());
        tp_body floor = rig_add(rig, tp_box(9, 1, 9), {0, 3, 0}, .fixed = true, .filter = ALOOF);
        tp_body crate = rig_add(rig, tp_box(1, 1, 1), {0, 4, 0});
        rig_step(rig, SECOND);
        assert_false(is_awake(rig, crate));
        bool of_floor = choose_below(rig, "the floor's", 2);
        assert_true(
            tp_body_set_filter(rig->world, of_floor ? floor : crate, of_floor ? GHOST : ALOOF));
        rig_recopy(rig);
        rig_step(rig, 2 * SECOND);
        assert_near(position_of(rig, crate).y, 0.5, 1e-3);
        tp_body_set_filter(rig->world, crate, GHOST);
        rig_step(rig, SECOND);
        assert_near(position_of(rig, crate).y, 0.5f - G / 2, 0.01);
    }
}

static void an_overlap_that_was_refused_is_undone_once_it_is_allowed(Rig *rig) {
    while (rig_next(rig)) {
        int type = choose_below(rig, "type", 3);
        rig_begin(rig, tp_world_def_default());
        tp_body crate = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0}, .filter = ALOOF);
        tp_body other = rig_add(rig, tp_box(1, 1, 1), {0.8f, 0.5f, 0}, .fixed = type == 1,
                                .kinematic = type == 2, .filter = ALOOF);
        rig_step(rig, SECOND);
        assert_false(is_awake(rig, crate));
        assert_near(position_of(rig, crate).x, 0, 1e-4);
        tp_body changed = choose_below(rig, "the other's", 2) ? other : crate;
        tp_filter filter = {0};
        tp_body_set_filter(rig->world, changed, filter);
        assert_true(tp_body_get_filter(rig->world, changed, &filter));
        assert_true(filter.category == TP_DEFAULT_CATEGORY && filter.mask == TP_ALL_CATEGORIES);
        rig_step(rig, SECOND);
        assert_at_least(position_of(rig, other).x - position_of(rig, crate).x, 0.995);
    }
}

static void count_contact(void *context, const tp_contact *contact) {
    (void)contact;
    ++*(int *)context;
}

static void a_change_of_filter_leaves_other_contacts_as_they_were(Rig *rig) {
    uint64_t hashes[2];
    for (int changes = 0; changes < 2; changes++) {
        rig_begin(rig, earth());
        tp_body low = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0}, .friction = ROUGH);
        rig_add(rig, tp_box(1, 1, 1), {0.2f, 1.5f, 0}, .friction = ROUGH);
        for (int i = 0; i < SECOND; i++) {
            if (changes) tp_body_set_filter(rig->world, low, ALOOF);
            rig_step(rig, 1);
        }
        int contacts = 0;
        tp_world_visit_contacts(rig->world, true, count_contact, &contacts);
        assert_int_equal(contacts, 2);
        hashes[changes] = tp_world_hash(rig->world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static void an_edge_is_not_hidden_by_a_neighbour_that_is_filtered_out(Rig *rig) {
    uint64_t bits[2];
    for (int beside = 0; beside < 2; beside++) {
        rig_begin(rig, space());
        rig_add(rig, tp_box(1, 1, 1), ZERO, .fixed = true);
        rig_add(rig, tp_box(1, 1, 1), {beside ? 1 : 9, 0, 0}, .fixed = true, .filter = GHOST);
        tp_body ball = rig_add(rig, tp_sphere(0.5f), {0.8f, 2, 0}, .velocity = {0, -2, 0});
        rig_step(rig, SECOND);
        // The normal is (0.6, 0.8, 0), and the ball loses its 1.6 m/s along that.
        assert_at_least(velocity_of(rig, ball).x, 0.9);
        tp_world_remove_body(rig->world, (tp_body){1, 1});
        bits[beside] = tp_world_hash(rig->world);
    }
    assert_int_equal(bits[0], bits[1]);
}

static void jointed_bodies_pass_through_each_other_until_the_joint_is_gone(Rig *rig) {
    while (rig_next(rig)) {
        bool collide = choose_below(rig, "collide", 2);
        rig_begin(rig, tp_world_def_default());
        tp_body base = rig_add(rig, tp_box(1, 1, 1), {0, 0.5f, 0}, .fixed = true);
        tp_body crate = rig_add(rig, tp_box(1, 1, 1), {0, 1.5f, 0});
        rig_step(rig, SECOND);
        tp_joint_def def = tp_rope(base, crate, (tp_vec3){0, 0.5f, 0}, (tp_vec3){0, 1.5f, 0});
        def.length = 9;
        def.collide = collide;
        tp_joint rope = tp_world_add_joint(rig->world, &def);
        rig_step(rig, 2 * SECOND);
        assert_near(position_of(rig, crate).y, collide ? 1.5 : 0.5, 1e-3);
        if (collide) continue;
        rig_place(rig, crate, vec3(0.8f, 0.5f, 0));
        rig_step(rig, SECOND);
        assert_near(position_of(rig, crate).x, 0.8, 1e-3);
        tp_world_remove_joint(rig->world, rope);
        rig_step(rig, SECOND);
        assert_at_least(position_of(rig, crate).x, 0.995);
    }
}

static void a_query_sees_only_what_its_filter_lets_it(Rig *rig) {
    rig_begin(rig, earth());
    rig_add(rig, tp_sphere(0.5f), {0, 8, 0}, .sensor = true);
    tp_body self = rig_add(rig, tp_sphere(0.5f), {0, 6, 0}, .filter = {2, 1, 0});
    rig_add(rig, tp_sphere(0.5f), {0, 4, 0}, .filter = {4, 0, 0});
    const struct {
        tp_query_filter filter;
        float top;  // of the first thing from above, or -1
        size_t bodies;
    } cases[] = {
        {{0}, 6.5f, 2},
        {{.sensors = true}, 8.5f, 3},
        {{.ignore = self}, 4.5f, 1},
        {{.ignore = {self.index, self.generation + 1}}, 6.5f, 2},
        {{.mask = 4}, 4.5f, 1},
        {{.mask = 3, .ignore = self}, 0, 0},
        {{.mask = 8}, -1, 0},
    };
    const tp_vec3 from = {0, 10, 0}, down = {0, -1, 0};
    while (rig_next(rig)) {
        int i = choose_below(rig, "case", COUNT_OF(cases));
        tp_query_filter filter = cases[i].filter;
        tp_hit ray = {.distance = 11}, ball = {.distance = 10};
        tp_world_cast_ray_with(rig->world, from, down, 99, filter, &ray);
        tp_world_cast_sphere_with(rig->world, from, 1, down, 99, filter, &ball);
        assert_near(ray.distance, 10 - cases[i].top, 1e-3);
        assert_near(ball.distance, 9 - cases[i].top, 1e-3);
        assert_int_equal(tp_world_overlap_with(rig->world, tp_sphere(9), from, quat_to_tp(lying()),
                                               filter, NULL, 0),
                         cases[i].bodies);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(two_bodies_collide_as_their_categories_masks_and_groups_say),
        rig_test(a_rebound_passes_through_a_sleeper_that_it_may_not_hit),
        rig_test(a_sleeper_falls_through_a_floor_when_either_changes_its_filter),
        rig_test(an_overlap_that_was_refused_is_undone_once_it_is_allowed),
        rig_test(a_change_of_filter_leaves_other_contacts_as_they_were),
        rig_test(an_edge_is_not_hidden_by_a_neighbour_that_is_filtered_out),
        rig_test(jointed_bodies_pass_through_each_other_until_the_joint_is_gone),
        rig_test(a_query_sees_only_what_its_filter_lets_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
