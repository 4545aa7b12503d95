#include "client/render/effects/joints.h"

#define LEAST_RADIUS 0.55f  // pixels, so that a distant rope does not break up
#define LEAST_DETAIL 1.0f   // pixels, below which a pin or an arm is left out
#define TAUT_SLACK 0.01f    // m; less may be the error of the view, and would make a rope flicker
#define RECOIL_SECONDS ((float)BREAK_SHOWN_TICKS / TICKS_PER_SECOND)

enum { ROPE_STRUTS = 16, MAX_COILS = 14, STRUTS_PER_COIL = 10, SAG_BISECTIONS = 10 };

typedef struct {
    uint32_t colour;
    Coat coat;
} Material;

static const Material HEMP = {0xc9a66b, {.grain = 255}}, STEEL = {0xaab1bb, {.gloss = 220}},
                      IRON = {0x4a4f59, {.gloss = 120}}, BRASS = {0xe0b040, {.gloss = 255}};

static const Vec3 UP = {0, 1, 0};

/// One joint in one picture.
typedef struct {
    Picture *picture;
    ViewTerrain *terrain;
    Caster *caster;
    Vec3 down;  // a unit vector
    const JointDesc *desc;
    const ViewBody *bodies[2];  // NULL for the world
    Vec3 anchors[2];
    float radius;  // m: of a rope that suits its bodies
    float pixel;   // m, at its distance
    int struts;    // the most for a curve
} Drawing;

static void add_strut(const Drawing *drawing, Vec3 from, Vec3 to, float radius, Material material) {
    Vec3 along = vec3_normalise_or(vec3_sub(to, from), UP);
    if (along.y < 0) along = vec3_negate(along);
    Pose pose = {vec3_lerp(from, to, 0.5f),
                 quat_normalise((Quat){along.z, 0, -along.x, 1 + along.y})};
    array_push(&drawing->picture->struts,
               (Instance){pose,
                          vec3(0, 0.5f * vec3_distance(from, to), 0),
                          {float_max(radius, LEAST_RADIUS * drawing->pixel)},
                          colour_from_hex(material.colour),
                          material.coat});
}

// ---- Bodies ----

/// Half the edge of a cube of about its volume.
static float size_of(const ViewBody *body) {
    Vec3 half = shape_desc_half_size(&body->desc);
    return body->desc.shape == SHAPE_MESH ? INFINITY : cbrtf(half.x * half.y * half.z);
}

static float reach_along(const ViewBody *body, Vec3 direction) {
    Vec3 local = vec3_abs(quat_unrotate(body->pose.orientation, direction));
    return vec3_dot(local, shape_desc_core(&body->desc)) + shape_desc_rounding(&body->desc);
}

/// An anchor that lies outside its body is joined to it by an arm. A mesh has no outside.
static void draw_arm(const Drawing *drawing, int side) {
    const ViewBody *body = drawing->bodies[side];
    if (!body || body->desc.shape == SHAPE_MESH) return;
    const ShapeDesc *desc = &body->desc;
    Vec3 anchor = drawing->desc->sides[side].anchor;
    Vec3 root = bounds_nearest_point(bounds_about(vec3(0, 0, 0), shape_desc_core(desc)), anchor);
    if (desc->shape >= SHAPE_CYLINDER) {  // its core is only a box that holds it
        CastHit hit = {.fraction = 1};
        cast_at_shape(drawing->caster, &(Cast){anchor, vec3_negate(anchor), CAST_TOUCH, false},
                      (Pose){.orientation = quat_identity()}, desc, &hit);
        root = hit.point;
    }
    if (vec3_distance(anchor, root) - shape_desc_rounding(desc) < LEAST_DETAIL * drawing->pixel)
        return;
    add_strut(drawing, vec3_add(body->pose.position, quat_rotate(body->pose.orientation, root)),
              drawing->anchors[side], drawing->radius, IRON);
}

// ---- Ropes and springs ----

static Vec3 point_on_rope(const Drawing *drawing, float sag, float along) {
    Vec3 point = vec3_lerp(drawing->anchors[0], drawing->anchors[1], along);
    return vec3_add_scaled(point, drawing->down, 4 * sag * along * (1 - along));
}

/// The depth of the parabola that has this length.
static float sag_for(const Drawing *drawing, float length, int struts) {
    float low = 0, high = length / 2;
    for (int i = 0; i < SAG_BISECTIONS; i++) {
        float sag = (low + high) / 2, sum = 0;
        Vec3 last = drawing->anchors[0];
        for (int k = 1; k <= struts; k++) {
            Vec3 next = point_on_rope(drawing, sag, (float)k / (float)struts);
            sum += vec3_distance(last, next);
            last = next;
        }
        *(sum < length ? &low : &high) = sag;
    }
    return low;
}

