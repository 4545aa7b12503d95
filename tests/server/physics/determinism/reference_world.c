// C leaves the order of a call's arguments and of an initialiser's values open, and gcc and clang
// differ in it. So each statement here draws at most one random value.

#include "tests/server/physics/determinism/reference_world.h"

#include <assert.h>
#include <string.h>

#include "common/base/array.h"
#include "common/math/random.h"
#include "tests/support/angles.h"

enum {
    SHOTS_STEP = 10,
    DISTURBANCE_STEP = 60,  // by when the resting bodies sleep
    PAVEMENT_STEP = 84,     // late, as it costs more than all the rest
    STEPS = 90,
};

typedef struct {
    tp_world *world;
    Random random;
    ARRAY(tp_body_state) states;  // of all bodies, as last seen
    tp_body pillar, shelf, sleeper;
    ReferenceRun result;
} Run;

static tp_vec3 to_public(Vec3 v) {
    return (tp_vec3){v.x, v.y, v.z};
}

static tp_vec3 any_vector(Run *run, float length) {
    return to_public(vec3_scale(random_direction(&run->random), length));
}

static tp_quat any_orientation(Run *run) {
    Quat q = random_orientation(&run->random);
    return (tp_quat){q.x, q.y, q.z, q.w};
}

static tp_shape shape_of(int kind, float size) {
    switch (kind % 3) {
    case TP_BOX: return tp_box(size, 0.7f * size, 0.85f * size);
    case TP_SPHERE: return tp_sphere(0.5f * size);
    default: return tp_capsule(0.3f * size, 0.6f * size);
    }
}

static tp_body_def body_at(tp_shape shape, float x, float y, float z) {
    tp_body_def def = tp_body_def_default();
    def.shape = shape;
    def.position = (tp_vec3){x, y, z};
    return def;
}

static tp_body add(Run *run, tp_body_def def) {
    tp_body body = tp_world_add_body(run->world, &def);
    assert(tp_world_has_body(run->world, body));
    array_push(&run->states, (tp_body_state){.body = body, .awake = !def.is_static});
    return body;
}

static tp_body add_static(Run *run, tp_body_def def) {
    def.is_static = true;
    return add(run, def);
}

// ---- The parts of the world, side by side along X ----

/// Every kind of pair, at any angle, falling onto static bodies of each shape.
static void add_heap(Run *run) {
    for (int i = 0; i < 3; i++) add_static(run, body_at(shape_of(i, 1), (float)i - 1, 0.3f, 0));
    for (int i = 0; i < 45; i++) {
        int column = i % 3, row = i / 3 % 3, layer = i / 9;
        tp_shape shape = shape_of(i + row + layer, random_between(&run->random, 0.5f, 0.8f));
        tp_body_def def = body_at(shape, 0.8f * (float)(column - 1), 1.4f + 0.9f * (float)layer,
                                  0.8f * (float)(row - 1));
        def.orientation = any_orientation(run);
        def.angular_velocity = any_vector(run, 3);
        def.mass = random_between(&run->random, 0.5f, 5);
        def.friction = random_between(&run->random, 0, 1);
        def.restitution = i % 4 == 0 ? 0.6f : 0;
        add(run, def);
    }
}

static void add_bouncers_and_spinners(Run *run) {
    for (int i = 0; i < 6; i++) {
        tp_body_def def = body_at(shape_of(i, 0.5f), 10, 1.5f, 3 * (float)i);
        if (i >= 3) def.orientation = any_orientation(run);
        def.restitution = i < 3 ? 1 : 0.7f;
        add(run, def);
    }
    for (int i = 0; i < 4; i++) {
        tp_shape thin = i % 2 ? tp_box(2, 0.05f, 0.3f) : tp_capsule(0.05f, 2);
        tp_body_def def = body_at(thin, 16, 1.5f, 6 * (float)i);
        def.angular_velocity = any_vector(run, 30 + 50 * (float)i);
        def.linear_damping = def.angular_damping = i < 2 ? 1 : 0.8f;
        add(run, def);
    }
}

