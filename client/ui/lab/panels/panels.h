// The lab's panels. Each has a file here, and draws into the place that layout.c gives it.
#pragma once

#include "client/ui/lab/lab.h"
#include "client/ui/lab/panels/parts.h"

enum { LAB_KEY_ROWS = 23, LEDGER_ROWS = 7, NETWORK_ROWS = 3 };

#define GRAPHS_FRAME 40.0f       // what a panel of graphs takes besides its rows
#define INSPECTOR_HEIGHT 252.0f  // with no contacts listed
#define INSPECTOR_LINE 16.0f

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
void lab_draw_legend(uint32_t shown, OverlayTotals totals, Canvas *canvas, Rect room);

float lab_caption_height(const LessonPart *part, const Canvas *canvas, float width);
void lab_draw_caption(const ClientLab *lab, KeyCaptions keys, Canvas *canvas, Rect rect);
