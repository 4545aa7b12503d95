// What a client asks of the lab, and what everyone is told of it. docs/lab.md is the tour.
#pragma once

#include <stdint.h>

#include "common/protocol/slots.h"
#include "common/protocol/words.h"
#include "common/protocol/world.h"

enum {
    REWIND_TICKS = 30 * TICKS_PER_SECOND,
    MAX_SLOWNESS = 32,
    MAX_CAPTION_BYTES = 600,
    LAB_REQUESTS_PER_SECOND = 20,  // from each player; more wait their turn
    MAX_PART_NUMBER = 255,
    MAX_LAB_ITERATIONS = 256,
    MAX_STEP_TICKS = 1 << 22,  // of one LAB_STEP, either way
};

#define MAX_LAB_TICK ((UINT64_C(1) << 40) - 1)

// The bounds of a request. Those of WorldSettings are the physics' own, and hold in a status too.
#define MAX_LAB_GRAVITY 1000.0f  // m/s^2 along each axis
#define MAX_LAB_FRICTION 10.0f
#define MIN_PROP_SIZE 0.05f  // m: of an edge or a radius
#define MAX_PROP_SIZE 100.0f
#define MAX_LAB_POINT 4000.0f  // m along each axis

/// What may be changed of a world as it runs.
typedef struct {
    Vec3 gravity;
    float friction, restitution;  // of the ground and every body; negative for the scene's own
    uint32_t iterations;
} WorldSettings;

/// Any negative friction or restitution stands for the bodies' own.
bool world_settings_are_equal(const WorldSettings *a, const WorldSettings *b);
bool world_settings_have_same_materials(const WorldSettings *a, const WorldSettings *b);

typedef enum {
    // Time.
    LAB_PAUSE,
    LAB_PLAY,
    LAB_STEP,  // pauses, and moves by `ticks`, which is negative to go back
    LAB_SEEK,  // pauses, and goes to `tick`, or as near as it can
    LAB_SLOW,  // `slowness`
    // The world. After a rewind, each of these discards the ticks ahead.
    LAB_SET_WORLD_SETTINGS,  // `world_settings`
    LAB_SPAWN,               // `desc`, at `point` and at rest
    LAB_DELETE,              // `slot`
    LAB_GRAB,                // `slot` by `point` in its own axes, which then follows the camera
    LAB_RELEASE,             //
    LAB_REPEAT_SHOT,         // fires the last shot again, to the bit
    LAB_RETAKE_SHOT,  // first rewinds to the tick of that shot, and keeps the present settings
    // The scene.
    LAB_RESTART,
    LAB_SAVE,  // to a new file on the server
    LAB_REQUEST_KIND_COUNT
} LabRequestKind;

typedef struct {
    LabRequestKind kind;
    int32_t ticks;
    uint64_t tick;      // on the timeline of LabTime
    uint32_t slowness;  // from 1 to MAX_SLOWNESS: real ticks to one of the world's
    WorldSettings world_settings;
    ShapeDesc desc;
    uint32_t slot;
    Vec3 point;
} LabRequest;

/// Whether the fields that its kind uses are finite and within the bounds above.
bool lab_request_is_valid(const LabRequest *request);

/// What the lab can show. They are bits of a set.
typedef enum {
    SHOW_CONTACTS = 1 << 0,
    SHOW_BOUNDS = 1 << 1,
    SHOW_ISLANDS = 1 << 2,
    SHOW_VELOCITIES = 1 << 3,
    SHOW_SWEEPS = 1 << 4,
    SHOW_JOINTS = 1 << 5,
    SHOW_LEDGER = 1 << 6,
    SHOW_TIME = 1 << 7,  // and the shortfalls
    SHOW_BONDS = 1 << 8,
    SHOW_EVERYTHING = (1 << 9) - 1,
} Show;

/// What a client wants readings of. It goes with every input, and all zeroes is nothing.
typedef struct {
    uint32_t shows;
    bool inspects;
    uint32_t slot;  // if it does: a body's or a shot's
} Interest;

static inline bool interest_is_empty(Interest interest) {
    return interest.shows == 0 && !interest.inspects;
}

/// Without the bits that show nothing, and without a slot that cannot be inspected.
Interest interest_cleaned(Interest interest);

/// Where the world is in time. Ticks count from the world's start, or from a recording's.
typedef struct {
    uint64_t tick;
    uint64_t first, last;  // what can be sought; `last` is ahead of `tick` after a rewind
} LabTime;

/// Changes seldom, and reaches every client as a note. All zeroes is a lab that nobody has used.
typedef struct {
    bool is_open_to_all;  // otherwise only admins may make requests
    bool is_recording;    // a recording is being shown: time may be changed, and the world may not
    bool is_paused;
    bool is_seeking;          // it is on its way to a tick that was asked for
    uint32_t slowness;        // 0 stands for 1
    bool has_world_settings;  // as soon as anyone may make requests
    WorldSettings world_settings;
} LabStatus;

bool lab_status_is_valid(const LabStatus *status);
bool lab_status_is_same(const LabStatus *a, const LabStatus *b);

static inline bool lab_time_is_normal(const LabStatus *status) {
    return !status->is_paused && !status->is_seeking && status->slowness <= 1;
}

/// The part of a lesson that the world has reached. It reaches every client as a note.
typedef struct {
    uint32_t number, count;  // from 1; both 0 outside a lesson
    char caption[MAX_CAPTION_BYTES + 1];
    Interest interest;  // what a client should show with it
} LessonPart;

bool lesson_part_is_same(const LessonPart *a, const LessonPart *b);