static void add_heavy_load(Run *run) {
    add(run, body_at(tp_box(1, 1, 1), 24, 0.5f, 0));
    tp_body_def load = body_at(tp_box(1.2f, 1, 1.2f), 24.1f, 1.5f, 0);
    load.mass = 500;
    add(run, load);

    add(run, body_at(tp_box(0.4f, 0.2f, 0.4f), 24, 0.1f, 5));
    tp_body_def hammer = body_at(tp_sphere(0.4f), 24, 3, 5);
    hammer.mass = 2000;
    hammer.velocity.y = -60;
    add(run, hammer);
}

/// The tray has 36 contacts, which is more than the solver has colours in its masks.
static void add_tray(Run *run) {
    tp_body_def tray = body_at(tp_box(4, 0.2f, 4), 32, 0.1f, 0);
    tray.mass = 20;
    add(run, tray);
    for (int row = 0; row < 6; row++)
        for (int column = 0; column < 6; column++)
            add(run, body_at(shape_of(row % 2, 0.4f), 30.5f + 0.6f * (float)column, 0.42f,
                             0.6f * (float)row - 1.5f));
}

/// These sleep until the disturbance. The capsules lie side by side, with two points of contact.
static void add_sleepers(Run *run) {
    run->pillar = add(run, body_at(tp_box(1, 1, 1), 40, 0.5f, 0));
    add(run, body_at(tp_box(1, 1, 1), 40.1f, 1.5f, 0));
    run->shelf = add_static(run, body_at(tp_box(1, 0.2f, 1), 40, 1, -4));
    add(run, body_at(tp_sphere(0.3f), 40, 1.4f, -4));
    run->sleeper = add(run, body_at(tp_box(1, 1, 1), 40, 0.5f, 4));
    for (int i = 0; i < 3; i++) {
        tp_body_def def = body_at(tp_capsule(0.25f, 1), 40, 0.25f, 8 + 0.5f * (float)i);
        def.orientation = (tp_quat){0, 0, 0.70710678f, 0.70710678f};
        add(run, def);
    }
}

static void add_sliders(Run *run) {
    for (int tile = 0; tile < 6; tile++)
        add_static(run, body_at(tp_box(4, 0.5f, 1), 48, 0.25f, (float)tile));
    for (int i = 0; i < 2; i++) {
        tp_body_def def =
            body_at(i ? tp_sphere(0.25f) : tp_box(0.5f, 0.5f, 0.5f), 47 + 2 * (float)i, 0.75f, 0);
        def.velocity.z = 5;
        def.friction = 0.05f;
        add(run, def);
    }
}

static void add_degenerate_bodies(Run *run) {
    for (int i = 0; i < 6; i++) add(run, body_at(shape_of(i, 0.8f), 56, 1, 0));
    add(run, body_at(tp_sphere(0.3f), 56, -0.5f, 5));

    tp_body_def leaver = body_at(tp_sphere(0.3f), TP_WORLD_EXTENT - 20, 50, 0);
    leaver.velocity.x = 100;
    add(run, leaver);
}

static void join(Run *run, tp_joint_def def) {
    tp_world_add_joint(run->world, &def);
    assert(!tp_joint_def_check(&def).field);
}

/// A chain of each kind of joint, with every kind of row. Each hangs from a kinematic body, and is
/// shot. Some close a loop, and some break.
static void add_machines(Run *run) {
    tp_body_def crane = body_at(tp_box(1, 0.2f, 20), -10, 3, 6);
    crane.is_kinematic = true;
    crane.velocity.x = 0.5f;
    crane.angular_velocity.y = 0.05f;
    tp_body beam = add(run, crane);
    for (int kind = 0; kind < TP_JOINT_KIND_COUNT; kind++) {
        const float z = 2 * (float)kind;
        tp_body last = beam;
        for (int i = 0; i < 4; i++) {
            tp_body_def link = body_at(shape_of(kind + i, 0.4f), -10, 2.4f - 0.6f * (float)i, z);
            link.mass = random_between(&run->random, 0.5f, 20);
            link.angular_velocity = any_vector(run, 3);
            tp_body body = add(run, link);
            tp_vec3 above = {-10, link.position.y + 0.3f, z};
            tp_joint_def def =
                tp_rod(last, body, above, kind < TP_JOINT_ROD ? above : link.position);
            def.kind = (tp_joint_kind)kind;
            def.axis = any_vector(run, 1);
            if (i % 2) def.low = -0.1f, def.high = 0.2f, def.cone = 0.3f;
            def.motor = (tp_motor){2, i < 2 ? 50 : 0, i == 0};
            def.friction = (float)i;
            def.stiffness = 3000, def.damping = 10;
            if (i == 3 && kind % 2) def.break_force = 500;
            join(run, def);
            last = body;
        }
        if (kind % 3 == 0)
            join(run, tp_rod((tp_body){0}, last, (tp_vec3){-12, 1, z}, (tp_vec3){-10, 0.6f, z}));
        tp_body_def shot = body_at(tp_sphere(0.15f), -16, 0.9f, z);
        shot.velocity.x = 30;
        add(run, shot);
    }
}

