#include "tests/network/worlds.h"

static void a_round_is_seen_to_end_only_with_its_final_scores(void **state) {
    (void)state;
    enum { PLAYERS = 40 };  // more than a window of notes
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, AWFUL_LINK);
    for (int i = 1; i < PLAYERS; i++) rig_join(rig, GOOD_LINK);
    const ClientRoster *roster = client_session_roster(client->session);
    Round round = {.mode = MODE_VERSUS, .phase_ends_at = 900};
    for (uint32_t tick = 1; tick <= SECONDS(10); tick++) {
        round.fallen = tick;
        sessions_set_round(rig->sessions, &round);
        for (uint32_t id = 0; id < PLAYERS; id++) sessions_set_score(rig->sessions, id, tick + id);
        rig_run(rig, 1);
    }
    assert_at_least(roster->round.fallen, SECONDS(6));
    for (uint32_t id = 0; id < PLAYERS; id++)
        assert_at_least(roster->players[id].score, SECONDS(5));

    round.phase = PHASE_OVER;
    sessions_set_round(rig->sessions, &round);
    for (int tick = 0; roster->round.phase != PHASE_OVER; tick++) {
        assert_at_most(tick, SECONDS(10));
        rig_run(rig, 1);
    }
    for (uint32_t id = 0; id < PLAYERS; id++)
        assert_int_equal(roster->players[id].score, SECONDS(10) + id);
    rig_destroy(rig);
}

static void no_shot_is_fired_between_rounds(void **state) {
    (void)state;
    Rig *rig = rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(rig, GOOD_LINK);
    sessions_set_round(rig->sessions, &(Round){.mode = MODE_PAR, .phase = PHASE_OVER});
    assert_true(client_session_fire(client->session, SHOT_PISTOL, rig->now));  // it has not heard
    rig_run(rig, SECONDS(1));
    assert_int_equal(client_session_stats(client->session).shots_refused, 1);
    assert_false(client_session_fire(client->session, SHOT_PISTOL, rig->now));

    sessions_set_round(rig->sessions, &(Round){.mode = MODE_PAR});
    rig_run(rig, SECONDS(0.5));
    assert_true(client_session_fire(client->session, SHOT_PISTOL, rig->now));
    rig_run(rig, SECONDS(0.5));
    assert_int_equal(sessions_stats(rig->sessions).shots_fired, 1);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_round_is_seen_to_end_only_with_its_final_scores),
        cmocka_unit_test(no_shot_is_fired_between_rounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
