// The lab with the pointer free: the laws of the world, buttons for the scene, and a timeline that
// can be clicked and dragged. A recording has only the last.
#pragma once

#include "client/ui/lab_panels.h"

/// All zeroes but for `requests` is the start.
typedef struct {
    bool is_open;
    UiRequests *requests;
    Form form;
    WorldSettings world_settings,
        told_world_settings;  // as the player has them, and as the server last told them
    bool has_unsent_world_settings;
    bool is_scrubbing, has_unsent_tick;
    uint64_t tick;  // that the pointer is on
    Nanoseconds sought_at;
} Experiments;

void experiments_open(Experiments *experiments, const ClientLab *lab);

/// Draws its page, and acts on the event. Of the model, it needs the lab and the time.
void experiments_run(Experiments *experiments, const UiModel *model, const LabLayout *layout,
                     Canvas *canvas, Event *event);

/// The button is up: asks for whatever the player had come to.
void experiments_let_go(Experiments *experiments);

static inline bool experiments_is_dragging(const Experiments *experiments) {
    return experiments->is_scrubbing || experiments->form.is_dragging;
}
