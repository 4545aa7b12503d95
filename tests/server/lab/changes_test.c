// The requests that change the world.
#include <string.h>

#include "tests/server/lab/rig.h"

static const WorldSettings moon = {{0, -1.62f, 0}, -1, -1, 8};

static void assert_refused(Rig *rig, LabRequest request, EntityId entity, const char *words) {
    assert_false(rig_try(rig, request, entity));
    if (!strstr(rig->refusal.message, words))
        fail_msg("no \"%s\" in: %s", words, rig->refusal.message);
}

static void run_to(Rig *rig, uint64_t tick) {
    while (rig->tick_result.time.tick < tick) rig_run(rig, 1);
}

static void a_retake_has_the_same_bits_with_what_was_set_up_for_it(void **state) {
    Rig *rig = *state;
    assert_refused(rig, (LabRequest){.kind = LAB_RETAKE_SHOT}, NO_ENTITY, "no player has fired");
    rig_ask(rig, (LabRequest){LAB_STEP, .ticks = 50});
    rig_spawn(rig, vec3(0.3f, 1.7f, 3));
    rig_fire(rig, 0.3f);
    rig_play(rig, 100);
    uint64_t hash = game_hash(&rig->game);
    for (int take = 0; take < 2; take++) {
        rig_ask(rig, (LabRequest){.kind = LAB_RETAKE_SHOT});
        assert_int_equal(rig->tick_result.time.tick, 50);
        run_to(rig, 150);
        assert_true(rig->is_new_step);
        assert_int_equal(game_hash(&rig->game), hash);
    }
}

static void a_retake_keeps_the_present_world_settings(void **state) {
    Rig *rig = *state;
    rig_run(rig, 50);
    Game expected = {0};
    game_copy(&expected, &rig->game);
    rig_fire(rig, 0.3f);
    rig_run(rig, 1);
    game_apply(&expected, &rig->lab.live.new_step.items[0]);
    game_apply(&expected, &(GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = moon});
    run_ticks(&expected, 100);

    rig_run(rig, 70);
    assert_true(
        rig_try(rig, (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = moon}, NO_ENTITY));
    rig_ask(rig, (LabRequest){.kind = LAB_RETAKE_SHOT});
    run_to(rig, 150);
    assert_int_equal(game_hash(&rig->game), game_hash(&expected));
    game_destroy(&expected);
}

static void a_shot_that_is_too_old_to_retake_can_be_repeated(void **state) {
    Rig *rig = *state;
    rig_fire(rig, 20);
    rig_run(rig, 10);
    EntityState first = game_entity_state(&rig->game, WALL_BODIES);
    rig_run(rig, REWIND_TICKS);
    assert_refused(rig, (LabRequest){.kind = LAB_RETAKE_SHOT}, NO_ENTITY, "repeat it instead");
    rig_ask(rig, (LabRequest){.kind = LAB_REPEAT_SHOT});
    rig_run(rig, 9);
    EntityState again = game_entity_state(&rig->game, WALL_BODIES);
    assert_vec3_near(again.pose.position, first.pose.position, 0);
    assert_vec3_near(again.velocity, first.velocity, 0);
}

static void the_same_world_settings_again_leave_the_future_alone(void **state) {
    Rig *rig = *state;
    rig_run(rig, 50);
    rig_seek(rig, 20);
    rig_ask(rig, (LabRequest){LAB_SET_WORLD_SETTINGS,
                              .world_settings = rig_status(rig).lab.world_settings});
    assert_int_equal(rig->tick_result.time.last, 50);
    rig_ask(rig, (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = moon});
    assert_int_equal(rig->tick_result.time.last, 20);
    assert_vec3_near(rig->game.world_settings.gravity, moon.gravity, 0);
    assert_refused(
        rig, (LabRequest){LAB_SET_WORLD_SETTINGS, .world_settings = {{900, 900, 0}, -1, -1, 8}},
        NO_ENTITY, "at most 1000");
}

