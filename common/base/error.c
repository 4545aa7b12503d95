#include "common/base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/base/text.h"

void error_set(Error *error, const char *format, ...) {
    Error fresh;  // the old message may be among the arguments
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(fresh.message, sizeof fresh.message, format, arguments);
    va_end(arguments);
    *error = fresh;
}

void error_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message / 2];  // a long place must leave room for the cause
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set(error, "%s%s", prefix, error->message);
}

ExitStatus error_report(const Error *error, ExitStatus status) {
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, error->message);
    return status;
}
