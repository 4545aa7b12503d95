#include "common/base/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "common/base/text.h"

void log_line(const char *level, const char *format, ...) {
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    text_format_safe(message, sizeof message, format, arguments);
    va_end(arguments);

    char stamp[32] = "";
    time_t now = time(NULL);
    struct tm utc;
    if (gmtime_r(&now, &utc)) strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", &utc);
    fprintf(stderr, "%s %s: %s\n", stamp, level, message);
}
