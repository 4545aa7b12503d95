#include "server/gate/guest_book.h"

#include <math.h>
#include <string.h>

#include "common/protocol/ipv4.h"

void guest_book_start(GuestBook *book, uint32_t max_per_address) {
    book->address_burst = fmax(2.0 * max_per_address, MIN_ADDRESS_BURST);
    book->joins = bucket_full(JOINS_PER_SECOND, JOIN_BURST, 0);
    book->guesses = bucket_full(GUESSES_PER_SECOND, GUESS_BURST, 0);
    book->guest_count = book->ban_count = 0;
}

static bool is_sooner_forgotten(const Guest *a, const Guest *b) {
    if (a->knew_password != b->knew_password) return b->knew_password;
    return a->joins.filled_at < b->joins.filled_at;
}

/// A newcomer to a full book takes the place of whoever has stayed away for longest.
static Guest *find_guest(GuestBook *book, uint32_t address, Nanoseconds now) {
    Guest *place = book->guests;
    for (Guest *guest = book->guests; guest < book->guests + book->guest_count; guest++) {
        if (guest->address == address) return guest;
        if (is_sooner_forgotten(guest, place)) place = guest;
    }
    if (book->guest_count < REMEMBERED_ADDRESSES) place = &book->guests[book->guest_count++];
    *place = (Guest){
        .address = address,
        .joins = bucket_full(ADDRESS_JOINS_PER_MINUTE / 60.0, book->address_burst, now),
        .guesses = bucket_full(ADDRESS_GUESSES_PER_MINUTE / 60.0, book->address_burst, now)};
    return place;
}

static bool has_token(Bucket *bucket, Nanoseconds now) {
    bucket_fill(bucket, now);
    return bucket->tokens >= 1;
}

/// An address that is refused takes nothing from the others. One that has known a password is held
/// to its own limit alone, so that a crowd of strangers cannot lock the regulars out.
static bool take_from_both(const Guest *guest, Bucket *own, Bucket *shared, Nanoseconds now) {
    if (!has_token(own, now) || (!has_token(shared, now) && !guest->knew_password)) return false;
    own->tokens--;
    shared->tokens = fmax(shared->tokens - 1, 0);
    return true;
}

bool guest_book_take_join(GuestBook *book, uint32_t address, Nanoseconds now) {
    if (ipv4_is_loopback(address)) return true;
    Guest *guest = find_guest(book, address, now);
    return take_from_both(guest, &guest->joins, &book->joins, now);
}

bool guest_book_take_guess(GuestBook *book, uint32_t address, Nanoseconds now) {
    if (!ipv4_is_loopback(address)) {
        Guest *guest = find_guest(book, address, now);
        return take_from_both(guest, &guest->guesses, &book->guesses, now);
    }
    // A tunnel makes the whole world look like loopback.
    if (!has_token(&book->guesses, now)) return false;
    book->guesses.tokens--;
    return true;
}

static void return_token(Bucket *bucket) {
    bucket->tokens = fmin(bucket->tokens + 1, bucket->depth);
}

void guest_book_return_guess(GuestBook *book, uint32_t address, Nanoseconds now) {
    return_token(&book->guesses);
    if (ipv4_is_loopback(address)) return;
    Guest *guest = find_guest(book, address, now);
    return_token(&guest->guesses);
    guest->knew_password = true;
}

/// `ban_count` when there is none.
static size_t find_ban(const GuestBook *book, uint32_t address) {
    size_t at = 0;
    while (at < book->ban_count && book->bans[at] != address) at++;
    return at;
}

bool guest_book_is_banned(const GuestBook *book, uint32_t address) {
    return find_ban(book, address) < book->ban_count;
}

bool guest_book_ban(GuestBook *book, uint32_t address) {
    if (guest_book_is_banned(book, address)) return true;
    if (book->ban_count == MAX_BANS) return false;
    book->bans[book->ban_count++] = address;
    return true;
}

bool guest_book_unban(GuestBook *book, uint32_t address) {
    size_t at = find_ban(book, address);
    if (at == book->ban_count) return false;
    book->ban_count--;
    memmove(book->bans + at, book->bans + at + 1, (book->ban_count - at) * sizeof *book->bans);
    return true;
}
