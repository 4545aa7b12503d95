#include "tests/fuzz/duel.h"

#include <string.h>

#include "common/base/memory.h"
#include "common/protocol/messages.h"
#include "tests/admission/fixed_keys.h"
#include "tests/fuzz/targets.h"
#include "tests/server/timeline/recording/sample.h"

enum { PEER = 0, FIRST_COUNTER = UINT16_MAX - 5 };

#define CLIENT_ADDRESS UINT32_C(0xc0000201)  // not loopback, so that its limits apply

static void connect_client(Duel *duel) {
    duel->client = client_session_create(&(Identity){name_from("Ada"), {7}}, duel->now);
    duel->has_cipher = false;
    if (duel->victim == VICTIM_CLIENT) {
        duel->client_channel = secure_channel_create(duel->client, duel->password);
        return;
    }
    Secret secret = secret_from(duel->password);
    duel->offer = handshake_offer(&secret);
    admission_connect(duel->server_admission, PEER, CLIENT_ADDRESS, duel->now, &duel->down);
}

Duel *duel_create(Victim victim, bool is_locked, const char *password) {
    fixed_keys_restart();
    Duel *duel = memory_allocate(1, sizeof *duel);
    *duel = (Duel){victim, SECOND, password, .game = sample_game((GameOptions){0})};
    duel->sessions = sessions_create(
        &duel->game, (SessionsConfig){2, DEFAULT_BANDWIDTH_KBIT_S, FIRST_COUNTER, "Duel"});
    const AdmissionConfig config = {.password = is_locked ? DUEL_PASSWORD : NULL,
                                    .admin_password = DUEL_ADMIN_PASSWORD,
                                    .first_counter = FIRST_COUNTER};
    if (victim == VICTIM_SERVER) duel->server_admission = admission_create(duel->sessions, &config);
    connect_client(duel);
    return duel;
}

static void destroy_client(Duel *duel) {
    secure_channel_destroy(duel->client_channel);
    client_session_destroy(duel->client);
}

void duel_destroy(Duel *duel) {
    destroy_client(duel);
    admission_destroy(duel->server_admission);
    sessions_destroy(duel->sessions);
    game_destroy(&duel->game);
    array_free(&duel->commands);
    array_free(&duel->up);
    array_free(&duel->down);
    array_free(&duel->patch);
    free(duel);
}

void duel_reconnect(Duel *duel) {
    if (duel->victim == VICTIM_CLIENT && duel->has_cipher)
        sessions_disconnect(duel->sessions, PEER);
    destroy_client(duel);
    connect_client(duel);
}

/// A joint of each kind, shapes with data, and two bonded walls, of which one falls and splits. The
/// rope breaks after a fifth of a second.
static char machine_json[] =
    "{\"builders\": [{\"build\": \"row\", \"count\": 7, \"spacing\": 2, \"position\": [0, 2, 0],"
    " \"body\": {\"shape\": \"sphere\", \"radius\": 0.5}},"
    " {\"build\": \"terrain\", \"size\": [3, 1, 3], \"cell\": 1, \"position\": [0, 0, -9]},"
    " {\"build\": \"masonry\", \"length\": 2, \"height\": 1, \"position\": [9, 0, 9],"
    " \"body\": {\"mortar\": 1e5}},"
    " {\"build\": \"masonry\", \"length\": 4, \"height\": 1, \"position\": [11.4, 1.3, 9],"
    " \"body\": {\"mortar\": 300}},"
    " {\"build\": \"rocks\", \"size\": [1, 1, 1], \"position\": [0, 2, 9]}],"
    " \"joints\": [{\"type\": \"ball\", \"b\": 0, \"anchor\": [-7, 3, 0]},"
    " {\"type\": \"hinge\", \"a\": 0, \"b\": 1, \"anchor\": [-5, 2, 0], \"axis\": [0, 0, 1]},"
    " {\"type\": \"slider\", \"a\": 2, \"b\": 1, \"anchor\": [-3, 2, 0], \"axis\": [1, 0, 0]},"
    " {\"type\": \"weld\", \"a\": 2, \"b\": 3, \"anchor\": [0, 3, 0]},"
    " {\"type\": \"rod\", \"a\": 3, \"b\": 4, \"anchor_a\": [0, 3, 0], \"anchor_b\": [2, 3, 0]},"
    " {\"type\": \"rope\", \"b\": 5, \"anchor_a\": [4, 4, 0], \"anchor_b\": [4, 3, 0],"
    " \"length\": 1.2, \"break_force\": 9},"
    " {\"type\": \"spring\", \"b\": 6, \"anchor_a\": [6, 9, 0], \"anchor_b\": [6, 3, 0],"
    " \"stiffness\": 9}]}";

void duel_change_world(Duel *duel) {
    game_destroy(&duel->game);
    const SceneText machine = {SAMPLE_SCENE.name, machine_json, sizeof machine_json - 1};
    Error error;
    fuzz_require(game_create_from_text(&duel->game, &machine,
                                       (GameOptions){.first_tick = UINT32_MAX - 5}, &error));
    sessions_change_world(duel->sessions, &duel->game, duel->now);
}

