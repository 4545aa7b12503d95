// The version, the limits and the values that every part of the library uses.
#ifndef TOPPLE_BASE_H
#define TOPPLE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---- Version ----

#define TP_VERSION_MAJOR 0
#define TP_VERSION_MINOR 2
#define TP_VERSION_PATCH 0

/// For comparisons, as in `#if TP_VERSION >= TP_MAKE_VERSION(0, 2, 0)`. Version 0.1 has neither.
#define TP_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define TP_VERSION TP_MAKE_VERSION(TP_VERSION_MAJOR, TP_VERSION_MINOR, TP_VERSION_PATCH)

// ---- Limits ----

#define TP_STEPS_PER_SECOND 60  // unless a world's definition says otherwise
#define TP_MIN_STEPS_PER_SECOND 30
#define TP_MAX_STEPS_PER_SECOND 240
#define TP_MAX_BODIES 1000000  // in one world; bonded pieces that move take some of their indices
#define TP_MAX_JOINTS 1000000  // the same; a body with locked axes takes one
#define TP_MAX_THREADS 32
#define TP_MAX_ITERATIONS 256

// A definition outside these is refused. A body that is driven faster is held to the top speeds.
#define TP_MIN_SIZE 0.01f         // m: a box's edge, a diameter, or any other thickness
#define TP_MAX_SIZE 200.0f        // m: the same, a length, or the span of a hull or a compound
#define TP_MAX_STATIC_SIZE 4e3f   // m: for a static body
#define TP_MIN_MASS 1e-3f         // kg
#define TP_MAX_MASS 1e6f          // kg
#define TP_MAX_SPEED 1e3f         // m/s
#define TP_MAX_SPIN 2e3f          // rad/s
#define TP_MAX_ACCELERATION 1e3f  // m/s^2: gravity, a body's own, and force over mass
#define TP_MAX_TORQUE 1e9f        // N m
#define TP_MAX_FRICTION 10.0f
#define TP_WORLD_EXTENT 4e3f  // m from the origin along each axis; a centre beyond it is removed

// ---- Values ----

typedef struct {
    float x, y, z;
} tp_vec3;

/// A rotation from a body's own axes to the world's. {0, 0, 0, 1} is none.
typedef struct {
    float x, y, z, w;
} tp_quat;

typedef struct {
    float m[3][3];  // [row][column]
} tp_mat3;

/// What is wrong with a definition. Both strings are static; `field` is NULL when nothing is.
typedef struct {
    const char *field;   // such as "mass"
    const char *reason;  // such as "must be from 0.001 to 1000000 kg"
} tp_problem;

#ifdef __cplusplus
}
#endif

#endif
