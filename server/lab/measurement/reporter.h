// Chooses what one player is told of the instruments' readings, a page at a time.
#pragma once

#include "server/lab/measurement/instruments.h"

typedef struct Reporter Reporter;

/// The caller owns it.
Reporter *reporter_create(void);

/// Accepts NULL.
void reporter_destroy(Reporter *reporter);

/// Fills a page of at most `size` bytes, which is then taken as sent, or returns false when nothing
/// is due or `size` is below MIN_PAGE_BYTES. It paces itself, so call it whenever there is room.
/// It never reads the game, and several reporters may run at once between two updates.
bool reporter_fill(Reporter *reporter, Instruments *instruments, const Subscriber *subscriber,
                   uint32_t size, Page *page);
