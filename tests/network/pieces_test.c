// Bonded pieces over the network.
#include <topple/bonds.h>

#include "common/protocol/messages.h"
#include "server/scene/convert.h"
#include "tests/network/lab_rig.h"
#include "tests/support/angles.h"
#include "tests/truth/truth.h"
#include "tests/truth/wholeness.h"

#define THIN ((SessionsConfig){.kbit_s = MIN_BANDWIDTH_KBIT_S})

/// Bricks of 1 x 0.5 x 0.5 m. The homes are off the grid of the codes, so that they are rounded.
static tp_body_def *add_brick(Scene *scene, Vec3 place, float mortar) {
    Quat turn = quat_from_axis_angle(vec3(0, 1, 0), 0.3217f);
    tp_body_def *brick = add_cube(scene, quat_rotate(turn, place));
    brick->shape = tp_box(1, 0.5f, 0.5f);
    brick->orientation = quat_to_physics(turn);
    brick->mass = 100;
    brick->mortar = mortar;
    return brick;
}

static Scene weightless_scene(void) {
    Scene scene = empty_scene();
    scene.world.gravity = (tp_vec3){0, 0, 0};
    scene.world.has_ground = false;
    scene.start_view.position = vec3(0, 3, 40);
    return scene;
}

/// Walls of 1,000 bricks, 40 m long, that nothing breaks. The bricks' ids take turns among them.
static Scene slabs_scene(int count) {
    Scene scene = weightless_scene();
    for (int course = 0; course < 25; course++) {
        for (int column = 0; column < 40; column++) {
            for (int slab = 0; slab < count; slab++) {
                Vec3 place = {(float)column - 20, 0.5f * (float)course, -90 * (float)slab};
                tp_body_def *brick = add_brick(&scene, place, TP_MAX_MORTAR);
                brick->linear_damping = brick->angular_damping = 0.4f;
            }
        }
    }
    return scene;
}

/// Nine pillars of 2 x 12 bricks, bonded to the ground.
static Scene ruins_scene(void) {
    Scene scene = empty_scene();
    for (uint32_t pillar = 0; pillar < 9; pillar++) {
        uint32_t row = pillar / 3;
        Vec3 foot = {5 * (float)(pillar % 3) - 5, 0.25f, -5 * (float)row};
        for (int course = 0; course < 12; course++)
            for (int side = 0; side < 2; side++)
                add_brick(&scene, vec3_add(foot, vec3((float)side, 0.5f * (float)course, 0)), 3e4f);
    }
    return scene;
}

static void push(Game *game, EntityId id, Vec3 impulse) {
    tp_body_apply_impulse(game->world, game->entities.items[id].body, vec3_to_physics(impulse),
                          vec3_to_physics(true_pose(game, id).position));
}

/// Knocks a brick out of the foot of one pillar after another, and pushes it over.
static void besiege(Game *game) {
    uint64_t ticks = game->tick - game->first_tick;
    if (ticks < SECONDS(2) || ticks >= SECONDS(5) || ticks % 20 != 0) return;
    EntityId first = 24 * (EntityId)((ticks - SECONDS(2)) / 20);
    push(game, first + 2, vec3(-300, 0, -2000));
    push(game, first + 15, vec3(0, 0, -900));
}

static size_t assert_whole(const Rig *rig, const RigClient *client) {
    Wholeness wholeness = wholeness_of(rig_view(rig, client), &rig->game);
    if (wholeness.error > WHOLE_ERROR)
        fail_msg("at tick %d, body %u is drawn %.1f mm out of its piece", (int)rig->ticks,
                 wholeness.culprit, 1000 * (double)wholeness.error);
    return wholeness.compared;
}

static void assert_within_2_mm(const Rig *rig, const RigClient *client) {
    assert_sees_the_world(rig, client);
    const View *view = rig_view(rig, client);
    for (const ViewBody *body = view->bodies; body < view->bodies + view->body_count; body++)
        if (view->bondings[body - view->bodies] != BONDING_LOOSE)
            assert_at_most(
                vec3_distance(body->pose.position, true_pose(&rig->game, body->id).position),
                0.002);
}

static bool is_at_rest(const Game *game) {
    return tp_world_moved_bodies(game->world, NULL, 0) == 0;
}

static void run_to_rest(Rig *rig, const RigClient *client) {
    for (int tick = 0; !is_at_rest(&rig->game); tick++) {
        assert_at_most(tick, SECONDS(30));
        rig_run(rig, 1);
        assert_whole(rig, client);
    }
}

/// Pushes body 0 about for two seconds, and returns the bytes that it took to show that.
static uint64_t cost_of_tumbling(Rig *rig, RigClient *client) {
    rig_run(rig, SECONDS(2));
    uint64_t before = client->down_meter.total;
    for (int tick = 0; tick < SECONDS(2); tick++) {
        float mass = 100 * (float)rig->game.body_count;
        push(&rig->game, 0, vec3_scale(vec3(0.02f, 0.03f, tick < 60 ? 0.1f : -0.05f), mass));
        rig_run(rig, 1);
        assert_whole(rig, client);
    }
    return client->down_meter.total - before;
}

