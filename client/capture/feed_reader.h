// Runs topple-server for its tick feed, and gives the view at any moment between the ticks.
#pragma once

#include "client/session/view.h"
#include "common/base/array.h"
#include "common/protocol/shape_record.h"
#include "common/protocol/tick_feed.h"
#include "common/system/child.h"

typedef struct {
    const char *source;  // a scene or a recording
    uint64_t first_tick;
    double shots_per_second;  // to fire at a scene; 0 for none
    uint32_t shows;           // the readings to add
    bool has_lesson;          // add its parts, and their readings
} FeedOptions;

typedef struct {
    FeedTick head;
    ShapeBytes shape_bytes;
    ARRAY(FeedBody) bodies;
    ARRAY(FeedShot) shots;
    ARRAY(JointEntry) joints;
    Impact impacts[MAX_IMPACTS];
    FeedReadings readings;  // if the head says so
    ARRAY(Sighting) sightings;
    BondedBodies bonded;
} FeedFrame;

/// All zeroes is none.
typedef struct {
    FeedStart start;
    FeedFrame now;       // after the first feed_reader_advance
    ExitStatus failure;  // once a call has failed

    Child server;
    bool has_server;
    FeedFrame next;
    ShapeTable shapes;  // as of `now`
    ShapeTrees trees;
    ARRAY(ViewBody) bodies;
    ARRAY(ViewShot) shots;
    ARRAY(ViewJoint) joints;
} FeedReader;

/// Close it whether this fails or not. The errors here are mostly the server's own.
bool feed_reader_open(FeedReader *feed, const FeedOptions *options, Error *error);
void feed_reader_close(FeedReader *feed);

/// Moves `now` on, which must not be the last tick.
bool feed_reader_advance(FeedReader *feed, Error *error);

/// The world at `fraction` of the way from `now` to the next tick. Valid until the next call.
View feed_reader_view(FeedReader *feed, float fraction);
