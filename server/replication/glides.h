// Shows part of the game's last step, at less than its full speed. Clients need no rule for that:
// they are sent things that move slowly, or rest.
#pragma once

#include "server/replication/mirror.h"

/// Gives each thing in `mirror->moved` a glide that starts where its truth is now.
void glides_begin(Mirror *mirror);

/// Adds one more, unless the entity has no slot.
void glides_add(Mirror *mirror, EntityId id, Pose from);

/// The glides end at the truths that the first call finds.
void glides_show(Mirror *mirror, float speed, float fraction);

/// Makes the truths the game's own again, if they are not.
void glides_land(Mirror *mirror);
