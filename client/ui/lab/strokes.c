#include "client/ui/lab/strokes.h"

#include "common/geometry/outline.h"
#include "common/geometry/shape_cast.h"

enum { RING_SIDES = 32, MOST_OUTLINED_PARTS = 256 };
#define HEAD_PIXELS 10.0f

static const Colour EDGE = {14, 16, 22, 170};

static WorldLines *lines_of(Stroke stroke) {
    return stroke.is_xray ? &stroke.picture->xrays : &stroke.picture->lines;
}

void stroke_line(Stroke stroke, Vec3 from, Vec3 to) {
    WorldLines *lines = lines_of(stroke);
    if (lines->count >= MAX_STROKES || !vec3_is_finite(from) || !vec3_is_finite(to)) return;
    float width = float_max(stroke.width * (float)stroke.picture->height / 720, 1);
    array_push(lines, (WorldLine){{from, 0, stroke.colour}, {to, 0, stroke.colour}, width, 0});
}

/// What one pixel of a picture 720 high spans at `point`, in m.
static float pixel_at(const Picture *picture, Vec3 point) {
    Vec3 ahead = quat_rotate(picture->camera.orientation, vec3(0, 0, -1));
    return fabsf(vec3_dot(vec3_sub(point, picture->camera.position), ahead)) * picture_lens(picture)
           / 360;
}

static Stroke edge_of(Stroke stroke) {
    return (Stroke){stroke.picture, colour_fade(EDGE, (float)stroke.colour.a / 255),
                    stroke.width + 2, stroke.is_xray, false};
}

static void add_square(Stroke stroke, Vec3 point) {
    float half = 0.5f * stroke.width * pixel_at(stroke.picture, point);
    Vec3 right = quat_rotate(stroke.picture->camera.orientation, vec3(half, 0, 0));
    stroke_line(stroke, vec3_sub(point, right), vec3_add(point, right));
}

void stroke_dot(Stroke stroke, Vec3 point) {
    if (stroke.has_edge) add_square(edge_of(stroke), point);
    add_square(stroke, point);
}

static void add_arrow(Stroke stroke, Vec3 from, Vec3 to) {
    stroke_line(stroke, from, to);
    Vec3 shaft = vec3_sub(to, from), sight = vec3_sub(to, stroke.picture->camera.position);
    float pixel = pixel_at(stroke.picture, to);
    float head = float_min(HEAD_PIXELS * pixel, 0.4f * vec3_length(shaft));
    if (head < 3 * pixel) return;
    Vec3 neck = vec3_add_scaled(to, vec3_normalise_or(shaft, shaft), -head);
    Vec3 side = vec3_normalise_or(vec3_cross(shaft, sight), vec3(1, 0, 0));
    stroke_line(stroke, vec3_add_scaled(neck, side, 0.5f * head), to);
    stroke_line(stroke, vec3_add_scaled(neck, side, -0.5f * head), to);
}

void stroke_arrow(Stroke stroke, Vec3 from, Vec3 to) {
    if (stroke.has_edge) add_arrow(edge_of(stroke), from, to);
    add_arrow(stroke, from, to);
}

/// The first `sides` of a ring, from the end of `u` towards that of `v`.
static void add_arc(Stroke stroke, Vec3 centre, Vec3 u, Vec3 v, int sides) {
    Vec3 last = vec3_add(centre, u);
    for (int i = 1; i <= sides; i++) {
        SinCos turn = float_sin_cos(2 * PI * (float)i / RING_SIDES);
        Vec3 next = vec3_add_scaled(vec3_add_scaled(centre, u, turn.cos), v, turn.sin);
        stroke_line(stroke, last, next);
        last = next;
    }
}

void stroke_ring(Stroke stroke, Vec3 centre, Vec3 u, Vec3 v) {
    add_arc(stroke, centre, u, v, RING_SIDES);
}

void stroke_box(Stroke stroke, Pose pose, Vec3 half_extents) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        Vec3 signs = {i & 1 ? 1.0f : -1.0f, i & 2 ? 1.0f : -1.0f, i & 4 ? 1.0f : -1.0f};
        corners[i] =
            vec3_add(pose.position, quat_rotate(pose.orientation, vec3_mul(signs, half_extents)));
    }
    for (int i = 0; i < 8; i++)
        for (int axis = 1; axis < 8; axis *= 2)
            if (!(i & axis)) stroke_line(stroke, corners[i], corners[i | axis]);
}

// ---- Outlines ----

