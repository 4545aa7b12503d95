// Reads JSON as people type and save it: with comments, trailing commas, and true, false and null
// in any letter case. The caller walks the outer object and its lists, and takes a tree of one item
// at a time, because a tree of a whole scene would take ten times the memory of its file.
//
// Jansson's parser knows none of those forms, and could not name the place in the user's file if it
// were given a cleaned copy.
#pragma once

#include "common/json/value.h"

enum { JSON_MAX_DEPTH = 16 };  // of lists and objects within one item

typedef struct JsonReader {
    const char *start, *at, *end;  // UTF-8, with no byte-order mark and no terminator
    char *converted;               // owned; NULL when those point into the file's own bytes
    size_t max_item_bytes;         // comments and long lists do not count
    Choices long_keys;             // a list under one of these keys, at any depth, is a long list
    const char *item_start;
    size_t item_uncounted_bytes;
    int depth;
    size_t refused_line;  // on which the item begins that a JsonItemReader refused, or 0
    bool has_failed;
} JsonReader;

/// Takes UTF-8, or UTF-16 that has a byte-order mark. `bytes` must outlast the reader and its
/// values. After a failure there is nothing to close.
bool json_open(JsonReader *reader, const char *bytes, size_t size, size_t max_item_bytes,
               Error *error);
void json_close(JsonReader *reader);

/// Whether nothing is left but blanks and comments.
bool json_is_at_end(JsonReader *reader);

/// Moves a reader from the start of its text to the value of the outer object's `key`, if it has
/// one. It checks nothing on the way.
bool json_seek_member(JsonReader *reader, const char *key);

/// The number that the outer object gives as its "format", or 0. It looks at nothing else, so that
/// a newer format is known even when the rest of the file breaks this release's rules and limits.
double json_find_format(const JsonReader *reader);

/// The length of the comment or the quoted text at `at`. 0 for none, or one that never closes.
size_t json_comment_size(const char *at, const char *end);
size_t json_quoted_size(const char *at, const char *end);

// The errors of the next two begin with a line and a column.

/// Reads the whole text as one item. A blank one is an empty object with no `start`. The caller
/// frees `root`, even after a failure.
bool json_read_tree(JsonReader *reader, Json *root, Error *error);

/// It is given a member that has only its key, and must take one value from the reader, or fail.
typedef bool JsonMemberReader(JsonReader *reader, Json *member, void *context, Error *error);

/// Reads the whole text, which must be an object.
bool json_read_members(JsonReader *reader, JsonMemberReader *read, void *context, Error *error);

// The errors of those below begin with the rest of a path, as in "[3]: must be a number".

typedef bool JsonItemReader(const Json *item, void *context, Error *error);

/// Parses a member's value and lends it to `read`.
bool json_read_item(JsonReader *reader, JsonItemReader *read, void *context, Error *error);

/// The same for each element of a member's value, which must be a list.
bool json_read_list(JsonReader *reader, JsonItemReader *read, void *context, Error *error);

/// The same for each member of a member's value, which must be an object. Each item has its key,
/// and the caller refuses one that is repeated.
bool json_read_map(JsonReader *reader, JsonItemReader *read, void *context, Error *error);

/// The same for the value of one of the `long_keys`, in an item that is being lent.
bool json_read_long_list(const Json *list, JsonItemReader *read, void *context, Error *error);
