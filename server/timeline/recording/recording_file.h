// A recording in a file or a pipe, as a source for its reader.
#pragma once

#include <stdio.h>

#include "server/timeline/recording/reader.h"

typedef struct {
    FILE *file;
    uint64_t position, size;  // the size is 0 when it is not known
    int failure;              // the errno of a read that failed, which the reader took for the end
} RecordingFile;

/// By its first byte, which no JSON has. It does not look into a pipe, which can be read only once.
bool recording_file_is_one(const char *path);

/// A failure is bad input.
bool recording_file_open(RecordingFile *file, const char *path, Error *error);
void recording_file_close(RecordingFile *file);

RecordingSource recording_file_source(RecordingFile *file);

/// Fails when a read has.
bool recording_file_check(const RecordingFile *file, Error *error);
