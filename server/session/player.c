#include "server/session/player.h"

#include "common/base/memory.h"
#include "common/protocol/acks.h"

Player *player_create(Pose camera, uint16_t first_counter, Nanoseconds now) {
    Player *player = memory_allocate(1, sizeof *player);
    player->joined_at = player->heard_at = now;
    player->validator = validator_start(camera, first_counter, now);
    player->newest_input = first_counter - 1;
    player->talk = bucket_full(LINES_PER_SECOND, LINES_AT_ONCE, now);
    player->requests = bucket_full(LAB_REQUESTS_PER_SECOND, LAB_REQUESTS_PER_SECOND, now);
    return player;
}

bool player_receive_input(Player *player, Replication *replication, const ClientInput *input,
                          Nanoseconds now) {
    int64_t sequence = counter_expand(input->sequence, player->newest_input);
    if (sequence <= player->newest_input) return false;
    player->heard_at = now;
    player->newest_input = sequence;
    if (!replication_receive(replication, player->id, input, now)) return true;
    player->awaits_verdict = input->fire_count > 0;
    validator_receive(&player->validator, input, &replication_world(replication)->tunings, now);
    if (player->validator.has_camera)
        replication_set_camera(replication, player->id, player->validator.camera);
    return true;
}

const Note *player_take_note(Player *player, const Notes *notes, bool takes_requests,
                             Nanoseconds now) {
    const Note *note = notes_peek(&player->notes, notes);
    if (!note || (note->kind == NOTE_REQUEST && !takes_requests)) return NULL;
    Bucket *allowance = note->kind == NOTE_REQUEST ? &player->requests : &player->talk;
    return bucket_take(allowance, now) ? notes_take(&player->notes, notes) : NULL;
}

void player_send(Player *player, Replication *replication, const Roster *roster, uint32_t pace,
                 uint32_t thread, Nanoseconds now, Outbox *outbox) {
    if (!replication_is_turn(replication, player->id)) return;
    roster_cursor_catch_up(&player->roster_cursor, roster, &player->notes, now);
    // While notes wait for the budget, updates must leave it alone.
    if (notes_are_due(&player->notes, now)
        && replication_is_responsive(replication, player->id, now)
        && !notes_send(&player->notes, replication_link(replication, player->id), now, outbox))
        return;
    InputReply reply = {.pace = pace,
                        .newest_input = (uint16_t)player->newest_input,
                        .held_ms = held_ms(now - player->heard_at),
                        .next_verdict = (uint16_t)player->validator.next_verdict,
                        .verdicts = player->validator.verdicts,
                        .is_urgent = player->awaits_verdict};
    if (replication_send(replication, player->id, &reply, thread, now, outbox))
        player->awaits_verdict = false;
}
