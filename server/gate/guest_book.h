// What the gate remembers of addresses: who is banned, and how often each has joined and guessed.
#pragma once

#include <stdbool.h>

#include "common/protocol/bucket.h"
#include "common/protocol/outbox.h"
#include "server/gate/limits.h"

typedef struct {
    uint32_t address;
    bool knew_password;
    Bucket joins, guesses;
} Guest;

typedef struct {
    double address_burst;
    Bucket joins, guesses;
    Guest guests[REMEMBERED_ADDRESSES];
    uint32_t bans[MAX_BANS];  // oldest first
    size_t guest_count, ban_count;
} GuestBook;

void guest_book_start(GuestBook *book, uint32_t max_per_address);

/// These count one more, or return false when that would be too many.
bool guest_book_take_join(GuestBook *book, uint32_t address, Nanoseconds now);
bool guest_book_take_guess(GuestBook *book, uint32_t address, Nanoseconds now);

/// A guess was right, and so does not count.
void guest_book_return_guess(GuestBook *book, uint32_t address, Nanoseconds now);

bool guest_book_is_banned(const GuestBook *book, uint32_t address);

/// Returns false when there is no room.
bool guest_book_ban(GuestBook *book, uint32_t address);

/// Returns false when it was not banned.
bool guest_book_unban(GuestBook *book, uint32_t address);
