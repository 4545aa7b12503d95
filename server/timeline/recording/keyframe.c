#include "server/timeline/recording/keyframe.h"

#define STEPS_PER_METRE 1024.0f
#define STEPS_PER_UNIT 2048.0f
#define MAX_STEPS (1 << 23)

/// A value that is not finite becomes 0, since a world that went wrong is the one to record.
static int32_t to_steps(float steps) {
    return fabsf(steps) < MAX_STEPS ? (int32_t)lrintf(steps) : 0;
}

static Quat code_quat(const PoseCode *code) {
    const int32_t *part = code->parts;
    return (Quat){(float)part[3], (float)part[4], (float)part[5], (float)part[6]};
}

PoseCode pose_encode(Pose pose, const PoseCode *previous) {
    Vec3 p = vec3_scale(pose.position, STEPS_PER_METRE);
    Quat q = pose.orientation;
    float unit = quat_dot(q, code_quat(previous)) < 0 ? -STEPS_PER_UNIT : STEPS_PER_UNIT;
    return (PoseCode){{to_steps(p.x), to_steps(p.y), to_steps(p.z), to_steps(q.x * unit),
                       to_steps(q.y * unit), to_steps(q.z * unit), to_steps(q.w * unit)}};
}

Pose pose_decode(const PoseCode *code) {
    Vec3 steps = vec3((float)code->parts[0], (float)code->parts[1], (float)code->parts[2]);
    Quat q = code_quat(code);
    return (Pose){vec3_scale(steps, 1 / STEPS_PER_METRE),
                  quat_dot(q, q) > 0 ? quat_normalise(q) : quat_identity()};
}

void pose_put_change(Bytes *out, const PoseCode *from, const PoseCode *to) {
    unsigned differing = 0;
    for (int i = 0; i < POSE_PARTS; i++)
        differing |= (unsigned)(to->parts[i] != from->parts[i]) << i;
    bytes_put_fixed(out, differing, 1);
    for (int i = 0; i < POSE_PARTS; i++)
        if (differing >> i & 1) bytes_put_signed(out, to->parts[i] - from->parts[i]);
}

void pose_take_change(Cursor *in, PoseCode *code) {
    uint64_t differing = cursor_fixed(in, 1);
    if (differing >> POSE_PARTS) in->has_failed = true;
    for (int i = 0; i < POSE_PARTS; i++) {
        if (!(differing >> i & 1)) continue;
        int64_t steps = (int64_t)code->parts[i] + cursor_signed(in);
        if (steps < -MAX_STEPS || steps > MAX_STEPS)
            in->has_failed = true;
        else
            code->parts[i] = (int32_t)steps;
    }
}
