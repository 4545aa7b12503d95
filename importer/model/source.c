#include "importer/model/source.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/memory.h"

enum { MAX_FILE_BYTES = 1 << 30, MAX_FILES = 4096 };

static bool read_open_file(int file, Bytes *bytes, Error *error) {
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
        return error_fail(error, "is not an ordinary file");
    if (status.st_size > MAX_FILE_BYTES) return error_fail(error, "is over the limit of 1 GiB");
    char *items = memory_allocate((size_t)status.st_size + 1, 1);
    ssize_t count = read(file, items, (size_t)status.st_size);
    if (count == status.st_size) {
        *bytes = (Bytes){items, (size_t)count};
        return true;
    }
    error_set(error, "cannot be read: %s", count < 0 ? strerror(errno) : "it is being changed");
    free(items);
    return false;
}

static bool read_file(const char *path, Bytes *bytes, Error *error) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);  // a named pipe would wait
    if (file < 0) return error_fail(error, "cannot be read: %s", strerror(errno));
    bool is_read = read_open_file(file, bytes, error);
    close(file);
    return is_read;
}

static bool has_ending(const char *path, const char *endings) {
    const char *dot = strrchr(path, '.');
    for (size_t length; dot && *endings; endings += length + (endings[length] == ' ')) {
        length = strcspn(endings, " ");
        if (strlen(dot + 1) == length && strncasecmp(dot + 1, endings, length) == 0) return true;
    }
    return false;
}

bool source_read(Source *source, const char *path, Error *error) {
    static const char *const endings[] = {
        [MODEL_GLTF] = "gltf glb", [MODEL_OBJ] = "obj", [MODEL_STL] = "stl"};
    *source = (Source){.path = path};
    while (source->format < COUNT_OF(endings) && !has_ending(path, endings[source->format]))
        source->format++;
    if (source->format == COUNT_OF(endings))
        return error_fail(error, "only .glb, .gltf, .obj and .stl files can be imported; export "
                                 "the model as one of those");
    Bytes bytes;
    if (!read_file(path, &bytes, error)) return false;
    source_add(source, bytes, endings[source->format]);
    return bytes.count > 0 || error_fail(error, "is empty; export it again");
}

const char *source_add(Source *source, Bytes bytes, const char *ending) {
    array_push(&source->files, (SourceFile){.bytes = bytes});
    SourceFile *file = &source->files.items[source->files.count - 1];
    snprintf(file->name, sizeof file->name, "%zu.%.*s", source->files.count,
             (int)strcspn(ending, " "), ending);
    return file->name;
}

static bool read_named(const Source *source, const char *name, const char *endings, Bytes *bytes,
                       Error *error) {
    char joined[2 * PATH_MAX], folder[PATH_MAX], path[PATH_MAX];
    int length = (int)(basename(source->path) - source->path);
    snprintf(joined, sizeof joined, "%.*s.", length, source->path);
    bool is_found = realpath(joined, folder) != NULL;
    snprintf(joined, sizeof joined, "%.*s%s", name[0] == '/' ? 0 : length, source->path, name);
    if (!is_found || !realpath(joined, path))
        return error_fail(error, "cannot be read: %s; put it beside the model", strerror(errno));
    size_t inside = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    if (strncmp(path, folder, inside) != 0 || path[inside] != '/')
        return error_fail(error, "is outside the model's folder; export them together");
    if (!has_ending(path, endings))
        return error_fail(error, "is not a .%.*s file", (int)strcspn(endings, " "), endings);
    if (source->files.count > MAX_FILES) return error_fail(error, "is one file too many");
    return read_file(path, bytes, error);
}

const char *source_add_named(Source *source, const char *name, const char *endings, Error *error) {
    Bytes bytes;
    if (read_named(source, name, endings, &bytes, error)) return source_add(source, bytes, endings);
    error_prefix(error, "it names \"%.200s\", which ", name);
    return NULL;
}

void source_replace(Source *source, Bytes bytes) {
    free(source->files.items[0].bytes.items);
    source->files.items[0].bytes = bytes;
}

void source_free(Source *source) {
    for (size_t i = 0; i < source->files.count; i++) free(source->files.items[i].bytes.items);
    array_free(&source->files);
}
