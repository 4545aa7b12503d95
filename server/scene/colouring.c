#include "server/scene/colouring.h"

#include "common/math/random.h"
#include "server/scene/fields.h"

static bool read_colours(const Json *list, Colouring *colouring, Error *error) {
    size_t count = list->count;
    if (list->kind != JSON_KIND_LIST || count < 2 || count > MAX_BUILDER_COLOURS)
        return error_fail(error, ": must be a list of 2 to %d colours", MAX_BUILDER_COLOURS);
    for (size_t i = 0; i < count; i++) {
        if (field_read(&list->items[i], &(JsonField){.colour = &colouring->colours[i]}, error))
            continue;
        error_prefix(error, "[%zu]", i);
        return false;
    }
    colouring->count = (uint32_t)count;
    return true;
}

bool colouring_read(const Json *gradient, const Json *palette, Colouring *colouring, Error *error) {
    if (colouring->variation < 0 || colouring->variation > 1)
        return error_fail(error, ".colour_variation: must be from 0 to 1");
    if (gradient && palette)
        return error_fail(error, ": has both \"gradient\" and \"palette\"; keep one");
    colouring->is_gradient = gradient != NULL;
    if (gradient)
        return read_colours(gradient, colouring, error) || field_fail_in("gradient", error);
    return !palette || read_colours(palette, colouring, error) || field_fail_in("palette", error);
}

static float channel(uint32_t colour, int shift) {
    return (float)(colour >> shift & 0xff);
}

static uint32_t blend(const Colouring *colouring, float along) {
    float place = along * (float)(colouring->count - 1);
    uint32_t from = (uint32_t)float_min(place, (float)(colouring->count - 2)), blended = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        float low = channel(colouring->colours[from], shift);
        float high = channel(colouring->colours[from + 1], shift);
        blended |= (uint32_t)lrintf(low + (high - low) * (place - (float)from)) << shift;
    }
    return blended;
}

uint32_t colouring_pick(const Colouring *colouring, uint32_t own, float along, uint64_t id) {
    Random random = {id};
    float factor = 1 + colouring->variation * random_between(&random, -1, 1);
    uint32_t colour = own, varied = 0;
    if (colouring->is_gradient)
        colour = blend(colouring, float_clamp(along, 0, 1));
    else if (colouring->count > 0)
        colour = colouring->colours[random_below(&random, colouring->count)];
    if (colour == NO_COLOUR) return colour;
    for (int shift = 0; shift < 24; shift += 8)
        varied |= (uint32_t)float_min(channel(colour, shift) * factor, 255) << shift;
    return varied;
}