static void draw_rope(const Drawing *drawing) {
    const Vec3 *ends = drawing->anchors;
    float length = drawing->desc->length - TAUT_SLACK;
    int struts = drawing->struts < ROPE_STRUTS ? drawing->struts : ROPE_STRUTS;
    if (vec3_distance(ends[0], ends[1]) >= length) struts = 1;
    float sag = struts > 1 ? sag_for(drawing, length, struts) : 0;
    float floor = float_min(drawing->radius, float_min(ends[0].y, ends[1].y));
    Vec3 last = ends[0];
    for (int i = 1; i <= struts; i++) {
        Vec3 taut = point_on_rope(drawing, 0, (float)i / (float)struts);
        Vec3 next = point_on_rope(drawing, sag, (float)i / (float)struts);
        CastHit hit;
        if (i < struts
            && terrain_cast(drawing->terrain,
                            (Cast){taut, vec3_sub(next, taut), drawing->radius, false}, &hit))
            next = vec3_lerp(taut, next, hit.fraction);
        if (drawing->picture->has_ground) next.y = float_max(next.y, floor);
        add_strut(drawing, last, next, drawing->radius, HEMP);
        last = next;
    }
}

/// A unit vector across the unit `along`, which turns with the second body.
static Vec3 across(const Drawing *drawing, Vec3 along) {
    Vec3 skew = quat_rotate(drawing->bodies[1]->pose.orientation, vec3(0.36f, 0.48f, 0.8f));
    return vec3_normalise_or(vec3_cross(along, skew), vec3(1, 0, 0));
}

/// The number of coils follows from its length at rest, so they spread as it stretches.
static void draw_spring(const Drawing *drawing) {
    const Vec3 *ends = drawing->anchors;
    float radius = 3.5f * drawing->radius;
    int coils = (int)float_clamp(drawing->desc->length / radius, MAX_COILS / 2.0f, MAX_COILS);
    if (coils > drawing->struts / STRUTS_PER_COIL) coils = drawing->struts / STRUTS_PER_COIL;
    if (radius < LEAST_DETAIL * drawing->pixel) coils = 0;
    Vec3 along = vec3_normalise_or(vec3_sub(ends[1], ends[0]), UP);
    Vec3 u = across(drawing, along), v = vec3_cross(along, u), last = ends[0];
    int count = coils * STRUTS_PER_COIL;
    for (int i = 0; i < count; i++) {
        SinCos turn = float_sin_cos(2 * PI * (float)i / STRUTS_PER_COIL);
        Vec3 centre = vec3_lerp(ends[0], ends[1], 0.06f + 0.88f * (float)i / (float)count);
        Vec3 next =
            vec3_add_scaled(vec3_add_scaled(centre, u, radius * turn.cos), v, radius * turn.sin);
        add_strut(drawing, last, next, 0.6f * drawing->radius, STEEL);
        last = next;
    }
    add_strut(drawing, last, ends[1], 0.6f * drawing->radius, STEEL);
}

/// Each half whips back to its anchor.
static void draw_recoil(const Drawing *drawing, float seconds) {
    Vec3 span = vec3_sub(drawing->anchors[1], drawing->anchors[0]);
    Vec3 along = vec3_normalise_or(span, UP), aside = across(drawing, along);
    float spent = float_min(seconds / RECOIL_SECONDS, 1);
    float length = 0.5f * float_min(vec3_length(span), drawing->desc->length) * (1 - spent * spent);
    bool is_rope = drawing->desc->kind == JOINT_ROPE;
    int struts = (drawing->struts < ROPE_STRUTS ? drawing->struts + 1 : ROPE_STRUTS) / 2;
    float whip = drawing->desc->kind == JOINT_ROD ? 0 : 0.3f * sqrtf(spent);
    for (int side = 0; side < 2; side++) {
        Vec3 last = drawing->anchors[side];
        for (int i = 1; i <= struts; i++) {
            float out = (float)i / (float)struts, way = side == 0 ? length * out : -length * out;
            Vec3 next = vec3_add_scaled(drawing->anchors[side], along, way);
            next = vec3_add_scaled(next, aside, whip * way * sinf(7 * out + 14 * spent));
            next = vec3_add_scaled(next, drawing->down, length * out * spent);
            add_strut(drawing, last, next, drawing->radius, is_rope ? HEMP : STEEL);
            last = next;
        }
    }
}

