// What players type. Whatever it came from, a value of these types is valid UTF-8 on one line, with
// nothing in it that a terminal would act on.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/protocol/limits.h"

typedef struct {
    char text[MAX_NAME_BYTES + 1];
} Name;

typedef struct {
    char text[MAX_LINE_BYTES + 1];
} Line;

/// Who a client says it is.
typedef struct {
    Name name;  // the server may change it, to keep names apart
    // Random, and secret. A join with a connected player's token takes that player's place. All
    // zeroes is no token.
    uint8_t token[TOKEN_BYTES];
} Identity;

/// Compares in constant time. An identity with no token matches no other.
bool identity_has_same_token(const Identity *a, const Identity *b);

/// Drops blanks at both ends and whole characters past the limit, and puts '?' for what is unsafe.
/// A name also loses the characters that cannot be seen. The result may be empty.
Name name_from(const char *typed);
Line line_from(const char *typed);

/// `name` with a short ASCII `suffix` at its end, shortened if that needs the room.
Name name_with_suffix(const Name *name, const char *suffix);

/// The same, with " (number)".
Name name_numbered(const Name *name, unsigned number);
