#include "server/timeline/recording/recording_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool recording_file_is_one(const char *path) {
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file) return false;
    bool has_first_byte = fgetc(file) == (uint8_t)RECORDING_SIGNATURE[0];
    fclose(file);
    return has_first_byte;
}

bool recording_file_open(RecordingFile *file, const char *path, Error *error) {
    *file = (RecordingFile){.file = fopen(path, "rbe")};
    struct stat status;
    if (!file->file)
        file->failure = errno;
    else if (fstat(fileno(file->file), &status) == 0 && S_ISREG(status.st_mode))
        file->size = (uint64_t)status.st_size;
    return recording_file_check(file, error);
}

void recording_file_close(RecordingFile *file) {
    if (file->file) fclose(file->file);
    file->file = NULL;
}

static size_t read_file(void *context, uint64_t offset, uint8_t *out, size_t size) {
    RecordingFile *file = context;
    if (offset != file->position && fseeko(file->file, (off_t)offset, SEEK_SET) != 0) {
        file->failure = errno;
        return 0;
    }
    size_t count = fread(out, 1, size, file->file);
    if (count < size && ferror(file->file)) file->failure = errno;
    file->position = offset + count;
    return count;
}

RecordingSource recording_file_source(RecordingFile *file) {
    return (RecordingSource){read_file, file};
}

bool recording_file_check(const RecordingFile *file, Error *error) {
    return file->failure == 0
           || error_fail(error, "cannot read this recording: %s", strerror(file->failure));
}
