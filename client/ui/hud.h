// What stays on the screen during play. All but hud_observe and hud_draw need a model with a
// roster.
#pragma once

#include "client/ui/lab_panels.h"

#define SHOT_BAR_HEIGHT 58.0f

/// What must be remembered from frame to frame. All zeroes is the start.
typedef struct {
    float cooldown, full_cooldown;  // s
    uint64_t shots_refused;
    Nanoseconds refusal_shows_until;
} Hud;

/// Call it each frame, whether or not the HUD is drawn.
void hud_observe(Hud *hud, const UiModel *model);
void hud_draw(const Hud *hud, const UiModel *model, const LabLayout *layout, Canvas *canvas);

/// Call it last: a name that would meet a panel is left out.
void hud_draw_name_tags(const UiModel *model, Canvas *canvas);

Rect hud_shot_bar(const Canvas *canvas);

/// The corner that names the keys for help and for the menu.
Rect hud_hints(const UiModel *model, const Canvas *canvas);

/// The score, the clock and the leaders along the top; the countdown or the result in the middle.
void round_panels_draw(const UiModel *model, Canvas *canvas);

/// Of the present phase, rounded up; at most 99:59.
int round_seconds_left(const UiModel *model);

void sheet_draw_players(const UiModel *model, Canvas *canvas);
void sheet_draw_keys(const UiModel *model, Canvas *canvas);
