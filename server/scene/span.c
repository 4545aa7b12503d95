#include "server/scene/span.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

#define ROPE_SHARE 0.2f  // of a bridge's length, between its planks

static const char *const TIE_KEYS[2] = {"from_body", "to_body"};

// ---- Reading ----

static bool read_tie(const Json *value, Names *names, SpanEnd *end, Error *error) {
    if (!value) return true;
    bool flag;
    end->is_tied = !json_to_flag(value, &flag) || flag;
    return !end->is_tied || names_read_ref(names, value, &end->body, error)
           || field_fail_in(value->key, error);
}

static bool check_layout(const Json *object, Span *span, Error *error) {
    Vec3 way = vec3_sub(span->ends[1].point, span->ends[0].point);
    float length = vec3_length(span->is_bridge ? vec3(way.x, 0, way.z) : way);
    float pitch = length / (float)span->count;
    if (!(length <= 2 * TP_WORLD_EXTENT))
        return error_fail(error, ".to: must be within %g m of \"from\"",
                          2 * (double)TP_WORLD_EXTENT);
    if (pitch < 2 * TP_MIN_SIZE)
        return error_fail(error, ".to: is too near to \"from\"%s; each of the %u %s needs %g m",
                          span->is_bridge ? " on the level" : "", span->count,
                          span->is_bridge ? "planks" : "links", 2 * (double)TP_MIN_SIZE);
    if (span->is_bridge && !json_member(object, "sag")) span->sag = length / 12;
    if (span->sag < 0 || span->sag > TP_WORLD_EXTENT)
        return error_fail(error, ".sag: must be from 0 to %g m", (double)TP_WORLD_EXTENT);
    if (!json_member(object, "radius")) span->radius = float_min(0.05f, pitch / 4);
    if (span->radius < TP_MIN_SIZE / 2 || span->radius > pitch / 2)
        return error_fail(error, ".radius: must be from %g m to %g m, which is half of a link",
                          (double)TP_MIN_SIZE / 2, (double)pitch / 2);
    if (float_min(span->width, span->thickness) >= TP_MIN_SIZE) return true;
    return error_fail(error, ".%s: must be at least %g m",
                      span->width < TP_MIN_SIZE ? "width" : "thickness", (double)TP_MIN_SIZE);
}

