// Chooses which pieces of shapes a client is sent next: those nearest to its camera.
#pragma once

#include "server/replication/estimate.h"
#include "server/replication/shapes/outflow.h"

/// All zeroes is ready to use.
typedef struct {
    uint32_t phase;     // any number: clients with different ones do not rank in the same tick
    Candidates pieces;  // each has a piece for its slot and a distance for its error; nearest last
    uint64_t rank_at;   // the tick at which they are out of date
    float distance;     // m, to the piece that was last queued
} NearestPieces;

typedef struct {
    float distance;
    uint32_t body;
} NearestBody;

/// Memory that clients share, one at a time. All zeroes is ready to use.
typedef struct {
    ARRAY(NearestBody) bodies;  // by shape
    Candidates pieces;
} NearestScratch;

/// Queues pieces of bodies that are in the world, until there is enough to fill a message.
void nearest_queue_pieces(NearestPieces *nearest, ShapeOutflow *outflow,
                          const NetSnapshot *snapshot, Vec3 eye, NearestScratch *scratch);

/// Bodies are introduced in the order of their centres' distance, and that of a terrain may be far
/// from a player who stands on it. This promotes the nearest such body that the client lacks.
void nearest_promote_wide_body(ClientEstimate *estimate, const NetSnapshot *snapshot, Vec3 eye);
