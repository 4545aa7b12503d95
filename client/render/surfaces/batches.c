#include "client/render/surfaces/batches.h"

#include <string.h>

// ---- What a pass can see ----

/// The points whose dot product with `normal`, plus `offset`, is positive.
typedef struct {
    Vec3 normal;
    float offset;
} HalfSpace;

typedef struct {
    HalfSpace sides[4];
} Frustum;

static HalfSpace row_of(const float matrix[4][4], int row) {
    return (HalfSpace){{matrix[0][row], matrix[1][row], matrix[2][row]}, matrix[3][row]};
}

static HalfSpace side_of(Pass pass, int axis, float sign, const FrameUniforms *frame) {
    if (pass >= PASS_CASCADE) {
        const Cascade *map = &frame->cascades[pass - PASS_CASCADE];
        HalfSpace across = row_of(frame->sun_from_world, axis);
        return (HalfSpace){vec3_scale(across.normal, sign),
                           sign * (across.offset - (axis ? map->y : map->x)) + map->half_width};
    }
    HalfSpace across = row_of(frame->clip_from_world, axis), w = row_of(frame->clip_from_world, 3);
    HalfSpace side = {vec3_add_scaled(w.normal, across.normal, sign),
                      w.offset + sign * across.offset};
    // A flat shadow of the point p lies at p - to_sun * p.y / to_sun.y.
    Vec3 to_sun = {frame->to_sun[0], frame->to_sun[1], frame->to_sun[2]};
    if (pass == PASS_FLAT_SHADOW) side.normal.y -= vec3_dot(side.normal, to_sun) / to_sun.y;
    return side;
}

static Frustum frustum_of(Pass pass, const FrameUniforms *frame) {
    Frustum frustum;
    for (int i = 0; i < 4; i++) {
        HalfSpace side = side_of(pass, i / 2, i % 2 ? 1 : -1, frame);
        float scale = 1 / float_max(vec3_length(side.normal), 1e-6f);
        frustum.sides[i] = (HalfSpace){vec3_scale(side.normal, scale), side.offset * scale};
    }
    return frustum;
}

static bool may_see(const Frustum *frustum, Vec3 centre, float radius) {
    for (const HalfSpace *side = frustum->sides; side < frustum->sides + 4; side++)
        if (vec3_dot(side->normal, centre) + side->offset < -radius) return false;
    return true;
}

static bool is_drawn(Pass pass, const Picture *picture, const Quality *quality) {
    if (pass == PASS_FLAT_SHADOW) return !quality->is_fine && picture->has_ground;
    return (int)pass < PASS_CASCADE + quality->cascade_count;
}

// ---- Batches ----

// Each is the largest that would be at least three quarters full.
static void cut_piece(Batches *batches, const Instance *instance, const SurfacePiece *piece,
                      Vec3 origin) {
    for (uint32_t done = 0; done < piece->triangle_count;) {
        uint32_t left = piece->triangle_count - done;
        int size = BATCH_SIZE_COUNT - 1;
        while (size > 0 && 4 * left < 3 * batch_size(size)) size--;
        uint32_t count = left < batch_size(size) ? left : batch_size(size);
        array_push(&batches->by_size[size], (Batch){*instance, piece->first_texel + 3 * done,
                                                    3 * count, 3 * piece->triangle_count, origin});
        done += count;
    }
}

/// How far a pass has got through its instances.
typedef struct {
    const Instance *items;
    size_t next, count;
    size_t pieces, triangles;
} PassProgress;

static void cut_visible(Batches *batches, PassProgress *pass, DrawnLayer layer,
                        const Surfaces *surfaces, const Frustum *frustum) {
    for (; pass->next < pass->count && coat_layer(pass->items[pass->next].coat) == layer;
         pass->next++) {
        const Instance *instance = &pass->items[pass->next];
        const Surface *surface = &surfaces->shapes.items[instance->data_id];
        for (size_t k = 0; k < surface->pieces.count; k++) {
            const SurfacePiece *piece = &surface->pieces.items[k];
            if (++pass->pieces > MAX_PASS_PIECES) return;
            Vec3 offset = quat_rotate(instance->pose.orientation, piece->centre);
            if (!may_see(frustum, vec3_add(instance->pose.position, offset), piece->radius))
                continue;
            pass->triangles += piece->triangle_count;
            if (pass->triangles > MAX_PASS_TRIANGLES) return;
            cut_piece(batches, instance, piece, surface->origin);
        }
    }
}

static void close_ranges(Batches *batches, BatchRange ranges[BATCH_SIZE_COUNT]) {
    for (int size = 0; size < BATCH_SIZE_COUNT; size++) {
        size_t first = batches->all.count, count = batches->by_size[size].count;
        ranges[size] = (BatchRange){(uint32_t)first, (uint32_t)count};
        if (count == 0) continue;
        array_reserve(&batches->all, first + count);
        memcpy(&batches->all.items[first], batches->by_size[size].items, count * sizeof(Batch));
        batches->all.count += count;
        array_clear(&batches->by_size[size]);
    }
}

void batches_add(Batches *batches, SurfaceKind kind, const Instances *instances,
                 const Picture *picture, const FrameUniforms *frame, const Quality *quality) {
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        PassProgress progress = {instances->items,
                                 .count = is_drawn(pass, picture, quality) ? instances->count : 0};
        Frustum frustum = progress.count > 0 ? frustum_of(pass, frame) : (Frustum){0};
        for (DrawnLayer layer = 0; layer < DRAWN_LAYER_COUNT; layer++) {
            cut_visible(batches, &progress, layer, picture->surfaces, &frustum);
            close_ranges(batches, batches->ranges[pass][kind][layer]);
        }
    }
}

void batches_free(Batches *batches) {
    array_free(&batches->all);
    for (int size = 0; size < BATCH_SIZE_COUNT; size++) array_free(&batches->by_size[size]);
}