// ---- To the victim ----

/// A block of their own, so that ASan sees a read past the end.
static uint8_t *isolate(const uint8_t *bytes, size_t size) {
    uint8_t *copy = memory_allocate(size, 1);
    return size > 0 ? memcpy(copy, bytes, size) : copy;
}

void duel_send_raw(Duel *duel, const uint8_t *bytes, size_t size) {
    uint8_t *copy = isolate(bytes, size);
    if (duel->victim == VICTIM_SERVER)
        admission_receive(duel->server_admission, PEER, copy, size, duel->now, &duel->down);
    else
        secure_channel_receive(duel->client_channel, copy, size, duel->now);
    free(copy);
}

static Datagram datagram_of(const void *bytes, size_t size) {
    Datagram datagram = {.size = (uint32_t)(size < MAX_MESSAGE_BYTES ? size : MAX_MESSAGE_BYTES)};
    if (size > 0) memcpy(datagram.bytes, bytes, datagram.size);
    return datagram;
}

void duel_send_encrypted(Duel *duel, const uint8_t *bytes, size_t size) {
    // A message is decrypted into a larger buffer, where such a read would go unseen.
    uint8_t *copy = isolate(bytes, size);
    Message message;
    message_read(&message, copy, size);
    free(copy);

    if (!duel->has_cipher) return;
    Datagram datagram = datagram_of(bytes, size);
    cipher_encrypt(&duel->cipher, &datagram);
    duel_send_raw(duel, datagram.bytes, datagram.size);
}

static Datagram patched(Duel *duel, const void *bytes, size_t size) {
    Datagram datagram = datagram_of(bytes, size);
    Datagram patch = datagram_of(duel->patch.items, duel->patch.count);
    for (size_t i = 0; i < patch.size; i++) datagram.bytes[i] ^= patch.bytes[i];
    if (patch.size > datagram.size) datagram.size = patch.size;
    array_clear(&duel->patch);
    return datagram;
}

static void send_handshake(Duel *duel, const void *bytes, size_t size) {
    Datagram datagram = patched(duel, bytes, size);
    duel_send_raw(duel, datagram.bytes, datagram.size);
}

static void send_messages(Duel *duel, Outbox *outbox) {
    for (const Datagram *message = outbox->items; outbox->count > 0; message++, outbox->count--) {
        if (duel->is_muted || !duel->has_cipher || message->disconnect_reason != DISCONNECT_NONE)
            continue;
        if (duel->transcript) bytes_put_block(duel->transcript, message->bytes, message->size);
        Datagram datagram = patched(duel, message->bytes, message->size);
        duel_send_encrypted(duel, datagram.bytes, datagram.size);
    }
}

// ---- From the victim ----

static void hear_server(Duel *duel, const Datagram *datagram) {
    Datagram message;
    HandshakeAnswer answer;
    if (datagram->disconnect_reason != DISCONNECT_NONE) {
        client_session_disconnected(duel->client, datagram->disconnect_reason);
    } else if (duel->has_cipher) {
        if (cipher_decrypt(&duel->cipher, datagram->bytes, datagram->size, &message)
            == CIPHER_DECRYPTED)
            client_session_receive(duel->client, message.bytes, message.size, duel->now);
    } else if (datagram->size == sizeof answer) {
        memcpy(&answer, datagram->bytes, sizeof answer);
        Offer offer = duel->offer;
        duel->has_cipher = handshake_accept(&offer, &answer, &duel->cipher) != TRUST_NONE;
    }
}

static void hear_client(Duel *duel, const Datagram *datagram) {
    Datagram message;
    HandshakeHello hello;
    if (duel->has_cipher) {
        if (cipher_decrypt(&duel->cipher, datagram->bytes, datagram->size, &message)
            == CIPHER_DECRYPTED)
            sessions_receive(duel->sessions, PEER, message.bytes, message.size, duel->now,
                             &duel->down);
    } else if (datagram->size == sizeof hello) {
        memcpy(&hello, datagram->bytes, sizeof hello);
        HandshakeAnswer answer = handshake_begin_answer(FIRST_COUNTER);
        Secret secret = secret_from(duel->password);
        duel->has_cipher =
            handshake_answer_role(&hello, ROLE_PLAYER, &secret, &answer, &duel->cipher);
        if (duel->has_cipher) sessions_connect(duel->sessions, PEER, duel->now);
        send_handshake(duel, &answer, sizeof answer);
    }
}

// ---- A tick ----

static void run_client(Duel *duel) {
    if (duel->victim == VICTIM_SERVER) {
        if (!duel->has_cipher) send_handshake(duel, &duel->offer.hello, sizeof duel->offer.hello);
        if (duel->has_cipher) client_session_update(duel->client, duel->now, &duel->up);
        send_messages(duel, &duel->up);
        return;
    }
    secure_channel_update(duel->client_channel, duel->now, &duel->up);
    for (size_t i = 0; i < duel->up.count; i++) hear_client(duel, &duel->up.items[i]);
    array_clear(&duel->up);
}

