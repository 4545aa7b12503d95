#include "client/film/keepsakes.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"

#define LIST_BYTES(list) ((list).count * sizeof *(list).items)

static const Keepsake *keepsake_at(const Keepsakes *keepsakes, size_t index) {
    return &keepsakes->ring[(keepsakes->first + index) % CLIP_FRAMES];
}

/// The caller owns the block that it returns.
static char *drop_oldest(Keepsakes *keepsakes) {
    Keepsake *oldest = &keepsakes->ring[keepsakes->first];
    keepsakes->first = (keepsakes->first + 1) % CLIP_FRAMES;
    keepsakes->count--;
    keepsakes->bytes -= oldest->size;
    return oldest->block;
}

static void *copy_list(char **end, const void *items, size_t size) {
    if (size > 0) memcpy(*end, items, size);
    *end += size;
    return *end - size;
}

static_assert(sizeof(Picture) - offsetof(Picture, boxes) == 5 * sizeof(Instances) + sizeof(Flash),
              "every list of a picture is copied");

static void copy_lists(Picture *picture, char *block) {
    picture->boxes.items = copy_list(&block, picture->boxes.items, LIST_BYTES(picture->boxes));
    picture->rounds.items = copy_list(&block, picture->rounds.items, LIST_BYTES(picture->rounds));
    picture->puffs.items = copy_list(&block, picture->puffs.items, LIST_BYTES(picture->puffs));
    picture->lines.items = copy_list(&block, picture->lines.items, LIST_BYTES(picture->lines));
    picture->xrays.items = copy_list(&block, picture->xrays.items, LIST_BYTES(picture->xrays));
}

void keepsakes_offer(Keepsakes *keepsakes, const Picture *picture, Nanoseconds now) {
    int64_t frame = now / (SECOND / CLIP_FPS);
    if (keepsakes->count > 0 && frame <= keepsake_at(keepsakes, keepsakes->count - 1)->frame)
        return;
    size_t size = LIST_BYTES(picture->boxes) + LIST_BYTES(picture->rounds)
                  + LIST_BYTES(picture->puffs) + LIST_BYTES(picture->lines)
                  + LIST_BYTES(picture->xrays);
    if (size > CLIP_MAX_BYTES) return;

    char *block = NULL;  // the last that was dropped, so that its pages are used again
    while (keepsakes->count > 0
           && (frame - keepsake_at(keepsakes, 0)->frame >= CLIP_FRAMES
               || keepsakes->bytes + size > CLIP_MAX_BYTES)) {
        free(block);
        block = drop_oldest(keepsakes);
    }
    Keepsake *kept = &keepsakes->ring[(keepsakes->first + keepsakes->count++) % CLIP_FRAMES];
    *kept = (Keepsake){*picture, frame, memory_resize(block, size + 1, 1), size};
    copy_lists(&kept->picture, kept->block);
    keepsakes->bytes += size;
}

size_t keepsakes_frame_count(const Keepsakes *keepsakes) {
    if (keepsakes->count == 0) return 0;
    int64_t last = keepsake_at(keepsakes, keepsakes->count - 1)->frame;
    return (size_t)(last - keepsake_at(keepsakes, 0)->frame) + 1;
}

const Picture *keepsakes_picture(const Keepsakes *keepsakes, size_t frame) {
    int64_t wanted = keepsake_at(keepsakes, 0)->frame + (int64_t)frame;
    size_t index = keepsakes->count - 1;
    while (keepsake_at(keepsakes, index)->frame > wanted) index--;
    return &keepsake_at(keepsakes, index)->picture;
}

void keepsakes_free(Keepsakes *keepsakes) {
    while (keepsakes->count > 0) free(drop_oldest(keepsakes));
}
