// `topple-server` as a user runs it, in the folder that enter_folder made.
#pragma once

#include <jansson.h>

#include "tests/support/folder.h"
#include "tests/support/test.h"

typedef struct {
    int status;
    char out[4096], err[4096];
} Run;

/// `arguments` is split at its spaces.
Run run_server(const char *arguments);

/// The run must succeed, and say nothing on standard error.
json_t *report_of(const char *arguments);

/// The run must print nothing but one line of error, which has `cause`.
void assert_refused(const char *arguments, int status, const char *cause);

/// The lines of the file "trace", as a list.
json_t *read_trace(void);
json_t *entry(const json_t *lines, size_t line, const char *list, size_t index);
double number_at(const json_t *object, const char *key);
Vec3 vector_at(json_t *object, const char *key);
