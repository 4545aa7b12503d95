#include <string.h>

#include "importer/model/formats.h"

enum { HEADER_BYTES = 84, TRIANGLE_BYTES = 50 };

static bool check_text(Bytes *bytes, Error *error) {
    size_t blanks = strspn(bytes->items, "\xef\xbb\xbf \t\r\n");  // with a byte-order mark
    bytes->count -= blanks;
    memmove(bytes->items, bytes->items + blanks, bytes->count + 1);
    if (strncmp(bytes->items, "solid", 5) != 0)
        return error_fail(error, "is not an STL file; export it again");
    const char *rest = bytes->items;
    for (const char *end; (end = strstr(rest, "endsolid"));) rest = end + 1;
    if (rest == bytes->items || strstr(rest, "\nsolid") || strstr(rest, "vertex "))
        return error_fail(error, "is cut short, before its \"endsolid\"; export it again");
    return true;
}

bool stl_prepare(Source *source, Error *error) {
    Bytes *bytes = &source->files.items[0].bytes;
    source->is_from_blender = memmem(
        bytes->items, bytes->count < HEADER_BYTES ? bytes->count : HEADER_BYTES, "Blender", 7);
    if (strlen(bytes->items) == bytes->count) return check_text(bytes, error);
    size_t count = bytes->count < HEADER_BYTES ? 0 : read_uint32(bytes->items + HEADER_BYTES - 4);
    size_t size = HEADER_BYTES + count * TRIANGLE_BYTES;
    if (bytes->count < size)
        return error_fail(error,
                          "is cut short, or is not an STL file: it has %zu bytes of %zu; export it "
                          "again",
                          bytes->count, size);
    bytes->count = size;  // Assimp knows a binary file by its exact size
    return true;
}
