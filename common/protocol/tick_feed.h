// The tick feed, which `topple-server` writes down a pipe to `topple render`: every tick of a
// world, exactly. It passes only between two programs of one build, so it is plain structs.
//
//     FeedStart | FeedTick | shapes | bodies | shots | impacts | joints | FeedTick | ...
//
// Where a tick has readings, its joints are followed by: FeedReadings | sightings | bonded bodies
#pragma once

#include "common/protocol/impact.h"
#include "common/protocol/joint.h"
#include "common/protocol/limits.h"
#include "common/protocol/readings_page.h"
#include "common/protocol/world.h"

#define FEED_SIGNATURE "Topple feed 2, " TOPPLE_VERSION
#define FEED_ENDLESS UINT64_MAX

enum { FEED_MAX_BODIES = MAX_BODIES + MAX_PROPS, FEED_MAX_PAUSES = 12 };

typedef struct {
    char signature[40];
    uint64_t last_tick;  // of a recording; FEED_ENDLESS for a scene
    uint64_t pause_count;
    uint32_t pauses[FEED_MAX_PAUSES];  // the ticks at which its lesson stops, in order
} FeedStart;

/// Those before the first that was asked for are empty, and may skip: they only show progress.
typedef struct {
    uint64_t tick;
    bool is_cut;        // nothing leads up to it from the tick before
    bool is_new_world;  // as the first that was asked for is
    bool has_ground, has_readings;
    Vec3 gravity;
    Pose start_view;
    uint32_t body_count, shot_count, impact_count;  // at most MAX_SHOTS and MAX_IMPACTS
    uint32_t joint_count;  // of JointEntry: every joint that is whole, or has lately broken
    // At a cut, the shapes from this id on are forgotten, and the records of the new ones follow.
    uint32_t kept_shapes, shape_bytes;
    char notice[400];  // for the user; mostly empty
} FeedTick;

/// They rise by id.
typedef struct {
    uint32_t id;
    Pose pose;
    ShapeDesc desc;
} FeedBody;

/// The oldest come first.
typedef struct {
    uint32_t id;
    ShotType type;
    Vec3 position;
    float radius;
    uint32_t slot;  // by which readings know it
} FeedShot;

typedef struct {
    LessonPart part;  // its interest has all that is shown, also outside a lesson
    uint32_t sighting_count, mark_total, bonded_count;
    Inspection inspection;
    LedgerEntry entry;
} FeedReadings;
