#include "client/render/picture.h"

void picture_clear(Picture *picture) {
    array_clear(&picture->boxes);
    array_clear(&picture->rounds);
    array_clear(&picture->halos);
    array_clear(&picture->strokes);
}

void picture_free(Picture *picture) {
    array_free(&picture->boxes);
    array_free(&picture->rounds);
    array_free(&picture->halos);
    array_free(&picture->strokes);
}
