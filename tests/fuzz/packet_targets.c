// Packets to the server, and to the client. An input is a byte that chooses the passwords, and then
// a script: a byte for each move, followed by a block for those that take one.
#include "tests/fuzz/duel.h"
#include "tests/fuzz/targets.h"

typedef enum {
    MOVE_RAW,        // a datagram
    MOVE_ENCRYPTED,  // a message
    MOVE_PATCH,      // bits to flip in the next genuine one
    MOVE_TICK,
    MOVE_TEN_TICKS,
    MOVE_STALL,  // for two seconds
    MOVE_MUTE,   // or unmute
    MOVE_FIRE,
    MOVE_TALK,
    MOVE_CHANGE_WORLD,
    MOVE_RECONNECT,
    MOVE_ASK,    // for readings too
    MOVE_PAUSE,  // or play, with news of the lab
    MOVE_SPAWN,
    MOVE_COUNT
} Move;

enum { IS_LOCKED = 1, GIVES_PASSWORD = 2, GIVES_ADMIN_PASSWORD = 4 };

/// These keep each run short.
enum { MAX_MOVES = 200, MAX_TICKS = 80, MAX_RESTARTS = 3 };

typedef struct {
    Duel *duel;
    int ticks, restarts;
} Script;

static Duel *create_duel(Victim victim, uint64_t setup) {
    const char *password = setup & GIVES_PASSWORD ? DUEL_PASSWORD : NULL;
    return duel_create(victim, setup & IS_LOCKED,
                       setup & GIVES_ADMIN_PASSWORD ? DUEL_ADMIN_PASSWORD : password);
}

static void run_ticks(Script *script, int count) {
    for (; count > 0 && script->ticks < MAX_TICKS; count--, script->ticks++) {
        duel_tick(script->duel);
        if (script->duel->victim == VICTIM_CLIENT && script->ticks % 8 == 7)
            duel_check_client(script->duel);
    }
}

static void ask(Duel *duel) {
    client_session_set_interest(duel->client, (Interest){SHOW_EVERYTHING, true, FIRST_BODY_SLOT});
    LabRequest request = {.ticks = -1,
                          .tick = 9,
                          .slowness = 2,
                          .world_settings = duel->game.world_settings,
                          .desc = {SHAPE_CAPSULE, .radius = 1, .length = 1},
                          .slot = FIRST_BODY_SLOT};
    for (int kind = 0; kind < LAB_REQUEST_KIND_COUNT; kind++) {
        request.kind = (LabRequestKind)kind;
        client_session_ask(duel->client, &request);
    }
}

static void pause_or_play(Duel *duel) {
    duel->is_paused = !duel->is_paused;
    sessions_set_lab(duel->sessions, &(LabStatus){.is_paused = duel->is_paused,
                                                  .has_world_settings = true,
                                                  .world_settings = duel->game.world_settings});
    sessions_set_lesson(
        duel->sessions,
        &(LessonPart){1 + duel->is_paused, 2, "Caf\xc3\xa9", {.shows = SHOW_CONTACTS}});
}

static void spawn(Duel *duel) {
    float height = 5 + (float)duel->game.entities.live_props.count;
    Prop ball = {tp_sphere(0.3f), {0, height, 0}, 1, .colour = NO_COLOUR};
    game_apply(&duel->game, &(GameCommand){GAME_COMMAND_SPAWN, .prop = ball});
    duel->has_jumped = true;
}

static void make_move(Script *script, Move move, Cursor *in) {
    Duel *duel = script->duel;
    Cursor block = move <= MOVE_PATCH ? cursor_block(in) : (Cursor){0};
    bool restarts = move == MOVE_CHANGE_WORLD || move == MOVE_RECONNECT;
    if (restarts && script->restarts++ >= MAX_RESTARTS) return;
    switch (move) {
    case MOVE_RAW: duel_send_raw(duel, block.at, block.left); break;
    case MOVE_ENCRYPTED: duel_send_encrypted(duel, block.at, block.left); break;
    case MOVE_PATCH: bytes_put(&duel->patch, block.at, block.left); break;
    case MOVE_TICK: run_ticks(script, 1); break;
    case MOVE_TEN_TICKS: run_ticks(script, 10); break;
    case MOVE_STALL: duel->now += 2 * SECOND; break;
    case MOVE_MUTE: duel->is_muted = !duel->is_muted; break;
    case MOVE_FIRE:
        client_session_set_camera(duel->client, (Pose){vec3(0, 1, 3), quat_identity()});
        client_session_fire(duel->client, SHOT_LASER, duel->now);
        break;
    case MOVE_TALK:
        client_session_say(duel->client, "/say h\xc3\xa9");
        client_session_say(duel->client, "hello");
        client_session_rename(duel->client, "Grace");
        sessions_say(duel->sessions, "welcome");
        break;
    case MOVE_CHANGE_WORLD: duel_change_world(duel); break;
    case MOVE_ASK: ask(duel); break;
    case MOVE_PAUSE: pause_or_play(duel); break;
    case MOVE_SPAWN: spawn(duel); break;
    default: duel_reconnect(duel); break;
    }
}