static void a_thousand_bricks_cost_about_as_much_as_one_and_rest_within_2_mm(void **state) {
    (void)state;
    Scene scene = weightless_scene();
    add_brick(&scene, vec3(0, 0, 0), 0);
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    uint64_t one = cost_of_tumbling(rig, join_and_wait(rig, BAD_LINK));
    rig_destroy(rig);

    rig = rig_from(slabs_scene(1), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, BAD_LINK);
    assert_at_most(cost_of_tumbling(rig, client), 1.2 * (double)one);
    const View *view = rig_view(rig, client);
    assert_int_equal(view->body_count, 1000);
    assert_int_equal(view->bondings[999], BONDING_CARRIED);
    assert_at_least(angle_between(view->bodies[0].pose.orientation, quat_identity()), 0.5);
    run_to_rest(rig, client);
    rig_run(rig, SECONDS(2));
    assert_within_2_mm(rig, client);
    rig_destroy(rig);
}

/// Counts the introductions that have many of a slab's members, but not all.
static bool count_parts(void *context, Datagram *datagram, bool is_from_server) {
    Message message;
    if (!is_from_server || !message_read(&message, datagram->bytes, datagram->size)
        || message.kind != MESSAGE_PIECE_UPDATE)
        return true;
    for (uint32_t i = 0; i < message.update.piece_count; i++) {
        const Entry *entry = &message.update.entries[i];
        *(uint32_t *)context += entry->kind == ENTRY_INTRODUCTION && entry->piece.run_count > 1
                                && entry->piece.run_count < 1000;
    }
    return true;
}

static void a_list_of_members_that_no_update_can_hold_arrives_in_parts(void **state) {
    (void)state;
    Rig *rig = rig_from(slabs_scene(2), THIN, 1);
    uint32_t parts = 0;
    rig->tap = count_parts;
    rig->tap_context = &parts;
    push(&rig->game, 0, vec3(0, 1e4f, 1e5f));
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    for (int tick = 0; tick < SECONDS(20); tick += 5) {
        rig_run(rig, 5);
        assert_int_equal(assert_whole(rig, client) % 1000, 0);
    }
    assert_at_least(parts, 4);
    assert_within_2_mm(rig, client);
    rig_destroy(rig);
}

static void falling_pillars_are_drawn_whole_on_any_link_and_to_late_joiners(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        Rig *rig = rig_from(ruins_scene(), seed % 2 ? THIN : (SessionsConfig){0}, seed);
        size_t joined = 0, compared = 0;
        for (int tick = 0; tick < SECONDS(8); tick++) {
            if (tick % 50 == 0) rig_join(rig, joined++ % 2 ? BAD_LINK : AWFUL_LINK);
            besiege(&rig->game);
            rig_run(rig, 1);
            for (size_t i = 0; i < joined; i++) compared += assert_whole(rig, &rig->clients[i]);
        }
        assert_at_least(compared, 20000);
        run_to_rest(rig, &rig->clients[0]);
        rig_run(rig, SECONDS(8));
        for (size_t i = 0; i < joined; i++) assert_within_2_mm(rig, &rig->clients[i]);
        rig_destroy(rig);
    }
}

/// A beam loses its fourth and its sixth brick, and one of the three parts is then thrown.
static void no_part_is_drawn_flying_off_with_another(void **state) {
    (void)state;
    static const EntityId thrown[] = {0, 4, 8};
    for (uint64_t seed = 0; seed < 12; seed++) {
        Scene scene = weightless_scene();
        for (int i = 0; i < 12; i++) add_brick(&scene, vec3((float)i, 0, 0), TP_MAX_MORTAR);
        Rig *rig = rig_from(scene, THIN, seed);
        RigClient *client = join_and_wait(rig, AWFUL_LINK);
        rig_run(rig, SECONDS(4));
        game_apply(&rig->game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 3});
        game_apply(&rig->game, &(GameCommand){GAME_COMMAND_DELETE, .deleted = 5});
        push(&rig->game, thrown[seed % 3], vec3(0, 2000, 0));
        size_t still = 0;
        for (int tick = 0; tick < SECONDS(2); tick++) {
            rig_run(rig, 1);
            const View *view = rig_view(rig, client);
            for (const ViewBody *body = view->bodies; body < view->bodies + view->body_count;
                 body++) {
                if (!game_has_body(&rig->game, body->id)
                    || vec3_length(game_entity_state(&rig->game, body->id).velocity) > 0)
                    continue;
                assert_vec3_near(body->pose.position, true_pose(&rig->game, body->id).position,
                                 0.003);
                still++;
            }
        }
        assert_at_least(still, 4 * SECONDS(2));
        rig_destroy(rig);
    }
}

static void run_siege(LabRig *lab, const RigClient *client, int ticks) {
    for (uint64_t last = 0; ticks > 0; ticks--) {
        if (lab->rig->game.tick != last) besiege(&lab->rig->game);
        last = lab->rig->game.tick;
        lab_rig_run(lab, 1);
        assert_whole(lab->rig, client);
    }
}

