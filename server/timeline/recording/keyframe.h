// What the writer and the reader of keyframes agree on. A keyframe is a list of entries, by id:
//
//     ids skipped | ENTRY_GONE
//     ids skipped | change
//     ids skipped | ENTRY_NEW_SHOT | type, owner, number, age | change to the muzzle | change
//     ids skipped | ENTRY_NEW_PROP | shape | change
//     ids skipped | ENTRY_JOINT
//     ids skipped | ENTRY_BROKEN_JOINT | age, force
//
// Joints have the ids after the scene's bodies and MAX_STORED_IDS more.
// A change is a byte with a bit for each part of a PoseCode that differs, and those differences.
#pragma once

#include "common/math/quat.h"
#include "server/timeline/recording/bytes.h"

enum {
    KEYFRAME_INTERVAL = 6,  // ticks; a reader takes any
    ENTRY_GONE = 0x80,
    ENTRY_NEW_SHOT = 0x81,
    ENTRY_NEW_PROP = 0x82,
    ENTRY_JOINT = 0x83,
    ENTRY_BROKEN_JOINT = 0x84,
    MAX_STORED_IDS = 65536,  // of shots and props; it leaves MAX_REUSED_IDS room to change
    POSE_PARTS = 7,
};

/// A position in steps of 1/1024 m, and then a quaternion in steps of 1/2048.
typedef struct {
    int32_t parts[POSE_PARTS];
} PoseCode;

/// Of the two quaternions for the orientation, it takes the one that is nearer to `previous`.
PoseCode pose_encode(Pose pose, const PoseCode *previous);

/// Every code stands for a finite pose with a unit orientation.
Pose pose_decode(const PoseCode *code);

void pose_put_change(Bytes *out, const PoseCode *from, const PoseCode *to);
void pose_take_change(Cursor *in, PoseCode *code);
