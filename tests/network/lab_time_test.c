#include "common/base/memory.h"
#include "tests/network/lab_rig.h"

static const Pose SKYWARDS = {{0, 50, 12}, {0.38268343f, 0, 0, 0.92387953f}};

static GameCommand shot_from(ShotType type, Pose camera) {
    return (GameCommand){GAME_COMMAND_FIRE, .fire = {type, MAX_PLAYERS - 1, .camera = camera}};
}

static void fire_at_the_wall(LabRig *lab) {
    for (int i = 0; i < 4; i++) {
        Pose camera = {{(float)(2 * i) - 3, 2.5f, 8}, quat_identity()};
        lab_rig_apply(lab, shot_from(i % 2 ? SHOT_LASER : SHOT_PISTOL, camera));
    }
}

static void a_paused_world_comes_to_rest_on_every_client_and_goes_on_again(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        LabRig lab =
            lab_rig_from(bouncing_scene(12), (SessionsConfig){.first_counter = 65500}, seed);
        RigClient *early = join_and_wait(lab.rig, AWFUL_LINK);
        lab_rig_run(&lab, SECONDS(2));
        assert_true(client_session_fire(early->session, SHOT_ARTILLERY, lab.rig->now));
        fire_at_the_wall(&lab);
        lab_rig_run(&lab, SECONDS(1.5));
        for (int round = 0; round < 2; round++) {
            lab_rig_request(&lab, LAB_PAUSE);
            RigClient *late = rig_join(lab.rig, BAD_LINK);
            lab_rig_run(&lab, SECONDS(7));
            assert_int_equal(lab.rig->game.entities.live_shots.count, 5);
            assert_sees_the_lab(&lab, early);
            assert_sees_the_lab(&lab, late);
            assert_near(rig_view(lab.rig, early)->tick, lab.rig->ticks, 30);
            lab_rig_request(&lab, LAB_PLAY);
            lab_rig_run(&lab, 20);
        }
        lab_rig_destroy(&lab);
    }
}

static void a_pause_may_span_the_tick_at_which_counters_wrap(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    Scene scene = wall_scene();
    GameOptions options = {.threads = 1, .first_tick = UINT32_MAX - SECONDS(2)};
    Error error;
    game_destroy(&lab.rig->game);
    assert_true(game_create(&lab.rig->game, &scene, options, &error));
    scene_free(&scene);
    sessions_change_world(lab.rig->sessions, &lab.rig->game, lab.rig->now);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    fire_at_the_wall(&lab);
    for (int round = 0; round < 3; round++) {
        lab_rig_request(&lab, LAB_PLAY);
        lab_rig_run(&lab, SECONDS(1));
        lab_rig_request(&lab, LAB_PAUSE);
        lab_rig_run(&lab, SECONDS(6));
        assert_sees_the_lab(&lab, client);
    }
    lab_rig_destroy(&lab);
}

static uint64_t bytes_in_ten_seconds(LabRig *lab, const RigClient *client) {
    uint64_t before = client->down_meter.total;
    lab_rig_run(lab, SECONDS(10));
    return client->down_meter.total - before;
}

