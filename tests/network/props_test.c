#include "tests/network/lab_rig.h"

/// Its size and its shape follow from `number`. It hangs in the air, at one of MAX_PROPS places.
static GameCommand prop(uint32_t number, uint32_t place) {
    float size = 0.2f + 0.001f * (float)(number % 700);
    uint32_t row = place / 16;
    Vec3 position = {2 * (float)(place % 16) - 16, 2 + 2 * (float)row, -10};
    tp_shape shape = number % 3 ? tp_box(size, size, size) : tp_sphere(size);
    return (GameCommand){GAME_COMMAND_SPAWN,
                         .prop = {shape, position, 1, number, .is_static = false}};
}

static GameCommand deletion(EntityId id) {
    return (GameCommand){GAME_COMMAND_DELETE, .deleted = id};
}

static void a_prop_is_a_body_after_the_scenes_own(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    lab_rig_apply(&lab, prop(1, 0));
    lab_rig_run(&lab, SECONDS(5));
    assert_sees_the_lab(&lab, client);
    const View *view = rig_view(lab.rig, client);
    assert_int_equal(view->body_count, 49);
    assert_int_equal(view->bodies[48].id, 48);
    assert_int_equal(view->bodies[48].desc.colour, 1);
    assert_near(view->bodies[48].pose.position.y, 0.1, 0.01);
    assert_int_equal(client_session_world(client->session)->body_count, 48);

    lab_rig_apply(&lab, deletion(lab.rig->game.entities.live_props.items[0]));
    lab_rig_run(&lab, SECONDS(2));
    assert_int_equal(rig_view(lab.rig, client)->body_count, 48);
    lab_rig_destroy(&lab);
}

static void what_is_made_in_a_pause_is_not_made_again_by_the_next_step(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_apply(&lab, prop(1, 0));
    assert_true(client_session_fire(client->session, SHOT_PISTOL, lab.rig->now));
    for (int step = 0; step < 3; step++) {
        lab_rig_run(&lab, SECONDS(2));
        assert_int_equal(rig_view(lab.rig, client)->shot_count, 1);
        assert_int_equal(rig_view(lab.rig, client)->bodies[0].id, 0);
        assert_sees_the_lab(&lab, client);
        lab.steps_once = true;
    }
    lab_rig_destroy(&lab);
}

/// With all but a few slots taken, each is soon reused, while updates of the last occupant are
/// still on their way.
static void slots_are_reused_with_other_shapes_under_loss_and_reordering(void **state) {
    (void)state;
    enum { STANDING = MAX_PROPS - 4 };
    for (uint64_t seed = 1; seed <= 6; seed++) {
        Scene scene = empty_scene();
        scene.world.gravity.y = 0;
        LabRig lab = lab_rig_from(scene, (SessionsConfig){0}, seed);
        const Game *game = &lab.rig->game;
        RigClient *client = join_and_wait(lab.rig, AWFUL_LINK);
        Random random = {seed};
        uint32_t number = 0;
        for (; number < STANDING; number++) lab_rig_apply(&lab, prop(number, number));
        lab_rig_run(&lab, 1);
        for (int round = 0; round < 3; round++) {
            for (int change = 0; change < 40; change++, number++) {
                size_t count = game->entities.live_props.count;
                if (count == STANDING + 2 || (count > STANDING && random_below(&random, 2)))
                    lab_rig_apply(&lab, deletion(game->entities.live_props.items[STANDING]));
                else
                    lab_rig_apply(&lab, prop(number, STANDING + number % 20));
                lab_rig_run(&lab, 1 + (int)random_below(&random, 6));
            }
            lab_rig_run(&lab, SECONDS(5));
            assert_sees_the_lab(&lab, client);
        }
        lab_rig_destroy(&lab);
    }
}

/// A weightless world with one free slot for props, which each new one must therefore take.
static LabRig crowded_lab(void) {
    Scene scene = empty_scene();
    scene.world.gravity.y = 0;
    LabRig lab = lab_rig_from(scene, (SessionsConfig){0}, 1);
    join_and_wait(lab.rig, (LinkFaults){.lag = 200});
    for (uint32_t number = 0; number < MAX_PROPS - 1; number++)
        lab_rig_apply(&lab, prop(number, number));
    lab_rig_run(&lab, SECONDS(3));
    return lab;
}

