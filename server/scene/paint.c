#include "server/scene/paint.h"

#include "common/math/random.h"
#include "server/scene/fields.h"

static bool read_colours(json_t *list, Paint *paint, Error *error) {
    size_t count = json_array_size(list);
    if (count < 2 || count > MAX_PAINT_COLOURS)
        return error_fail(error, ": must be a list of 2 to %d colours", MAX_PAINT_COLOURS);
    for (size_t i = 0; i < count; i++) {
        if (field_read(json_array_get(list, i), &(Field){.colour = &paint->colours[i]}, error))
            continue;
        error_prefix(error, "[%zu]", i);
        return false;
    }
    paint->count = (uint32_t)count;
    return true;
}

bool paint_read(json_t *gradient, json_t *palette, Paint *paint, Error *error) {
    if (paint->variation < 0 || paint->variation > 1)
        return error_fail(error, ".colour_variation: must be from 0 to 1");
    if (gradient && palette)
        return error_fail(error, ": has both \"gradient\" and \"palette\"; keep one");
    paint->is_gradient = gradient != NULL;
    if (gradient) return read_colours(gradient, paint, error) || field_blame("gradient", error);
    return !palette || read_colours(palette, paint, error) || field_blame("palette", error);
}

static float channel(uint32_t colour, int shift) {
    return (float)(colour >> shift & 0xff);
}

static uint32_t blend(const Paint *paint, float along) {
    float place = along * (float)(paint->count - 1);
    uint32_t from = (uint32_t)float_min(place, (float)(paint->count - 2)), blended = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float low = channel(paint->colours[from], shift);
        float high = channel(paint->colours[from + 1], shift);
        blended |= (uint32_t)lrintf(low + (high - low) * (place - (float)from)) << shift;
    }
    return blended;
}

uint32_t paint_colour(const Paint *paint, uint32_t own, float along, uint64_t id) {
    Random random = {id};
    float factor = 1 + paint->variation * random_between(&random, -1, 1);
    uint32_t colour = own, varied = 0;
    if (paint->is_gradient)
        colour = blend(paint, float_clamp(along, 0, 1));
    else if (paint->count > 0)
        colour = paint->colours[random_below(&random, paint->count)];
    if (colour == NO_COLOUR) return colour;
    for (int shift = 0; shift < 24; shift += 8)
        varied |= (uint32_t)float_min(channel(colour, shift) * factor, 255) << shift;
    return varied;
}
