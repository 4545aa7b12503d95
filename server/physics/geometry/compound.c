#include "server/physics/geometry/compound.h"

#include <float.h>
#include <stdlib.h>

#include "server/physics/arrays.h"
#include "server/physics/geometry/extent.h"
#include "server/physics/geometry/hash.h"

// In fixed point. With 2^17 parts that are up to 2^14 m from the origin, no sum passes 2^126.
#define HEAVIEST_PART 0x1p80
#define LIGHTEST_PART 0x1p40  // any lighter would lose its moments to rounding
#define CUBIC_METRE 0x1p64

static Part part_from_def(const tp_part *def) {
    Part part = {.shape = shape_from_def(def->shape),
                 .friction = def->friction,
                 .restitution = def->restitution};
    Transform origin = {vec3_from_public(def->position),
                        quat_normalise(quat_from_public(def->orientation))};
    part.pose = shape_centre_from_origin(&part.shape, origin);
    return part;
}

static bool bound_part(const void *parts, uint32_t id, BvhBox *box) {
    const Part *part = (const Part *)parts + id;
    *box = convex_bounds(&part->shape, part->pose);
    return true;
}

static double mass_of(const CompoundGeometry *solid, size_t id) {
    return (double)solid->defs[id].density * shape_volume(&solid->compound.parts[id].shape);
}

/// Adds a part to the sums, or with a `sign` of -1 takes it from them.
static void count_part(CompoundGeometry *solid, size_t id, int sign) {
    const Part *part = &solid->compound.parts[id];
    double mass = mass_of(solid, id) * solid->mass_scale;
    if (mass < LIGHTEST_PART) mass = LIGHTEST_PART;
    Double3 centre = double3_sub(double3_from(part->pose.position), solid->origin),
            inertia = double3_from(part->shape.unit_inertia);
    Moments moments = {0};
    moments_add_solid(&moments, centre, part->pose.orientation, inertia, mass);
    for (int i = 0; i < MOMENT_COUNT; i++) solid->moments[i] += sign * (Int128)moments.sum[i];
    solid->volume += sign * (Int128)(shape_volume(&part->shape) * CUBIC_METRE);
}

static void set_inertia(CompoundGeometry *solid) {
    Moments moments;
    for (int i = 0; i < MOMENT_COUNT; i++) moments.sum[i] = (double)solid->moments[i];
    shape_set_inertia(&solid->geometry.shape, &moments, solid->origin);
    solid->geometry.volume = (float)((double)solid->volume / CUBIC_METRE);
}

/// Widens the shape's `half` and `outer_radius` to hold a convex one, posed in its own axes.
static void enclose(Shape *shape, const Shape *convex, Transform pose) {
    pose.position = quat_unrotate(shape->axes, vec3_sub(pose.position, shape->centre));
    pose.orientation = quat_mul(quat_conjugate(shape->axes), pose.orientation);
    BvhBox box = convex_bounds(convex, pose);
    shape->half = vec3_max(shape->half, vec3_max(vec3_negate(box.low), box.high));
    shape->outer_radius = float_max(shape->outer_radius, convex_reach(convex, pose));
}

static uint64_t hash_part(uint64_t hash, const tp_part *def, const Shape *shape) {
    const float numbers[] = {def->density, def->friction, def->restitution};
    hash = hash_words(hash ^ shape_hash(shape), &def->position, sizeof def->position);
    hash = hash_words(hash, &def->orientation, sizeof def->orientation);
    hash = hash_words(hash, &def->user_data, sizeof def->user_data);
    return hash_words(hash, numbers, sizeof numbers);
}

static void free_parts(tp_geometry *geometry) {
    const Compound *compound = shape_compound(&geometry->shape);
    for (size_t i = 0; i < compound->part_count; i++)
        geometry_release(compound->parts[i].shape.geometry);
    free(compound->bvh.nodes);
}

