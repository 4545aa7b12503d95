// Moves the bodies of a view so that their joints hold. Each body is extrapolated alone, from
// states of different ages, so a jointed thing would otherwise be drawn in pieces.
//
// A few Gauss-Seidel passes of position-based dynamics (Müller and others, 2020) share each gap
// between its two bodies. Then each joint that is in no loop is closed, from the root outwards. The
// result depends on the one view alone, and its cost on the number of joints.
#pragma once

#include "client/session/view.h"
#include "common/base/array.h"

/// One body's place in the graph of joints.
typedef struct {
    uint32_t degree;
    uint32_t joints;  // the exclusive or of their places, which for a leaf is that of its one joint
} JointNode;

/// Scratch memory. All zeroes is ready to use.
typedef struct {
    ARRAY(const ViewJoint *) joints;  // to hold: the caller fills it in
    ARRAY(JointNode) nodes;           // by the body's place
    ARRAY(uint32_t) leaves;
} JointProjector;

/// `whole_count` is how many joints the view has, whether they are to be held or not.
void joint_projector_run(JointProjector *projector, ViewBody *bodies, size_t body_count,
                         size_t whole_count);

void joint_projector_free(JointProjector *projector);
