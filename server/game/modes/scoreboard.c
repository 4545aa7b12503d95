#include "server/game/modes/scoreboard.h"

#include <stdio.h>
#include <string.h>

enum { MAX_NAMED = 3 };  // so many of the longest names fit in a line

void scoreboard_destroy(Scoreboard *board) {
    array_free(&board->scorers);
}

static Scorer *find(Scoreboard *board, const Identity *identity) {
    Scorer *same_name = NULL;
    for (size_t i = 0; i < board->scorers.count; i++) {
        Scorer *each = &board->scorers.items[i];
        if (identity_has_same_token(&each->identity, identity)) return each;
        if (each->is_restored && strcmp(each->identity.name.text, identity->name.text) == 0)
            same_name = each;
    }
    return same_name;
}

static ScorerId find_or_add(Scoreboard *board, const Identity *identity) {
    Scorer *known = find(board, identity);
    if (known) {
        known->identity = *identity;
        known->is_restored = false;
        return (ScorerId)(known - board->scorers.items + 1);
    }
    if (board->scorers.count == MAX_SCORERS) return NO_SCORER;
    array_push(&board->scorers, (Scorer){.identity = *identity});
    return (ScorerId)board->scorers.count;
}

void scoreboard_join(Scoreboard *board, uint32_t player, const Identity *identity) {
    board->players += !board->is_taken[player];
    board->is_taken[player] = true;
    board->identities[player] = *identity;
    board->scorer_ids[player] = find_or_add(board, identity);
}

void scoreboard_leave(Scoreboard *board, uint32_t player) {
    board->players -= board->is_taken[player];
    board->is_taken[player] = false;
    board->scorer_ids[player] = NO_SCORER;
}

void scoreboard_rename(Scoreboard *board, uint32_t player, const Name *name) {
    board->identities[player].name = *name;
    ScorerId id = board->scorer_ids[player];
    if (id != NO_SCORER) board->scorers.items[id - 1].identity.name = *name;
}

void scoreboard_clear(Scoreboard *board) {
    uint32_t wins[MAX_PLAYERS] = {0};
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        if (board->scorer_ids[player] != NO_SCORER)
            wins[player] = board->scorers.items[board->scorer_ids[player] - 1].wins;
    array_clear(&board->scorers);
    for (uint32_t player = 0; player < MAX_PLAYERS; player++) {
        if (!board->is_taken[player]) continue;
        array_push(&board->scorers, (Scorer){board->identities[player], .wins = wins[player]});
        board->scorer_ids[player] = (ScorerId)board->scorers.count;
    }
}

void scoreboard_restore(Scoreboard *board, const Scorers *scorers) {
    array_assign(&board->scorers, scorers);
    for (size_t i = 0; i < scorers->count; i++) board->scorers.items[i].is_restored = true;
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        if (board->is_taken[player])
            board->scorer_ids[player] = find_or_add(board, &board->identities[player]);
}

void scoreboard_credit(Scoreboard *board, ScorerId id) {
    if (id != NO_SCORER) board->scorers.items[id - 1].score++;
}

void scoreboard_debit(Scoreboard *board, ScorerId id) {
    if (id != NO_SCORER) board->scorers.items[id - 1].score--;
}

uint32_t scoreboard_score(const Scoreboard *board, uint32_t player) {
    ScorerId id = board->scorer_ids[player];
    return id == NO_SCORER ? 0 : board->scorers.items[id - 1].score;
}

uint32_t scoreboard_award(Scoreboard *board) {
    Scorer *leader = NULL;
    uint32_t top = 0;
    for (size_t i = 0; i < board->scorers.count; i++) {
        Scorer *scorer = &board->scorers.items[i];
        if (scorer->score < top) continue;
        leader = scorer->score > top ? scorer : NULL;
        top = scorer->score;
    }
    return leader ? ++leader->wins : 0;
}

Line scoreboard_result(const Scoreboard *board) {
    const char *names[MAX_NAMED] = {0};
    uint32_t top = 0, leaders = 0;
    for (size_t i = 0; i < board->scorers.count; i++) {
        const Scorer *scorer = &board->scorers.items[i];
        if (scorer->score < top) continue;
        if (scorer->score > top) leaders = 0;
        top = scorer->score;
        if (leaders < MAX_NAMED) names[leaders] = scorer->identity.name.text;
        leaders++;
    }
    Line line;
    size_t size = sizeof line.text;
    if (top == 0)
        snprintf(line.text, size, "Nothing fell, so nobody wins");
    else if (leaders == 1)
        snprintf(line.text, size, "%s wins with %u", names[0], top);
    else if (leaders == 2)
        snprintf(line.text, size, "%s and %s tie with %u", names[0], names[1], top);
    else if (leaders == MAX_NAMED)
        snprintf(line.text, size, "%s, %s and %s tie with %u", names[0], names[1], names[2], top);
    else
        snprintf(line.text, size, "%u players tie with %u", leaders, top);
    return line;
}
