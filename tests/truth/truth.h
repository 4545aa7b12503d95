// What a client should draw of a game, worked out from the physics alone.
#pragma once

#include "common/protocol/shape_table.h"
#include "server/game/game.h"

/// That of its centre of mass. The entity must be alive.
Pose true_pose(const Game *game, EntityId id);

/// NULL if the description and the table give all of `shape` to a millimetre, and nothing more.
/// Otherwise the fault, worded to follow "draws it".
const char *shape_fault(const ShapeTable *table, const ShapeDesc *desc, tp_shape shape);
