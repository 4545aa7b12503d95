#include "server/app/feed_lab.h"

#include <string.h>

static bool put(const void *items, size_t count, size_t size) {
    return count == 0 || fwrite(items, size, count, stdout) == count;
}

static LedgerEntry measure_ledger(FeedLab *lab, const TickResult *result, SlotMap slots,
                                  bool is_cut) {
    if (is_cut) {
        instruments_destroy(lab->instruments);
        lab->instruments = instruments_create();
    }
    instruments_update(lab->instruments, result, &(Interest){.shows = SHOW_LEDGER}, 1, slots);
    const LedgerHistory *ledger = &lab->instruments->ledger;
    LedgerEntry entry = ledger->entries.items[ledger->entries.count - 1].entry;
    entry.step_seconds = NAN;  // or the same command would give other frames
    return entry;
}

bool feed_lab_write(FeedLab *lab, const TickResult *result, SlotMap slots, bool is_cut) {
    const Game *game = result->game;
    const LessonCue *cue = lab->has_lesson ? lesson_cue_at(&game->lesson, result->time.tick) : NULL;
    FeedReadings head;
    memset(&head, 0, sizeof head);
    if (cue) head.part = cue->part;
    Interest *interest = &head.part.interest;
    interest->shows |= lab->shows;

    world_marks_gather(&lab->marks, game, interest->shows & SURVEY_SHOWS, slots);
    head.sighting_count = (uint32_t)lab->marks.sightings.count;
    head.mark_total = world_marks_count(&lab->marks, interest->shows);
    if (interest->shows & SHOW_BONDS) {
        world_bonds_gather(&lab->bonds, game);
        head.bonded_count = (uint32_t)lab->bonds.bodies.count;
    }
    inspector_inspect(&lab->inspector, game, interest, 1, slots);
    if (lab->inspector.bodies.count > 0)
        head.inspection = lab->inspector.bodies.items[0].inspection;
    // A later part may plot what went before it.
    if (lab->has_lesson || lab->shows & SHOW_LEDGER)
        head.entry = measure_ledger(lab, result, slots, is_cut);
    return put(&head, 1, sizeof head)
           && put(lab->marks.sightings.items, head.sighting_count, sizeof(Sighting))
           && put(lab->bonds.bodies.items, head.bonded_count, sizeof(BondedBody));
}

void feed_lab_free(FeedLab *lab) {
    instruments_destroy(lab->instruments);
    world_marks_free(&lab->marks);
    world_bonds_free(&lab->bonds);
    inspector_free(&lab->inspector);
}
