#include "server/session/admission/address_book.h"

#include <math.h>
#include <string.h>

#include "common/base/ipv4.h"

void address_book_start(AddressBook *book, uint32_t max_per_address) {
    book->address_burst = fmax(2.0 * max_per_address, MIN_ADDRESS_BURST);
    book->joins = bucket_full(JOINS_PER_SECOND, JOIN_BURST, 0);
    book->guesses = bucket_full(GUESSES_PER_SECOND, GUESS_BURST, 0);
    book->record_count = book->ban_count = 0;
}

static bool is_sooner_forgotten(const AddressRecord *a, const AddressRecord *b) {
    if (a->knew_password != b->knew_password) return b->knew_password;
    return a->joins.filled_at < b->joins.filled_at;
}

/// A newcomer to a full book takes the place of whoever has stayed away for longest.
static AddressRecord *find_record(AddressBook *book, uint32_t address, Nanoseconds now) {
    AddressRecord *place = book->records;
    for (AddressRecord *record = book->records; record < book->records + book->record_count;
         record++) {
        if (record->address == address) return record;
        if (is_sooner_forgotten(record, place)) place = record;
    }
    if (book->record_count < REMEMBERED_ADDRESSES) place = &book->records[book->record_count++];
    *place = (AddressRecord){
        .address = address,
        .joins = bucket_full(ADDRESS_JOINS_PER_MINUTE / 60.0, book->address_burst, now),
        .guesses = bucket_full(ADDRESS_GUESSES_PER_MINUTE / 60.0, book->address_burst, now)};
    return place;
}

/// An address that is refused takes nothing from the others. One that has known a password is held
/// to its own limit alone, so that a flood from other addresses cannot lock it out.
static bool take_from_both(const AddressRecord *record, Bucket *own, Bucket *shared,
                           Nanoseconds now) {
    if (!bucket_has_token(own, now) || (!bucket_has_token(shared, now) && !record->knew_password))
        return false;
    own->tokens--;
    shared->tokens = fmax(shared->tokens - 1, 0);
    return true;
}

bool address_book_take_join(AddressBook *book, uint32_t address, Nanoseconds now) {
    if (ipv4_is_loopback(address)) return true;
    AddressRecord *record = find_record(book, address, now);
    return take_from_both(record, &record->joins, &book->joins, now);
}

bool address_book_take_guess(AddressBook *book, uint32_t address, Nanoseconds now) {
    if (!ipv4_is_loopback(address)) {
        AddressRecord *record = find_record(book, address, now);
        return take_from_both(record, &record->guesses, &book->guesses, now);
    }
    // A tunnel makes the whole world look like loopback.
    return bucket_take(&book->guesses, now);
}

static void return_token(Bucket *bucket) {
    bucket->tokens = fmin(bucket->tokens + 1, bucket->depth);
}

void address_book_return_guess(AddressBook *book, uint32_t address, Nanoseconds now) {
    return_token(&book->guesses);
    if (ipv4_is_loopback(address)) return;
    AddressRecord *record = find_record(book, address, now);
    return_token(&record->guesses);
    record->knew_password = true;
}

/// `ban_count` when there is none.
static size_t find_ban(const AddressBook *book, uint32_t address) {
    size_t at = 0;
    while (at < book->ban_count && book->bans[at] != address) at++;
    return at;
}

bool address_book_is_banned(const AddressBook *book, uint32_t address) {
    return find_ban(book, address) < book->ban_count;
}

bool address_book_ban(AddressBook *book, uint32_t address) {
    if (address_book_is_banned(book, address)) return true;
    if (book->ban_count == MAX_BANS) return false;
    book->bans[book->ban_count++] = address;
    return true;
}

bool address_book_unban(AddressBook *book, uint32_t address) {
    size_t at = find_ban(book, address);
    if (at == book->ban_count) return false;
    book->ban_count--;
    memmove(book->bans + at, book->bans + at + 1, (book->ban_count - at) * sizeof *book->bans);
    return true;
}
