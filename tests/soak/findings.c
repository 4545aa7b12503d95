#include "tests/soak/findings.h"

#include "common/base/text.h"

const char *check_name(Check check) {
    static const char *const names[CHECK_COUNT] = {"finite", "ground",    "energy", "joints",
                                                   "memory", "shots",     "cap",    "convergence",
                                                   "pieces", "connection"};
    return names[check];
}

const Violation *findings_of(const Findings *findings, Check check) {
    for (size_t i = 0; i < findings->count; i++)
        if (findings->items[i].check == check) return &findings->items[i];
    return NULL;
}

void findings_add(Findings *findings, Check check, const char *format, ...) {
    if (findings_of(findings, check)) return;
    Violation *violation = &findings->items[findings->count++];
    violation->check = check;
    violation->tick = findings->tick;
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(violation->cause.message, sizeof violation->cause.message, format, arguments);
    va_end(arguments);
}
