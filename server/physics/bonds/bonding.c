#include "server/physics/bonds/bonding.h"

#include "server/physics/bonds/section.h"
#include "server/physics/collision/kernels.h"
#include "server/physics/convert.h"
#include "server/physics/geometry/compound.h"
#include "server/physics/geometry/extent.h"
#include "server/physics/geometry/mesh.h"

/// What is being bonded. Poses are in B's principal axes, from its centre.
typedef struct {
    Bonds *bonds;
    const Bodies *bodies;
    tp_bond_filter *filter;
    void *context;
    BodyId a, b;
    uint16_t made;  // between the two
    Polygon face, other;
} Search;

static Transform transform_invert(Transform pose) {
    return (Transform){quat_unrotate(pose.orientation, vec3_negate(pose.position)),
                       quat_conjugate(pose.orientation)};
}

/// Of the axes that a compound's parts or a mesh's vertices are in, from that of its centre.
static Transform geometry_pose(const Shape *shape, Transform centre) {
    return transform_mul(shape_origin_from_centre(shape, centre),
                         (Transform){shape->offset, quat_identity()});
}

/// Over the children of a compound or a mesh at `frame` that may be bonded to a convex shape.
static BvhWalk walk_near(const Bvh *bvh, Transform frame, const Part *part) {
    const BvhBox box =
        convex_bounds(&part->shape, transform_mul(transform_invert(frame), part->pose));
    const Vec3 half = vec3_scale(vec3_sub(box.high, box.low), 0.5f);
    return bvh_walk(bvh, vec3_add(box.low, half),
                    vec3_add_scaled(half, vec3(1, 1, 1), TP_MAX_BOND_GAP), vec3(0, 0, 0));
}

/// The ground and a mesh have no mortar of their own, unless a mesh is given some.
static float strength_of(const Search *search) {
    const float a = search->bodies->extras.items[search->a].mortar,
                b = search->bodies->extras.items[search->b].mortar;
    return a > 0 ? float_min(a, b) : b;
}

static void add_bond(Search *search, const Section *section) {
    const Body *b = &search->bodies->items[search->b];
    Bond bond = {.body = {search->a, search->b},
                 .face = search->made,
                 .strength = strength_of(search),
                 .crack = {ALL_CORNERS_CLOSED, 1}};
    Corner corners[MAX_CORNERS];
    if (!section_finish(section, TOUCH_SLOPS * b->slop, &bond, corners)) return;
    search->made++;
    if (search->filter) {
        const tp_bond proposed = bond_describe(&bond, search->bodies);
        const tp_bond_state state = search->filter(&proposed, search->context);
        if (state != TP_BOND_WHOLE && state != TP_BOND_CRACKED) return;
        bond.state = (uint8_t)state;
    }
    bonds_add(search->bonds, bond, corners);
}

/// m. Less than the part is thick behind its face, so that it is not bonded through another such.
static float widest_gap(const Part *part, const Polygon *face) {
    return float_min(TP_MAX_BOND_GAP,
                     1.5f * vec3_dot(face->normal, vec3_sub(face->points[0], part->pose.position)));
}

static void bond_parts(Search *search, const Part *a, const Part *b) {
    // Any deeper, and the far faces of two thin sheets would seem to meet.
    const float overlap =
        float_min(TP_MAX_BOND_GAP, float_min(a->shape.inner_radius, b->shape.inner_radius));
    const Quat b_to_a = quat_mul(quat_conjugate(a->pose.orientation), b->pose.orientation);
    for (int j = 0; j < shape_face_count(&b->shape); j++) {
        const Vec3 normal = quat_rotate(b_to_a, shape_face_normal(&b->shape, j));
        for (int i = 0; i < shape_face_count(&a->shape); i++) {
            if (vec3_dot(normal, shape_face_normal(&a->shape, i)) > -BOND_COSINE) continue;
            Section section;
            section.area = 0;
            shape_face(&b->shape, j, b->pose, &search->face);
            shape_face(&a->shape, i, a->pose, &search->other);
            polygon_clip_to_face(
                &search->face, &search->other,
                float_min(widest_gap(a, &search->other), widest_gap(b, &search->face)), overlap);
            section_add(&section, &search->face);
            add_bond(search, &section);
        }
    }
}

static void bond_to_ground(Search *search, Transform ground, const Part *b) {
    const Vec3 up = quat_rotate(ground.orientation, vec3(0, 1, 0));
    const float level = -search->bodies->items[search->b].position.y;
    for (int j = 0; j < shape_face_count(&b->shape); j++) {
        shape_face(&b->shape, j, b->pose, &search->face);
        if (vec3_dot(search->face.normal, up) > -BOND_COSINE) continue;
        Section section = {0};
        polygon_clip(&search->face, up, level + widest_gap(b, &search->face));
        polygon_clip(&search->face, vec3_negate(up), TP_MAX_BOND_GAP - level);
        section_add(&section, &search->face);
        add_bond(search, &section);
    }
}

