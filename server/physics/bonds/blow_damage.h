// What is broken and crushed by a blow that has been tried out.
#pragma once

#include "server/physics/bonds/blow_sites.h"

void blow_damage_find(Blows *blows, const BlowWorld *world);
