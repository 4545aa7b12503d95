#include "tests/server/physics/rig.h"

#include <stdio.h>
#include <string.h>

void rig_run(void **state) {
    Rig *rig = *state;
    rig->test(rig);
    rig->passed = true;
}

int rig_finish(void **state) {
    Rig *rig = *state;
    if (!rig->passed) print_error("The case that failed: %s\n", rig->name);
    tp_world_destroy(rig->world);
    return 0;
}

bool rig_next(Rig *rig) {
    bool first = rig->combinations == 0, more = first || rig->combination + 1 < rig->combinations;
    rig->combination = first ? 0 : rig->combination + 1;
    rig->combinations = more ? 1 : 0;
    rig->name[0] = 0;
    return more;
}

static int next_choice(Rig *rig, int limit) {
    int choice = rig->combination / rig->combinations % limit;
    rig->combinations *= limit;
    return choice;
}

static void name_choice(Rig *rig, const char *what, double value) {
    size_t used = strlen(rig->name);
    snprintf(rig->name + used, sizeof rig->name - used, "%s%s %g", used ? ", " : "", what, value);
}

int choose_below(Rig *rig, const char *what, int limit) {
    int choice = next_choice(rig, limit);
    name_choice(rig, what, choice);
    return choice;
}

int choose_kind(Rig *rig) {
    return choose_below(rig, "shape kind", SHAPE_KINDS);
}

float choose_among(Rig *rig, const char *what, const float *values, size_t count) {
    float value = values[next_choice(rig, (int)count)];
    name_choice(rig, what, (double)value);
    return value;
}

void rig_begin(Rig *rig, tp_world_def def) {
    tp_world_destroy(rig->world);
    rig->world = tp_world_create(&def);
    assert_non_null(rig->world);
}

tp_world_def space(void) {
    tp_world_def def = earth();
    def.gravity = to_tp(ZERO);
    def.has_ground = false;
    return def;
}

tp_world_def earth(void) {
    tp_world_def def = tp_world_def_default();
    def.sleep = false;
    return def;
}

Quat solid_turn(Solid solid) {
    return quat_dot(solid.turn, solid.turn) == 0 ? quat_identity() : solid.turn;
}

tp_body_def solid_def(Solid solid) {
    Quat q = solid_turn(solid);
    tp_body_def def = tp_body_def_default();
    def.shape = solid.shape;
    def.position = to_tp(solid.at);
    def.orientation = (tp_quat){q.x, q.y, q.z, q.w};
    def.velocity = to_tp(solid.velocity);
    def.angular_velocity = to_tp(solid.spin);
    def.mass = solid.mass == 0 ? 1 : solid.mass;
    def.friction = solid.friction;
    def.restitution = solid.restitution;
    def.is_static = solid.fixed;
    def.is_kinematic = solid.kinematic;
    def.is_sensor = solid.sensor;
    def.filter = solid.filter;
    def.mortar = solid.mortar;
    return def;
}

Solid solid_now(const Rig *rig, tp_body body, Solid solid) {
    solid.at = position_of(rig, body);
    solid.turn = orientation_of(rig, body);
    solid.velocity = velocity_of(rig, body);
    solid.spin = spin_of(rig, body);
    return solid;
}

tp_body rig_add_solid(Rig *rig, Solid solid) {
    return rig_add_def(rig, solid_def(solid));
}

tp_body rig_add_def(Rig *rig, tp_body_def def) {
    tp_problem problem = tp_body_def_check(&def);
    if (problem.field) fail_msg("%s %s", problem.field, problem.reason);
    return tp_world_add_body(rig->world, &def);
}

void rig_add_room(Rig *rig, float width, float wall, float friction) {
    const Vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS};
    const float outer = width + 2 * wall;
    for (int i = 0; i < 6; i++) {
        rig_add(
            rig,
            tp_box(i / 2 == 0 ? wall : outer, i / 2 == 1 ? wall : outer, i / 2 == 2 ? wall : outer),
            vec3_scale(axes[i / 2], (i % 2 ? 0.5f : -0.5f) * (width + wall)), .friction = friction,
            .fixed = true);
    }
}

void rig_step(Rig *rig, int steps) {
    for (int i = 0; i < steps; i++) tp_world_step(rig->world);
}

void rig_recopy(Rig *rig) {
    tp_world_def def = tp_world_get_def(rig->world);
    tp_world *copy = tp_world_create(&def);
    tp_world_copy(copy, rig->world);
    tp_world_destroy(rig->world);
    rig->world = copy;
}

