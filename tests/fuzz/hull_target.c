// The hull builder. The first byte says how the rest is read: as floats, or as points of a lattice
// that are nudged, turned and moved, which gives the ties and near ties that floats seldom do.
#include <string.h>

#include "common/math/random.h"
#include "tests/fuzz/targets.h"
#include "tests/server/physics/geometry/hull_check.h"

enum { MAX_POINTS = 400 };

static size_t read_lattice(uint8_t style, const uint8_t *data, size_t size, tp_vec3 *points) {
    static const float cells[] = {0.001f, 0.0078125f, 0.1f, 25},
                       nudges[] = {1e-9f, 1e-7f, 1e-5f, 1e-4f};
    Quat turn = style & 2 ? quat_normalise((Quat){1, 2, 3, 4}) : quat_identity();
    Vec3 centre = style & 4 ? vec3(700, -3000, 0.1f) : vec3(0, 0, 0);
    size_t count = 0;
    for (; count < MAX_POINTS && 4 * count + 4 <= size; count++, data += 4) {
        Vec3 cell = vec3((float)(data[0] - 128), (float)(data[1] - 128), (float)(data[2] - 128));
        Vec3 nudge = vec3((float)(data[3] & 7), (float)(data[3] >> 3 & 7), (float)(data[3] >> 6));
        Vec3 at =
            vec3_add_scaled(vec3_scale(cell, cells[style >> 3 & 3]), nudge, nudges[style >> 5 & 3]);
        at = vec3_add(centre, quat_rotate(turn, at));
        points[count] = (tp_vec3){at.x, at.y, at.z};
    }
    return count;
}

static bool run_hull(const uint8_t *data, size_t size) {
    if (size == 0) return false;
    tp_vec3 points[MAX_POINTS];
    size_t count = (size - 1 < sizeof points ? size - 1 : sizeof points) / sizeof *points;
    memcpy(points, data + 1, count * sizeof *points);
    if (data[0] & 1) count = read_lattice(data[0], data + 1, size - 1, points);
    tp_shape hull;
    tp_problem problem = tp_hull_create(points, count, &hull);
    if (problem.field) {
        fuzz_require(strcmp(problem.field, "points") == 0);
        return false;
    }
    const char *fault = hull_fault(points, count, hull);
    if (fault) fuzz_fail(fault, __FILE__, __LINE__);
    tp_shape_release(hull);
    return true;
}

static void make_hull_seeds(Seeds *seeds) {
    Random random = {1};
    for (size_t count = 5; count < MAX_POINTS; count *= 4) {
        uint8_t floats[1 + MAX_POINTS * sizeof(Vec3)] = {0}, lattice[1 + 4 * MAX_POINTS] = {0x71};
        for (size_t i = 0; i < count; i++) {
            Vec3 point = vec3_scale(random_direction(&random), 0.4f);
            memcpy(&floats[1 + i * sizeof point], &point, sizeof point);
            for (size_t k = 1; k <= 4; k++)
                lattice[4 * i + k] = (uint8_t)(64 * random_below(&random, 4));
        }
        seeds_add(seeds, floats, 1 + count * sizeof(Vec3));
        seeds_add(seeds, lattice, 1 + 4 * count);
    }
}

const FuzzTarget fuzz_hull = {"hull", run_hull, make_hull_seeds};
