#include "common/geometry/shape_cast.h"

#include "common/base/memory.h"
#include "common/geometry/triangle.h"

// ---- Trees ----

static void shape_tree_free(ShapeTree *tree) {
    tree_destroy(&tree->of_pieces);
    for (size_t i = 0; i < tree->in_pieces.count; i++) tree_destroy(&tree->in_pieces.items[i]);
    array_free(&tree->in_pieces);
}

void shape_trees_free(ShapeTrees *trees) {
    for (size_t id = 0; id < trees->shapes.count; id++) shape_tree_free(&trees->shapes.items[id]);
    array_free(&trees->shapes);
    trees->revision = 0;
}

static void follow_table(ShapeTrees *trees, const ShapeTable *table) {
    if (trees->revision == table->revision) return;
    trees->revision = table->revision;
    for (size_t id = table->shapes.count; id < trees->shapes.count; id++)
        shape_tree_free(&trees->shapes.items[id]);
    array_resize(&trees->shapes, table->shapes.count);
    for (size_t id = 0; id < table->shapes.count; id++) {
        ShapeTree *tree = &trees->shapes.items[id];
        if (tree->serial != table->shapes.items[id].serial) shape_tree_free(tree);
        tree->serial = table->shapes.items[id].serial;
    }
}

static void follow_pieces(ShapeTree *tree, const ShapeData *shape) {
    uint32_t count = (uint32_t)shape->pieces.count;
    if (tree->in_pieces.count == count) return;
    array_resize(&tree->in_pieces, count);
    Bounds *bounds = memory_allocate(count, sizeof *bounds);
    for (uint32_t i = 0; i < count; i++)
        bounds[i] = (Bounds){shape->pieces.items[i].low, shape->pieces.items[i].high};
    tree_destroy(&tree->of_pieces);
    tree->of_pieces = tree_create(bounds, count);
    free(bounds);
}

static Bounds bounds_of_item(const ShapeData *shape, uint32_t item) {
    if (shape->kind == SHAPE_COMPOUND) {
        const ShapePart *part = &shape->parts.items[item];
        return bounds_about(part->pose.position, shape_part_half_size(part));
    }
    Triangle triangle = shape_triangle(shape, item);
    Bounds bounds = bounds_empty();
    for (int i = 0; i < 3; i++) bounds = bounds_with_point(bounds, triangle.corners[i]);
    return bounds;
}

static Tree piece_tree_create(const ShapeData *shape, const ShapePiece *piece) {
    Bounds *bounds = memory_allocate(piece->count, sizeof *bounds);
    for (uint32_t i = 0; i < piece->count; i++) bounds[i] = bounds_of_item(shape, piece->first + i);
    Tree tree = tree_create(bounds, piece->count);
    free(bounds);
    return tree;
}

// ---- Walking a shape's triangles or parts ----

typedef struct {
    Caster *caster;
    const ShapeData *shape;
    ShapeTree *tree;
    TreeWalk pieces, items;
    uint32_t first;  // of the piece that `items` is in
} ShapeWalk;

static ShapeWalk shape_walk(Caster *caster, const ShapeData *shape) {
    static const Tree empty;
    follow_table(caster->trees, caster->table);
    ShapeTree *tree = &caster->trees->shapes.items[shape - caster->table->shapes.items];
    follow_pieces(tree, shape);
    return (ShapeWalk){caster, shape, tree, tree_walk(&tree->of_pieces), tree_walk(&empty), 0};
}

static bool shape_walk_next(ShapeWalk *walk, const Cast *cast, float fraction, uint32_t *item) {
    while (walk->caster->work < MAX_CASTER_WORK) {
        walk->caster->work++;
        if (tree_walk_next(&walk->items, cast, fraction, item)) {
            *item += walk->first;
            return true;
        }
        uint32_t index;
        if (!tree_walk_next(&walk->pieces, cast, fraction, &index)) break;
        const ShapePiece *piece = &walk->shape->pieces.items[index];
        if (!cast_may_meet(cast, (Bounds){piece->low, piece->high}, fraction)) continue;
        Tree *tree = &walk->tree->in_pieces.items[index];
        if (!tree->items) *tree = piece_tree_create(walk->shape, piece);
        walk->items = tree_walk(tree);
        walk->first = piece->first;
    }
    return false;
}

