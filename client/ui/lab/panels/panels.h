// The lab's panels. Each has a file here, and draws into the place that layout.c gives it.
#pragma once

#include "client/ui/lab/lab.h"
#include "client/ui/widgets/theme.h"

#define LAB_TEXT 12.0f
#define LAB_INSET 12.0f                        // from a panel's sides
#define LAB_STRIP 30.0f                        // the height of a panel of one line
#define LAB_GLASS ((Colour){13, 17, 26, 222})  // darker than COLOUR_GLASS, for small figures
#define LAB_LABEL_STYLE style_plain(LAB_TEXT, COLOUR_DIM)
#define LAB_VALUE_STYLE style_plain(LAB_TEXT, COLOUR_TEXT)
#define LAB_STRONG_STYLE style_bold(LAB_TEXT, COLOUR_TEXT)

/// These draw at the left of `row` or its right, and cut off what they took. A key that has no
/// room is left out.
void lab_draw_swatch(Canvas *canvas, Rect *row, Colour colour);
void lab_draw_key(Canvas *canvas, Rect *row, Align side, const char *key, const char *words);
void lab_draw_hint(KeyCaptions keys, Canvas *canvas, Rect *row, Align side, Action action,
                   const char *words);

enum { LAB_KEY_ROWS = 25, LEDGER_ROWS = 7, NETWORK_ROWS = 3 };

#define GRAPHS_FRAME 40.0f       // what a panel of graphs takes besides its rows
#define INSPECTOR_HEIGHT 252.0f  // with no contacts or joints listed
#define INSPECTOR_LINE 16.0f

enum { MAX_INSPECTOR_LINES = INSPECTED_CONTACTS + 1 + 2 * INSPECTED_JOINTS + 2 + INSPECTED_BONDS };

/// With only its heading if `rect` is no higher than LAB_STRIP.
void lab_draw_keys(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect rect);

/// `time` is NULL until the server has sent it.
void lab_draw_timeline(const LabStatus *status, const LabTime *time, KeyCaptions keys,
                       Canvas *canvas, Rect rect);

/// The part of a timeline along which its ticks lie.
Rect lab_timeline_track(const LabStatus *status, Rect rect);

/// For a player who has no timeline, while the world is paused or slowed.
void lab_draw_time_sign(const LabStatus *status, Canvas *canvas);

/// `body` is NULL when there is none to show.
void lab_draw_inspector(const Inspection *body, ShapeKind shape, bool is_pinned, KeyCaptions keys,
                        Canvas *canvas, Rect rect);

void lab_draw_ledger(const LedgerCurves *ledger, Canvas *canvas, Rect rect);
void lab_draw_network(const NetworkCurves *network, Canvas *canvas, Rect rect);

/// Hangs from the top of `room`, and takes no more of its width than it needs.
void lab_draw_legend(const ClientLab *lab, Canvas *canvas, Rect room);

float lab_caption_height(const LessonPart *part, const Canvas *canvas, float width);
void lab_draw_caption(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect rect);
