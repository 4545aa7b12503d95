#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/network/worlds.h"

enum { PLAYERS = 3 };

static Rig *start_a_fight(SessionsConfig config, LinkFaults faults, uint64_t seed) {
    Rig *rig = rig_from(wall_scene(), config, seed);
    for (int i = 0; i < PLAYERS; i++)
        rig_join_bot(rig, faults, (BotConfig){.fire_rate = 2, .fire_for = 6});
    return rig;
}

/// Lets the shots end and the wall settle; then all agree on the world, and on each shot.
static void assert_all_end_up_agreeing(Rig *rig) {
    for (int calm = 0, ticks = 0; calm < SECONDS(6); ticks++) {
        assert_at_most(ticks, SECONDS(90));
        rig_run(rig, 1);
        calm = tp_world_moved_bodies(rig->game.world, NULL, 0) == 0 ? calm + 1 : 0;
    }
    uint64_t sent = 0;
    for (int i = 0; i < PLAYERS; i++) {
        assert_sees_the_world(rig, &rig->clients[i]);
        ClientStats stats = client_session_stats(rig->clients[i].session);
        assert_int_equal(stats.shots_accepted, stats.shots_sent);
        sent += stats.shots_sent;
    }
    assert_at_least(sent, 9 * PLAYERS);
    assert_int_equal(sessions_stats(rig->sessions).shots_fired, sent);
    rig_destroy(rig);
}

static void clients_converge_with_thirty_percent_loss_and_heavy_reordering(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++)
        assert_all_end_up_agreeing(start_a_fight((SessionsConfig){0}, AWFUL_LINK, seed));
}

static void clients_converge_at_the_least_and_the_most_bandwidth(void **state) {
    (void)state;
    const uint32_t caps[] = {MIN_BANDWIDTH_KBIT_S, MAX_BANDWIDTH_KBIT_S};
    for (size_t i = 0; i < COUNT_OF(caps); i++)
        assert_all_end_up_agreeing(start_a_fight((SessionsConfig){.kbit_s = caps[i]}, BAD_LINK, 1));
}

static void clients_converge_with_a_round_trip_of_two_seconds(void **state) {
    (void)state;
    assert_all_end_up_agreeing(
        start_a_fight((SessionsConfig){0}, (LinkFaults){.lag = 2000, .loss = 5}, 1));
}

static void clients_converge_after_an_outage_of_either_direction_or_both(void **state) {
    (void)state;
    for (int seconds = 1; seconds <= 13; seconds += 4) {
        Rig *rig = start_a_fight((SessionsConfig){0}, BAD_LINK, (uint64_t)seconds);
        rig_run(rig, SECONDS(2));
        rig->clients[0].up.faults = rig->clients[1].down.faults = DEAD_LINK;
        rig_set_faults(&rig->clients[2], DEAD_LINK);
        rig_run(rig, SECONDS(seconds));
        for (int i = 0; i < PLAYERS; i++) rig_set_faults(&rig->clients[i], BAD_LINK);
        assert_all_end_up_agreeing(rig);
    }
}

static void clients_converge_while_every_counter_wraps(void **state) {
    (void)state;
    for (uint16_t before = 1; before < 100; before *= 3) {
        Rig *rig =
            rig_from(wall_scene(), (SessionsConfig){.first_counter = (uint16_t)-before}, before);
        // Both the 16 bits that travel and the 32 that the server keeps of a tick.
        rig->game.tick = UINT32_MAX - SECONDS(3);
        rig_run(rig, SECONDS(1));
        for (int i = 0; i < PLAYERS; i++)
            rig_join_bot(rig, AWFUL_LINK, (BotConfig){.fire_rate = 2, .fire_for = 6});
        assert_all_end_up_agreeing(rig);
    }
}

