// Values side by side, one to a lane of the CPU's vectors. A loop over the lanes that has no branch
// becomes one pass of vector instructions, which give the same bits as plain ones.
#pragma once

#include "common/protocol/motion.h"

enum { LANES = 8 };

/// Inlines all that a function calls. Instrumented, that takes a minute to compile.
#if defined(TOPPLE_SANITIZE)
#define FLATTEN
#else
#define FLATTEN __attribute__((flatten))
#endif

/// A function with WIDE_VECTORS is compiled, with all that it calls, for wider vectors than every
/// CPU has, and for the instructions on bits that came with them. Call it only if has_wide_vectors.
#if defined(__x86_64__)
#define WIDE_VECTORS FLATTEN __attribute__((target("avx2,bmi,bmi2,lzcnt")))
#define has_wide_vectors() (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2"))
#else
#define WIDE_VECTORS
#define has_wide_vectors() false
#endif

typedef struct {
    float x[LANES], y[LANES], z[LANES];
} Vec3Lanes;

typedef struct {
    Vec3Lanes position;
    float x[LANES], y[LANES], z[LANES], w[LANES];
} PoseLanes;

static inline Vec3 lanes_vec3(const Vec3Lanes *lanes, uint32_t lane) {
    return vec3(lanes->x[lane], lanes->y[lane], lanes->z[lane]);
}

static inline void lanes_set_vec3(Vec3Lanes *lanes, uint32_t lane, Vec3 v) {
    lanes->x[lane] = v.x;
    lanes->y[lane] = v.y;
    lanes->z[lane] = v.z;
}

static inline Pose lanes_pose(const PoseLanes *lanes, uint32_t lane) {
    return (Pose){lanes_vec3(&lanes->position, lane),
                  {lanes->x[lane], lanes->y[lane], lanes->z[lane], lanes->w[lane]}};
}

static inline void lanes_set_pose(PoseLanes *lanes, uint32_t lane, Pose pose) {
    lanes_set_vec3(&lanes->position, lane, pose.position);
    lanes->x[lane] = pose.orientation.x;
    lanes->y[lane] = pose.orientation.y;
    lanes->z[lane] = pose.orientation.z;
    lanes->w[lane] = pose.orientation.w;
}

typedef struct {
    PoseLanes pose;
    Vec3Lanes velocity, spin;
    uint32_t mode[LANES];
    float flight[LANES], slide[LANES];
} MotionLanes;

static inline MotionState lanes_motion(const MotionLanes *lanes, uint32_t lane) {
    return (MotionState){lanes_pose(&lanes->pose, lane),
                         lanes_vec3(&lanes->velocity, lane),
                         lanes_vec3(&lanes->spin, lane),
                         (MotionMode)lanes->mode[lane],
                         lanes->flight[lane],
                         lanes->slide[lane]};
}

static inline void lanes_set_motion(MotionLanes *lanes, uint32_t lane, const MotionState *motion) {
    lanes_set_pose(&lanes->pose, lane, motion->pose);
    lanes_set_vec3(&lanes->velocity, lane, motion->velocity);
    lanes_set_vec3(&lanes->spin, lane, motion->spin);
    lanes->mode[lane] = motion->mode;
    lanes->flight[lane] = motion->flight;
    lanes->slide[lane] = motion->slide;
}
