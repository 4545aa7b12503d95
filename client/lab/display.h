// Takes a frame's readings to the desk, and puts those that it shows into the picture.
#pragma once

#include "client/lab/desk.h"
#include "client/render/picture.h"

/// As client/session/readings.h and the session give them.
typedef struct {
    const Survey *survey;
    const Inspection *inspection;  // may be NULL
    const LabTime *time;           // may be NULL
    const LedgerEntry *ledger;
    size_t ledger_count;
    const LinkHistory *link;
    const Ghosts *ghosts;  // may be NULL
} LabReadings;

/// Copies what the screens need, which draw once the session is no longer at hand.
void display_read(Desk *desk, const LabReadings *readings, const View *view);

/// Adds to a picture that has the view's bodies. Call display_read first.
void display_draw(const Desk *desk, const LabReadings *readings, const View *view,
                  Picture *picture);