// ---- Casts in a shape's own axes ----

static bool cast_at_triangles(Caster *caster, const Cast *cast, const ShapeData *shape,
                              CastHit *hit) {
    bool is_hit = false;
    ShapeWalk walk = shape_walk(caster, shape);
    for (uint32_t item; shape_walk_next(&walk, cast, hit->fraction, &item);)
        is_hit |= cast_at_triangle(cast, shape_triangle(shape, item).corners, hit);
    return is_hit;
}

// By volumes and not by distances, so that a sliver's unsure plane does not count.
static bool hull_holds(Caster *caster, const ShapeData *hull, Vec3 point) {
    if (vec3_distance(bounds_nearest_point((Bounds){hull->low, hull->high}, point), point) > 0)
        return false;
    float size = vec3_distance(hull->low, hull->high), tolerance = 1e-7f * size * size * size;
    for (uint32_t i = 0; i < hull->triangles.count; i++, caster->work++) {
        Triangle triangle = shape_triangle(hull, i);
        Vec3 offset = vec3_sub(point, triangle.corners[0]);
        if (vec3_dot(offset, triangle_front(triangle.corners)) > tolerance) return false;
    }
    return true;
}

static bool cast_at_hull(Caster *caster, const Cast *cast, const ShapeData *hull, CastHit *hit) {
    if (!hull || caster->work >= MAX_CASTER_WORK) return false;
    if (!hull_holds(caster, hull, cast->from)) return cast_at_triangles(caster, cast, hull, hit);
    if (cast->sees_out || hit->fraction <= 0) return false;
    *hit = (CastHit){0, cast->from, {0, 1, 0}, false};
    return true;
}

static bool cast_at_convex(Caster *caster, const Cast *cast, const ShapeDesc *desc, CastHit *hit) {
    if (shape_kind_has_data(desc->shape))
        return desc->shape == SHAPE_HULL
               && cast_at_hull(caster, cast, shape_table_find(caster->table, desc), hit);
    if (desc->shape == SHAPE_CYLINDER)
        return cast_at_cylinder(cast, desc->radius, 0.5f * desc->length, hit);
    return cast_at_rounded_box(cast, shape_desc_core(desc), shape_desc_rounding(desc), hit);
}

static bool cast_at_parts(Caster *caster, const Cast *cast, const ShapeData *compound,
                          CastHit *hit) {
    bool is_hit = false;
    ShapeWalk walk = shape_walk(caster, compound);
    for (uint32_t item; shape_walk_next(&walk, cast, hit->fraction, &item);) {
        const ShapePart *part = &compound->parts.items[item];
        Cast local = cast_to_local(cast, part->pose);
        if (!cast_at_convex(caster, &local, &part->desc, hit)) continue;
        cast_hit_from_local(hit, part->pose);
        is_hit = true;
    }
    return is_hit;
}

bool cast_at_shape(Caster *caster, const Cast *cast, Pose pose, const ShapeDesc *desc,
                   CastHit *hit) {
    Cast local = cast_to_local(cast, pose);
    const ShapeData *shape = shape_table_find(caster->table, desc);
    if (shape && !cast_may_meet(&local, (Bounds){shape->low, shape->high}, hit->fraction))
        return false;
    bool is_hit;
    if (shape && shape->kind == SHAPE_MESH)
        is_hit = cast_at_triangles(caster, &local, shape, hit);
    else if (shape && shape->kind == SHAPE_COMPOUND)
        is_hit = cast_at_parts(caster, &local, shape, hit);
    else
        is_hit = cast_at_convex(caster, &local, desc, hit);
    if (is_hit) cast_hit_from_local(hit, pose);
    return is_hit;
}