bool span_read(const Json *object, Names *names, Span *span, Error *error) {
    bool is_bridge = span->is_bridge;
    *span = (Span){is_bridge, .width = 1.5f, .thickness = 0.08f, .break_force = INFINITY};
    tp_vec3 points[2] = {{0}};
    const Json *already_read, *ties[2] = {NULL};
    const JsonField fields[] = {
        {"build", .other = &already_read},
        {"body", .other = &already_read},
        {"name", .other = &already_read},
        {"from", .vector = &points[0], .required = true},
        {"to", .vector = &points[1], .required = true},
        {TIE_KEYS[0], .other = &ties[0]},
        {TIE_KEYS[1], .other = &ties[1]},
        {is_bridge ? "planks" : "links", .whole = &span->count, .min = 1, .max = SCENE_MAX_BODIES,
         .required = true},
        {"sag", .number = &span->sag},
        {"break_force", .number = &span->break_force},
        field_if(!is_bridge, "a chain", (JsonField){"radius", .number = &span->radius}),
        field_if(is_bridge, "a rope bridge", (JsonField){"width", .number = &span->width}),
        field_if(is_bridge, "a rope bridge", (JsonField){"thickness", .number = &span->thickness}),
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    for (int i = 0; i < 2; i++) {
        span->ends[i] = (SpanEnd){vec3_from_physics(points[i]), SCENE_WORLD, is_bridge || i == 0};
        if (!read_tie(ties[i], names, &span->ends[i], error)) return false;
    }
    return check_layout(object, span, error);
}

bool span_resolve(Span *span, const Names *names, Error *error) {
    for (int i = 0; i < 2; i++)
        if (!names_resolve(names, &span->ends[i].body, error))
            return field_fail_in(TIE_KEYS[i], error);
    return true;
}

// ---- Building ----

uint32_t span_joint_count(const Span *span) {
    return (span->count - 1 + span->ends[0].is_tied + span->ends[1].is_tied)
           * (span->is_bridge ? 2 : 1);
}

/// Where body `index` begins or, with `is_far`, ends. Half of its weight hangs at each of those
/// points, so the slope changes by the same at all of them, which makes the depths a sum of steps.
static Vec3 point_of(const Span *span, uint32_t index, bool is_far) {
    float n = (float)span->count, k = (float)index, passed = k + (float)is_far;
    float rope = span->is_bridge ? ROPE_SHARE : 0, solid = 1 - rope, middle = floorf(n / 2);
    float along = (rope * (k + 1) + solid * passed) / (n + rope);
    float depth = rope * (k + 1) * (n - k) + solid * passed * (n - passed);
    float deepest = (rope + middle) * (n - middle);
    Vec3 point = vec3_lerp(span->ends[0].point, span->ends[1].point, along);
    if (deepest > 0) point.y -= span->sag * depth / deepest;
    return point;
}

/// The least rotation between two unit vectors that are not opposite.
static Quat rotation_between(Vec3 from, Vec3 to) {
    Vec3 axis = vec3_cross(from, to);
    return quat_normalise((Quat){axis.x, axis.y, axis.z, 1 + vec3_dot(from, to)});
}

static Vec3 level(Vec3 way) {
    return vec3_normalise_or(vec3(way.x, 0, way.z), vec3(1, 0, 0));
}

/// Both shapes look the same from either end, so each points whichever way turns it less.
static void lay_between(const Span *span, Vec3 start, Vec3 end, tp_body_def *def) {
    float length = vec3_distance(start, end);
    Vec3 way = vec3_normalise_or(vec3_sub(end, start), vec3(0, 1, 0));
    if ((span->is_bridge ? way.x : way.y) < 0) way = vec3_negate(way);
    def->position = vec3_to_physics(vec3_lerp(start, end, 0.5f));
    if (span->is_bridge) {
        def->shape = tp_box(length, span->thickness, span->width);
        def->orientation = quat_to_physics(quat_mul(rotation_between(level(way), way),
                                                    rotation_between(vec3(1, 0, 0), level(way))));
    } else {
        def->shape = tp_capsule(span->radius, float_max(length - 2 * span->radius, 0));
        def->orientation = quat_to_physics(rotation_between(vec3(0, 1, 0), way));
    }
}

/// With a ball joint, or in a bridge with a rope along each side.
static void tie(const Span *span, SpanEnd a, uint32_t b, Vec3 point, SceneJoints *joints) {
    if (!a.is_tied) return;
    Vec3 way = level(vec3_sub(span->ends[1].point, span->ends[0].point));
    Vec3 across = vec3_scale(vec3(-way.z, 0, way.x), span->width / 2);
    for (int side = 0; side < (span->is_bridge ? 2 : 1); side++, across = vec3_negate(across)) {
        tp_joint_def def = tp_ball((tp_body){0}, (tp_body){0}, vec3_to_physics(point));
        if (span->is_bridge)
            def = tp_rope(def.a, def.b, vec3_to_physics(vec3_add(a.point, across)),
                          vec3_to_physics(vec3_add(point, across)));
        def.break_force = span->break_force;
        array_push(joints, (SceneJoint){def, a.body, b});
    }
}

void span_expand(const Span *span, SceneBody body, SceneBodies *bodies, SceneJoints *joints) {
    SpanEnd last = span->ends[0];
    for (uint32_t i = 0; i < span->count; i++) {
        uint32_t id = (uint32_t)bodies->count;
        Vec3 start = point_of(span, i, false), end = point_of(span, i, true);
        lay_between(span, start, end, &body.def);
        array_push(bodies, body);
        tie(span, last, id, start, joints);
        last = (SpanEnd){end, id, true};
    }
    tie(span, span->ends[1], last.body, last.point, joints);
}
