// Packs some islands into a batch: a row for each body, and an edge for each contact and joint.
#pragma once

#include "server/physics/solver/colouring.h"

/// A batch, and the memory behind it.
typedef struct {
    Batch batch;
    Colouring contacts, joints;

    Ids ids, jointed_rows;
    ARRAY(float) first_touch, deflected_at, airborne, push_speeds;
    ARRAY(InverseMass) inverse_mass;
    ARRAY(Spatial) velocity, delta_pose, warm_delta, predicted;
    ARRAY(Attitude) attitude;
    ARRAY(Edge) edges;
    ARRAY(char) bundles, joint_bundles;
    ARRAY(uint8_t) points;
    ARRAY(DeepLanes) deep_lanes;
    ARRAY(JointLayout) joint_layouts;
} ConstraintGraph;

/// What a batch is filled from.
typedef struct {
    const Step *step;
    Bodies *bodies;
    Islands *islands;
    const Pairs *pairs;
    uint32_t *row_of;  // by body: its row in its batch
} GraphSource;

void constraint_graph_free(ConstraintGraph *graph);

/// Packs those of the islands that take `substeps`.
void constraint_graph_fill(ConstraintGraph *graph, const GraphSource *source, Island *islands,
                           size_t count, int substeps);