static void replace_the_last_prop(LabRig *lab) {
    assert_int_equal(lab->rig->game.entities.live_props.count, MAX_PROPS);
    lab_rig_apply(lab, deletion(lab->rig->game.entities.live_props.items[MAX_PROPS - 1]));
    lab_rig_run(lab, 1);
    lab_rig_apply(lab, prop(600, MAX_PROPS + 1));
}

static void an_acknowledgement_of_the_last_prop_is_no_baseline_for_the_next(void **state) {
    (void)state;
    LabRig lab = crowded_lab();
    RigClient *client = &lab.rig->clients[0];
    lab_rig_apply(&lab, prop(1, MAX_PROPS));
    lab_rig_run(&lab, 2);
    client->down.faults.loss = 100;
    replace_the_last_prop(&lab);
    lab_rig_run(&lab, 4);
    client->down.faults.loss = 0;
    lab_rig_run(&lab, SECONDS(3));
    assert_sees_the_lab(&lab, client);
    lab_rig_destroy(&lab);
}

static void an_introduction_that_was_overtaken_leaves_the_new_shape(void **state) {
    (void)state;
    LabRig lab = crowded_lab();
    RigClient *client = &lab.rig->clients[0];
    client->down.faults.lag = 1200;
    lab_rig_apply(&lab, prop(1, MAX_PROPS));
    lab_rig_run(&lab, 2);
    client->down.faults.lag = 200;
    replace_the_last_prop(&lab);
    lab_rig_run(&lab, SECONDS(3));
    assert_sees_the_lab(&lab, client);
    lab_rig_destroy(&lab);
}

static void a_prop_whose_end_was_never_heard_of_does_not_linger(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    lab_rig_apply(&lab, prop(1, 0));
    lab_rig_run(&lab, SECONDS(1));
    assert_int_equal(rig_view(lab.rig, client)->body_count, 1);
    rig_set_faults(client, DEAD_LINK);
    for (uint32_t number = 0; number <= MAX_PROPS; number++) {
        lab_rig_apply(&lab, deletion(lab.rig->game.entities.live_props.items[0]));
        if (number < MAX_PROPS) lab_rig_apply(&lab, prop(number, 0));
        lab_rig_run(&lab, 1);
    }
    rig_set_faults(client, GOOD_LINK);
    lab_rig_run(&lab, SECONDS(3));
    assert_int_equal(rig_view(lab.rig, client)->body_count, 0);
    lab_rig_destroy(&lab);
}

static void a_jump_may_give_a_props_id_to_another_shape_or_a_shot(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_save(&lab);
    GameCommand shot = {GAME_COMMAND_FIRE,
                        .fire = {SHOT_PISTOL, 5, .camera = lab.rig->game.start_view}};
    const GameCommand futures[] = {prop(1, 0), prop(300, 0), shot, prop(2, 1)};
    for (size_t i = 0; i < sizeof futures / sizeof *futures; i++) {
        lab_rig_rewind(&lab);
        lab_rig_apply(&lab, futures[i]);
        lab_rig_run(&lab, SECONDS(2));
        assert_sees_the_lab(&lab, client);
    }
    lab_rig_destroy(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_prop_is_a_body_after_the_scenes_own),
        cmocka_unit_test(what_is_made_in_a_pause_is_not_made_again_by_the_next_step),
        cmocka_unit_test(slots_are_reused_with_other_shapes_under_loss_and_reordering),
        cmocka_unit_test(an_acknowledgement_of_the_last_prop_is_no_baseline_for_the_next),
        cmocka_unit_test(an_introduction_that_was_overtaken_leaves_the_new_shape),
        cmocka_unit_test(a_prop_whose_end_was_never_heard_of_does_not_linger),
        cmocka_unit_test(a_jump_may_give_a_props_id_to_another_shape_or_a_shot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
