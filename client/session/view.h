// The world as a player sees it at one moment.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/geometry/shape_cast.h"
#include "common/protocol/joint.h"
#include "common/protocol/shape_table.h"
#include "common/protocol/shots.h"
#include "common/protocol/slots.h"
#include "common/protocol/world.h"

/// What held a body when it was last heard of. One that came loose without moving is not sent
/// again.
typedef enum {
    BONDING_LOOSE,
    BONDING_ANCHORED,  // in a piece that is bonded to something fixed
    BONDING_CARRIED,   // in a piece that is free to move
} Bonding;

typedef struct {
    uint32_t id;     // its slot less FIRST_BODY_SLOT: for a scene's body, its index there
    Pose pose;       // of its centre
    ShapeDesc desc;  // the data that it names may not have come yet
} ViewBody;

typedef struct {
    uint32_t id;  // the same for as long as the shot lasts, and not soon reused
    ShotType type;
    Vec3 position;
    bool is_own;
    uint32_t slot;  // NO_SLOT for an own shot that is only predicted so far
    float radius;
} ViewShot;

typedef struct {
    uint32_t id;  // below MAX_PLAYERS
    Pose camera;
} ViewPlayer;

/// Ticks for which a joint stays in the view after it breaks.
enum { BREAK_SHOWN_TICKS = 36 };

typedef struct {
    uint32_t id;  // its index in the scene
    JointDesc desc;
    uint32_t places[2];  // of its bodies among the view's; unused for the world
    bool is_settled;     // its bodies are drawn just where the server has them at rest
    bool is_broken;
    float broken_for;  // s
} ViewJoint;

/// Fills in its places, or returns false if a body is missing. `bodies` rise by id.
bool view_joint_find_bodies(ViewJoint *joint, const ViewBody *bodies, size_t count);

/// Holds what has arrived so far. `players` leaves out the viewer.
typedef struct {
    double tick;  // of the server's clock, with a fraction
    const ViewBody *bodies;
    size_t body_count;
    const ViewShot *shots;
    size_t shot_count;
    const ViewPlayer *players;
    size_t player_count;
    const ViewJoint *joints;  // they rise by id, and their bodies are all here
    size_t joint_count;
    const ShapeTable *shapes;  // may be NULL, for none
    ShapeTrees *trees;         // for casts at those shapes
    bool is_tinted;            // by the lab, so a body's colour overrules those of its parts
    const Bonding *bondings;   // by the body's place; may be NULL, for unknown
} View;

static inline Caster view_caster(const View *view) {
    return (Caster){view->shapes, view->trees, 0};
}

/// For the lab's view of the network: a body or a shot as it was last received, neither
/// extrapolated nor blended.
typedef struct {
    uint32_t slot;
    Pose pose;
    ShapeDesc desc;  // a shot's is a sphere of its radius
    float age;       // s from its tick to the view's; negative while the view has yet to reach it
} Ghost;

typedef struct {
    const Ghost *items;
    size_t count;
} Ghosts;
