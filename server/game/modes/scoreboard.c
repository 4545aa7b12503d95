#include "server/game/modes/scoreboard.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NAMED = 3 };  // so many of the longest names fit in a line

void scoreboard_destroy(Scoreboard *board) {
    array_free(&board->contenders);
}

static Contender *find(Scoreboard *board, const Identity *identity) {
    Contender *namesake = NULL;
    for (size_t i = 0; i < board->contenders.count; i++) {
        Contender *each = &board->contenders.items[i];
        if (identity_has_same_token(&each->identity, identity)) return each;
        if (each->is_awaited && strcmp(each->identity.name.text, identity->name.text) == 0)
            namesake = each;
    }
    return namesake;
}

static Culprit enrol(Scoreboard *board, const Identity *identity) {
    Contender *known = find(board, identity);
    if (known) {
        known->identity = *identity;
        known->is_awaited = false;
        return (Culprit)(known - board->contenders.items + 1);
    }
    if (board->contenders.count == MAX_CONTENDERS) return NO_CONTENDER;
    array_push(&board->contenders, (Contender){.identity = *identity});
    return (Culprit)board->contenders.count;
}

void scoreboard_join(Scoreboard *board, uint32_t player, const Identity *identity) {
    board->players += !board->is_taken[player];
    board->is_taken[player] = true;
    board->identities[player] = *identity;
    board->culprits[player] = enrol(board, identity);
}

void scoreboard_leave(Scoreboard *board, uint32_t player) {
    board->players -= board->is_taken[player];
    board->is_taken[player] = false;
    board->culprits[player] = NO_CONTENDER;
}

void scoreboard_rename(Scoreboard *board, uint32_t player, const Name *name) {
    board->identities[player].name = *name;
    Culprit culprit = board->culprits[player];
    if (culprit != NO_CONTENDER) board->contenders.items[culprit - 1].identity.name = *name;
}

void scoreboard_clear(Scoreboard *board) {
    uint32_t wins[MAX_PLAYERS] = {0};
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        if (board->culprits[player] != NO_CONTENDER)
            wins[player] = board->contenders.items[board->culprits[player] - 1].wins;
    array_clear(&board->contenders);
    for (uint32_t player = 0; player < MAX_PLAYERS; player++) {
        if (!board->is_taken[player]) continue;
        array_push(&board->contenders,
                   (Contender){board->identities[player], .wins = wins[player]});
        board->culprits[player] = (Culprit)board->contenders.count;
    }
}

void scoreboard_restore(Scoreboard *board, const Contenders *contenders) {
    array_assign(&board->contenders, contenders);
    for (size_t i = 0; i < contenders->count; i++) board->contenders.items[i].is_awaited = true;
    for (uint32_t player = 0; player < MAX_PLAYERS; player++)
        if (board->is_taken[player])
            board->culprits[player] = enrol(board, &board->identities[player]);
}

void scoreboard_credit(Scoreboard *board, Culprit culprit) {
    if (culprit != NO_CONTENDER) board->contenders.items[culprit - 1].score++;
}

void scoreboard_debit(Scoreboard *board, Culprit culprit) {
    if (culprit != NO_CONTENDER) board->contenders.items[culprit - 1].score--;
}

uint32_t scoreboard_score(const Scoreboard *board, uint32_t player) {
    Culprit culprit = board->culprits[player];
    return culprit == NO_CONTENDER ? 0 : board->contenders.items[culprit - 1].score;
}

uint32_t scoreboard_award(Scoreboard *board) {
    Contender *leader = NULL;
    uint32_t top = 0;
    for (size_t i = 0; i < board->contenders.count; i++) {
        Contender *contender = &board->contenders.items[i];
        if (contender->score < top) continue;
        leader = contender->score > top ? contender : NULL;
        top = contender->score;
    }
    return leader ? ++leader->wins : 0;
}

Line scoreboard_result(const Scoreboard *board) {
    const char *names[MOST_NAMED] = {0};
    uint32_t top = 0, leaders = 0;
    for (size_t i = 0; i < board->contenders.count; i++) {
        const Contender *contender = &board->contenders.items[i];
        if (contender->score < top) continue;
        if (contender->score > top) leaders = 0;
        top = contender->score;
        if (leaders < MOST_NAMED) names[leaders] = contender->identity.name.text;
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
    else if (leaders == MOST_NAMED)
        snprintf(line.text, size, "%s, %s and %s tie with %u", names[0], names[1], names[2], top);
    else
        snprintf(line.text, size, "%u players tie with %u", leaders, top);
    return line;
}
