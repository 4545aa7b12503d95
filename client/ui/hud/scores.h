// How the round stands. These need a model with a roster.
#pragma once

#include "client/ui/model.h"

/// The score, the clock and the leaders along the top; the countdown or the result in the middle.
void scores_draw(const UiModel *model, Canvas *canvas);

/// Every player, in the middle of the canvas.
void scores_draw_board(const UiModel *model, Canvas *canvas);
