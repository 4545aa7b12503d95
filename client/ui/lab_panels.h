// The lab's panels. All but lab_layout need a model with a lab.
#pragma once

#include "client/ui/form.h"
#include "client/ui/lab/lab.h"
#include "client/ui/model.h"

/// Where each panel goes on this frame. One that does not show has no height.
typedef struct {
    Rect keys, experiments, timeline, legend, caption, inspector, ledger, network;
    Rect hints;  // the HUD's
    float chat_left, chat_floor;
    bool hides_score, hides_shot_bar;
} LabLayout;

/// `has_pointer` while the experiments are open.
LabLayout lab_layout(const UiModel *model, const Canvas *canvas, bool has_pointer);

/// All but the experiments.
void lab_draw(const LabLayout *layout, const UiModel *model, Canvas *canvas);

// ---- The panels ----

#define LAB_TEXT 12.0f
#define LAB_INSET 12.0f                        // from a panel's sides
#define LAB_STRIP 30.0f                        // the height of a panel of one line
#define LAB_GLASS ((Colour){13, 17, 26, 222})  // darker than COLOUR_GLASS, for small figures

enum { LAB_KEY_ROWS = 23, LEDGER_ROWS = 7, NETWORK_ROWS = 3 };

#define GRAPHS_FRAME 40.0f       // what a panel of graphs takes besides its rows
#define INSPECTOR_HEIGHT 252.0f  // with no contacts listed
#define INSPECTOR_LINE 16.0f

/// With only its heading if `rect` is no higher than LAB_STRIP.
void lab_draw_keys(const UiModel *model, Canvas *canvas, Rect rect);

void lab_draw_timeline(const UiModel *model, Canvas *canvas, Rect rect);

/// The part of a timeline along which its ticks lie.
Rect lab_timeline_track(const ClientLab *lab, Rect rect);

/// For a player who has no timeline, while the world is paused or slowed.
void lab_draw_time_sign(const UiModel *model, Canvas *canvas);

void lab_draw_inspector(const UiModel *model, Canvas *canvas, Rect rect);
void lab_draw_ledger(const LedgerCurves *ledger, Canvas *canvas, Rect rect);
void lab_draw_network(const LinkCurves *link, Canvas *canvas, Rect rect);

/// Hangs from the top of `room`, and takes no more of its width than it needs.
void lab_draw_legend(const ClientLab *lab, Canvas *canvas, Rect room);

float lab_caption_height(const ClientLab *lab, const Canvas *canvas, float width);
void lab_draw_caption(const UiModel *model, Canvas *canvas, Rect rect);

/// These draw at the left of `row` or its right, and cut off what they took. A key that has no
/// room is left out.
void lab_draw_swatch(Canvas *canvas, Rect *row, Colour colour);
void lab_draw_key(Canvas *canvas, Rect *row, Align side, const char *key, const char *words);
void lab_draw_hint(const UiModel *model, Canvas *canvas, Rect *row, Align side, Action action,
                   const char *words);
