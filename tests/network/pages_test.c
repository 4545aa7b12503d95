#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/network/lab_rig.h"

static const Interest EVERYTHING = {SHOW_EVERYTHING, true, FIRST_BODY_SLOT};

/// Bytes from the server, with headers.
typedef struct {
    double pages, others;
    Datagram last_page;
} Tally;

static bool tally_up(void *context, Datagram *datagram, bool is_from_server) {
    Tally *tally = context;
    if (!is_from_server) return true;
    bool is_page = datagram->bytes[0] == MESSAGE_READINGS;
    *(is_page ? &tally->pages : &tally->others) += datagram->size + MESSAGE_OVERHEAD_BYTES;
    if (is_page) tally->last_page = *datagram;
    return true;
}

static Tally tally_of(LabRig *lab, int ticks) {
    Tally tally = {0};
    lab->rig->tap = tally_up;
    lab->rig->tap_context = &tally;
    lab_rig_run(lab, ticks);
    lab->rig->tap = NULL;
    lab->rig->tap_context = NULL;
    return tally;
}

static void with_all_readings_on_the_caps_hold_and_updates_keep_their_share(void **state) {
    (void)state;
    const uint32_t caps[] = {MIN_BANDWIDTH_KBIT_S, 64, 128, DEFAULT_BANDWIDTH_KBIT_S};
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        LabRig lab = lab_rig_from(bouncing_scene(40), (SessionsConfig){.kbit_s = caps[i]}, 1);
        RigClient *client =
            rig_join_bot(lab.rig, BAD_LINK, (BotConfig){.fire_rate = 10, .fire_for = 100});
        client_session_set_interest(client->session, EVERYTHING);
        lab_rig_run(&lab, SECONDS(2));
        Tally tally = tally_of(&lab, SECONDS(4));
        double cap_bytes = 4 * caps[i] * 1000 / 8.0;
        assert_between(tally.pages / cap_bytes, 0.2, 0.42);
        assert_at_least(tally.others / cap_bytes, 0.42);
        assert_at_most(client->down_meter.fullest_second * 0.008, caps[i]);
        assert_at_most(client->up_meter.fullest_second * 0.008, UPLINK_KBIT_S);

        const Readings *readings = client_session_readings(client->session);
        size_t entries;
        readings_ledger(readings, &entries);
        assert_at_least(entries, 1);
        assert_at_least(readings_survey(readings)->mark_count, 1);
        assert_non_null(readings_inspection(readings));
        assert_near(readings_time(readings)->tick, lab.rig->game.tick, SECONDS(1));
        lab_rig_destroy(&lab);
    }
}

static void pages_get_more_of_the_cap_when_updates_leave_it(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(bouncing_scene(30), (SessionsConfig){.kbit_s = 64}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_run(&lab, SECONDS(6));
    assert_sees_the_lab(&lab, client);
    client_session_set_interest(client->session, EVERYTHING);
    lab_rig_run(&lab, 15);
    double pages = tally_of(&lab, SECONDS(1)).pages;
    assert_at_least(pages * 0.008, 0.6 * 64);
    assert_at_most(client->down_meter.fullest_second * 0.008, 64);
    lab_rig_destroy(&lab);
}

static size_t count_bond_marks(const RigClient *client) {
    const BondedBodies *bonded = readings_bonds(client_session_readings(client->session));
    size_t count = 0;
    for (size_t i = 0; i < bonded->count; i++) count += bonded->items[i].count;
    return count;
}

static void every_bond_of_a_tower_is_marked_within_the_cap_beside_all_other_readings(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(
        scene_of(
            "{\"builders\": [{\"build\": \"masonry\", \"radius\": 4, \"top_radius\": 3, "
            "\"height\": 20,"
            " \"position\": [0, 0, -20], \"body\": {\"material\": \"stone\", \"mortar\": 1e6}}]}"),
        (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    size_t bonds = tp_world_bond_count(lab.rig->game.world);
    assert_at_least(bonds, 2900);
    client_session_set_interest(client->session, EVERYTHING);
    lab_rig_run(&lab, SECONDS(4));
    assert_at_least(count_bond_marks(client), 0.85 * (double)bonds);
    lab_rig_run(&lab, SECONDS(12));
    assert_at_least(count_bond_marks(client), 0.99 * (double)bonds);
    assert_at_least(readings_survey(client_session_readings(client->session))->mark_count, 100);
    assert_at_most(client->down_meter.fullest_second * 0.008, DEFAULT_BANDWIDTH_KBIT_S);
    lab_rig_destroy(&lab);
}

static void no_page_goes_to_a_client_that_has_stalled_or_lost_interest(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(bouncing_scene(5), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    client_session_set_interest(client->session, EVERYTHING);
    assert_at_least(tally_of(&lab, SECONDS(1)).pages, 1000);
    client->is_frozen = true;
    lab_rig_run(&lab, SECONDS(1.5));
    assert_near(tally_of(&lab, SECONDS(2)).pages, 0, 0);
    client->is_frozen = false;
    assert_at_least(tally_of(&lab, SECONDS(2)).pages, 1000);
    client_session_set_interest(client->session, (Interest){0});
    lab_rig_run(&lab, 10);
    assert_near(tally_of(&lab, SECONDS(2)).pages, 0, 0);
    lab_rig_destroy(&lab);
}

static void a_shot_and_a_prop_can_be_inspected_through_a_long_pause(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    const Readings *readings = client_session_readings(client->session);
    lab_rig_request(&lab, LAB_PAUSE);
    Prop ball = {tp_sphere(1), {0, 9, 0}, 7, .colour = NO_COLOUR};
    lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_SPAWN, .prop = ball});
    assert_true(client_session_fire(client->session, SHOT_PISTOL, lab.rig->now));
    lab_rig_run(&lab, SECONDS(1));
    const uint32_t slots[] = {rig_view(lab.rig, client)->shots[0].slot, FIRST_BODY_SLOT + 48};
    const float masses[] = {shot_default(SHOT_PISTOL)->mass, 7};
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        client_session_set_interest(client->session, (Interest){0, true, slots[i]});
        lab_rig_run(&lab, SECONDS(6));
        assert_non_null(readings_inspection(readings));
        assert_near(readings_inspection(readings)->mass, masses[i], 0.01);
    }
    lab_rig_destroy(&lab);
}

static void a_page_of_the_last_world_is_dropped(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    const Readings *readings = client_session_readings(client->session);
    client_session_set_interest(client->session, (Interest){.shows = SHOW_TIME});
    Datagram old = tally_of(&lab, SECONDS(1)).last_page;
    assert_non_null(readings_time(readings));
    sessions_change_world(lab.rig->sessions, &lab.rig->game, lab.rig->now);
    while (client_session_world_number(client->session) == 1) lab_rig_run(&lab, 1);
    client_session_receive(client->session, old.bytes, old.size, lab.rig->now);
    assert_null(readings_time(readings));
    lab_rig_run(&lab, SECONDS(1));
    assert_near(readings_time(readings)->tick, lab.rig->game.tick, 10);
    lab_rig_destroy(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_all_readings_on_the_caps_hold_and_updates_keep_their_share),
        cmocka_unit_test(pages_get_more_of_the_cap_when_updates_leave_it),
        cmocka_unit_test(every_bond_of_a_tower_is_marked_within_the_cap_beside_all_other_readings),
        cmocka_unit_test(no_page_goes_to_a_client_that_has_stalled_or_lost_interest),
        cmocka_unit_test(a_shot_and_a_prop_can_be_inspected_through_a_long_pause),
        cmocka_unit_test(a_page_of_the_last_world_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
