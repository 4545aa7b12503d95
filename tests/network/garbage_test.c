// These are most telling under the sanitisers.
#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/network/worlds.h"

typedef struct {
    Random random;
    bool strikes_server;  // or else the client
    uint64_t mutated, still_readable;
} Mutator;

static void mutate(Random *random, Datagram *datagram) {
    uint32_t at = random_below(random, datagram->size);
    switch (random_below(random, 6)) {
    case 0: datagram->size = at; break;
    case 1:
        for (uint32_t size = 1 + random_below(random, MAX_MESSAGE_BYTES); datagram->size < size;)
            datagram->bytes[datagram->size++] = (uint8_t)random_bits(random);
        break;
    case 2:
        for (; at < datagram->size; at++) datagram->bytes[at] = (uint8_t)random_bits(random);
        break;
    case 3: datagram->bytes[at] = random_below(random, 2) ? 0xff : 0; break;
    default: datagram->bytes[at] ^= (uint8_t)(1U << random_below(random, 8)); break;
    }
}

/// Strikes a third of the messages between the server and peer 0, in one direction.
static bool mutate_some(void *context, Datagram *datagram, bool is_from_server) {
    Mutator *mutator = context;
    if (datagram->peer != 0 || is_from_server == mutator->strikes_server
        || random_below(&mutator->random, 3) != 0)
        return true;
    mutate(&mutator->random, datagram);
    Message message;
    mutator->mutated++;
    mutator->still_readable += message_read(&message, datagram->bytes, datagram->size);
    return true;
}

static void assert_pose_is_sound(Pose pose) {
    assert_true(vec3_is_finite(pose.position));
    assert_near(quat_dot(pose.orientation, pose.orientation), 1, 0.01);
}

static void assert_view_is_sound(const View *view) {
    assert_true(isfinite(view->tick));
    for (size_t i = 0; i < view->body_count; i++) assert_pose_is_sound(view->bodies[i].pose);
    for (size_t i = 0; i < view->player_count; i++) assert_pose_is_sound(view->players[i].camera);
    for (size_t i = 0; i < view->shot_count; i++) {
        assert_true(vec3_is_finite(view->shots[i].position));
        assert_in_range(view->shots[i].type, 0, SHOT_TYPE_COUNT - 1);
    }
}

static void assert_world_is_sound(const Game *game) {
    for (EntityId id = 0; id < game->entities.count; id++)
        if (game->entities.items[id].is_alive)
            assert_pose_is_sound(game_entity_state(game, id).pose);
}

/// A mutated counter soon leaves a session unable to hear its peer, so peer 0 keeps rejoining.
static void play_with_mutations(bool strikes_server) {
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    const BotConfig config = {.fire_rate = 3, .fire_for = 100};
    RigClient *victim = rig_join_bot(rig, GOOD_LINK, config);
    RigClient *bystander = rig_join(rig, GOOD_LINK);
    Mutator mutator = {{1}, strikes_server, 0, 0};
    rig->tap = mutate_some;
    rig->tap_context = &mutator;
    for (int tick = 1; tick <= SECONDS(240); tick++) {
        rig_run(rig, 1);
        if (tick % 4 == 0) assert_view_is_sound(rig_view(rig, victim));
        if (tick % SECONDS(1.5) != 0) continue;
        assert_world_is_sound(&rig->game);
        rig_leave(rig, victim);
        victim = rig_join_bot(rig, GOOD_LINK, config);
    }
    assert_at_least(mutator.mutated, 1000);
    assert_at_least(mutator.still_readable, 300);

    rig_leave(rig, victim);
    rig_run(rig, SECONDS(30));
    assert_sees_the_world(rig, bystander);
    rig_destroy(rig);
}

static void mutated_inputs_neither_crash_the_server_nor_spoil_the_world(void **state) {
    (void)state;
    play_with_mutations(true);
}

static void mutated_updates_neither_crash_a_client_nor_give_it_a_nan(void **state) {
    (void)state;
    play_with_mutations(false);
}

static void random_bytes_harm_neither_side_at_any_stage(void **state) {
    (void)state;
    Rig *rig = rig_from(wall_scene(), (SessionsConfig){0}, 1);
    Random random = {2};
    for (int round = 0; round < 200; round++) {
        RigClient *client = rig_join(rig, GOOD_LINK);
        rig_run(rig, round % 8);  // from before the join to well into play
        for (int i = 0; i < 500; i++) {
            uint8_t bytes[2 * MAX_MESSAGE_BYTES] = {(uint8_t)random_below(&random, 7)};
            size_t size = random_below(&random, i % 50 == 0 ? sizeof bytes : 50);
            // Sparse bits get much further into a message than even ones do.
            for (size_t j = 1; j < size; j++)
                bytes[j] = (uint8_t)(random_bits(&random) & (i % 2 ? random_bits(&random) : 0xff));
            client_session_receive(client->session, bytes, size, rig->now);
            sessions_receive(rig->sessions, (uint32_t)(i % 3 / 2), bytes, size, rig->now,
                             &rig->outbox);
        }
        rig_run(rig, 3);
        assert_view_is_sound(rig_view(rig, client));
        assert_world_is_sound(&rig->game);
        rig_leave(rig, client);
    }
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(20));
    assert_sees_the_world(rig, client);
    rig_destroy(rig);
}

static void a_camera_that_is_not_finite_is_ignored(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    const Pose cameras[] = {{{NAN, 0, 0}, {0, 0, 0, 1}},
                            {{0, INFINITY, 0}, {0, 0, 0, 1}},
                            {{1, 1, 1}, {0, 0, 0, 0}},
                            {{1, 1, 1}, {NAN, 0, 0, 1}},
                            {{1, 1, 1}, {1e30f, 0, 0, 1}}};
    for (size_t i = 0; i < COUNT_OF(cameras); i++)
        client_session_set_camera(client->session, cameras[i]);
    client_session_set_lens(client->session, NAN, INFINITY);
    client_session_fire(client->session, SHOT_PISTOL, rig->now);
    rig_run(rig, 5);
    assert_int_equal(rig->game.entities.live_shots.count, 1);
    assert_vec3_near(game_shot(&rig->game, 0)->firing.camera.position, vec3(0, 3, 12), 0);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mutated_inputs_neither_crash_the_server_nor_spoil_the_world),
        cmocka_unit_test(mutated_updates_neither_crash_a_client_nor_give_it_a_nan),
        cmocka_unit_test(random_bytes_harm_neither_side_at_any_stage),
        cmocka_unit_test(a_camera_that_is_not_finite_is_ignored),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
