#include "server/physics/bonds/bond_spring.h"

static Corner corner_of(Corner half, int index) {
    return (Corner){index & 1 ? half.u : -half.u, index & 2 ? half.v : -half.v};
}

/// K += k J^T J
static void add_row(Mat6 *stiffness, Vec6 row, float k) {
    for (int j = 0; j < 6; j++)
        stiffness->column[j] = vec6_add_scaled(stiffness->column[j], &row, (double)k * row.v[j]);
}

static Vec6 along(Double3 axis, Double3 point) {
    return vec6_from(axis, double3_cross(point, axis));
}

static Vec6 about(Double3 axis) {
    return vec6_from((Double3){0}, axis);
}

void bond_spring_add(Mat6 *stiffness, const Bond *bond, const Crack *crack, Transform pose) {
    const Double3 centre = double3_from(pose.position),
                  u = double3_from(quat_rotate(pose.orientation, vec3(1, 0, 0))),
                  v = double3_from(quat_rotate(pose.orientation, vec3(0, 1, 0))),
                  normal = double3_cross(u, v);
    const float shear = crack ? crack->grip * bond->area : bond->area;
    add_row(stiffness, along(u, centre), shear);
    add_row(stiffness, along(v, centre), shear);
    add_row(stiffness, about(normal), shear * (bond->spread.u + bond->spread.v));
    if (!crack) {
        add_row(stiffness, along(normal, centre), bond->area);
        add_row(stiffness, about(u), bond->area * bond->spread.v);
        add_row(stiffness, about(v), bond->area * bond->spread.u);
        return;
    }
    for (int i = 0; i < 4; i++) {
        const Corner at = corner_of(bond_half(bond), i);
        const Double3 arm =
            double3_add(double3_scale(u, (double)at.u), double3_scale(v, (double)at.v));
        if (crack->closed >> i & 1)
            add_row(stiffness, along(normal, double3_add(centre, arm)), bond->area / 4);
    }
}

Strain bond_spring_strain(Transform pose, const Vec6 *a, const Vec6 *b) {
    const Vec6 apart = vec6_add_scaled(*a, b, -1);
    const Double3 turn = vec6_angular(&apart),
                  shift = double3_add(vec6_linear(&apart),
                                      double3_cross(turn, double3_from(pose.position)));
    return (Strain){quat_unrotate(pose.orientation, double3_round(shift)),
                    quat_unrotate(pose.orientation, double3_round(turn))};
}

static float closure_at(Strain strain, Corner at) {
    return strain.shift.z + strain.turn.x * at.v - strain.turn.y * at.u;
}

Wrench bond_spring_load(const Bond *bond, const Crack *crack, Strain strain) {
    const Corner spread = bond->spread;
    const Vec3 moments = vec3_scale(vec3(spread.v, spread.u, spread.u + spread.v), bond->area);
    Wrench load = {vec3_scale(strain.shift, bond->area), vec3_mul(strain.turn, moments)};
    if (!crack) return load;
    load = (Wrench){vec3_mul(load.force, vec3(crack->grip, crack->grip, 0)),
                    vec3(0, 0, crack->grip * load.torque.z)};
    for (int i = 0; i < 4; i++) {
        const Corner at = corner_of(bond_half(bond), i);
        if (crack->closed >> i & 1)
            load = wrench_add_scaled(load, (Wrench){vec3(0, 0, 1), vec3(at.v, -at.u, 0)},
                                     closure_at(strain, at) * bond->area / 4);
    }
    return load;
}

Crack bond_spring_fit_crack(const Bond *bond, Strain strain, float friction) {
    Crack crack = {0};
    float grip = 0;
    for (int i = 0; i < 4; i++) {
        const float closure = closure_at(strain, corner_of(bond_half(bond), i));
        if (closure < 0) continue;
        crack.closed |= (uint8_t)(1 << i);
        grip += friction * closure / 4;
    }
    const float slip = vec3_length(vec3(strain.shift.x, strain.shift.y,
                                        strain.turn.z * sqrtf(bond->spread.u + bond->spread.v)));
    crack.grip = slip > grip ? grip / slip : 1;
    return crack;
}

float bond_spring_energy(const Bond *bond, Wrench load) {
    const Corner spread = bond->spread;
    const Vec3 give = {1 / spread.v, 1 / spread.u, 1 / (spread.u + spread.v)};
    return (vec3_dot(load.force, load.force) + vec3_dot(vec3_mul(load.torque, give), load.torque))
           / bond->area;
}
