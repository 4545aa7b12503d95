#include "tests/server/physics/bonds/walls.h"

tp_world_def midair(void) {
    tp_world_def def = tp_world_def_default();
    def.has_ground = false;
    return def;
}

tp_body add_cube_solid(Rig *rig, Solid solid) {
    solid.shape = tp_box(EDGE, EDGE, EDGE);
    solid.friction = ROUGH;
    if (solid.mass == 0) solid.mass = MASS;
    return rig_add_solid(rig, solid);
}

tp_body add_beam(Rig *rig, int count, Vec3 direction, float mortar) {
    tp_body last = add_cube(rig, ZERO, .fixed = true, .mortar = mortar);
    for (int i = 1; i <= count; i++)
        last = add_cube(rig, vec3_scale(direction, EDGE * (float)i), .mortar = mortar);
    return last;
}

static void add_stone(Rig *rig, Stones *stones, Solid solid) {
    assert_true(stones->count < MAX_STONES);
    solid.friction = ROUGH;
    stones->homes[stones->count] = solid.at;
    stones->bodies[stones->count++] = rig_add_solid(rig, solid);
}

void add_wall(Rig *rig, Stones *stones, Vec3 at, int columns, int courses, float mass,
              float mortar) {
    const float end = 0.5f * (float)columns;
    for (int course = 0; course < courses; course++) {
        for (int i = -(course % 2); i < columns; i++) {
            const float start = (float)i - end + 0.5f * (float)(course % 2),
                        from = fmaxf(start, -end), to = fminf(start + 1, end);
            const Vec3 centre = vec3(0.5f * (from + to), 0.25f + 0.5f * (float)course, 0);
            add_stone(rig, stones,
                      (Solid){tp_box(to - from - 0.02f, 0.5f, 0.5f), vec3_add(at, centre),
                              .mass = mass * (to - from), .mortar = mortar});
        }
    }
}

void add_ring(Rig *rig, Stones *stones, float radius, int columns, int courses, float mortar) {
    const float half = (float)M_PI / (float)columns;
    tp_vec3 points[8];
    for (int i = 0; i < 8; i++) {
        const float reach = i & 1 ? radius : radius - 0.4f;
        points[i] = (tp_vec3){reach * sinf(i & 2 ? half : -half), i & 4 ? 0.25f : -0.25f,
                              reach * cosf(half) - radius};
    }
    tp_shape wedge;
    assert_null(tp_hull_create(points, 8, &wedge).field);
    for (int i = 0; i < columns * courses; i++) {
        const int course = i / columns;
        const Quat turn = quat_from_axis_angle(Y_AXIS, half * (float)(2 * i + course));
        add_stone(rig, stones,
                  (Solid){wedge, quat_rotate(turn, vec3(0, 0.25f + 0.5f * (float)course, radius)),
                          turn, .mass = 2000 * tp_shape_get_details(wedge).volume,
                          .mortar = mortar});
    }
    tp_shape_release(wedge);
}

int count_moved(const Rig *rig, const Stones *stones, float distance) {
    int count = 0;
    for (int i = 0; i < stones->count; i++)
        count += vec3_distance(position_of(rig, stones->bodies[i]), stones->homes[i]) > distance;
    return count;
}

/// It is given with its bodies in the order that is asked for.
static void keep_if_wanted(void *context, const tp_bond *bond) {
    tp_bond *found = context;
    const bool is_reversed = same_body(bond->a, found->b) && same_body(bond->b, found->a);
    if (found->state != TP_BOND_GONE
        || !(is_reversed || (same_body(bond->a, found->a) && same_body(bond->b, found->b))))
        return;
    *found = *bond;
    if (!is_reversed) return;
    found->normal = to_tp(vec3_negate(from_tp(bond->normal)));
    found->force = to_tp(vec3_negate(from_tp(bond->force)));
    found->torque = to_tp(vec3_negate(from_tp(bond->torque)));
}

tp_bond bond_between(const Rig *rig, tp_body a, tp_body b) {
    tp_bond found = {a, b, .state = TP_BOND_GONE};
    tp_world_visit_bonds(rig->world, keep_if_wanted, &found);
    return found;
}

int settle(Rig *rig) {
    int steps = 0;
    do {
        rig_step(rig, 1);
        assert_at_most(++steps, 10 * SECOND);
    } while (!tp_world_bonds_are_settled(rig->world));
    return steps;
}

bool is_anchored(const Rig *rig, tp_body body) {
    tp_piece piece;
    return tp_body_get_piece(rig->world, body, &piece) && piece.is_anchored;
}
