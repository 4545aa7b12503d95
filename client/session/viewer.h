// Makes views, in memory that it keeps.
#pragma once

#include "client/session/joint_projector.h"
#include "client/session/own_shots.h"
#include "common/base/array.h"

/// All zeroes is ready to use.
typedef struct {
    View view;
    ARRAY(ViewBody) bodies;
    ARRAY(Bonding) bondings;
    ARRAY(ViewShot) shots;
    ARRAY(ViewPlayer) players;
    ARRAY(ViewJoint) joints;
    JointProjector projector;
    ShapeTrees trees;
    Ghosts ghosts;
    ARRAY(Ghost) ghost_items;
} Viewer;

/// Replaces `viewer->view`.
void viewer_update(Viewer *viewer, const Replica *replica, const OwnShots *own_shots, double tick);

/// Replaces `viewer->ghosts`.
void viewer_find_ghosts(Viewer *viewer, const Replica *replica, double tick);

void viewer_free(Viewer *viewer);