// ---- The rest ----

/// A hinge's pin stands out of the thinner body, and a slider's rail runs from where it started.
static void draw_axle(const Drawing *drawing) {
    const ViewBody *a = drawing->bodies[0], *b = drawing->bodies[1];
    Vec3 axis = a ? quat_rotate(a->pose.orientation, drawing->desc->axis) : drawing->desc->axis;
    float reach = reach_along(b, axis);
    if (a && a->desc.shape != SHAPE_MESH) reach = float_min(reach, reach_along(a, axis));
    reach += 2 * drawing->radius;
    float travel = vec3_dot(vec3_sub(drawing->anchors[1], drawing->anchors[0]), axis);
    add_strut(drawing, vec3_add_scaled(drawing->anchors[0], axis, float_min(travel, 0) - reach),
              vec3_add_scaled(drawing->anchors[0], axis, float_max(travel, 0) + reach),
              1.6f * drawing->radius, drawing->desc->kind == JOINT_HINGE ? BRASS : STEEL);
}

static void draw_whole(const Drawing *drawing) {
    const Vec3 *ends = drawing->anchors;
    bool is_near = 4 * drawing->radius > LEAST_DETAIL * drawing->pixel;
    draw_arm(drawing, 0);
    draw_arm(drawing, 1);
    switch (drawing->desc->kind) {
    case JOINT_ROPE: draw_rope(drawing); break;
    case JOINT_SPRING: draw_spring(drawing); break;
    case JOINT_ROD: add_strut(drawing, ends[0], ends[1], drawing->radius, STEEL); break;
    case JOINT_SLIDER: draw_axle(drawing); break;
    case JOINT_HINGE:
        if (is_near) draw_axle(drawing);
        break;
    case JOINT_BALL:
        if (is_near) add_strut(drawing, ends[1], ends[1], 2 * drawing->radius, IRON);
        break;
    default: break;
    }
}

/// Returns false for a joint that is out of the picture, with its shadow if that is near.
static bool begin_drawing(Drawing *drawing, const ViewJoint *joint, const View *view,
                          const Particles *particles) {
    enum { SHADOW_REACH = 10 };  // m
    float size = INFINITY, reach = joint->desc.length + SHADOW_REACH;
    drawing->desc = &joint->desc;
    for (int side = 0; side < 2; side++) {
        const JointAnchor *anchor = &joint->desc.sides[side];
        drawing->bodies[side] = NULL;
        drawing->anchors[side] = anchor->anchor;
        if (side == 0 && anchor->body == JOINT_WORLD) continue;
        const ViewBody *body = drawing->bodies[side] = &view->bodies[joint->places[side]];
        drawing->anchors[side] =
            vec3_add(body->pose.position, quat_rotate(body->pose.orientation, anchor->anchor));
        size = float_min(size, size_of(body));
        reach += vec3_length(anchor->anchor);
    }
    const Picture *picture = particles->picture;
    Vec3 middle = vec3_lerp(drawing->anchors[0], drawing->anchors[1], 0.5f);
    float half = vec3_distance(middle, drawing->anchors[0]);
    // The arms meet even if the view has a gap there, as it may in a large net.
    if (joint->desc.kind != JOINT_SLIDER && !joint_has_length(joint->desc.kind))
        drawing->anchors[0] = drawing->anchors[1] = middle;
    float distance = float_max(vec3_distance(middle, picture->camera.position) - half, 0);
    drawing->radius = float_clamp(0.08f * size, 0.012f, 0.08f);
    drawing->pixel = 2 * distance * particles->lens_y / float_max((float)picture->height, 1);
    return particles_can_see(particles, middle, half + reach);
}

void joints_draw(const View *view, const Particles *particles) {
    size_t curves = 1;
    for (size_t i = 0; i < view->joint_count; i++)
        curves += joint_has_length(view->joints[i].desc.kind);
    Caster caster = view_caster(view);
    Drawing drawing = {particles->picture, particles->terrain, &caster,
                       vec3_normalise_or(particles->picture->gravity, vec3_negate(UP)),
                       .struts = 1 + (int)(MAX_CURVE_STRUTS / curves)};
    for (size_t i = 0; i < view->joint_count; i++) {
        const ViewJoint *joint = &view->joints[i];
        if (!begin_drawing(&drawing, joint, view, particles)) continue;
        if (!joint->is_broken)
            draw_whole(&drawing);
        else if (joint_has_length(joint->desc.kind))
            draw_recoil(&drawing, joint->broken_for);
    }
}