static void outline_round(Stroke stroke, Pose pose, const ShapeDesc *desc) {
    Vec3 sight = vec3_sub(pose.position, stroke.picture->camera.position);
    float distance = vec3_length(sight), radius = desc->radius;
    if (distance <= radius) return;
    radius *= distance / sqrtf(distance * distance - radius * radius);  // where the tangents pass

    Vec3 axis = quat_rotate(pose.orientation, vec3(0, 1, 0));
    Vec3 side = vec3_cross(axis, sight);
    side = vec3_normalise_or(side, quat_rotate(pose.orientation, vec3(1, 0, 0)));
    Vec3 up = vec3_scale(vec3_cross(sight, side), radius / distance);
    side = vec3_scale(side, radius);
    Vec3 top = vec3_add_scaled(pose.position, axis, shape_desc_core(desc).y);
    Vec3 bottom = vec3_add_scaled(pose.position, axis, -shape_desc_core(desc).y);
    add_arc(stroke, top, side, up, RING_SIDES / 2);
    add_arc(stroke, bottom, side, vec3_negate(up), RING_SIDES / 2);
    if (desc->shape != SHAPE_CAPSULE) return;
    stroke_line(stroke, vec3_add(top, side), vec3_add(bottom, side));
    stroke_line(stroke, vec3_sub(top, side), vec3_sub(bottom, side));
}

static Vec3 eye_in(Stroke stroke, Pose pose) {
    return quat_unrotate(pose.orientation,
                         vec3_sub(stroke.picture->camera.position, pose.position));
}

static void outline_cylinder(Stroke stroke, Pose pose, const ShapeDesc *desc) {
    Vec3 eye = eye_in(stroke, pose),
         half = quat_rotate(pose.orientation, vec3(0, 0.5f * desc->length, 0));
    Vec3 out = vec3_scale(vec3_normalise_or(vec3(eye.x, 0, eye.z), vec3(1, 0, 0)), desc->radius);
    Vec3 u = quat_rotate(pose.orientation, out),
         v = quat_rotate(pose.orientation, vec3(out.z, 0, -out.x));
    stroke_ring(stroke, vec3_add(pose.position, half), u, v);
    stroke_ring(stroke, vec3_sub(pose.position, half), u, v);
    float cosine = desc->radius / hypotf(eye.x, eye.z);  // from `u` to where the tangents touch
    for (int side = -1; side <= 1 && cosine < 1; side += 2) {
        Vec3 middle = vec3_add_scaled(vec3_add_scaled(pose.position, u, cosine), v,
                                      (float)side * sqrtf(1 - cosine * cosine));
        stroke_line(stroke, vec3_sub(middle, half), vec3_add(middle, half));
    }
}

static void outline_hull(Stroke stroke, Pose pose, const ShapeData *hull) {
    Edges edges = {0};
    hull_outline(hull, eye_in(stroke, pose), &edges);
    for (size_t i = 0; i < edges.count; i++)
        stroke_line(stroke,
                    vec3_add(pose.position, quat_rotate(pose.orientation, edges.items[i].from)),
                    vec3_add(pose.position, quat_rotate(pose.orientation, edges.items[i].to)));
    array_free(&edges);
}

static void outline_whole(Stroke stroke, Pose pose, const ShapeDesc *desc,
                          const ShapeTable *shapes) {
    if (lines_of(stroke)->count >= MAX_STROKES) return;
    const ShapeData *data = shape_table_find(shapes, desc);
    if (desc->shape == SHAPE_SPHERE || desc->shape == SHAPE_CAPSULE) {
        outline_round(stroke, pose, desc);
    } else if (desc->shape == SHAPE_CYLINDER) {
        outline_cylinder(stroke, pose, desc);
    } else if (!data) {
        stroke_box(stroke, pose, shape_desc_core(desc));
    } else if (desc->shape == SHAPE_HULL) {
        outline_hull(stroke, pose, data);
    } else {
        Bounds bounds = {data->low, data->high};
        stroke_box(stroke, pose_mul(pose, (Pose){bounds_centre(bounds), quat_identity()}),
                   bounds_half_extents(bounds));
    }
}

void stroke_outline(Stroke stroke, Pose pose, const ShapeDesc *desc, const ShapeTable *shapes) {
    const ShapeData *data = shape_table_find(shapes, desc);
    if (!data || desc->shape != SHAPE_COMPOUND || data->parts.count > MOST_OUTLINED_PARTS) {
        outline_whole(stroke, pose, desc, shapes);
        return;
    }
    for (const ShapePart *part = data->parts.items; part < data->parts.items + data->parts.count;
         part++)
        outline_whole(stroke, pose_mul(pose, part->pose), &part->desc, shapes);
}
