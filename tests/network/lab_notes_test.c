#include <string.h>

#include "common/protocol/messages.h"
#include "tests/network/lab_rig.h"

static bool take_request(LabRig *lab, SessionEvent *event) {
    while (sessions_take_event(lab->rig->sessions, event))
        if (event->kind == SESSION_LAB) return true;
    return false;
}

static void requests_arrive_once_each_in_order_and_within_their_rate(void **state) {
    (void)state;
    const LinkFaults links[] = {GOOD_LINK, AWFUL_LINK};
    for (size_t i = 0; i < 2; i++) {
        LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
        RigClient *client = join_and_wait(lab.rig, links[i]);
        LabRequest next = {.kind = LAB_SEEK};
        uint64_t taken = 0;
        for (int tick = 0; tick < SECONDS(10); tick++) {
            while (client_session_ask(client->session, &next)) next.tick++;
            lab_rig_run(&lab, 1);
            for (SessionEvent event; take_request(&lab, &event);)
                assert_int_equal(event.request.tick, taken++);
        }
        assert_between(taken, i == 0 ? 150 : 50, 11 * LAB_REQUESTS_PER_SECOND);
        assert_at_most(client->up_meter.fullest_second * 0.008, UPLINK_KBIT_S);
        lab_rig_destroy(&lab);
    }
}

static void requests_that_the_host_leaves_wait_and_push_out_no_other_event(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    for (int tick = 0; tick < 2 * KEPT_EVENTS / LAB_REQUESTS_PER_SECOND * TICKS_PER_SECOND;
         tick++) {
        client_session_ask(client->session, &(LabRequest){.kind = LAB_PAUSE});
        lab_rig_run(&lab, 1);
    }
    SessionEvent event;
    assert_true(sessions_take_event(lab.rig->sessions, &event));
    assert_int_equal(event.kind, SESSION_JOINED);
    lab_rig_destroy(&lab);
}

static EntityId entity_asked_for(LabRig *lab, const RigClient *client, uint32_t slot) {
    assert_true(client_session_ask(client->session, &(LabRequest){LAB_DELETE, .slot = slot}));
    lab_rig_run(lab, SECONDS(1));
    SessionEvent event;
    assert_true(take_request(lab, &event));
    assert_vec3_near(event.info.camera.position, vec3(0, 3, 12), 0.001);
    return event.entity;
}

static void a_requests_slot_comes_as_the_entity_in_it(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(wall_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, GOOD_LINK);
    lab_rig_request(&lab, LAB_PAUSE);
    Firing firing = {SHOT_PISTOL, 5, .camera = lab.rig->game.start_view};
    Prop ball = {tp_sphere(1), {0, 9, 0}, 1, .colour = NO_COLOUR};
    lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_FIRE, .fire = firing});
    lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_SPAWN, .prop = ball});
    lab_rig_apply(&lab, (GameCommand){GAME_COMMAND_DELETE, .deleted = 8});
    lab_rig_run(&lab, SECONDS(1));
    assert_int_equal(entity_asked_for(&lab, client, FIRST_BODY_SLOT + 7), 7);
    assert_int_equal(entity_asked_for(&lab, client, rig_view(lab.rig, client)->shots[0].slot), 48);
    assert_int_equal(entity_asked_for(&lab, client, FIRST_BODY_SLOT + 48), 49);
    const uint32_t empty[] = {FIRST_BODY_SLOT + 8, FIRST_BODY_SLOT + 49, FIRST_SHOT_SLOT + 1,
                              MAX_SLOTS - 1};
    for (size_t i = 0; i < 4; i++)
        assert_int_equal(entity_asked_for(&lab, client, empty[i]), NO_ENTITY);
    assert_false(client_session_ask(client->session, &(LabRequest){LAB_DELETE, .slot = NO_SLOT}));
    lab_rig_destroy(&lab);
}

