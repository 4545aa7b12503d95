// A picture that a test has read back.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint8_t r, g, b;
} Pixel;

/// Rows run from the top.
typedef struct {
    int width, height;
    Pixel *pixels;
} Image;

/// The pixels of one kind. With none, all is zero.
typedef struct {
    int count;
    int left, right, top, bottom;  // inclusive
} Patch;

/// Gives the image a size, and frees what it held. All zeroes is an empty image.
void image_reset(Image *image, int width, int height);

void image_free(Image *image);

Pixel image_at(const Image *image, int x, int y);

/// Nothing that the client draws of its own is magenta, so tests paint their bodies with it.
Patch image_find_magenta(const Image *image);

/// Where two images of one size differ.
Patch image_find_change(const Image *before, const Image *after);
