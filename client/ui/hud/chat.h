// What was said lately, who came and went, and the line that the player is typing.
#pragma once

#include "client/ui/model.h"
#include "client/ui/widgets/form.h"

enum { CHAT_HISTORY = 100, CHAT_SHOWN_SECONDS = 12 };

typedef struct {
    ChatLine said;
    bool is_dated;  // from the first frame in which it could be read
    Nanoseconds shown_at;
} ChatEntry;

/// All zeroes is the start.
typedef struct {
    ChatEntry entries[CHAT_HISTORY];
    size_t total;     // ever added
    size_t scrolled;  // lines back from the newest
    bool is_open;
    TextField field;
    Name names[MAX_PLAYERS];  // as last seen
    bool is_in_game;
    Nanoseconds entered_at;
} Chat;

void chat_add(Chat *chat, const ChatLine *line);
void chat_add_notice(Chat *chat, const char *text);

/// Notes who has joined, left or taken another name. Call it each frame.
void chat_observe(Chat *chat, const UiModel *model);

void chat_open(Chat *chat);

/// Returns true when the player has finished a line that is not empty.
bool chat_on_event(Chat *chat, Event *event, Line *line);

/// Upwards from `floor`.
void chat_draw(Chat *chat, Nanoseconds now, Canvas *canvas, float left, float floor);
