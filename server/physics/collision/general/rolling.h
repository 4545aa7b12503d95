// How a contact moves over a curved surface, for the solver's turning of its arms.
#pragma once

#include "server/physics/collision/general/flight.h"
#include "server/physics/collision/manifold_extra.h"

Rolling rolling_at(const Flight *flight, const Child children[2], const Touch *touch);
