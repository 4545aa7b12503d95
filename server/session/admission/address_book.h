// Which addresses are banned, and how often each has joined and guessed at a password.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/protocol/bucket.h"
#include "server/session/admission/limits.h"

typedef struct {
    uint32_t address;
    bool knew_password;
    Bucket joins, guesses;
} AddressRecord;

typedef struct {
    double address_burst;
    Bucket joins, guesses;
    AddressRecord records[REMEMBERED_ADDRESSES];
    uint32_t bans[MAX_BANS];  // oldest first
    size_t record_count, ban_count;
} AddressBook;

void address_book_start(AddressBook *book, uint32_t max_per_address);

/// These count one more, or return false when that would be too many.
bool address_book_take_join(AddressBook *book, uint32_t address, Nanoseconds now);
bool address_book_take_guess(AddressBook *book, uint32_t address, Nanoseconds now);

/// A guess was right, and so does not count.
void address_book_return_guess(AddressBook *book, uint32_t address, Nanoseconds now);

bool address_book_is_banned(const AddressBook *book, uint32_t address);

/// Returns false when there is no room.
bool address_book_ban(AddressBook *book, uint32_t address);

/// Returns false when it was not banned.
bool address_book_unban(AddressBook *book, uint32_t address);
