// Moves the bodies of a view so that their joints hold. Each body is extrapolated alone, from
// states of different ages, so a jointed thing would otherwise be drawn in pieces.
//
// A few Gauss-Seidel passes of position-based dynamics (Müller and others, 2020) share each gap
// between its two bodies. Then each joint that is in no loop is closed, from the root outwards. The
// result depends on the one view alone, and its cost on the number of joints.
#pragma once

#include "client/session/view.h"
#include "common/base/array.h"

/// One body in the graph of joints. A mechanism is the bodies that joints link without passing
/// through a fixed one.
typedef struct {
    uint32_t mechanism;  // towards the place of the body that stands for it
    bool is_unsettled;   // of that body: some joint of the mechanism is
    float inverse_inertia;
    uint32_t degree;
    uint32_t
        joints;  // the exclusive or of their indices, which for a leaf is that of its one joint
} JointNode;

/// Scratch memory. All zeroes is ready to use.
typedef struct {
    ARRAY(const ViewJoint *) joints;  // to hold
    ARRAY(JointNode) nodes;           // by the body's place
    ARRAY(uint32_t) leaves;
} JointProjector;

/// Springs and broken joints hold nothing. A mechanism whose joints have all settled is left as it
/// is, since any gap in it is a true one.
void joint_projector_run(JointProjector *projector, const ViewJoint *joints, size_t joint_count,
                         ViewBody *bodies, size_t body_count);

void joint_projector_free(JointProjector *projector);
