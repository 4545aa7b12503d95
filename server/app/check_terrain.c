#include "server/app/check_terrain.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"

#define WALL_NORMAL 0.1f   // the most that a wall's unit normal has along Y
#define STRAY_AREA 0.01    // the share of a sheet that may be walls or overhangs
#define LEAST_DEPTH 0.05f  // m, of a valley

// The least widths of a sheet, as multiples of its height. A dome or a bridge has less.
#define VALLEY_WIDTH 2
#define HILL_WIDTH 4

/// Any number of bodies may share a large mesh, so the search has a budget.
enum { MAX_MEASURED_TRIANGLES = 4 * TP_MAX_TRIANGLES };

/// In the world's axes.
typedef struct {
    Vec3 low, high;
    float rim;    // m: the height of its highest vertex at the sides of those bounds
    float width;  // m: the area that it covers, over its length; 0 unless it is a sheet
} Relief;

static Vec3 world_point(const tp_body_def *def, Vec3 point) {
    return vec3_add(vec3_from_physics(def->position),
                    quat_rotate(quat_from_physics(def->orientation), point));
}

static Vec3 own_up(const tp_body_def *def) {
    return quat_unrotate(quat_from_physics(def->orientation), vec3(0, 1, 0));
}

/// m^2 as seen from above, or 0 for a mesh with walls or overhangs. It may be wound either way.
static float sheet_area(const tp_body_def *def) {
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(def->shape, &count);
    const tp_triangle *triangles = tp_shape_triangles(def->shape, &count);
    Vec3 up = own_up(def);
    double upper = 0, lower = 0, walls = 0;
    for (const tp_triangle *t = triangles; t < triangles + count; t++) {
        Vec3 a = vec3_from_physics(vertices[t->vertex[0]]);
        Vec3 normal = vec3_cross(vec3_sub(vec3_from_physics(vertices[t->vertex[1]]), a),
                                 vec3_sub(vec3_from_physics(vertices[t->vertex[2]]), a));
        float area = vec3_length(normal) / 2, covered = vec3_dot(normal, up) / 2;
        if (fabsf(covered) < WALL_NORMAL * area)
            walls += (double)area;
        else
            *(covered > 0 ? &upper : &lower) += fabs((double)covered);
    }
    double area = fmax(upper, lower);
    return walls + fmin(upper, lower) <= STRAY_AREA * area ? (float)area : 0;
}

static Relief measure(const tp_body_def *def) {
    size_t count;
    const tp_vec3 *vertices = tp_shape_vertices(def->shape, &count);
    Relief relief = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, -INFINITY, 0};
    for (size_t i = 0; i < count; i++) {
        Vec3 point = world_point(def, vec3_from_physics(vertices[i]));
        relief.low = vec3_min(relief.low, point);
        relief.high = vec3_max(relief.high, point);
    }
    float length = float_max(relief.high.x - relief.low.x, relief.high.z - relief.low.z);
    for (size_t i = 0; i < count; i++) {
        Vec3 point = world_point(def, vec3_from_physics(vertices[i]));
        Vec3 inset = vec3_min(vec3_sub(point, relief.low), vec3_sub(relief.high, point));
        if (float_min(inset.x, inset.z) <= length / 10000)
            relief.rim = float_max(relief.rim, point.y);
    }
    relief.width = sheet_area(def) / float_max(length, TP_MIN_SIZE);
    return relief;
}

static bool is_wide(Relief relief, float heights) {
    return relief.width > heights * (relief.high.y - relief.low.y);
}

/// Hills are often sunk on purpose, to hide their rim, so only what is well below that counts.
static bool has_hidden_valley(Relief relief, bool is_built) {
    if (!is_built && !is_wide(relief, VALLEY_WIDTH)) return false;
    float least = float_max(LEAST_DEPTH, (relief.high.y - relief.low.y) / 10);
    return relief.high.y < -LEAST_DEPTH || relief.low.y < float_min(relief.rim, 0) - least;
}

/// A sheet that stays clear of the ground is a roof or an upper floor.
static bool is_hill(const Scene *scene, const tp_body_def *def, Relief relief, bool is_built) {
    if (is_built) return own_up(def).y > 0;
    return scene->world.has_ground && is_wide(relief, HILL_WIDTH)
           && relief.low.y < (relief.high.y - relief.low.y) / 4;
}

/// The bodies that cannot be pushed, each with its id as its `user_data`.
static tp_world *make_scenery(const Scene *scene) {
    tp_world_def space = tp_world_def_default();
    space.has_ground = false;
    tp_world *world = tp_world_create(&space);
    for (size_t id = 0; id < scene->bodies.count; id++) {
        const tp_body_def *own = &scene->bodies.items[id].def;
        if (body_is_dynamic(own)) continue;
        tp_body_def def = tp_body_def_default();
        def.shape = own->shape;
        def.position = own->position;
        def.orientation = own->orientation;
        def.is_static = true;
        def.user_data = id;
        tp_world_add_body(world, &def);
    }
    tp_world_step(world);  // which sorts its tree
    return world;
}

/// A compound's centre may be in none of its parts.
static Vec3 inner_point(const tp_body_def *def) {
    size_t count;
    const tp_part *part = tp_shape_parts(def->shape, &count);
    if (count == 0) return world_point(def, shape_centre(def->shape));
    Vec3 centre = quat_rotate(quat_from_physics(part->orientation), shape_centre(part->shape));
    return world_point(def, vec3_add(vec3_from_physics(part->position), centre));
}

/// One with a ceiling of its own is in a cellar, and one that reaches the surface is an overlap.
static void find_buried(const Scene *scene, const bool *hills, TerrainFaults *faults) {
    tp_world *scenery = make_scenery(scene);
    for (uint32_t id = 0; id < scene->bodies.count; id++) {
        const tp_body_def *def = &scene->bodies.items[id].def;
        tp_hit hit;
        if (!body_is_dynamic(def)
            || !tp_world_cast_ray(scenery, vec3_to_physics(inner_point(def)), (tp_vec3){0, 1, 0},
                                  INFINITY, &hit)
            || !hills[hit.user_data]
            || hit.point.y < def->position.y + shape_reach(def->shape, own_up(def)))
            continue;
        if (faults->buried_count < LAYOUT_MAX_LISTED)
            faults->buried[faults->buried_count] = (Overlap){id, (uint32_t)hit.user_data};
        faults->buried_count++;
    }
    tp_world_destroy(scenery);
}

TerrainFaults terrain_check(const Scene *scene) {
    TerrainFaults faults = {0};
    bool *hills = memory_allocate(scene->bodies.count, sizeof *hills), has_hills = false;
    size_t measured = 0, built = 0;
    for (uint32_t id = 0; id < scene->bodies.count && measured < MAX_MEASURED_TRIANGLES; id++) {
        const tp_body_def *def = &scene->bodies.items[id].def;
        if (def->shape.kind != TP_MESH) continue;
        bool is_built = built < scene->terrains.count && scene->terrains.items[built] == id;
        built += is_built;
        size_t count;
        tp_shape_triangles(def->shape, &count);
        measured += count;
        Relief relief = measure(def);
        hills[id] = is_hill(scene, def, relief, is_built);
        has_hills |= hills[id];
        if (!scene->world.has_ground || !has_hidden_valley(relief, is_built)) continue;
        if (faults.valley_count < LAYOUT_MAX_LISTED)
            faults.valleys[faults.valley_count] = (Valley){id, -relief.low.y};
        faults.valley_count++;
    }
    if (has_hills) find_buried(scene, hills, &faults);
    free(hills);
    return faults;
}
