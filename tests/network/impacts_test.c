#include "tests/network/worlds.h"

/// Returns how many the client is given in that time, with the first of them.
static size_t listen(Rig *rig, RigClient *client, int ticks, Impact *first) {
    size_t count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        rig_run(rig, 1);
        double view_tick = client_session_view_tick(client->session, rig->now);
        for (Impact impact; client_session_take_impact(client->session, view_tick, &impact);) {
            assert_between(view_tick - (double)impact.tick, 0, 2);
            if (count++ == 0) *first = impact;
        }
    }
    return count;
}

static void a_falling_cube_is_heard_where_when_and_as_hard_as_it_lands(void **state) {
    (void)state;
    Scene scene = empty_scene();
    add_cube(&scene, vec3(3, 20.5f, -2))->mass = 5;
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    Impact impact = {0};
    assert_at_least(listen(rig, client, SECONDS(4), &impact), 1);
    assert_int_equal(impact.kind, IMPACT_GROUND);
    assert_vec3_near(impact.position, vec3(3, 0, -2), 0.8);
    assert_near(impact.tick, 60 * sqrt(2 * 20 / 9.81), 1.5);
    assert_near(impact.impulse, 5 * sqrt(2 * 9.81 * 20), 15);
    rig_destroy(rig);
}

static void a_wall_that_stands_is_silent_and_a_shot_that_hits_it_is_named(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = rig_join(rig, GOOD_LINK);
    Impact impact = {0};
    assert_int_equal(listen(rig, client, SECONDS(2), &impact), 0);
    Vec3 before_a_cube = vec3_add(game_entity_state(&rig->game, 20).pose.position, vec3(0, 0, 9));
    client_session_set_camera(client->session, (Pose){before_a_cube, quat_identity()});
    assert_true(client_session_fire(client->session, SHOT_LASER, rig->now));
    assert_at_least(listen(rig, client, SECONDS(1), &impact), 1);
    assert_int_equal(impact.kind, SHOT_LASER);
    assert_near(impact.impulse, 0.1 * 100 * 1.1, 2);
    rig_destroy(rig);
}

static void a_keg_is_heard_where_it_bursts_and_by_its_size_and_is_gone(void **state) {
    (void)state;
    Scene scene = empty_scene();
    add_cube(&scene, vec3(3, 0.5f, -2));
    scene.bodies.items[0].explosive = (Explosive){{10, .pressure = 1e8f}, 6, 8, .fuse = SECONDS(2)};
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    Impact impact = {0};
    assert_int_equal(listen(rig, client, SECONDS(3), &impact), 1);
    assert_int_equal(impact.kind, IMPACT_BLAST);
    assert_vec3_near(impact.position, vec3(3, 0.5f, -2), 0.06);
    assert_near(cbrtf(impact.impulse), 10, 0.4);
    assert_int_equal(rig_view(rig, client)->body_count, 0);
    rig_destroy(rig);
}

static void a_player_hears_their_own_hit_in_a_din_on_a_full_link(void **state) {
    (void)state;
    Rig *rig = rig_from(bouncing_scene(30), (SessionsConfig){.kbit_s = 128}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    Quat down = quat_from_axis_angle(vec3(1, 0, 0), -PI / 2);
    client_session_set_camera(client->session, (Pose){{0, 30, 40}, down});
    rig_run(rig, SECONDS(3));
    assert_true(client_session_fire(client->session, SHOT_LASER, rig->now));
    size_t hits = 0;
    for (int tick = 0; tick < SECONDS(1); tick++) {
        rig_run(rig, 1);
        for (Impact impact;
             client_session_take_impact(client->session, (double)rig->game.tick, &impact);)
            hits += impact.kind == SHOT_LASER;
    }
    assert_at_least(hits, 1);
    rig_destroy(rig);
}

static void an_impact_names_whichever_material_rings_more(void **state) {
    (void)state;
    static const MaterialKind cases[][3] = {{MATERIAL_STONE, MATERIAL_STEEL, MATERIAL_STEEL},
                                            {MATERIAL_GLASS, MATERIAL_NONE, MATERIAL_GLASS},
                                            {MATERIAL_RUBBER, MATERIAL_STEEL, MATERIAL_RUBBER}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        Scene scene = empty_scene();
        add_cube(&scene, vec3(0, 0.5f, 0))->is_static = true;
        add_cube(&scene, vec3(0, 12, 0));
        for (int k = 0; k < 2; k++) scene.bodies.items[k].finish.sound = (uint8_t)cases[i][k];
        Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
        Impact impact = {0};
        assert_at_least(listen(rig, join_and_wait(rig, GOOD_LINK), SECONDS(2), &impact), 1);
        assert_true(impact.kind == IMPACT_BODIES && impact.material == cases[i][2]);
        rig_destroy(rig);
    }
}

static void a_beam_that_breaks_off_is_heard_to_crack_once_where_it_was_held(void **state) {
    (void)state;
    Scene scene = empty_scene();
    add_cube(&scene, vec3(0, 30, 0))->is_static = true;
    add_cube(&scene, vec3(1, 30, 0))->mass = 1;
    add_cube(&scene, vec3(1, 45, 0))->mass = 100;
    for (int i = 0; i < 2; i++) scene.bodies.items[i].def.mortar = 1000;
    scene.bodies.items[1].finish.sound = MATERIAL_WOOD;
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(2.5));
    int cracks = 0;
    for (Impact impact; client_session_take_impact(client->session, 120, &impact);) {
        if (impact.kind != IMPACT_CRACK) continue;
        cracks++;
        assert_int_equal(impact.material, MATERIAL_WOOD);
        assert_vec3_near(impact.position, vec3(0.5f, 30, 0), 0.5);
        assert_near(impact.impulse, 100, 13);
        assert_near(impact.tick, 60 * sqrt(2 * 14 / 9.81), 2);
    }
    assert_int_equal(cracks, 1);
    rig_destroy(rig);
}

static void what_a_push_breaks_after_a_step_cracks_once_though_it_is_listed_twice(void **state) {
    (void)state;
    Scene scene = empty_scene();
    add_cube(&scene, vec3(0, 0.5f, 0))->mortar = 1000;
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_begin_tick(rig);
    tp_body_apply_impulse(rig->game.world, rig->game.entities.items[0].body, (tp_vec3){0, 40, 0},
                          (tp_vec3){0, 0.5f, 0});
    rig_replicate(rig);
    rig_end_tick(rig);
    Impact impact = {0};
    assert_int_equal(listen(rig, client, SECONDS(1), &impact), 1);
    assert_int_equal(impact.kind, IMPACT_CRACK);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_keg_is_heard_where_it_bursts_and_by_its_size_and_is_gone),
        cmocka_unit_test(a_falling_cube_is_heard_where_when_and_as_hard_as_it_lands),
        cmocka_unit_test(a_wall_that_stands_is_silent_and_a_shot_that_hits_it_is_named),
        cmocka_unit_test(a_player_hears_their_own_hit_in_a_din_on_a_full_link),
        cmocka_unit_test(an_impact_names_whichever_material_rings_more),
        cmocka_unit_test(a_beam_that_breaks_off_is_heard_to_crack_once_where_it_was_held),
        cmocka_unit_test(what_a_push_breaks_after_a_step_cracks_once_though_it_is_listed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
