// Groups the bodies that are awake into islands, which no contact joins. Built anew in each step.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/body.h"

typedef struct {
    uint32_t first_body, body_count;
    uint32_t first_contact, contact_count;
    int substeps;
    bool is_strained;  // some contact bore far more in the last step than a stack would
    bool is_struck;    // some contact closes at the speed of an impact
    bool drowsy;
    double start_energy, start_power;  // J and W, of one that is either; see surplus.h
} Island;

typedef struct {
    ARRAY(Island) list;
    Ids bodies;     // island by island
    Ids contacts;   // the same; indices into the narrow phase's
    Ids parent;     // by body: towards the root of its set
    Ids island_of;  // by body
} Islands;

void islands_free(Islands *islands);
void islands_build(tp_world *world);
