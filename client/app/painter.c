#include "client/app/painter.h"

#include "client/app/window.h"

bool painter_prepare(Painter *painter, QualityChoice choice, Error *error) {
    if (choice == QUALITY_AUTO) choice = window_lacks_gpu() ? QUALITY_LOW : QUALITY_HIGH;
    const Quality *quality = quality_find(quality_choice_name(choice));
    if (quality == painter->quality) return true;
    painter->quality = quality;
    renderer_destroy(painter->renderer);
    painter->renderer = renderer_create(quality, error);
    if (painter->renderer && !painter->overlay) painter->overlay = overlay_create(error);
    return painter->renderer && painter->overlay;
}

void painter_draw(Painter *painter, const Picture *picture, const Canvas *canvas) {
    renderer_draw(painter->renderer, picture);
    overlay_draw(painter->overlay, canvas);
}

void painter_dispose(Painter *painter) {
    overlay_destroy(painter->overlay);
    renderer_destroy(painter->renderer);
    *painter = (Painter){0};
}