static void a_body_that_leaves_the_world_leaves_no_ghost(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Scene scene = empty_scene();
        add_cube(&scene, vec3(0, 0.5f, 0));
        for (int i = 0; i < 20; i++) {
            tp_body_def *runaway = add_cube(&scene, vec3(3990 - 10 * (float)i, 50, 3 * (float)i));
            runaway->velocity.x = 100;
            runaway->feels_gravity = false;
        }
        Rig *rig = rig_from(scene, (SessionsConfig){0}, seed);
        RigClient *client = rig_join(rig, AWFUL_LINK);
        rig_run(rig, SECONDS(8));
        assert_int_equal(tp_world_body_count(rig->game.world), 1);
        assert_sees_the_world(rig, client);
        rig_destroy(rig);
    }
}

/// Rounds of five a tick, each along a line of its own that tells its type. Every other round
/// starts at the world's edge, and so is removed early.
static Scene endless_shots_scene(uint32_t ticks) {
    Scene scene = empty_scene();
    scene.world.has_ground = false;
    for (uint32_t i = 0; i < 5 * ticks; i++) {
        ShotType type = i / 7 % 2 ? SHOT_LASER : SHOT_PISTOL;
        Vec3 muzzle = {2 * (float)(i % 1501) - 1500, type == SHOT_LASER ? 100 : -100,
                       i / 5 % 2 ? -3990 : 0};
        array_push(&scene.shots, (SceneShot){i / 5, i, type, {muzzle, quat_identity()}});
    }
    return scene;
}

static void a_reused_slot_shows_its_new_shot_and_never_the_old(void **state) {
    (void)state;
    const uint32_t ticks = (MAX_SHOTS + 2000) / 5;
    Rig *rig = rig_from(endless_shots_scene(ticks), (SessionsConfig){.kbit_s = 1000}, 1);
    RigClient *client = rig_join(rig, AWFUL_LINK);
    while (rig->game.tick < ticks) {
        rig_run(rig, 20);
        const View *view = rig_view(rig, client);
        for (size_t i = 0; i < view->shot_count; i++) {
            const ViewShot *shot = &view->shots[i];
            // A pistol's ball goes 20 m/s along -Z, and sinks at 0.5 m/s^2.
            float seconds = fmodf(-shot->position.z, 3990) / 20;
            float height = shot->type == SHOT_LASER ? 100 : -100 - 0.25f * seconds * seconds;
            assert_near(shot->position.y, height, 2);
        }
        if (rig->game.tick > SECONDS(7))
            assert_near(view->shot_count, rig->game.entities.live_shots.count,
                        0.2 * (double)rig->game.entities.live_shots.count);
    }
    rig_run(rig, SECONDS(6));
    assert_sees_the_world(rig, client);
    rig_destroy(rig);
}

static void
a_late_acknowledgement_of_an_ended_shot_does_not_hide_the_next_in_its_slot(void **state) {
    (void)state;
    const int ticks = (MAX_SHOTS + 2000) / 5;
    Rig *rig = rig_from(endless_shots_scene(ticks), (SessionsConfig){.kbit_s = 1000}, 1);
    RigClient *early = rig_join(rig, GOOD_LINK);
    rig_run(rig, SECONDS(5));
    // Some shots end while their introductions to this one are on the way.
    RigClient *late = rig_join(rig, (LinkFaults){.lag = 600});
    rig_run(rig, ticks - SECONDS(5) + SECONDS(1));
    const View *view = rig_view(rig, late);
    assert_at_least(view->shot_count, 500);
    assert_int_equal(view->shot_count, client_session_view(early->session, view->tick)->shot_count);
    rig_destroy(rig);
}

/// Picks on the first update that has an entry.
typedef struct {
    bool holds_it_back;  // until an input has reported it missing; or else its ack is held back
    bool has_victim, is_reported, is_forgotten;
    uint16_t sequence;
    Datagram victim;
    size_t whole_entries;
} Mischief;

