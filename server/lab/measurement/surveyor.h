// Chooses which of the world's marks one player is sent. Each time they are gathered makes a new
// edition. While the world moves, only the edition's core is sent: those nearest the crosshair.
// While it is still, all that is in view is sent again and again, in case a page was lost.
#pragma once

#include "server/lab/measurement/instruments.h"

/// All zeroes has sent nothing. Times are the instruments'.
typedef struct {
    uint16_t edition;
    int64_t gathered_at;  // of the edition
    uint32_t shows;

    Ranking ranking;  // its order is the selection, of the world's sightings
    int64_t selected_at;
    Pose camera;  // that it was made for
    bool is_full;

    uint32_t core;     // how many sightings the next edition may have in its core
    float mean_bits;   // of a sighting
    uint32_t next;     // in the selection
    uint32_t rounds;   // that have been sent of it
    double resume_at;  // keeps the rate
} Surveyor;

/// Fills `part` with more than a page can take. Returns false when nothing is due.
bool surveyor_offer(Surveyor *surveyor, Instruments *instruments, const Subscriber *subscriber,
                    SurveyPart *part);

/// The first `count` of the last offer were sent, in so many bits.
void surveyor_note_sent(Surveyor *surveyor, int64_t now, uint32_t count, uint32_t bits);

void surveyor_free(Surveyor *surveyor);
