// The hidden body that stands in for a free piece's members, with their mass and their joints.
#pragma once

#include "server/physics/bonds/pieces.h"

/// It has the members' momentum, and is awake, as they must be.
void carrier_create(const WorldParts *world, Piece *piece);

/// Wakes it, and hands its joints back to its members.
void carrier_remove(const WorldParts *world, BodyId carrier);

/// Moves a body's joints to its carrier, if it has one. A joint within one piece stays, and is
/// idle.
void carrier_take_joints(Bodies *bodies, BodyId member);

/// Sums the members' accelerations, forces and torques, as they are now turned. Returns whether
/// there is a torque, or will be as it turns.
bool carrier_sum_forces(Bodies *bodies, BodyId carrier, float seconds);

/// Gives the members their shares of its velocities.
void carrier_share_velocity(Bodies *bodies, BodyId carrier);