/// They fall onto a kinematic turntable.
static void add_locked_bodies(Run *run) {
    tp_body_def table = body_at(tp_box(9, 0.2f, 9), -24, 0.1f, 0);
    table.is_kinematic = true;
    table.angular_velocity.y = 1;
    add(run, table);
    for (int i = 0; i < 7; i++) {
        tp_body_def def = body_at(shape_of(i, 0.6f), (float)i - 27, 1, 1);
        def.orientation = any_orientation(run);
        def.velocity = any_vector(run, 2);
        def.locked_axes = 9 * (uint32_t)i + 4;
        add(run, def);
    }
}

/// It has too many joints to be solved directly, and enough for the threads to share.
static void add_net(Run *run) {
    enum { SIDE = 27 };
    tp_body knots[SIDE * SIDE];
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        tp_body_def def = body_at(tp_sphere(0.1f), 0.5f * (float)column, 3, 0.5f * (float)row - 60);
        def.is_static = row == 0;
        def.velocity = any_vector(run, 1);
        knots[i] = add(run, def);
        tp_vec3 at = def.position, left = {at.x - 0.5f, 3, at.z}, back = {at.x, 3, at.z - 0.25f};
        if (column > 0) join(run, tp_rope(knots[i - 1], knots[i], left, at));
        if (row > 0) join(run, tp_ball(knots[i - SIDE], knots[i], back));
    }
}

/// Each shape meets each head on, in the air; others hit a thin static wall and a light plate.
static void add_shots(Run *run) {
    for (int i = 0; i < 18; i++) {
        int lane = i / 2;
        float side = i % 2 ? 1 : -1;
        tp_body_def def = body_at(shape_of(i % 2 ? lane : lane / 3, 0.4f), 70 + 5 * (float)lane,
                                  6 + 0.03f * side, 7 * side);
        def.orientation = any_orientation(run);
        def.velocity.z = -side * random_between(&run->random, 60, 200);
        def.restitution = 0.1f * (float)lane;
        def.feels_gravity = def.can_sleep = false;
        def.acceleration.y = 0.3f;
        add(run, def);
    }
    add_static(run, body_at(tp_box(8, 4, 0.05f), 130, 2, -0.5f));
    add(run, body_at(tp_box(8, 2, 0.05f), 130, 1, 0));
    for (int i = 0; i < 3; i++) {
        tp_body_def def = body_at(shape_of(i, 0.4f), 128 + 2 * (float)i, 1.2f, 9);
        def.velocity.z = -80 - 100 * (float)i;
        def.mass = 50;
        add(run, def);
    }
}

static void disturb(Run *run) {
    tp_world_remove_body(run->world, run->pillar);
    tp_world_remove_body(run->world, run->shelf);
    tp_body_apply_impulse(run->world, run->sleeper, (tp_vec3){1, 3, 0}, (tp_vec3){40.4f, 1, 4.3f});
    tp_world_blast(run->world, (tp_vec3){0.3f, 0.2f, 1.5f}, 2.5f, 8);
    tp_world_blast(run->world, (tp_vec3){24, 1, 61}, 2.5f, 1500);

    tp_body_def ball = body_at(tp_sphere(0.3f), 40.2f, 0.4f, 11);
    ball.velocity.z = -12;
    add(run, ball);
}