static void the_status_and_the_longest_caption_reach_early_and_late_on_a_thin_link(void **state) {
    (void)state;
    LabRig lab =
        lab_rig_from(bouncing_scene(12), (SessionsConfig){.kbit_s = MIN_BANDWIDTH_KBIT_S}, 1);
    RigClient *early = join_and_wait(lab.rig, BAD_LINK);
    LessonPart part = {1, 3, "first", {.shows = SHOW_BOUNDS}};
    sessions_set_lesson(lab.rig->sessions, &part);
    lab_rig_run(&lab, 10);
    part = (LessonPart){2, 3, .interest = {SHOW_CONTACTS, true, FIRST_BODY_SLOT}};
    for (size_t i = 0; i < MAX_CAPTION_BYTES; i++) part.caption[i] = "€"[i % 3];
    sessions_set_lesson(lab.rig->sessions, &part);
    lab.status = (LabStatus){.is_open_to_all = true,
                             .has_world_settings = true,
                             .world_settings = {{0, -1, 0}, -1, 0.5f, 9}};
    lab_rig_slow(&lab, 4);
    lab_rig_run(&lab, SECONDS(1));
    RigClient *clients[] = {early, rig_join(lab.rig, BAD_LINK)};
    lab_rig_run(&lab, SECONDS(8));
    for (size_t i = 0; i < 2; i++) {
        const LabStatus *status = client_session_lab(clients[i]->session);
        assert_true(status->is_open_to_all && status->has_world_settings && !status->is_paused);
        assert_int_equal(status->slowness, 4);
        assert_int_equal(status->world_settings.iterations, 9);
        const LessonPart *heard = client_session_lesson(clients[i]->session);
        assert_int_equal(heard->number, 2);
        assert_int_equal(heard->interest.slot, FIRST_BODY_SLOT);
        assert_string_equal(heard->caption, part.caption);
    }
    sessions_set_lesson(lab.rig->sessions, &(LessonPart){0});
    lab_rig_run(&lab, SECONDS(3));
    assert_string_equal(client_session_lesson(early->session)->caption, "");
    assert_int_equal(client_session_lesson(early->session)->count, 0);
    lab_rig_destroy(&lab);
}

static bool count_lab_messages(void *context, Datagram *datagram, bool is_from_server) {
    (void)is_from_server;
    int *count = context;
    Message message;
    assert_true(message_read(&message, datagram->bytes, datagram->size));
    *count += message.kind == MESSAGE_READINGS;
    for (uint32_t i = 0; message.kind == MESSAGE_NOTES && i < message.notes.count; i++)
        *count += message.notes.items[i].kind >= NOTE_REQUEST;
    return true;
}

static void nothing_is_said_of_a_lab_that_is_not_used(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(wall_scene(), (SessionsConfig){0}, 1);
    int count = 0;
    lab.rig->tap = count_lab_messages;
    lab.rig->tap_context = &count;
    sessions_set_lesson(lab.rig->sessions,
                        &(LessonPart){1, 1, .caption = "over before anyone came"});
    sessions_set_lesson(lab.rig->sessions, &(LessonPart){0});
    rig_join_bot(lab.rig, BAD_LINK, (BotConfig){.fire_rate = 3, .fire_for = 100});
    lab_rig_run(&lab, SECONDS(3));
    assert_int_equal(count, 0);
    lab_rig_request(&lab, LAB_PAUSE);
    lab_rig_run(&lab, SECONDS(1));
    assert_at_least(count, 1);
    lab_rig_destroy(&lab);
}

static void no_shot_is_fired_into_a_recording(void **state) {
    (void)state;
    LabRig lab = lab_rig_from(empty_scene(), (SessionsConfig){0}, 1);
    RigClient *client = join_and_wait(lab.rig, BAD_LINK);
    lab.status.is_recording = true;
    assert_true(client_session_fire(client->session, SHOT_PISTOL, lab.rig->now));  // yet to hear
    lab_rig_run(&lab, SECONDS(2));
    assert_false(client_session_fire(client->session, SHOT_PISTOL, lab.rig->now));
    assert_int_equal(client_session_stats(client->session).shots_refused, 1);
    assert_int_equal(
        lab.rig->game.entities.live_shots.count + rig_view(lab.rig, client)->shot_count, 0);
    lab_rig_destroy(&lab);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(requests_arrive_once_each_in_order_and_within_their_rate),
        cmocka_unit_test(requests_that_the_host_leaves_wait_and_push_out_no_other_event),
        cmocka_unit_test(a_requests_slot_comes_as_the_entity_in_it),
        cmocka_unit_test(the_status_and_the_longest_caption_reach_early_and_late_on_a_thin_link),
        cmocka_unit_test(nothing_is_said_of_a_lab_that_is_not_used),
        cmocka_unit_test(no_shot_is_fired_into_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
