// What a pair of general shapes needs beside its manifolds.
#pragma once

#include "server/physics/collision/general/patch.h"
#include "server/physics/collision/general/separation.h"

#define NO_SLOT UINT32_MAX

/// A curved surface passes through its contact as it rolls, and does not take it along.
typedef struct {
    Vec3 passing_a;  // m/s
    float a_is_round;
    Vec3 passing_b;
    float radius;  // m: the lesser of those that roll; 0 if none does, or both are primitives
} Rolling;

ASSERT_ROW(Rolling, passing_a, a_is_round);
ASSERT_ROW(Rolling, passing_b, radius);

/// Where two bodies meet along one normal: a manifold in the making. It is in rows of four.
typedef struct {
    Vec3 normal;
    float distance;
    PatchPoint points[MANIFOLD_POINTS];  // in world axes, from B's centre; the nearest first
    float time;  // s at which a sweep saw the bodies meet; 0 if none was made, NEVER if it missed
    float friction, restitution;
    float inherits;  // 1 if its slot holds the same manifold from the last step
    Rolling rolling;
    BodyId a, b;
    uint32_t slot;
    uint32_t first_slot;  // of its pair
} Touch;

ASSERT_ROW(Touch, normal, distance);
ASSERT_ROW(PatchPoint, point, gap);
ASSERT_IN_ROW(Touch, time, inherits, 3);

/// What a pair's last step left for its next. All zeroes is nothing.
typedef struct {
    float allowance;  // m that it may yet move without a new search
    Vec3 offset;      // from A's centre to B's
    Quat a, b;
    SeparationCache cache;
} PairMemory;

typedef struct {
    PairMemory memory;  // in a pair's first slot
    uint32_t next;      // the slot of the same pair's next manifold, or NO_SLOT
    float restitution;
} ManifoldExtra;