/// Each upper slab lies on four lower ones. That makes one island of 1,301 bodies and 3,176
/// contacts, which is large enough for the threads to share.
static void add_pavement(Run *run) {
    for (int layer = 0; layer < 2; layer++) {
        int side = 26 - layer;
        float shift = 0.5f * (float)layer;
        for (int i = 0; i < side * side; i++) {
            int column = i % side, row = i / side;
            tp_body_def def = body_at(tp_box(0.8f, 0.5f, 0.8f), (float)column + shift - 60,
                                      0.25f + shift, (float)row + shift);
            def.mass = random_between(&run->random, 1, 2);
            def.velocity.x = random_between(&run->random, -0.2f, 0.2f);
            add(run, def);
        }
    }
    tp_body_def ball = body_at(tp_sphere(0.4f), -50.2f, 2, 10.1f);
    ball.velocity.y = -40;
    add(run, ball);
}

static tp_shape hollow_mesh(Run *run) {
    enum { SIDE = 9 };
    tp_vec3 vertices[SIDE * SIDE];
    tp_triangle triangles[2 * (SIDE - 1) * (SIDE - 1)], *next = triangles;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        const uint32_t column = i / SIDE, row = i % SIDE;
        const float x = (float)column - 4, z = (float)row - 4;
        vertices[i] =
            (tp_vec3){x, 0.1f * (x * x + z * z) + random_between(&run->random, 0, 0.1f), z};
        if (column == 0 || row == 0) continue;
        *next++ = (tp_triangle){{i, i - 1, i - SIDE}};
        *next++ = (tp_triangle){{i - 1, i - SIDE - 1, i - SIDE}};
    }
    tp_shape mesh = {0};
    tp_mesh_create(vertices, sizeof vertices / sizeof *vertices, triangles,
                   (size_t)(next - triangles), &mesh);
    return mesh;
}

static tp_shape general_shape(Run *run, int kind) {
    tp_shape shape = kind % 2 ? tp_cylinder(0.3f, 0.2f) : shape_of(kind / 4, 0.6f);
    if (kind % 4 == 2) {
        tp_vec3 points[14];
        for (int i = 0; i < 14; i++) points[i] = any_vector(run, 0.4f);
        tp_hull_create(points, 14, &shape);
    } else if (kind % 4 == 3) {
        tp_part parts[] = {tp_part_default(shape), tp_part_default(shape_of(kind / 4, 0.4f))};
        parts[1].position = any_vector(run, 0.3f);
        parts[1].restitution = 0.5f;
        tp_compound_create(parts, 2, &shape);
    }
    return shape;
}

/// Hulls, cylinders, compounds and primitives, thrown onto a mesh.
static void add_general_shapes(Run *run) {
    tp_shape mesh = hollow_mesh(run);
    add_static(run, body_at(mesh, 60, 1, 60));
    tp_shape_release(mesh);
    for (int i = 0; i < 24; i++) {
        const int column = i % 2, row = i / 2 % 3, layer = i / 6;
        tp_body_def def = body_at(general_shape(run, i), 59.5f + (float)column, 1.8f + (float)layer,
                                  59 + (float)row);
        def.orientation = any_orientation(run);
        def.velocity.y = -random_between(&run->random, 0, 12);
        add(run, def);
        tp_shape_release(def.shape);
    }
}

/// A wall with an overhang, which is shelled and then blasted, and a bonded column that falls.
static void add_masonry(Run *run) {
    for (int i = 0; i < 60; i++) {
        const int column = i % 6, course = i / 6;
        tp_body_def def =
            body_at(tp_box(0.98f, 0.5f, 0.5f), (float)column + 0.5f * (float)(course % 2) + 20,
                    0.25f + 0.5f * (float)course, 60);
        def.mass = 100;
        def.mortar = 3e4f;
        add(run, def);
    }
    for (int i = 0; i < 8; i++) {
        tp_body_def def = body_at(tp_cylinder(0.3f, 0.5f), 30, 1 + 0.5f * (float)i, 60);
        def.velocity.x = (float)i;
        def.angular_velocity.z = -2;
        def.mass = 200;
        def.mortar = 5e4f;
        add(run, def);
    }
    tp_body_def shell = body_at(tp_sphere(0.4f), 22.2f, 2.4f, 66);
    shell.velocity.z = -40;
    shell.mass = 200;
    add(run, shell);
}