/// A face has one bond, over all the triangles that it lies on the outside of.
static void bond_to_mesh(Search *search, const Mesh *mesh, Transform frame, const Part *b) {
    Polygon *triangle = &search->other;
    triangle->count = 3;
    for (int j = 0; j < shape_face_count(&b->shape); j++) {
        const Vec3 normal = quat_rotate(b->pose.orientation, shape_face_normal(&b->shape, j));
        Section section = {0};
        BvhWalk walk = walk_near(&mesh->bvh, frame, b);
        for (uint32_t id; bvh_next(&walk, &id);) {
            Vec3 *points = triangle->points;
            for (int i = 0; i < 3; i++) {
                const Vec3 own = vec3_from_public(mesh->vertices[mesh->triangles[id].vertex[i]]);
                points[i] = vec3_add(frame.position, quat_rotate(frame.orientation, own));
            }
            triangle->normal = vec3_normalise_or(
                vec3_cross(vec3_sub(points[1], points[0]), vec3_sub(points[2], points[0])), normal);
            if (vec3_dot(normal, triangle->normal) > -BOND_COSINE) continue;
            shape_face(&b->shape, j, b->pose, &search->face);
            polygon_clip_to_face(&search->face, triangle, widest_gap(b, &search->face),
                                 TP_MAX_BOND_GAP);
            section_add(&section, &search->face);
        }
        add_bond(search, &section);
    }
}

static Part placed_part(const Compound *compound, uint32_t id, Transform frame) {
    Part part = compound->parts[id];
    part.pose = transform_mul(frame, part.pose);
    return part;
}

/// Bonds one convex child of B to A, whose centre is at `pose`.
static void bond_child(Search *search, Transform pose, const Part *b) {
    const Shape *shape = bodies_shape(search->bodies, search->a);
    if (shape->kind == PLANE_SHAPE) {
        bond_to_ground(search, pose, b);
    } else if (shape->kind == MESH_SHAPE) {
        bond_to_mesh(search, shape_mesh(shape), geometry_pose(shape, pose), b);
    } else if (shape->kind != COMPOUND_SHAPE) {
        bond_parts(search, &(Part){.shape = *shape, .pose = pose}, b);
    } else {
        const Compound *compound = shape_compound(shape);
        const Transform frame = geometry_pose(shape, pose);
        BvhWalk walk = walk_near(&compound->bvh, frame, b);
        for (uint32_t id; bvh_next(&walk, &id);) {
            const Part a = placed_part(compound, id, frame);
            if (compound_has_part(compound, id)) bond_parts(search, &a, b);
        }
    }
}

static void bond_bodies(Search *search, BodyId a, BodyId b) {
    const Body *first = &search->bodies->items[a], *second = &search->bodies->items[b];
    const Quat back = quat_conjugate(second->orientation);
    const Transform own = {vec3(0, 0, 0), quat_identity()},
                    pose = {quat_rotate(back, body_apart(second, first)),
                            quat_mul(back, first->orientation)};
    const Shape *shape = bodies_shape(search->bodies, b);
    search->a = a;
    search->b = b;
    search->made = 0;
    if (shape->kind != COMPOUND_SHAPE) {
        bond_child(search, pose, &(Part){.shape = *shape, .pose = own});
        return;
    }
    const Compound *compound = shape_compound(shape);
    for (uint32_t id = 0; id < compound->part_count; id++) {
        const Part part = placed_part(compound, id, geometry_pose(shape, own));
        if (compound_has_part(compound, id)) bond_child(search, pose, &part);
    }
}

static bool takes_mortar(const Bodies *bodies, BodyId id) {
    return bodies->extras.items[id].mortar > 0
           || (bodies_shape(bodies, id)->kind == MESH_SHAPE
               && (bodies->flags.items[id] & (MOTION_STATIC | BODY_SENSOR)) == MOTION_STATIC);
}

void bonding_run(Bonds *bonds, const Step *step, const Bodies *bodies, const Tree *tree,
                 const Ids *fresh, tp_bond_filter *filter, void *context) {
    Search search = {bonds, bodies, filter, .context = context};
    Ids found = {0};
    for (size_t i = 0; i < fresh->count; i++) {
        const BodyId id = fresh->items[i];
        const Bounds bounds = bounds_grow(tree->bounds.items[id], TP_MAX_BOND_GAP);
        if (step->settings.has_ground && bounds.low.y < 0 && bodies_has_mass(bodies, id))
            bond_bodies(&search, GROUND, id);
        array_clear(&found);
        step->collision->search_tree(tree, &bounds, &found);
        ids_sort_unique(&found);
        for (size_t j = 0; j < found.count; j++) {
            const BodyId other = found.items[j];
            if (!takes_mortar(bodies, other)
                || (other >= id
                    && bsearch(&other, fresh->items, fresh->count, sizeof id, ids_compare)))
                continue;
            if (bodies_has_mass(bodies, id))
                bond_bodies(&search, other, id);
            else if (bodies_has_mass(bodies, other))
                bond_bodies(&search, id, other);
        }
    }
    array_free(&found);
}
