#include "common/base/trace_file.h"

#include <string.h>
#include <strings.h>

#include "common/base/output.h"

bool trace_file_is_csv(const char *path) {
    const char *ending = path ? strrchr(path, '.') : NULL;
    return ending && strcasecmp(ending, ".csv") == 0;
}

bool trace_file_check_not_csv(const char *path, Error *error) {
    if (!trace_file_is_csv(path)) return true;
    return error_fail(error,
                      "%s: this trace is JSON Lines, and only topple-server sim writes CSV; end "
                      "the name in .jsonl",
                      path);
}

bool trace_file_may_replace(const char *path, Error *error) {
    if (output_may_replace(path, "{\"tick\"", "trace", error)) return true;
    return trace_file_is_csv(path)
           && (output_may_replace(path, CSV_TRACE_START, "trace", error)
               || output_may_replace(path, MARKED_CSV_TRACE_START, "trace", error));
}