tp_geometry *compound_create(const tp_part *defs, size_t count) {
    CompoundGeometry *solid =
        geometry_allocate(COMPOUND_SHAPE, sizeof *solid + count * (sizeof(Part) + sizeof(tp_part)));
    tp_geometry *geometry = &solid->geometry;
    Shape *shape = &geometry->shape;
    Part *parts = (Part *)(solid + 1);
    solid->defs = memcpy(parts + count, defs, count * sizeof *defs);
    solid->compound = (Compound){.parts = parts, .part_count = solid->kept_count = count};
    geometry->free_contents = free_parts;
    shape->inner_radius = FLT_MAX;
    double heaviest = 0;
    for (size_t i = 0; i < count; i++) {
        parts[i] = part_from_def(&defs[i]);
        geometry_retain(parts[i].shape.geometry);
        geometry->hash = hash_part(geometry->hash, &defs[i], &parts[i].shape);
        shape->inner_radius = float_min(shape->inner_radius, parts[i].shape.inner_radius);
        if (mass_of(solid, i) > heaviest) heaviest = mass_of(solid, i);
    }
    solid->compound.bvh = bvh_build(count, bound_part, parts);
    BvhBox box = bvh_node_bounds(solid->compound.bvh.nodes);
    geometry->low = box.low;
    geometry->high = box.high;

    solid->origin = double3_scale(double3_add(double3_from(box.low), double3_from(box.high)), 0.5);
    solid->mass_scale = HEAVIEST_PART / heaviest;
    for (size_t i = 0; i < count; i++) count_part(solid, i, 1);
    set_inertia(solid);
    for (size_t i = 0; i < count; i++) enclose(shape, &parts[i].shape, parts[i].pose);
    return geometry;
}

/// The highest bound along an axis of any part that is left, or with a `sign` of -1 the lowest, by
/// branch and bound. None is beyond `limit`, so one that reaches it ends the search.
static float outermost(const Compound *compound, int axis, float sign, float limit) {
    uint32_t stack[BVH_STACK] = {0};
    float best = -FLT_MAX;
    for (int count = 1; count > 0 && best < sign * limit;) {
        const BvhNode *node = &compound->bvh.nodes[stack[--count]];
        const float *bounds = sign > 0 ? node->high[axis] : node->low[axis];
        for (int k = 0; k < 4; k++) {
            int i = sign > 0 ? k : 3 - k;  // children ascend, and the last one pushed is next
            if (sign * bounds[i] <= best) continue;
            if (!(node->child[i] & BVH_ITEM))
                stack[count++] = node->child[i];
            else if (compound_has_part(compound, node->child[i] & ~BVH_ITEM))
                best = sign * bounds[i];
        }
    }
    return sign * best;
}

static Vec3 outermost_corner(const Compound *compound, float sign, Vec3 limit) {
    return vec3(outermost(compound, 0, sign, limit.x), outermost(compound, 1, sign, limit.y),
                outermost(compound, 2, sign, limit.z));
}

static void release_whole(tp_geometry *geometry) {
    geometry_release(((CompoundGeometry *)geometry)->whole);
}

/// The same compound, with bits of its own after it, and its shape's sizes still to be found.
static CompoundGeometry *copy_of(CompoundGeometry *from) {
    size_t bytes = chunks_for(from->compound.part_count, 64) * sizeof(uint64_t);
    CompoundGeometry *solid = geometry_allocate(COMPOUND_SHAPE, sizeof *solid + bytes);
    const size_t start = offsetof(CompoundGeometry, compound);
    memcpy((char *)solid + start, (char *)from + start, sizeof *solid - start);
    if (from->whole)
        memcpy(solid + 1, from + 1, bytes);
    else
        solid->whole = &from->geometry;
    geometry_retain(solid->whole);
    solid->compound.removed = (uint64_t *)(solid + 1);
    solid->geometry.free_contents = release_whole;
    solid->geometry.hash = from->geometry.hash;
    solid->geometry.shape.inner_radius = from->geometry.shape.inner_radius;
    return solid;
}

tp_geometry *compound_without(tp_geometry *geometry, const uint32_t *ids, size_t count) {
    CompoundGeometry *solid = copy_of((CompoundGeometry *)geometry);
    tp_geometry *rest = &solid->geometry;
    uint64_t *removed = (uint64_t *)(solid + 1);
    for (const uint32_t *id = ids; id < ids + count; id++) {
        if (!compound_has_part(&solid->compound, *id)) continue;
        removed[*id / 64] |= (uint64_t)1 << *id % 64;
        count_part(solid, *id, -1);
        solid->kept_count--;
        rest->hash += hash_words(hash_words(0, id, sizeof *id), id, sizeof *id);  // in any order
    }
    if (solid->kept_count == 0) {
        geometry_release(rest);
        return NULL;
    }
    set_inertia(solid);
    rest->low = outermost_corner(&solid->compound, -1, geometry->low);
    rest->high = outermost_corner(&solid->compound, 1, geometry->high);
    Shape box = {.kind = BOX_SHAPE, .half = vec3_scale(vec3_sub(rest->high, rest->low), 0.5f)};
    enclose(&rest->shape, &box, (Transform){vec3_add(rest->low, box.half), quat_identity()});
    return rest;
}

double compound_mass(const tp_geometry *geometry) {
    return (double)((const CompoundGeometry *)geometry)->moments[MOMENT_MASS];
}