static void a_paused_world_costs_no_more_than_an_empty_one(void **state) {
    (void)state;
    LabRig empty = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *idler = join_and_wait(empty.rig, GOOD_LINK);
    lab_rig_run(&empty, SECONDS(3));
    uint64_t idle_bytes = bytes_in_ten_seconds(&empty, idler);
    lab_rig_destroy(&empty);

    LabRig lab = lab_rig_from(bouncing_scene(12), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    fire_at_the_wall(&lab);
    lab_rig_run(&lab, SECONDS(1));
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_run(&lab, SECONDS(3));
    assert_at_most(bytes_in_ten_seconds(&lab, client), idle_bytes);
    lab_rig_destroy(&lab);
}

/// Runs on while the game has its shot, which the client must draw on every tick, under one id.
static void assert_shot_is_drawn_throughout(LabRig *lab, const RigClient *client, int ticks,
                                            uint32_t id) {
    for (int tick = 0; tick < ticks && lab->rig->game.entities.live_shots.count > 0; tick++) {
        const View *view = rig_view(lab->rig, client);
        assert_int_equal(view->shot_count, 1);
        assert_int_equal(view->shots[0].id, id);
        lab_rig_run(lab, 1);
    }
}

static void a_shot_is_drawn_without_a_break_until_it_dies_in_the_games_time(void **state) {
    (void)state;
    for (int is_own = 0; is_own <= 1; is_own++) {
        LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(lab.rig, BAD_LINK);
        client_session_set_camera(client->session, SKYWARDS);
        if (is_own)
            assert_true(client_session_fire(client->session, SHOT_PISTOL, lab.rig->now));
        else
            lab_rig_apply(&lab, shot_from(SHOT_PISTOL, SKYWARDS));
        lab_rig_run(&lab, SECONDS(1));
        assert_int_equal(rig_view(lab.rig, client)->shot_count, 1);
        uint32_t id = rig_view(lab.rig, client)->shots[0].id;

        assert_shot_is_drawn_throughout(&lab, client, SECONDS(3.5), id);
        lab_rig_request(&lab, LAB_PAUSE);
        assert_shot_is_drawn_throughout(&lab, client, SECONDS(12), id);
        assert_sees_the_lab(&lab, client);
        lab_rig_slow(&lab, 16);
        lab_rig_request(&lab, LAB_PLAY);
        assert_shot_is_drawn_throughout(&lab, client, SECONDS(20), id);
        assert_int_equal(lab.rig->game.entities.live_shots.count, 0);
        lab_rig_run(&lab, SECONDS(1));
        assert_int_equal(rig_view(lab.rig, client)->shot_count, 0);
        lab_rig_destroy(&lab);
    }
}

static void a_shot_that_ended_before_the_pause_stays_ended(void **state) {
    (void)state;
    for (int wait = SHOT_LIFETIME_TICKS - 2; wait <= SHOT_LIFETIME_TICKS + 2; wait++) {
        LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(lab.rig, BAD_LINK);
        lab_rig_apply(&lab, shot_from(SHOT_PISTOL, SKYWARDS));
        lab_rig_run(&lab, wait);
        lab_rig_request(&lab, LAB_PAUSE);
        lab_rig_run(&lab, SECONDS(2));
        assert_int_equal(lab.rig->game.entities.live_shots.count, wait < SHOT_LIFETIME_TICKS);
        assert_sees_the_lab(&lab, client);
        lab_rig_destroy(&lab);
    }
}

static void an_own_shot_in_altered_time_is_not_predicted_and_is_seen_once(void **state) {
    (void)state;
    for (int pauses = 0; pauses <= 1; pauses++) {
        LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(lab.rig, BAD_LINK);
        lab_rig_slow(&lab, 8);
        if (pauses) lab_rig_request(&lab, LAB_PAUSE);
        lab_rig_run(&lab, SECONDS(2));
        assert_true(client_session_fire(client->session, SHOT_PISTOL, lab.rig->now));
        assert_int_equal(rig_view(lab.rig, client)->shot_count, 0);
        for (int tick = 0; tick < SECONDS(1) && rig_view(lab.rig, client)->shot_count == 0; tick++)
            lab_rig_run(&lab, 1);
        const View *view = rig_view(lab.rig, client);
        assert_int_equal(view->shot_count, 1);
        assert_true(view->shots[0].is_own);
        assert_shot_is_drawn_throughout(&lab, client, SECONDS(8), view->shots[0].id);
        lab_rig_destroy(&lab);
    }
}

/// A cube that is thrown level falls, but keeps its speed along X.
static void slow_motion_moves_evenly_on_every_frame(void **state) {
    (void)state;
    const uint32_t slownesses[] = {2, 8, MAX_SLOWNESS};
    for (size_t i = 0; i < COUNT_OF(slownesses); i++) {
        Scene scene = empty_scene();
        add_cube(&scene, vec3(0, 100, 0))->velocity.x = 12;
        LabRig lab = lab_rig_from(scene, (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(lab.rig, BAD_LINK);
        lab_rig_slow(&lab, slownesses[i]);
        lab_rig_run(&lab, SECONDS(3));
        float stride = 12.0f / TICKS_PER_SECOND / (float)slownesses[i];
        float last = rig_view(lab.rig, client)->bodies[0].pose.position.x, worst = 0, sum = 0;
        for (int tick = 0; tick < SECONDS(4); tick++) {
            lab_rig_run(&lab, 1);
            float x = rig_view(lab.rig, client)->bodies[0].pose.position.x;
            worst = float_max(worst, fabsf(x - last - stride));
            sum += fabsf(x - last - stride);
            last = x;
        }
        assert_at_most(worst, 0.75f * stride);
        assert_at_most(sum / SECONDS(4), 0.15f * stride);
        lab_rig_destroy(&lab);
    }
}

static void after_rewinds_deleted_bodies_are_back_and_shots_have_come_and_gone(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        LabRig lab = lab_rig_from(wall_scene(), (SessionsConfig){0}, seed);
        RigClient *client = join_and_wait(lab.rig, AWFUL_LINK);
        fire_at_the_wall(&lab);
        lab_rig_run(&lab, 10);
        lab_rig_save(&lab);
        for (int ticks = SECONDS(6); ticks > 0; ticks /= (int)seed + 1) {
            for (EntityId id = 0; id < 48; id += 5)
                lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_DELETE, .deleted = id});
            client_session_fire(client->session, SHOT_FIREBALL, lab.rig->now);
            lab_rig_run(&lab, ticks);
            lab_rig_rewind(&lab);
            lab_rig_run(&lab, 1);
        }
        lab_rig_run(&lab, SECONDS(2));
        lab_rig_request(&lab, LAB_PAUSE);
        lab_rig_rewind(&lab);
        lab_rig_run(&lab, SECONDS(5));
        assert_int_equal(rig_view(lab.rig, client)->body_count, 48);
        assert_int_equal(rig_view(lab.rig, client)->shot_count, 4);
        assert_sees_the_lab(&lab, client);
        assert_int_equal(client_session_world_number(client->session), 1);
        lab_rig_destroy(&lab);
    }
}

