// A rig for experiments on one world at a time, through the public header alone.
#pragma once

#include <topple/physics.h>

#include "common/base/memory.h"
#include "common/math/random.h"
#include "tests/support/angles.h"
#include "tests/support/test.h"

#define SECOND TP_STEPS_PER_SECOND
#define TICK (1.0f / TP_STEPS_PER_SECOND)
#define G 9.81f
#define ROUGH 0.6f  // the default friction

#define X_AXIS vec3(1, 0, 0)
#define Y_AXIS vec3(0, 1, 0)
#define Z_AXIS vec3(0, 0, 1)
#define ZERO vec3(0, 0, 0)

typedef struct Rig {
    void (*test)(struct Rig *rig);
    tp_world *world;
    Random random;                  // every test starts from the same seed
    char name[160];                 // of the present case, printed if the test fails
    int combination, combinations;  // the present one, and how many its choices so far allow
    bool passed;
} Rig;

/// An entry in cmocka's list, for a function that takes a Rig.
#define rig_test(function)                                                                         \
    ((struct CMUnitTest){#function, rig_run, NULL, rig_finish, &(Rig){.test = (function)}})

void rig_run(void **state);
int rig_finish(void **state);

/// `while (rig_next(rig))` runs its body once for every combination of the choices made in it.
/// Each choice is added to the name of the case.
bool rig_next(Rig *rig);
int choose_below(Rig *rig, const char *what, int limit);
int choose_kind(Rig *rig);
#define choose(rig, what, ...)                                                                     \
    choose_among(rig, what, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))
float choose_among(Rig *rig, const char *what, const float *values, size_t count);

/// Replaces the world with an empty one, which the rig owns.
void rig_begin(Rig *rig, tp_world_def def);

/// No gravity, no ground and no sleep.
tp_world_def space(void);

/// The defaults, but with no sleep, which would hide creep and jitter.
tp_world_def earth(void);

/// A body, now or at its start. Fields left out give 1 kg, unturned, still and frictionless.
typedef struct {
    tp_shape shape;
    Vec3 at;
    Quat turn;
    Vec3 velocity, spin;
    float mass, friction, restitution;
    bool fixed, kinematic, sensor;
    tp_filter filter;
    float mortar;
} Solid;

tp_body_def solid_def(Solid solid);
Quat solid_turn(Solid solid);

/// The solid, with the pose and the velocities that `body` has now.
Solid solid_now(const Rig *rig, tp_body body, Solid solid);

/// Takes the shape, the position, and then any of the other fields by name.
#define rig_add(rig, ...) rig_add_solid(rig, (Solid){.shape = __VA_ARGS__})
tp_body rig_add_solid(Rig *rig, Solid solid);
tp_body rig_add_def(Rig *rig, tp_body_def def);

/// Six fixed walls around a cube of air that is centred on the origin.
void rig_add_room(Rig *rig, float width, float wall, float friction);

void rig_step(Rig *rig, int steps);

/// Replaces the world with a copy of itself.
void rig_recopy(Rig *rig);

void rig_place(Rig *rig, tp_body body, Vec3 position);
void rig_drive(Rig *rig, tp_body body, Vec3 velocity, Vec3 spin);
void rig_push(Rig *rig, tp_body body, Vec3 impulse, Vec3 point);

/// These fail the test if the body is gone.
Vec3 position_of(const Rig *rig, tp_body body);
Quat orientation_of(const Rig *rig, tp_body body);
Vec3 velocity_of(const Rig *rig, tp_body body);
Vec3 spin_of(const Rig *rig, tp_body body);
float speed_of(const Rig *rig, tp_body body);
bool is_awake(const Rig *rig, tp_body body);

/// Kinetic and potential.
double rig_energy(const Rig *rig);
Vec3 rig_momentum(const Rig *rig);
Vec3 rig_angular_momentum(const Rig *rig);

/// A shape of each kind that is `size` thick. The capsule is twice as long as that.
enum { SHAPE_KINDS = 3 };
tp_shape shape_of_kind(int kind, float size);

/// Every dimension is between the two sizes.
tp_shape random_shape(Random *random, int kind, float least, float most);
Vec3 random_point(Random *random, float extent);

/// Even in its logarithm.
float random_scale(Random *random, float least, float most);

/// The 24 rotations that take a cube to itself.
enum { CUBE_TURNS = 24 };
Quat cube_turn(int index);

/// Any turn, or one that leaves its axes in line with those of `other`, exactly or nearly.
Quat random_turn_near(Random *random, Quat other);

/// Lays a capsule along the X axis.
Quat lying(void);

static inline tp_vec3 to_tp(Vec3 v) {
    return (tp_vec3){v.x, v.y, v.z};
}

static inline tp_quat quat_to_tp(Quat q) {
    return (tp_quat){q.x, q.y, q.z, q.w};
}

static inline Vec3 from_tp(tp_vec3 v) {
    return vec3(v.x, v.y, v.z);
}

static inline bool same_body(tp_body a, tp_body b) {
    return a.index == b.index && a.generation == b.generation;
}
