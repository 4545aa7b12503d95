#include "server/session/player.h"

#include "common/base/memory.h"

#define WELCOME_INTERVAL (100 * MILLISECOND)  // to a player who has not heard of a new world

enum { STRAINED_IMPACTS = 1 };  // the bits are better spent on the errors that go unsent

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
    page_sender_clear(&player->page_sender);
    free(player);
}

void player_change_world(Player *player, const Mirror *mirror, Nanoseconds now) {
    stream_restart(&player->stream, mirror, now);
    page_sender_clear(&player->page_sender);
    player->interest = (Interest){0};
    player->controls.camera = mirror->world.start_view;
    player->controls.has_camera = player->knows_world = false;
}

void player_welcome(Player *player, const SendContext *context, Message *scratch, Outbox *outbox) {
    Stream *stream = &player->stream;
    scratch->kind = MESSAGE_WELCOME;
    scratch->welcome =
        (Welcome){stream->player,        context->world_number,  (uint16_t)stream->sent_log.next,
                  context->mirror->tick, context->mirror->world, stream->kbit_s};
    bucket_fill(&stream->budget, context->now);
    if (message_send(scratch, &stream->budget, stream->peer, outbox))
        stream->sent_at = context->now;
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
    return bucket_take(allowance, now) ? notes_take(&player->notes, notes) : NULL;
}

/// Returns false while notes wait for the budget, which updates must then leave alone.
static bool send_notes(Player *player, const SendContext *context, Message *scratch,
                       Outbox *outbox) {
    Stream *stream = &player->stream;
    roster_cursor_catch_up(&player->roster_cursor, context->roster, &player->notes, context->now);
    if (!notes_are_due(&player->notes, context->now) || stream_is_stalled(stream, context->now))
        return true;
    NoteLink link = {stream->peer, &stream->budget, stream->congestion.round_trip};
    return notes_send(&player->notes, link, scratch, context->now, outbox);
}

static void send_updates(Player *player, const SendContext *context, StreamScratch *scratch,
                         Outbox *outbox) {
    Update *update = &scratch->message.update;
    update->pace = context->pace;
    update->newest_input = (uint16_t)player->newest_input;
    update->held_ms = held_ms(context->now - player->heard_at);
    update->next_fire = (uint16_t)player->controls.next_verdict;
    update->verdicts = player->controls.verdicts;
    Stream *stream = &player->stream;
    Witness witness = {stream->player, player->controls.camera.position, context->mirror->tick};
    impacts_choose(context->impacts, witness,
                   stream->threshold > STRAINED_THRESHOLD ? STRAINED_IMPACTS : MAX_IMPACTS, update);
    if (stream_is_stalled(stream, context->now)) update->impact_count = 0;
    if (stream_send(stream, context->mirror, &(Sight){player->controls.camera, player->lens},
                    player->awaits_verdict || update->impact_count > 0, scratch, context->now,
                    outbox))
        player->awaits_verdict = false;
}

static void send_updates_and_pages(Player *player, const SendContext *context,
                                   StreamScratch *scratch, Outbox *outbox) {
    PageTurn turn = {.instruments = context->instruments,
                     .subscriber = {player->interest, player->controls.camera, player->lens},
                     .world_number = context->world_number,
                     .stream = &player->stream,
                     .scratch = &scratch->message,
                     .outbox = outbox,
                     .now = context->now};
    if (!page_sender_spend_share(&player->page_sender, &turn)) return;
    send_updates(player, context, scratch, outbox);
    page_sender_spend_leftovers(&player->page_sender, &turn);
}

void player_send(Player *player, const SendContext *context, StreamScratch *scratch,
                 Outbox *outbox) {
    if (!player->knows_world) {
        if (context->now - player->stream.sent_at >= WELCOME_INTERVAL)
            player_welcome(player, context, &scratch->message, outbox);
    } else if (send_notes(player, context, &scratch->message, outbox)) {
        if (interest_is_empty(player->interest) || stream_is_stalled(&player->stream, context->now))
            send_updates(player, context, scratch, outbox);
        else
            send_updates_and_pages(player, context, scratch, outbox);
    }
}