static void show_game(Duel *duel) {
    for (size_t i = 0; i < duel->commands.count; i++) {
        game_apply(&duel->game, &duel->commands.items[i]);
        duel->has_jumped |= duel->is_paused;
    }
    if (!duel->is_paused) game_step(&duel->game, NULL);
    TickResult tick_result = tick_result_of(&duel->game);
    if (duel->is_paused) {
        tick_result.change = TICK_STILL;
        tick_result.speed = 0;
    }
    if (duel->has_jumped) tick_result.change = TICK_JUMPED;
    duel->has_jumped = false;
    sessions_begin_replication(duel->sessions, &tick_result, duel->now, &duel->down);
}

static void check_event(const Duel *duel, const SessionEvent *event) {
    fuzz_require_safe_text(event->info.name.text);
    fuzz_require_safe_text(event->line.text);
    if (event->kind != SESSION_LAB) return;
    fuzz_require(lab_request_is_valid(&event->request));
    fuzz_require_sound_pose(event->info.camera);
    fuzz_require(event->entity == NO_ENTITY
                 || event->entity < duel->game.body_count + MAX_REUSED_IDS);
}

static void run_server(Duel *duel) {
    if (duel->server_admission) admission_update(duel->server_admission, duel->now, &duel->down);
    array_clear(&duel->commands);
    sessions_take_commands(duel->sessions, &duel->game, &duel->commands);
    for (size_t i = 0; i < duel->commands.count; i++)
        fuzz_require(game_command_is_valid(&duel->commands.items[i]));
    show_game(duel);
    sessions_build_updates(duel->sessions, 0, &duel->down);
    for (SessionEvent event; sessions_take_event(duel->sessions, &event);)
        check_event(duel, &event);
    if (duel->victim == VICTIM_CLIENT) {
        send_messages(duel, &duel->down);
        return;
    }
    admission_encrypt(duel->server_admission, &duel->down);
    for (size_t i = 0; i < duel->down.count; i++) hear_server(duel, &duel->down.items[i]);
    array_clear(&duel->down);
}

static void check_clients_lab(ClientSession *client, double tick) {
    fuzz_require(lab_status_is_valid(client_session_lab(client)));
    fuzz_require_safe_text(client_session_lesson(client)->caption);
    const Ghosts *ghosts = client_session_ghosts(client, tick);
    for (size_t i = 0; i < ghosts->count; i++) fuzz_require_sound_pose(ghosts->items[i].pose);
    const Readings *readings = client_session_readings(client);
    const Survey *survey = readings_survey(readings);
    for (size_t i = 0; i < survey->contacts.count; i++)
        fuzz_require(vec3_is_finite(survey->contacts.items[i].position));
    if (readings_inspection(readings))
        fuzz_require(vec3_is_finite(readings_inspection(readings)->pose.position));
}

static void check_joint(const View *view, const ViewJoint *joint) {
    fuzz_require(joint->desc.kind < JOINT_KIND_COUNT && isfinite(joint->broken_for));
    fuzz_require_sound_pose((Pose){joint->desc.axis, joint->desc.turn});
    for (int side = joint->desc.sides[0].body == JOINT_WORLD; side < 2; side++)
        fuzz_require(joint->places[side] < view->body_count
                     && view->bodies[joint->places[side]].id == joint->desc.sides[side].body);
}

void duel_check_client(Duel *duel) {
    ClientSession *client = duel->client;
    const View *view = client_session_view(client, client_session_view_tick(client, duel->now));
    fuzz_require(isfinite(view->tick));
    check_clients_lab(client, view->tick);
    if (view->shapes) fuzz_require_sound_shapes(view->shapes);
    for (size_t i = 0; i < view->body_count; i++) fuzz_require_sound_pose(view->bodies[i].pose);
    for (size_t i = 0; i < view->joint_count; i++) check_joint(view, &view->joints[i]);
    for (size_t i = 0; i < view->player_count; i++)
        fuzz_require_sound_pose(view->players[i].camera);
    for (size_t i = 0; i < view->shot_count; i++)
        fuzz_require(vec3_is_finite(view->shots[i].position)
                     && view->shots[i].type < SHOT_TYPE_COUNT);
    if (client_session_world(client))
        fuzz_require_sound_pose(client_session_world(client)->start_view);
    for (ChatLine line; client_session_take_chat(client, &line);) {
        fuzz_require_safe_text(line.name.text);
        fuzz_require_safe_text(line.line.text);
    }
    const ClientRoster *roster = client_session_roster(client);
    fuzz_require_safe_text(roster->server_name.text);
    for (size_t i = 0; i < MAX_PLAYERS; i++) {
        if (roster->players[i].name.text[0]) fuzz_require_safe_text(roster->players[i].name.text);
    }
}

void duel_tick(Duel *duel) {
    duel->now += time_from_ticks(1) + 1;
    run_client(duel);
    run_server(duel);
}