static int count_impacts(LabRig *lab, const RigClient *client, int ticks) {
    int count = 0;
    for (int tick = 0; tick < ticks; tick++) {
        lab_rig_run(lab, 1);
        double view_tick = client_session_view_tick(client->session, lab->rig->now);
        for (Impact impact; client_session_take_impact(client->session, view_tick, &impact);)
            count++;
    }
    return count;
}

static void an_impact_is_told_once_at_any_speed_and_never_for_a_jump(void **state) {
    (void)state;
    Scene scene = empty_scene();
    add_cube(&scene, vec3(0, 1, 0))->shape = tp_sphere(0.5f);
    LabRig lab = lab_rig_from(scene, (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    lab_rig_save(&lab);
    lab_rig_slow(&lab, MAX_SLOWNESS);
    assert_int_equal(count_impacts(&lab, client, 30 * MAX_SLOWNESS), 1);

    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_rewind(&lab);
    int count = count_impacts(&lab, client, 1);
    for (int step = 0; step < 30; step++) {
        lab.steps_once = true;
        count += count_impacts(&lab, client, 10);
        lab.has_jumped = true;
        count += count_impacts(&lab, client, 10);
    }
    assert_int_equal(count, 1);
    lab_rig_destroy(&lab);
}

static void clients_follow_a_world_whose_gravity_has_changed(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(bouncing_scene(8), (SessionsConfig){0}, 1);
    RigClient *early = join_and_wait(lab.rig, BAD_LINK);
    WorldSettings world_settings = lab.rig->game.world_settings;
    world_settings.gravity = vec3(1, 2, 0);
    lab_rig_apply(&lab,
                  (GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = world_settings});
    lab_rig_run(&lab, SECONDS(1));
    RigClient *clients[] = {early, rig_join(lab.rig, BAD_LINK)};
    lab_rig_run(&lab, SECONDS(2));

    Vec3 path[SECONDS(2)];
    for (size_t tick = 0; tick < COUNT_OF(path); tick++) {
        lab_rig_run(&lab, 1);
        path[tick] = game_entity_state(&lab.rig->game, 0).pose.position;
        for (size_t i = 0; tick > 30 && i < COUNT_OF(clients); i++) {
            const View *view = rig_view(lab.rig, clients[i]);
            double at = (double)tick - ((double)lab.rig->game.tick - view->tick);
            Vec3 truth = vec3_lerp(path[(size_t)at], path[(size_t)at + 1], (float)(at - floor(at)));
            assert_vec3_near(view->bodies[0].pose.position, truth, 0.25);
        }
    }
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_run(&lab, SECONDS(3));
    for (size_t i = 0; i < COUNT_OF(clients); i++) assert_sees_the_lab(&lab, clients[i]);
    lab_rig_destroy(&lab);
}

static void the_end_of_a_phase_is_told_on_the_clock_that_clients_draw_by(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_run(&lab, SECONDS(10));
    lab_rig_request(&lab, LAB_PLAY);
    Round round = {MODE_VERSUS, PHASE_COUNTDOWN, .phase_ends_at = lab.rig->game.tick + SECONDS(3)};
    sessions_set_round(lab.rig->sessions, &round);
    lab_rig_run(&lab, SECONDS(1));
    double ends_at = (double)client_session_roster(client->session)->round.phase_ends_at;
    assert_near(ends_at - rig_view(lab.rig, client)->tick, SECONDS(2), 10);
    lab_rig_destroy(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_paused_world_comes_to_rest_on_every_client_and_goes_on_again),
        cmocka_unit_test(a_pause_may_span_the_tick_at_which_counters_wrap),
        cmocka_unit_test(a_paused_world_costs_no_more_than_an_empty_one),
        cmocka_unit_test(a_shot_is_drawn_without_a_break_until_it_dies_in_the_games_time),
        cmocka_unit_test(a_shot_that_ended_before_the_pause_stays_ended),
        cmocka_unit_test(an_own_shot_in_altered_time_is_not_predicted_and_is_seen_once),
        cmocka_unit_test(slow_motion_moves_evenly_on_every_frame),
        cmocka_unit_test(after_rewinds_deleted_bodies_are_back_and_shots_have_come_and_gone),
        cmocka_unit_test(an_impact_is_told_once_at_any_speed_and_never_for_a_jump),
        cmocka_unit_test(clients_follow_a_world_whose_gravity_has_changed),
        cmocka_unit_test(the_end_of_a_phase_is_told_on_the_clock_that_clients_draw_by),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
