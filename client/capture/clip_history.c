#include "client/capture/clip_history.h"

#include <assert.h>
#include <string.h>

#include "common/base/memory.h"

#define LIST_BYTES(list) ((list).count * sizeof *(list).items)

static const KeptPicture *kept_at(const ClipHistory *history, size_t index) {
    return &history->ring[(history->first + index) % CLIP_FRAMES];
}

/// The caller owns the block that it returns.
static char *drop_oldest(ClipHistory *history) {
    KeptPicture *oldest = &history->ring[history->first];
    history->first = (history->first + 1) % CLIP_FRAMES;
    history->count--;
    history->bytes -= oldest->size;
    surfaces_release(oldest->picture.surfaces);
    return oldest->block;
}

static void *copy_list(char **end, const void *items, size_t size) {
    if (size > 0) memcpy(*end, items, size);
    *end += size;
    return *end - size;
}

static_assert(sizeof(Picture) - offsetof(Picture, boxes) == 9 * sizeof(Instances) + sizeof(Flash),
              "every list of a picture is copied");

static void copy_lists(Picture *picture, char *block) {
    picture->boxes.items = copy_list(&block, picture->boxes.items, LIST_BYTES(picture->boxes));
    picture->rounds.items = copy_list(&block, picture->rounds.items, LIST_BYTES(picture->rounds));
    picture->struts.items = copy_list(&block, picture->struts.items, LIST_BYTES(picture->struts));
    picture->cylinders.items =
        copy_list(&block, picture->cylinders.items, LIST_BYTES(picture->cylinders));
    picture->hulls.items = copy_list(&block, picture->hulls.items, LIST_BYTES(picture->hulls));
    picture->meshes.items = copy_list(&block, picture->meshes.items, LIST_BYTES(picture->meshes));
    picture->puffs.items = copy_list(&block, picture->puffs.items, LIST_BYTES(picture->puffs));
    picture->lines.items = copy_list(&block, picture->lines.items, LIST_BYTES(picture->lines));
    picture->xrays.items = copy_list(&block, picture->xrays.items, LIST_BYTES(picture->xrays));
}

void clip_history_offer(ClipHistory *history, const Picture *picture, Nanoseconds now) {
    int64_t frame = now / (SECOND / CLIP_FPS);
    if (history->count > 0 && frame <= kept_at(history, history->count - 1)->frame) return;
    size_t size =
        LIST_BYTES(picture->boxes) + LIST_BYTES(picture->rounds) + LIST_BYTES(picture->struts)
        + LIST_BYTES(picture->cylinders) + LIST_BYTES(picture->hulls) + LIST_BYTES(picture->meshes)
        + LIST_BYTES(picture->puffs) + LIST_BYTES(picture->lines) + LIST_BYTES(picture->xrays);
    if (size > CLIP_MAX_BYTES) return;

    char *block = NULL;  // the last that was dropped, so that its pages are used again
    while (history->count > 0
           && (frame - kept_at(history, 0)->frame >= CLIP_FRAMES
               || history->bytes + size > CLIP_MAX_BYTES)) {
        free(block);
        block = drop_oldest(history);
    }
    KeptPicture *kept = &history->ring[(history->first + history->count++) % CLIP_FRAMES];
    *kept = (KeptPicture){*picture, frame, memory_resize(block, size + 1, 1), size};
    copy_lists(&kept->picture, kept->block);
    surfaces_retain(picture->surfaces);
    history->bytes += size;
}

size_t clip_history_frame_count(const ClipHistory *history) {
    if (history->count == 0) return 0;
    int64_t last = kept_at(history, history->count - 1)->frame;
    return (size_t)(last - kept_at(history, 0)->frame) + 1;
}

const Picture *clip_history_picture(const ClipHistory *history, size_t frame) {
    int64_t wanted = kept_at(history, 0)->frame + (int64_t)frame;
    size_t index = history->count - 1;
    while (kept_at(history, index)->frame > wanted) index--;
    return &kept_at(history, index)->picture;
}

void clip_history_free(ClipHistory *history) {
    while (history->count > 0) free(drop_oldest(history));
}
