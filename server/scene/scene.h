// A world's starting state, read from JSON. docs/scenes.md describes the format.
#pragma once

#include "server/scene/body.h"
#include "server/scene/bond_list.h"
#include "server/scene/joint.h"
#include "server/scene/lesson.h"
#include "server/scene/origin.h"
#include "server/scene/path.h"
#include "server/scene/shots.h"

#define SCENE_FORMAT 1
#define SCENE_MAX_BYTES 268435456  // 256 MiB
#define SCENE_MAX_ITEM_BYTES                                                                       \
    8192  // for one body, part or other item, but its comments and long lists
#define SCENE_MAX_DESCRIPTION 120  // bytes of UTF-8
#define SCENE_MAX_PAR 10000
#define SCENE_DEFAULT_GOAL 0.5f

/// What a scene asks of its players. None of it changes the simulation.
typedef struct {
    char description[SCENE_MAX_DESCRIPTION + 1];  // one line that is safe to show; may be empty
    uint32_t par;                                 // shots; 0 when the scene names none
    float goal;  // the share of the movable bodies that must fall: above 0, and at most 1
} Challenge;

/// Every value in a parsed scene is within the ranges of the physics.
typedef struct {
    tp_world_def world;
    Pose start_view;  // the file's "camera", or else a view that takes in the bodies
    Challenge challenge;
    ShotTunings tunings;
    BlastSpec blast;  // of fireballs
    Lesson lesson;
    SceneBodies bodies;
    Geometries geometries;           // of the bodies
    ARRAY(uint32_t) builder_starts;  // the id of each builder's first body
    BodyIds terrains;                // the ids of the bodies that terrain builders made, in order
    Origins origins;                 // of the bodies that are copies from groups
    SceneJoints joints;              // those of "joints", and then the builders'
    BondList bonds, cracks;
    bool lists_bonds;  // so that its mortar makes no others
    BodyPaths paths;   // in the order of their bodies
    SceneShots shots;  // ordered by tick, then by index
    Names names;
    void *groups;  // a GroupLibrary's tree, into which the names lead
} Scene;

/// Reads `size` bytes of JSON. `name` is for messages. After a failure there is nothing to free.
bool scene_parse(Scene *scene, const char *name, const char *text, size_t size, Error *error);

/// The same for a scene that is to be hosted or shown. Unless `max_hosted` is 0, it stops reading
/// at the item that passes that many bodies, or MAX_JOINTS.
bool scene_parse_within(Scene *scene, const char *name, const char *text, size_t size,
                        uint32_t max_hosted, Error *error);

/// Whether a file of `size` bytes is within the limit. The error does not name the file.
bool scene_check_size(size_t size, Error *error);

void scene_free(Scene *scene);

/// A scene as it was written, from which its world can be made any number of times.
/// Owns both strings. All zeroes is none.
typedef struct {
    char *name;  // a built-in scene's, or a path; for messages
    char *text;
    size_t size;
} SceneText;

SceneText scene_text_copy(const char *name, const char *text, size_t size);
void scene_text_free(SceneText *scene);
