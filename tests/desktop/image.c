#include "tests/desktop/image.h"

#include <string.h>
#include <sys/param.h>

#include "common/base/memory.h"

void image_reset(Image *image, int width, int height) {
    image_free(image);
    *image = (Image){width, height, memory_allocate((size_t)width * (size_t)height, sizeof(Pixel))};
}

void image_free(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}

Pixel image_at(const Image *image, int x, int y) {
    return image->pixels[y * image->width + x];
}

static void patch_add(Patch *patch, int x, int y) {
    if (patch->count == 0) *patch = (Patch){0, x, x, y, y};
    *patch = (Patch){patch->count + 1, MIN(patch->left, x), MAX(patch->right, x), patch->top, y};
}

Patch image_find_magenta(const Image *image) {
    Patch patch = {0};
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            Pixel pixel = image_at(image, x, y);
            if (2 * MIN(pixel.r, pixel.b) > 3 * pixel.g + 40) patch_add(&patch, x, y);
        }
    return patch;
}

Patch image_find_change(const Image *before, const Image *after) {
    Patch patch = {0};
    for (int y = 0; y < before->height; y++)
        for (int x = 0; x < before->width; x++) {
            Pixel was = image_at(before, x, y), is = image_at(after, x, y);
            if (was.r != is.r || was.g != is.g || was.b != is.b) patch_add(&patch, x, y);
        }
    return patch;
}
