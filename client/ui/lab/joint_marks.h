// Puts the joints of the server's survey into a picture.
#pragma once

#include "client/render/picture.h"
#include "client/session/view.h"
#include "common/protocol/readings.h"

#define COLOUR_JOINT_ERROR ((Colour){255, 70, 220, 255})

/// The most of any of the survey's joints.
typedef struct {
    float force;  // N, of those that cannot break: rounded up to 1, 2 or 5 times a power of ten
    float error, angle_error;
} JointScale;

JointScale joint_marks_scale(const Survey *survey);

/// From green at 0, through yellow, to red at the whole of its strength.
Colour joint_strength_colour(float share);

/// For one that cannot break: from dark blue at 0, to white at the whole of the scale's force.
Colour joint_force_colour(float share);

/// A dot on each joint whose bodies are in the view, and a ring around one that is too far out.
void joint_marks_draw(const Survey *survey, const View *view, Picture *picture);
