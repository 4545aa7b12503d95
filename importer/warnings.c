#include "importer/warnings.h"

#include <stdio.h>

#include "common/base/text.h"

void warnings_add(Warnings *warnings, const char *format, ...) {
    if (warnings->count++ >= MAX_WARNINGS) return;
    Error *line = &warnings->first[warnings->count - 1];
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(line->message, sizeof line->message, format, arguments);
    va_end(arguments);
}

void warnings_print(const Warnings *warnings) {
    for (size_t i = 0; i < warnings->count && i < MAX_WARNINGS; i++)
        fprintf(stderr, "warning: %s\n", warnings->first[i].message);
    if (warnings->count > MAX_WARNINGS)
        fprintf(stderr, "warning: and %zu more\n", warnings->count - MAX_WARNINGS);
}
