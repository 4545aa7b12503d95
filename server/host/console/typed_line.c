#include "server/host/console/typed_line.h"

#include <string.h>

#include "common/base/text.h"
#include "common/protocol/limits.h"

static bool is_text(const TypedLine *line) {
    char safe[sizeof line->text];
    memcpy(safe, line->text, sizeof safe);
    text_make_safe(safe);
    return strlen(safe) == line->length && strcmp(safe, line->text) == 0;
}

bool typed_line_add(TypedLine *line, char byte) {
    if (line->is_whole) *line = (TypedLine){0};
    if (byte == '\t' || byte == '\r') byte = ' ';
    if (byte == '\n') {
        line->is_whole = true;
        if (!line->fault && !is_text(line))
            line->fault = "that line is not plain text in UTF-8, and was ignored";
    } else if (line->length < MAX_TYPED_BYTES) {
        line->text[line->length++] = byte;
    } else {
        line->fault = "that line is longer than " SPELL(MAX_TYPED_BYTES) " bytes, and was ignored";
    }
    return line->is_whole;
}
