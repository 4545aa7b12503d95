#include "server/scene/shatter.h"

#include "common/base/memory.h"
#include "common/math/random.h"
#include "server/scene/convert.h"

// The pitch is the edge that the pieces would have if they were cubes, or squares in a thin box.
#define MIN_PITCH 0.04f  // m
#define CLEARANCE 0.55f  // pitches between two sites, and a quarter of that from a site to a face

enum { BOX_PLANES = 6, MAX_THROWS = 64, BISECTIONS = 48 };

/// Where three planes meet: the box's, or that of a site, numbered after them.
typedef struct {
    Vec3 point;  // from the cell's own site
    uint32_t planes[3];
} Corner;

typedef ARRAY(Corner) Corners;

// ---- Sites ----

static float pieces_at(Vec3 size, float pitch) {
    return float_max(size.x / pitch, 1) * float_max(size.y / pitch, 1)
           * float_max(size.z / pitch, 1);
}

uint32_t shatter_room(Vec3 size) {
    return (uint32_t)float_min(pieces_at(size, MIN_PITCH), SHATTER_MAX_PIECES);
}

/// By bisection, since a cube root has other bits in each C library.
static float pitch_of(const Shatter *shatter) {
    float low = 0, high = vec3_length(shatter->size);
    for (int i = 0; i < BISECTIONS; i++) {
        float middle = (low + high) / 2;
        if (pieces_at(shatter->size, middle) > (float)shatter->pieces)
            low = middle;
        else
            high = middle;
    }
    return high;
}

/// Across a box that is thinner than a piece it is in the middle, so the cuts go straight through.
static float throw_along(Random *random, float edge, float pitch) {
    float reach = edge < pitch ? 0 : edge / 2 - CLEARANCE * pitch / 4;
    return random_between(random, -reach, reach);
}

/// Each is the first throw that is clear of the others, or failing that the clearest.
static void scatter(const Shatter *shatter, Vec3 *sites) {
    Random random = {shatter->seed};
    float pitch = pitch_of(shatter), wanted = CLEARANCE * pitch * CLEARANCE * pitch;
    for (uint32_t count = 0; count < shatter->pieces; count++) {
        float best = -1;
        for (int throws = 0; throws < MAX_THROWS && best < wanted; throws++) {
            Vec3 site;
            site.x = throw_along(&random, shatter->size.x, pitch);
            site.y = throw_along(&random, shatter->size.y, pitch);
            site.z = throw_along(&random, shatter->size.z, pitch);
            float nearest = INFINITY;
            for (uint32_t i = 0; i < count; i++) {
                Vec3 way = vec3_sub(sites[i], site);
                nearest = float_min(nearest, vec3_dot(way, way));
            }
            if (nearest <= best) continue;
            best = nearest;
            sites[count] = site;
        }
    }
}

// ---- Cells ----

static void begin_cell(Corners *cell, Vec3 size, Vec3 site) {
    array_clear(cell);
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t x = i & 1, y = i >> 1 & 1, z = i >> 2;
        Vec3 corner = vec3_mul(size, vec3((float)x - 0.5f, (float)y - 0.5f, (float)z - 0.5f));
        array_push(cell, (Corner){vec3_sub(corner, site), {x, 2 + y, 4 + z}});
    }
}

/// Two corners are the ends of an edge if they have two planes in common.
static bool find_edge(const Corner *a, const Corner *b, uint32_t planes[3]) {
    int count = 0;
    for (int i = 0; i < 3; i++)
        if (a->planes[i] == b->planes[0] || a->planes[i] == b->planes[1]
            || a->planes[i] == b->planes[2])
            planes[count++] = a->planes[i];
    return count == 2;
}

/// Takes away all that is nearer to the site at `other` than to the cell's own.
static void clip(Corners *cell, Vec3 other, uint32_t plane) {
    float limit = vec3_dot(other, other) / 2;
    size_t count = cell->count, kept = 0;
    for (size_t out = 0; out < count; out++) {
        float beyond = vec3_dot(cell->items[out].point, other) - limit;
        for (size_t in = 0; beyond > 0 && in < count; in++) {
            float within = limit - vec3_dot(cell->items[in].point, other);
            Corner cut = {.planes[2] = plane};
            if (within < 0 || !find_edge(&cell->items[out], &cell->items[in], cut.planes)) continue;
            cut.point = vec3_lerp(cell->items[in].point, cell->items[out].point,
                                  within / (within + beyond));
            array_push(cell, cut);
        }
    }
    if (cell->count == count) return;
    for (size_t i = 0; i < cell->count; i++)
        if (i >= count || vec3_dot(cell->items[i].point, other) <= limit)
            cell->items[kept++] = cell->items[i];
    cell->count = kept;
}

tp_problem shatter_cut(const Shatter *shatter, ShapeLibrary *shapes, Stones *stones) {
    Vec3 *sites = memory_allocate(shatter->pieces, sizeof *sites);
    scatter(shatter, sites);
    Corners cell = {0};
    ARRAY(tp_vec3) points = {0};
    tp_problem problem = {0};
    for (uint32_t own = 0; own < shatter->pieces && !problem.field; own++) {
        begin_cell(&cell, shatter->size, sites[own]);
        for (uint32_t i = 0; i < shatter->pieces; i++)
            if (i != own) clip(&cell, vec3_sub(sites[i], sites[own]), BOX_PLANES + i);
        array_clear(&points);
        for (size_t i = 0; i < cell.count; i++)
            array_push(&points, vec3_to_physics(vec3_add(sites[own], cell.items[i].point)));
        // All have the box's centre for their origin, by which a client sees that they lie
        // together.
        Pose pose = {vec3(0, shatter->size.y / 2, 0), quat_identity()};
        problem = stones_add_hull(stones, points.items, points.count, pose, shapes);
    }
    array_free(&points);
    array_free(&cell);
    free(sites);
    return problem;
}