// ---- The hash ----

static void mix(Run *run, uint64_t bits) {
    Random scrambler = {run->result.hash ^ bits};
    run->result.hash = random_bits(&scrambler);
}

static void mix_number(Run *run, double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    mix(run, bits);
}

static void mix_vector(Run *run, tp_vec3 v) {
    mix_number(run, (double)v.x);
    mix_number(run, (double)v.y);
    mix_number(run, (double)v.z);
}

static void record_step(Run *run) {
    mix(run, tp_world_hash(run->world));

    size_t count;
    const tp_contact_event *events = tp_world_contact_events(run->world, &count);
    run->result.contact_events += count;
    for (size_t i = 0; i < count; i++) {
        mix(run, (uint64_t)events[i].a.index << 32 | events[i].b.index);
        mix_vector(run, events[i].point);
        mix_vector(run, events[i].normal);
        mix_number(run, (double)events[i].impulse);
    }

    const tp_joint_state *broken = tp_world_broken_joints(run->world, &count);
    for (size_t i = 0; i < count; i++) {
        mix(run, broken[i].joint.index);
        mix_vector(run, broken[i].force);
    }

    const tp_bond *bonds = tp_world_broken_bonds(run->world, &count);
    for (size_t i = 0; i < count; i++) mix_vector(run, bonds[i].force);

    tp_world_lost_bodies(run->world, &count);
    run->result.lost += count;
    for (size_t i = 0; i < run->states.count; i++) {
        tp_body_state *state = &run->states.items[i];
        bool was_awake = state->awake;
        if (!tp_body_get_state(run->world, state->body, state)) continue;
        run->result.fell_asleep += was_awake && !state->awake;
        run->result.woke += !was_awake && state->awake;
    }
}

static void record_queries(Run *run) {
    for (int i = 0; i < 30; i++) {
        tp_vec3 origin = any_vector(run, 2), down = {0.1f, -1, 0.05f};
        origin.y += 5;
        tp_hit hit;
        if (i % 2 ? tp_world_cast_ray(run->world, origin, down, 20, &hit)
                  : tp_world_cast_sphere(run->world, origin, 0.2f, down, 20, &hit)) {
            mix(run, hit.body.index);
            mix_vector(run, hit.point);
            mix_vector(run, hit.normal);
            mix(run, tp_world_overlap(run->world, shape_of(i, 1), hit.point, any_orientation(run),
                                      NULL, 0));
        }
    }
    tp_totals totals = tp_world_totals(run->world);
    mix_number(run, totals.kinetic_energy);
    mix_number(run, totals.potential_energy);
    mix_number(run, totals.spring_energy);
    mix_number(run, totals.motor_work);
    for (int axis = 0; axis < 3; axis++) {
        mix_number(run, totals.momentum[axis]);
        mix_number(run, totals.angular_momentum[axis]);
    }
}

ReferenceRun reference_world_run(tp_simd simd, int threads) {
    tp_world_def def = tp_world_def_default();
    def.simd = simd;
    def.threads = threads;
    def.contact_events = true;
    Run run = {.world = tp_world_create(&def), .random = {1}};
    assert(run.world);

    add_heap(&run);
    add_bouncers_and_spinners(&run);
    add_heavy_load(&run);
    add_tray(&run);
    add_sleepers(&run);
    add_sliders(&run);
    add_degenerate_bodies(&run);
    add_machines(&run);
    add_locked_bodies(&run);
    add_general_shapes(&run);
    add_masonry(&run);
    for (int step = 0; step < STEPS; step++) {
        if (step == SHOTS_STEP) add_shots(&run);
        if (step == DISTURBANCE_STEP) disturb(&run);
        if (step == PAVEMENT_STEP) add_pavement(&run);
        if (step == PAVEMENT_STEP) add_net(&run);
        tp_world_step(run.world);
        record_step(&run);
    }
    record_queries(&run);

    tp_world_destroy(run.world);
    array_free(&run.states);
    return run.result;
}
