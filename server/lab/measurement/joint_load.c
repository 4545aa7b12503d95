#include "server/lab/measurement/joint_load.h"

#include "server/scene/convert.h"

bool joint_load_read(const Game *game, JointId id, tp_joint_state *state, JointLoad *load) {
    const Joint *joint = &game->joints.items[id];
    if (!tp_joint_get_state(game->world, joint->handle, state)) return false;
    *load = (JointLoad){.force = vec3_length(vec3_from_physics(state->force)),
                        .torque = vec3_length(vec3_from_physics(state->torque)),
                        .share = UNBREAKABLE,
                        .error = state->error,
                        .angle_error = state->angle_error};
    tp_joint_def def;
    if (joint->can_break && tp_joint_get_def(game->world, joint->handle, &def))
        load->share = fmaxf(load->force / def.break_force, load->torque / def.break_torque);
    return true;
}