static bool make_mischief(void *context, Datagram *datagram, bool is_from_server) {
    Mischief *mischief = context;
    Message message;
    assert_true(message_read(&message, datagram->bytes, datagram->size));
    if (message.kind == MESSAGE_UPDATE) {
        if (message.update.entry_count == 0) return true;
        mischief->whole_entries += message.update.entries[0].kind != ENTRY_DELTA;
        // A later state that arrived would become the baseline in the victim's place.
        if (mischief->has_victim) return mischief->holds_it_back || mischief->is_forgotten;
        *mischief = (Mischief){mischief->holds_it_back, true, false, false, message.update.sequence,
                               .victim = *datagram};
        return !mischief->holds_it_back;
    }
    if (is_from_server || !mischief->has_victim || message.kind != MESSAGE_INPUT) return true;
    int age = (int16_t)(message.input.newest_update - mischief->sequence);
    mischief->is_reported |= age > 0;
    mischief->is_forgotten |= age > 32;
    return mischief->holds_it_back || age > 32;
}

/// One push gives one update. A delta from the wrong state would count the push twice.
static Rig *push_a_cube(Mischief *mischief, uint64_t *pushed_at) {
    Scene scene = empty_scene();
    scene.world.gravity = (tp_vec3){0, 0, 0};
    add_cube(&scene, vec3(0, 5, 0));
    Rig *rig = rig_from(scene, (SessionsConfig){0}, 1);
    join_and_wait(rig, GOOD_LINK);
    rig_run(rig, SECONDS(2));
    rig->tap = make_mischief;
    rig->tap_context = mischief;
    *pushed_at = rig->game.tick;
    tp_body_apply_impulse(rig->game.world, rig->game.entities.items[0].body, (tp_vec3){1, 0, 0},
                          (tp_vec3){0, 5, 0});
    return rig;
}

static void assert_cube_is_drawn_on_course(Rig *rig, uint64_t pushed_at, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        rig_run(rig, 1);
        const View *view = rig_view(rig, &rig->clients[0]);
        assert_near(view->bodies[0].pose.position.x, (view->tick - (double)pushed_at) / 60, 0.02);
    }
}

static void an_update_that_came_after_it_was_reported_missing_is_no_baseline(void **state) {
    (void)state;
    Mischief mischief = {.holds_it_back = true};
    uint64_t pushed_at;
    Rig *rig = push_a_cube(&mischief, &pushed_at);
    for (int tick = 0; tick < SECONDS(1) && !mischief.is_reported; tick++) rig_run(rig, 1);
    assert_true(mischief.is_reported);
    client_session_receive(rig->clients[0].session, mischief.victim.bytes, mischief.victim.size,
                           rig->now);
    rig_run(rig, SECONDS(0.3));
    assert_cube_is_drawn_on_course(rig, pushed_at, SECONDS(1));
    assert_int_equal(mischief.whole_entries, 0);
    rig_destroy(rig);
}

static void an_update_that_arrived_but_was_never_acknowledged_does_not_mislead(void **state) {
    (void)state;
    Mischief mischief = {0};
    uint64_t pushed_at;
    Rig *rig = push_a_cube(&mischief, &pushed_at);
    rig_run(rig, SECONDS(9));
    assert_cube_is_drawn_on_course(rig, pushed_at, SECONDS(1));
    assert_at_least(mischief.whole_entries, 1);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_converge_with_thirty_percent_loss_and_heavy_reordering),
        cmocka_unit_test(clients_converge_at_the_least_and_the_most_bandwidth),
        cmocka_unit_test(clients_converge_with_a_round_trip_of_two_seconds),
        cmocka_unit_test(clients_converge_after_an_outage_of_either_direction_or_both),
        cmocka_unit_test(clients_converge_while_every_counter_wraps),
        cmocka_unit_test(a_body_that_leaves_the_world_leaves_no_ghost),
        cmocka_unit_test(a_reused_slot_shows_its_new_shot_and_never_the_old),
        cmocka_unit_test(
            a_late_acknowledgement_of_an_ended_shot_does_not_hide_the_next_in_its_slot),
        cmocka_unit_test(an_update_that_came_after_it_was_reported_missing_is_no_baseline),
        cmocka_unit_test(an_update_that_arrived_but_was_never_acknowledged_does_not_mislead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