void rig_place(Rig *rig, tp_body body, Vec3 position) {
    assert_true(
        tp_body_set_pose(rig->world, body, to_tp(position), quat_to_tp(orientation_of(rig, body))));
}

void rig_drive(Rig *rig, tp_body body, Vec3 velocity, Vec3 spin) {
    assert_true(tp_body_set_velocity(rig->world, body, to_tp(velocity), to_tp(spin)));
}

void rig_push(Rig *rig, tp_body body, Vec3 impulse, Vec3 point) {
    assert_true(tp_body_apply_impulse(rig->world, body, to_tp(impulse), to_tp(point)));
}

static tp_body_state state_of(const Rig *rig, tp_body body) {
    tp_body_state state = {0};
    assert_true(tp_body_get_state(rig->world, body, &state));
    return state;
}

Vec3 position_of(const Rig *rig, tp_body body) {
    return from_tp(state_of(rig, body).position);
}

Quat orientation_of(const Rig *rig, tp_body body) {
    tp_quat q = state_of(rig, body).orientation;
    return (Quat){q.x, q.y, q.z, q.w};
}

Vec3 velocity_of(const Rig *rig, tp_body body) {
    return from_tp(state_of(rig, body).velocity);
}

Vec3 spin_of(const Rig *rig, tp_body body) {
    return from_tp(state_of(rig, body).angular_velocity);
}

float speed_of(const Rig *rig, tp_body body) {
    return vec3_length(velocity_of(rig, body));
}

bool is_awake(const Rig *rig, tp_body body) {
    return state_of(rig, body).awake;
}

double rig_energy(const Rig *rig) {
    tp_totals totals = tp_world_totals(rig->world);
    return totals.kinetic_energy + totals.potential_energy;
}

static Vec3 from_doubles(const double v[3]) {
    return vec3((float)v[0], (float)v[1], (float)v[2]);
}

Vec3 rig_momentum(const Rig *rig) {
    tp_totals totals = tp_world_totals(rig->world);
    return from_doubles(totals.momentum);
}

Vec3 rig_angular_momentum(const Rig *rig) {
    tp_totals totals = tp_world_totals(rig->world);
    return from_doubles(totals.angular_momentum);
}

tp_shape shape_of_kind(int kind, float size) {
    if (kind == TP_BOX) return tp_box(size, size, size);
    return kind == TP_SPHERE ? tp_sphere(size / 2) : tp_capsule(size / 2, size);
}

tp_shape random_shape(Random *random, int kind, float least, float most) {
    float size[3];
    for (int i = 0; i < 3; i++) size[i] = random_scale(random, least, most);
    if (kind == TP_BOX) return tp_box(size[0], size[1], size[2]);
    return kind == TP_SPHERE ? tp_sphere(size[0] / 2) : tp_capsule(size[0] / 2, size[1]);
}

Vec3 random_point(Random *random, float extent) {
    float x = random_between(random, -extent, extent), y = random_between(random, -extent, extent);
    return vec3(x, y, random_between(random, -extent, extent));
}

float random_scale(Random *random, float least, float most) {
    return most * float_power(least / most, random_between(random, 1e-3f, 0.999f));
}

Quat cube_turn(int index) {
    const Vec3 axes[] = {X_AXIS, X_AXIS, X_AXIS, X_AXIS, Z_AXIS, Z_AXIS};
    const float quarters[] = {0, 1, 2, 3, 1, 3};
    return quat_mul(quat_from_axis_angle(Y_AXIS, (float)(index % 4) * PI / 2),
                    quat_from_axis_angle(axes[index / 4], quarters[index / 4] * PI / 2));
}

Quat lying(void) {
    return quat_from_axis_angle(Z_AXIS, PI / 2);
}

Quat random_turn_near(Random *random, Quat other) {
    Quat square = quat_mul(other, cube_turn((int)random_below(random, CUBE_TURNS)));
    Vec3 axis = random_direction(random);
    switch (random_below(random, 5)) {
    case 0: return square;
    case 1: return quat_mul(quat_from_axis_angle(axis, random_scale(random, 1e-6f, 0.1f)), square);
    case 2: return quat_mul(square, quat_from_axis_angle(X_AXIS, random_between(random, 0, PI)));
    default: return random_orientation(random);
    }
}
