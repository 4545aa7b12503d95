// What a client is told about a joint: enough to draw it, and to keep its bodies together.
#pragma once

#include "common/protocol/quantise.h"

typedef enum {
    JOINT_BALL,
    JOINT_HINGE,
    JOINT_SLIDER,
    JOINT_WELD,
    JOINT_ROD,
    JOINT_ROPE,
    JOINT_SPRING,
    JOINT_KIND_COUNT
} JointKind;

static inline bool joint_has_axis(uint32_t kind) {
    return kind == JOINT_HINGE || kind == JOINT_SLIDER;
}

static inline bool joint_has_turn(uint32_t kind) {
    return joint_has_axis(kind) || kind == JOINT_WELD;
}

static inline bool joint_has_length(uint32_t kind) {
    return kind >= JOINT_ROD;
}

#define JOINT_WORLD UINT32_MAX

typedef struct {
    uint32_t body;  // one of the scene's; the first side's may be JOINT_WORLD
    Vec3 anchor;    // in the body's axes, from its centre
    bool is_fixed;  // no joint can move it: it is static, kinematic or the world
} JointAnchor;

/// It never changes.
typedef struct {
    JointKind kind;
    JointAnchor sides[2];
    Vec3 axis;     // in the first body's axes, of unit length
    Quat turn;     // the second body's orientation in the first's axes, at an angle of zero
    float length;  // m
} JointDesc;

/// The most bits of a number in a JointForm, with its sign.
enum { JOINT_CODE_BITS = 28 };

/// All of a description but its second body, as whole numbers. The joints of a chain or a net share
/// a few. It has no padding, and what its kind does not use is zero.
typedef struct {
    uint32_t kind;
    int32_t span;  // the second body's id less the first's; 0 if the first is the world
    uint32_t is_fixed[2];
    Steps anchors[2], axis, turn;
    uint32_t length;
} JointForm;

typedef enum {
    JOINT_NEWS_WHOLE,
    JOINT_NEWS_BROKEN,
    JOINT_NEWS_REMOVED,
    JOINT_NEWS_COUNT
} JointNews;

/// The age of a break is held to this many ticks.
enum { MAX_BREAK_AGE = 63 };

/// One joint at an update's tick.
typedef struct {
    uint32_t id;
    uint32_t news;  // a JointNews
    uint32_t age;   // of a break
    uint32_t body;  // these two are for a whole joint: its second body, and the rest
    JointForm form;
} JointEntry;

/// `desc` must be finite.
JointForm joint_encode(const JointDesc *desc);

/// Any form gives finite values, a unit axis and a unit turn.
JointDesc joint_decode(const JointForm *form, uint32_t body);
