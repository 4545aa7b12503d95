#include "server/session/player.h"

#include "common/base/memory.h"

#define WELCOME_INTERVAL (100 * MILLISECOND)  // to a player who has not heard of a new world

// When errors of a few pixels go unsent, the bits are better spent on those.
#define STRAINED_THRESHOLD 0.002f  // rad
enum { STRAINED_IMPACTS = 1 };

Player *player_create(StreamConfig config, const Identity *identity, const Mirror *mirror,
                      Nanoseconds now) {
    Player *player = memory_allocate(1, sizeof *player);
    player->identity = *identity;
    player->joined_at = player->heard_at = now;
    stream_create(&player->stream, config, mirror, now);
    player->controls = controls_start(mirror->world.start_view, config.first_sequence, now);
    player->newest_input = config.first_sequence - 1;
    player->talk = bucket_full(LINES_PER_SECOND, LINES_AT_ONCE, now);
    player->requests = bucket_full(LAB_REQUESTS_PER_SECOND, LAB_REQUESTS_PER_SECOND, now);
    return player;
}

void player_destroy(Player *player) {
    stream_destroy(&player->stream);
    pager_clear(&player->pager);
    free(player);
}

void player_change_world(Player *player, const Mirror *mirror, Nanoseconds now) {
    stream_restart(&player->stream, mirror, now);
    pager_clear(&player->pager);
    player->interest = (Interest){0};
    player->controls.camera = mirror->world.start_view;
    player->controls.has_camera = player->knows_world = false;
}

void player_welcome(Player *player, const Broadcast *broadcast, Message *scratch, Outbox *outbox) {
    Stream *stream = &player->stream;
    scratch->kind = MESSAGE_WELCOME;
    scratch->welcome =
        (Welcome){stream->player,          broadcast->world_number,  (uint16_t)stream->ledger.next,
                  broadcast->mirror->tick, broadcast->mirror->world, stream->kbit_s};
    bucket_fill(&stream->budget, broadcast->now);
    if (message_send(scratch, &stream->budget, stream->peer, outbox))
        stream->sent_at = broadcast->now;
}

bool player_receive_input(Player *player, const Input *input, uint16_t world_number,
                          Nanoseconds now) {
    int64_t sequence = counter_expand(input->sequence, player->newest_input);
    if (sequence <= player->newest_input) return false;
    player->heard_at = now;
    player->newest_input = sequence;
    if (input->world_number != world_number) return true;
    player->knows_world = true;
    player->lens = input->lens;
    player->interest = input->interest;
    player->awaits_verdict = input->fire_count > 0;
    stream_acknowledge(&player->stream, input, now);
    controls_receive(&player->controls, input, now);
    return true;
}

const Note *player_take_note(Player *player, const Notes *notes, bool takes_requests,
                             Nanoseconds now) {
    const Note *note = notes_peek(&player->notes, notes);
    if (!note || (note->kind == NOTE_REQUEST && !takes_requests)) return NULL;
    Bucket *allowance = note->kind == NOTE_REQUEST ? &player->requests : &player->talk;
    bucket_fill(allowance, now);
    if (allowance->tokens < 1) return NULL;
    allowance->tokens--;
    return notes_take(&player->notes, notes);
}

/// Returns false while notes wait for the budget, which updates must then leave alone.
static bool send_notes(Player *player, const Broadcast *broadcast, Message *scratch,
                       Outbox *outbox) {
    Stream *stream = &player->stream;
    listener_catch_up(&player->listener, broadcast->roster, &player->notes, broadcast->now);
    if (!notes_are_due(&player->notes, broadcast->now) || stream_is_stalled(stream, broadcast->now))
        return true;
    NoteLink link = {stream->peer, &stream->budget, stream->congestion.round_trip};
    return notes_send(&player->notes, link, scratch, broadcast->now, outbox);
}

static void send_updates(Player *player, const Broadcast *broadcast, StreamScratch *scratch,
                         Outbox *outbox) {
    Update *update = &scratch->message.update;
    update->pace = broadcast->pace;
    update->newest_input = (uint16_t)player->newest_input;
    update->held_ms = held_ms(broadcast->now - player->heard_at);
    update->next_fire = (uint16_t)player->controls.next_verdict;
    update->verdicts = player->controls.verdicts;
    Stream *stream = &player->stream;
    Witness witness = {stream->player, player->controls.camera.position, broadcast->mirror->tick};
    impacts_choose(broadcast->impacts, witness,
                   stream->threshold > STRAINED_THRESHOLD ? STRAINED_IMPACTS : MAX_IMPACTS, update);
    if (stream_is_stalled(stream, broadcast->now)) update->impact_count = 0;
    if (stream_send(stream, broadcast->mirror, &(Sight){player->controls.camera, player->lens},
                    player->awaits_verdict || update->impact_count > 0, scratch, broadcast->now,
                    outbox))
        player->awaits_verdict = false;
}

static void send_updates_and_pages(Player *player, const Broadcast *broadcast,
                                   StreamScratch *scratch, Outbox *outbox) {
    PageTurn turn = {.instruments = broadcast->instruments,
                     .onlooker = {player->interest, player->controls.camera, player->lens},
                     .world_number = broadcast->world_number,
                     .stream = &player->stream,
                     .scratch = &scratch->message,
                     .outbox = outbox,
                     .now = broadcast->now};
    if (!pager_send_share(&player->pager, &turn)) return;
    send_updates(player, broadcast, scratch, outbox);
    pager_send_leftovers(&player->pager, &turn);
}

void player_send(Player *player, const Broadcast *broadcast, StreamScratch *scratch,
                 Outbox *outbox) {
    if (!player->knows_world) {
        if (broadcast->now - player->stream.sent_at >= WELCOME_INTERVAL)
            player_welcome(player, broadcast, &scratch->message, outbox);
    } else if (send_notes(player, broadcast, &scratch->message, outbox)) {
        if (interest_is_empty(player->interest)
            || stream_is_stalled(&player->stream, broadcast->now))
            send_updates(player, broadcast, scratch, outbox);
        else
            send_updates_and_pages(player, broadcast, scratch, outbox);
    }
}
