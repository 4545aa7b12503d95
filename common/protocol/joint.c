#include "common/protocol/joint.h"

#define LENGTH_STEP (1.0f / 4096)  // m, and the same of an axis
#define TURN_STEP (1.0f / 16384)
#define MAX_STEPS 1e8f  // fits in JOINT_CODE_BITS, and spans the world

static int32_t to_code(float value, float step) {
    return (int32_t)lrintf(float_clamp(value / step, -MAX_STEPS, MAX_STEPS));
}

static Steps to_steps(Vec3 v, float step) {
    return (Steps){to_code(v.x, step), to_code(v.y, step), to_code(v.z, step)};
}

JointForm joint_encode(const JointDesc *desc) {
    const JointAnchor *sides = desc->sides;
    JointForm form = {.kind = desc->kind};
    if (sides[0].body != JOINT_WORLD) form.span = (int32_t)sides[1].body - (int32_t)sides[0].body;
    for (int i = 0; i < 2; i++) {
        form.is_fixed[i] = sides[i].is_fixed;
        form.anchors[i] = to_steps(sides[i].anchor, LENGTH_STEP);
    }
    if (joint_has_axis(desc->kind)) form.axis = to_steps(desc->axis, LENGTH_STEP);
    if (joint_has_turn(desc->kind)) form.turn = to_steps(turn_parameters(desc->turn), TURN_STEP);
    if (joint_has_length(desc->kind)) form.length = (uint32_t)to_code(desc->length, LENGTH_STEP);
    return form;
}

JointDesc joint_decode(const JointForm *form, uint32_t body) {
    bool is_to_world = form->span == 0;
    return (JointDesc){
        .kind = (JointKind)form->kind,
        .sides = {{is_to_world ? JOINT_WORLD : body - (uint32_t)form->span,
                   from_steps(form->anchors[0], LENGTH_STEP), is_to_world || form->is_fixed[0]},
                  {body, from_steps(form->anchors[1], LENGTH_STEP), form->is_fixed[1]}},
        .axis = vec3_normalise_or(from_steps(form->axis, LENGTH_STEP), vec3(0, 1, 0)),
        .turn = quat_normalise(turn_from_steps(form->turn, TURN_STEP)),
        .length = (float)form->length * LENGTH_STEP};
}
