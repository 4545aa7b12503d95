#include "client/app/painter.h"

#include "client/app/window.h"

bool painter_prepare(Painter *painter, QualityChoice choice, Error *error) {
    if (choice == QUALITY_AUTO) choice = window_lacks_gpu() ? QUALITY_LOW : QUALITY_HIGH;
    const Quality *quality = quality_find(quality_choice_name(choice));
    if (quality == painter->quality) return true;
    painter->quality = quality;
    renderer_destroy(painter->renderer);
    painter->renderer = renderer_create(quality, error);
    if (painter->renderer && !painter->canvas_renderer)
        painter->canvas_renderer = canvas_renderer_create(error);
    return painter->renderer && painter->canvas_renderer;
}

void painter_draw(Painter *painter, const Picture *picture, const Canvas *canvas) {
    renderer_draw(painter->renderer, picture);
    canvas_renderer_draw(painter->canvas_renderer, canvas);
}

void painter_dispose(Painter *painter) {
    canvas_renderer_destroy(painter->canvas_renderer);
    renderer_destroy(painter->renderer);
    *painter = (Painter){0};
}
