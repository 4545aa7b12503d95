// What stays on the screen during play, besides the scores and the chat.
#pragma once

#include "client/ui/model.h"

#define SHOT_BAR_HEIGHT 58.0f

/// What must be remembered from frame to frame. All zeroes is the start.
typedef struct {
    float cooldown, full_cooldown;  // s
    uint64_t shots_refused;
    Nanoseconds refusal_shows_until;
} Hud;

/// Call it each frame, whether or not the HUD is drawn.
void hud_observe(Hud *hud, const UiModel *model);
void hud_draw_crosshair(const Hud *hud, AimStatus aim, Canvas *canvas);

/// Needs a model with a roster, as the name tags do.
void hud_draw_shot_bar(const Hud *hud, const UiModel *model, Canvas *canvas);

/// The signal's strength, any warning, and the hints.
void hud_draw_status(const Hud *hud, const UiModel *model, Canvas *canvas, float warning_top);

void hud_draw_key_list(const UiModel *model, Canvas *canvas);

/// Call it last: a name that would meet a panel is left out.
void hud_draw_name_tags(const UiModel *model, Canvas *canvas);

Rect hud_shot_bar(const Canvas *canvas);

/// The corner that names the keys for help and for the menu.
Rect hud_hints(const UiModel *model, const Canvas *canvas);
