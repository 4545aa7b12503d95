// A bonded piece that is free to move, as an update describes it. Each of its members has a home:
// the pose at which it lay as the world began. The piece's pose is that of its pivot, which is near
// its centre of mass, and its orientation is the turn that it has made since it was at home.
//
// A piece never gains or loses a member. When it splits it ends, and its parts are new pieces.
#pragma once

#include "common/protocol/limits.h"
#include "common/protocol/quantise.h"

#define PIVOT_STEP (1.0f / 32)  // m
#define PIECE_FLOOR_STEP 0.125f

enum {
    MAX_PIECE_SCALE = 9,  // a radius of 256 m
    MAX_PIECE_FLOOR = 2047,
    PIECE_AGE_PERIOD = 1 << 23,  // ticks
    RUN_GAP_ORDER = 2,           // of the code for the ids between two runs
};

/// Bodies with neighbouring ids.
typedef struct {
    uint16_t first, last;
} MemberRun;

typedef struct {
    uint32_t member_count;  // at least 2
    uint32_t scale;         // of its radius
    uint32_t floor;         // steps: the height of its pivot at which a flight ends
    Steps pivot;            // from the home of its first member, which has the lowest id
} PieceForm;

/// The introduction of a piece, with some or all of its members.
typedef struct {
    uint32_t age;  // ticks since it came into its slot, modulo the period
    PieceForm form;
    uint32_t first_run, run_count;  // among the update's; they rise, and no two touch
} PieceOrigin;

/// Whether an entry's pose is its body's home.
typedef enum {
    HOME_NONE,
    HOME_HERE,  // and the body is there, bonded to something fixed
    HOME_AWAY,  // but the body is wherever its piece is
} HomeKind;

static inline float piece_radius(uint32_t scale) {
    return 0.5f * (float)(1U << scale);
}

static inline Traits traits_of_piece(const PieceForm *form, const WorldInfo *world) {
    return (Traits){.acceleration = world->gravity,
                    .horizon = BODY_HORIZON,
                    .radius = piece_radius(form->scale),
                    .floor = world->has_ground ? PIECE_FLOOR_STEP * (float)form->floor : NO_FLOOR,
                    .braking = BODY_BRAKING};
}

/// Where the pivot is while the piece is at home. `first_home` is as a client has decoded it.
static inline Vec3 piece_pivot(const PieceForm *form, Vec3 first_home) {
    return vec3_add(first_home, from_steps(form->pivot, PIVOT_STEP));
}

/// A member's pose in the axes of its piece.
static inline Pose piece_member_pose(Vec3 pivot, Pose home) {
    return (Pose){vec3_sub(home.position, pivot), home.orientation};
}