static void a_grabbed_body_follows_the_camera_until_it_is_deleted(void **state) {
    Rig *rig = *state;
    rig_spawn(rig, vec3(8, 2, 10));  // 8 m to the camera's right
    const LabRequest grab = {LAB_GRAB, .slot = FIRST_BODY_SLOT};
    assert_true(rig_try(rig, grab, WALL_BODIES));
    grabs_move(&rig->lab.grabs, 0,
               (Pose){vec3(20, 9, 0), quat_from_axis_angle(vec3(0, 1, 0), PI / 2)});
    rig_run(rig, 120);
    assert_vec3_near(game_entity_state(&rig->game, WALL_BODIES).pose.position, vec3(20, 9, -8),
                     0.02);

    assert_true(rig_try(rig, (LabRequest){LAB_DELETE, .slot = FIRST_BODY_SLOT}, WALL_BODIES));
    rig_run(rig, 2);
    assert_int_equal(rig->lab.grabs.count, 0);
    assert_refused(rig, grab, WALL_BODIES, "gone");
    assert_refused(rig, grab, NO_ENTITY, "gone");
    rig_fire(rig, 20);
    rig_run(rig, 1);
    assert_refused(rig, grab, WALL_BODIES, "a shot");
}

static void a_rewind_lets_go_and_plays_the_drag_again(void **state) {
    Rig *rig = *state;
    assert_true(rig_try(rig, (LabRequest){LAB_GRAB, .slot = FIRST_BODY_SLOT}, 0));
    grabs_move(&rig->lab.grabs, 0, (Pose){vec3(0, 5, 14), quat_identity()});
    rig_run(rig, 60);
    uint64_t hash = game_hash(&rig->game);
    rig_seek(rig, 7);
    rig_play(rig, 53);
    assert_false(rig->is_new_step);
    assert_int_equal(game_hash(&rig->game), hash);
}

static void a_pause_takes_only_so_many_props_and_changes(void **state) {
    Rig *rig = *state;
    rig_ask(rig, (LabRequest){.kind = LAB_PAUSE});
    LabRequest spawn = {LAB_SPAWN, .desc = {SHAPE_BOX, .size = {1, 2, 3}}};
    for (int i = 0; i < MAX_PROPS; i++) {
        spawn.point = vec3(5 + 2 * (float)i, 1, 0);
        assert_true(rig_try(rig, spawn, NO_ENTITY));
        if (i % 100 == 0) rig_run(rig, 1);
    }
    assert_refused(rig, spawn, NO_ENTITY, "256 spawned bodies");
    rig_run(rig, 1);
    assert_near(rig->game.entities.items[WALL_BODIES].mass, 6 * PROP_DENSITY, 0);

    const LabRequest removal = {LAB_DELETE, .slot = FIRST_BODY_SLOT};
    for (int i = MAX_PROPS; i < MAX_CHANGES_PER_STEP; i++) assert_true(rig_try(rig, removal, 0));
    assert_refused(rig, removal, 0, "the most for one tick");
    rig_ask(rig, (LabRequest){LAB_STEP, .ticks = 1});
    assert_true(rig_try(rig, removal, 1));
}

static void bodies_that_are_asked_for_at_one_place_do_not_overlap(void **state) {
    Rig *rig = *state;
    const LabRequest spawn = {LAB_SPAWN, .desc = {SHAPE_BOX, .size = {1, 1, 1}},
                              .point = {10, 0.55f, 0}};
    rig_ask(rig, (LabRequest){.kind = LAB_PAUSE});
    for (int i = 0; i < 3; i++) rig_ask(rig, spawn);
    for (int i = 0; i < 5; i++) assert_true(rig_try(rig, spawn, NO_ENTITY));  // in one tick
    rig_run(rig, 1);

    const EntityIds *props = &rig->game.entities.live_props;
    assert_int_equal(props->count, 8);
    Vec3 places[8];
    for (size_t i = 0; i < 8; i++) {
        places[i] = game_entity_state(&rig->game, props->items[i]).pose.position;
        assert_at_most(vec3_distance(places[i], spawn.point), 2.2);
        assert_true(places[i].y >= 0.5f);
        for (size_t j = 0; j < i; j++) {
            Vec3 apart = vec3_abs(vec3_sub(places[i], places[j]));
            assert_true(apart.x >= 1 || apart.y >= 1 || apart.z >= 1);
        }
    }
    assert_vec3_near(places[0], spawn.point, 0);
    assert_vec3_near(places[1], vec3(10, 1.6f, 0), 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_RIG(a_retake_has_the_same_bits_with_what_was_set_up_for_it),
        ON_RIG(a_retake_keeps_the_present_world_settings),
        ON_RIG(a_shot_that_is_too_old_to_retake_can_be_repeated),
        ON_RIG(the_same_world_settings_again_leave_the_future_alone),
        ON_RIG(a_grabbed_body_follows_the_camera_until_it_is_deleted),
        ON_RIG(a_rewind_lets_go_and_plays_the_drag_again),
        ON_RIG(a_pause_takes_only_so_many_props_and_changes),
        ON_RIG(bodies_that_are_asked_for_at_one_place_do_not_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
