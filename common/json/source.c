#include "common/json/source.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

#include "common/base/memory.h"

static bool begins_with(const JsonSource *source, const char *mark) {
    return source->size >= strlen(mark) && memcmp(source->text, mark, strlen(mark)) == 0;
}

static bool can_begin_a_file(char character) {
    return character && strchr("{/ \t\r\n", character);
}

/// Its name for iconv, or NULL for other text. Without a mark, the zero byte beside the first
/// character gives the order, as in RFC 4627.
static const char *kind_of_utf16(const JsonSource *source) {
    if (begins_with(source, "\xff\xfe") || begins_with(source, "\xfe\xff")) return "UTF-16";
    if (source->size < 2) return NULL;
    if (can_begin_a_file(source->text[0]) && !source->text[1]) return "UTF-16LE";
    if (!source->text[0] && can_begin_a_file(source->text[1])) return "UTF-16BE";
    return NULL;
}

static bool convert(JsonSource *source, const char *encoding, Error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if (converter == (iconv_t)-1)  // NOLINT(performance-no-int-to-ptr): as iconv defines it
        return error_fail(error, "cannot be converted from UTF-16: %s; save it as UTF-8",
                          strerror(errno));
    size_t left = source->size, room = left / 2 * 3;
    char *in = (char *)source->text, *converted = memory_allocate(room, 1), *out = converted;
    iconv(converter, &in, &left, &out, &room);
    iconv_close(converter);
    *source = (JsonSource){converted, (size_t)(out - converted), converted};
    if (left == 0) return true;
    error_set(error, "the UTF-16 is broken here; save the file as UTF-8");
    json_locate(source->text, out, error);
    json_source_free(source);
    return false;
}

bool json_source_open(JsonSource *source, const char *bytes, size_t size, Error *error) {
    *source = (JsonSource){.text = size > 0 ? bytes : "", .size = size};
    const char *utf16 = kind_of_utf16(source);
    if (utf16) return convert(source, utf16, error);
    if (begins_with(source, "\xef\xbb\xbf")) *source = (JsonSource){bytes + 3, size - 3, NULL};
    return true;
}

void json_source_free(JsonSource *source) {
    free(source->converted);
    *source = (JsonSource){0};
}

JsonPlace json_place(const char *text, const char *at) {
    size_t line = 1, column = 1;
    for (const char *c = text; c < at; c++) {
        if (*c == '\n' && c > text && c[-1] == '\r') continue;
        if (*c == '\n' || *c == '\r')
            line++, column = 1;
        else if ((*c & 0xc0) != 0x80)
            column++;
    }
    return (JsonPlace){line, column};
}

bool json_locate(const char *text, const char *at, Error *error) {
    JsonPlace place = json_place(text, at);
    error_prefix(error, "line %zu, column %zu: ", place.line, place.column);
    return false;
}
