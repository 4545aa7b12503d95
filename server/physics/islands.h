// Groups the bodies that are awake into islands, which no contact joins. Built anew in each step.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/body.h"

typedef struct {
    uint32_t first_body, body_count;
    uint32_t first_contact, contact_count;
    int substeps;
    bool drowsy;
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
