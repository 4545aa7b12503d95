#include "common/protocol/words.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

bool identity_has_same_token(const Identity *a, const Identity *b) {
    unsigned difference = 0, any = 0;
    for (size_t i = 0; i < TOKEN_BYTES; i++) {
        difference |= (unsigned)(a->token[i] ^ b->token[i]);
        any |= a->token[i];
    }
    return difference == 0 && any != 0;
}

Name name_from(const char *typed) {
    Line visible = line_from(typed);
    text_drop_invisible(visible.text);
    Name name = {0};
    text_copy_trimmed(name.text, sizeof name.text, visible.text);
    return name;
}

Line line_from(const char *typed) {
    Line line = {0};
    text_copy_trimmed(line.text, sizeof line.text, typed);
    return line;
}

Name name_with_suffix(const Name *name, const char *suffix) {
    size_t length = strlen(suffix);
    Name result = {0};
    text_copy_trimmed(result.text, sizeof result.text - length, name->text);
    memcpy(result.text + strlen(result.text), suffix, length + 1);
    return result;
}

Name name_numbered(const Name *name, unsigned number) {
    char suffix[16];
    snprintf(suffix, sizeof suffix, " (%u)", number);
    return name_with_suffix(name, suffix);
}
