// The lab with the pointer free: the world's settings, buttons for the scene, and a timeline that
// can be clicked and dragged. A recording has only the last.
#pragma once

#include "client/ui/lab/panels/layout.h"
#include "client/ui/model.h"
#include "client/ui/widgets/form.h"

/// All zeroes but for `requests` is the start.
typedef struct {
    bool is_open;
    UiRequests *requests;
    Form form;
    WorldSettings edited;    // as the player has set them
    WorldSettings received;  // as the server last sent them
    bool has_unsent_edits;
    bool is_scrubbing, has_unsent_tick;
    uint64_t tick;  // that the pointer is on
    Nanoseconds sought_at;
} Experiments;

void experiments_open(Experiments *experiments, const ClientLab *lab);

/// Draws its page, and acts on the event.
void experiments_run(Experiments *experiments, const ClientLab *lab, Nanoseconds now,
                     const LabLayout *layout, Canvas *canvas, Event *event);

/// The button is up: sends the last values of a drag.
void experiments_release(Experiments *experiments);

static inline bool experiments_is_dragging(const Experiments *experiments) {
    return experiments->is_scrubbing || experiments->form.is_dragging;
}
