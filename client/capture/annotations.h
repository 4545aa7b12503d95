// Draws a feed's readings into a film as the lab would: overlays, their legend, and a lesson's
// captions and panels.
#pragma once

#include "client/capture/feed_reader.h"
#include "client/ui/lab/lab.h"
#include "client/ui/lab/overlays.h"
#include "client/ui/widgets/canvas_renderer.h"

/// All zeroes is none.
typedef struct {
    CanvasRenderer *renderer;
    Canvas canvas;
    ClientLab lab;
    Survey survey;
    ARRAY(LedgerEntry) ledger;
    Tinting tinting;
} Annotations;

/// Needs a current context. Close them before that, whether this fails or not.
bool annotations_open(Annotations *annotations, Error *error);
void annotations_close(Annotations *annotations);

/// Call it with every tick of the feed. The next two take the same `frame`.
void annotations_follow(Annotations *annotations, const FeedFrame *frame);

/// The view to make the picture from, with the colours of islands or of compression.
const View *annotations_tint(Annotations *annotations, const FeedFrame *frame, const View *view);

/// Adds the marks to the picture, and lays the panels out on the canvas.
void annotations_compose(Annotations *annotations, const FeedFrame *frame, const View *view,
                         Picture *picture);
