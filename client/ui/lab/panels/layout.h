// Shares the screen out among the lab's panels, keeps its middle clear, and draws them.
#pragma once

#include "client/ui/lab/lab.h"
#include "client/ui/widgets/theme.h"

/// Where each panel goes on this frame. One that does not show has no height.
typedef struct {
    Rect keys, experiments, timeline, legend, caption, inspector, ledger, network;
    Rect shot_bar, hints;  // the HUD's
    float chat_left, chat_floor;
    bool hides_score, hides_shot_bar;
} LabLayout;

/// Keeps clear of those two parts of the HUD. `lab` may be NULL. `has_pointer` while the
/// experiments are open.
LabLayout lab_layout(const ClientLab *lab, const Canvas *canvas, Rect shot_bar, Rect hints,
                     bool has_pointer);

/// All but the experiments.
void lab_draw(const LabLayout *layout, const ClientLab *lab, KeyCaptions keys, Canvas *canvas);