static bool run(Victim victim, const uint8_t *data, size_t size) {
    Cursor in = {.at = data, .left = size};
    Script script = {.duel = create_duel(victim, cursor_fixed(&in, 1))};
    for (int moves = 0; moves < MAX_MOVES && in.left > 0; moves++)
        make_move(&script, (Move)(cursor_fixed(&in, 1) % MOVE_COUNT), &in);
    duel_tick(script.duel);
    if (victim == VICTIM_CLIENT) duel_check_client(script.duel);
    bool has_played = victim == VICTIM_SERVER
                          ? sessions_stats(script.duel->sessions).players == 1
                          : client_session_state(script.duel->client) == CLIENT_PLAYING;
    duel_destroy(script.duel);
    return has_played;
}

/// A game in which the session's own messages are muted, and stand in the script instead.
static Bytes transcribe(Victim victim, const uint8_t *moves, size_t count) {
    Bytes seed = {0}, heard = {0};
    Script script = {.duel = create_duel(victim, 0)};
    script.duel->transcript = &heard;
    bytes_put(&seed, (const uint8_t[]){0, MOVE_MUTE}, 2);
    for (size_t i = 0; i < count; i++) {
        make_move(&script, (Move)moves[i], NULL);
        if (victim == VICTIM_CLIENT) array_push(&seed, moves[i]);
        for (Cursor in = {.at = heard.items, .left = heard.count}; in.left > 0;) {
            Cursor message = cursor_block(&in);
            array_push(&seed, MOVE_ENCRYPTED);
            bytes_put_block(&seed, message.at, message.left);
        }
        if (victim == VICTIM_SERVER) array_push(&seed, moves[i]);
        array_clear(&heard);
    }
    duel_destroy(script.duel);
    array_free(&heard);
    return seed;
}

static void make_seeds(Victim victim, Seeds *seeds) {
    enum { T = MOVE_TICK, TEN = MOVE_TEN_TICKS };
    static const uint8_t game[] = {T, T, T, T, T, MOVE_FIRE, MOVE_TALK, T,
                                   T, T, T, T, T, T,         T,         MOVE_CHANGE_WORLD,
                                   T, T, T, T, T, T};
    array_push(seeds, transcribe(victim, game, 5));
    array_push(seeds, transcribe(victim, game, sizeof game));

    static const uint8_t lab[] = {T,        T,   T,          T,          T,   MOVE_FIRE,
                                  MOVE_ASK, TEN, MOVE_PAUSE, MOVE_SPAWN, TEN, TEN};
    array_push(seeds, transcribe(victim, lab, sizeof lab));

    static const uint8_t joints[] = {MOVE_CHANGE_WORLD, T, T, T, T, T, T, T, T, TEN, TEN};
    array_push(seeds, transcribe(victim, joints, sizeof joints));

    static const uint8_t patches[] = {IS_LOCKED | GIVES_PASSWORD,
                                      MOVE_PATCH,
                                      4,
                                      0,
                                      0,
                                      0,
                                      0,
                                      TEN,
                                      MOVE_FIRE,
                                      MOVE_PATCH,
                                      8,
                                      0,
                                      0,
                                      0,
                                      0,
                                      0,
                                      0,
                                      0,
                                      0,
                                      TEN};
    static const uint8_t admin[] = {IS_LOCKED | GIVES_ADMIN_PASSWORD,
                                    MOVE_RAW,
                                    2,
                                    1,
                                    3,
                                    TEN,
                                    MOVE_TALK,
                                    TEN,
                                    MOVE_STALL,
                                    MOVE_RECONNECT,
                                    TEN};
    seeds_add(seeds, patches, sizeof patches);
    seeds_add(seeds, admin, sizeof admin);
}

static bool run_server(const uint8_t *data, size_t size) {
    return run(VICTIM_SERVER, data, size);
}

static bool run_client(const uint8_t *data, size_t size) {
    return run(VICTIM_CLIENT, data, size);
}

static void make_server_seeds(Seeds *seeds) {
    make_seeds(VICTIM_SERVER, seeds);
}

static void make_client_seeds(Seeds *seeds) {
    make_seeds(VICTIM_CLIENT, seeds);
}

const FuzzTarget fuzz_server = {"server", run_server, make_server_seeds};
const FuzzTarget fuzz_client = {"client", run_client, make_client_seeds};