static void assert_all_anchored(const Rig *rig, const RigClient *client) {
    assert_within_2_mm(rig, client);
    const View *view = rig_view(rig, client);
    for (size_t i = 0; i < view->body_count; i++)
        assert_int_equal(view->bondings[i], BONDING_ANCHORED);
}

static void
a_rewind_and_a_reset_heal_the_ruins_even_for_one_who_never_saw_them_stand(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(ruins_scene(), (SessionsConfig){0}, 1);
    RigClient *early = join_and_wait(lab.rig, BAD_LINK);
    lab_rig_save(&lab);
    run_siege(&lab, early, SECONDS(6));
    RigClient *late = join_and_wait(lab.rig, AWFUL_LINK);
    run_siege(&lab, late, SECONDS(2));

    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_rewind(&lab);
    lab_rig_run(&lab, SECONDS(4));
    assert_all_anchored(lab.rig, early);
    assert_all_anchored(lab.rig, late);
    lab_rig_request(&lab, LAB_PLAY);
    run_siege(&lab, late, SECONDS(6));

    change_world(lab.rig, ruins_scene());
    lab_rig_run(&lab, SECONDS(4));
    assert_all_anchored(lab.rig, late);
    lab_rig_destroy(&lab);
}

static void a_rewind_into_the_fall_joins_the_parts_again(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        LabRig lab = lab_rig_from(ruins_scene(), (SessionsConfig){0}, seed);
        RigClient *early = join_and_wait(lab.rig, AWFUL_LINK);
        run_siege(&lab, early, SECONDS(4) + 1);
        lab_rig_save(&lab);
        run_siege(&lab, early, SECONDS(2));
        RigClient *late = join_and_wait(lab.rig, BAD_LINK);
        for (int again = 0; again < 6; again++) {
            lab_rig_run(&lab, 80 >> again);
            lab_rig_rewind(&lab);
        }
        lab_rig_request(&lab, LAB_PAUSE);
        lab_rig_run(&lab, SECONDS(4));
        assert_at_least(assert_whole(lab.rig, late), 20);
        assert_within_2_mm(lab.rig, early);
        assert_within_2_mm(lab.rig, late);
        lab_rig_destroy(&lab);
    }
}

static void pieces_stay_whole_and_move_smoothly_in_slow_motion(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(ruins_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    run_siege(&lab, client, SECONDS(2.9));
    lab_rig_slow(&lab, 16);
    run_siege(&lab, client, 30);
    enum { BRICKS = 9 * 24 };
    Vec3 last[BRICKS];
    float farthest = 0;
    for (int tick = 0; tick < SECONDS(12); tick++) {
        lab_rig_run(&lab, 1);
        assert_at_least(assert_whole(lab.rig, client), 2);
        const View *view = rig_view(lab.rig, client);
        assert_int_equal(view->body_count, BRICKS);
        for (size_t i = 0; i < BRICKS; i++) {
            Vec3 position = view->bodies[i].pose.position;
            if (tick > 0) farthest = float_max(farthest, vec3_distance(position, last[i]));
            last[i] = position;
        }
    }
    assert_between(farthest, 0.001, 25.0 / 60 / 16);  // no brick was pushed to over 21 m/s
    lab_rig_destroy(&lab);
}

static void a_joint_pulls_no_brick_out_of_its_piece(void **state) {
    (void)state;
    static const char json[] =
        "{\"builders\": [{\"build\": \"row\", \"count\": 6, \"spacing\": 1, \"position\": [0, 8, "
        "0],"
        " \"body\": {\"shape\": \"box\", \"size\": [1, 0.5, 0.5], \"mortar\": 1e9}}],"
        " \"joints\": [{\"type\": \"ball\", \"b\": 0, \"anchor\": [-3, 8, 0]}]}";
    Rig *rig = rig_from(scene_of(json), THIN, 1);
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    size_t compared = 0;
    for (int tick = 0; tick < SECONDS(6); tick++) {
        rig_run(rig, 1);
        compared += assert_whole(rig, client);
    }
    assert_at_least(compared, 6 * SECONDS(3));
    assert_int_equal(rig_view(rig, client)->joint_count, 1);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_bricks_cost_about_as_much_as_one_and_rest_within_2_mm),
        cmocka_unit_test(a_list_of_members_that_no_update_can_hold_arrives_in_parts),
        cmocka_unit_test(falling_pillars_are_drawn_whole_on_any_link_and_to_late_joiners),
        cmocka_unit_test(no_part_is_drawn_flying_off_with_another),
        cmocka_unit_test(a_rewind_and_a_reset_heal_the_ruins_even_for_one_who_never_saw_them_stand),
        cmocka_unit_test(a_rewind_into_the_fall_joins_the_parts_again),
        cmocka_unit_test(pieces_stay_whole_and_move_smoothly_in_slow_motion),
        cmocka_unit_test(a_joint_pulls_no_brick_out_of_its_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
