// Draws a picture and the canvas over it, at the quality that the settings ask for.
#pragma once

#include "client/render/renderer.h"
#include "client/settings/settings.h"
#include "client/ui/canvas_renderer.h"

/// All zeroes is one that has not been prepared.
typedef struct {
    const Quality *quality;
    Renderer *renderer;
    CanvasRenderer *canvas_renderer;
} Painter;

/// Needs the window's context. It does nothing unless the quality changes.
bool painter_prepare(Painter *painter, QualityChoice choice, Error *error);

void painter_draw(Painter *painter, const Picture *picture, const Canvas *canvas);
void painter_dispose(Painter *painter);
