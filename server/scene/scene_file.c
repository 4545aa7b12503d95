#include "server/scene/scene_file.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/text.h"
#include "common/protocol/recording_signature.h"
#include "server/scene/built_in.h"

typedef ARRAY(char) FileBytes;

/// Whether there is no file `name`, but there is one with ".json" after that.
static bool lacks_ending(const char *name) {
    char whole[PATH_MAX];
    return snprintf(whole, sizeof whole, "%s.json", name) < PATH_MAX && access(name, F_OK) != 0
           && access(whole, F_OK) == 0;
}

/// Finds a JSON file in the same folder whose name `path` misses by a typo or two.
static bool find_similar_file(const char *path, char neighbour[PATH_MAX]) {
    enum { MAX_FILES = 10000 };
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    int folder_length = (int)(name - path);
    if (snprintf(neighbour, PATH_MAX, "%.*s.", folder_length, path) >= PATH_MAX) return false;
    DIR *folder = opendir(neighbour);
    if (!folder) return false;
    bool is_found = false;
    const struct dirent *entry;
    for (int i = 0; i < MAX_FILES && !is_found && (entry = readdir(folder)); i++) {
        const char *each = entry->d_name, *dot = strrchr(each, '.');
        is_found = dot && strcmp(dot, ".json") == 0 && strcmp(name, each) != 0
                   && text_resembles(name, each)
                   && snprintf(neighbour, PATH_MAX, "%.*s%s", folder_length, path, each) < PATH_MAX;
    }
    closedir(folder);
    return is_found;
}

static bool cannot_read(const char *path, int cause, Error *error) {
    char names[BUILT_IN_LIST_SIZE], neighbour[PATH_MAX];
    const EmbeddedFile *nearest = cause == ENOENT ? built_in_scene_nearest(path) : NULL;
    if (lacks_ending(path)) {
        error_set(error, "cannot read this scene: %s; did you mean %s.json?", strerror(cause),
                  path);
    } else if (cause == ENOENT && find_similar_file(path, neighbour)) {
        error_set(error, "cannot read this scene: %s; did you mean %s?", strerror(cause),
                  neighbour);
    } else if (nearest) {
        built_in_scene_name(nearest, names);
        error_set(error, "cannot read this scene: %s; did you mean the built-in %s?",
                  strerror(cause), names);
    } else {
        built_in_scene_list(names, sizeof names);
        error_set(error, "cannot read this scene: %s; give a JSON file, or the built-in %s",
                  strerror(cause), names);
    }
    error_prefix(error, "%s: ", path);
    return false;
}

static bool is_recording(const FileBytes *text) {
    size_t size = strlen(RECORDING_SIGNATURE);
    return text->count >= size && memcmp(text->items, RECORDING_SIGNATURE, size) == 0;
}

/// The file may be a pipe, whose size shows only as it is read.
static bool read_text(FILE *file, const char *path, FileBytes *text, Error *error) {
    enum { CHUNK = 1 << 16 };
    struct stat status;
    size_t size = fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    if (size <= SCENE_MAX_BYTES) array_reserve(text, size + CHUNK);
    while (!feof(file)) {
        array_reserve(text, text->count + CHUNK);
        text->count += fread(text->items + text->count, 1, CHUNK, file);
        if (ferror(file)) return cannot_read(path, errno, error);
        if (is_recording(text))
            error_set(error, "is a recording, not a scene; topple-server replay checks one, and "
                             "--watch shows it");
        else if (scene_check_size(size > text->count ? size : text->count, error))
            continue;
        error_prefix(error, "%s: ", path);
        return false;
    }
    return true;
}

bool scene_file_read(SceneText *scene, const char *name, Error *error) {
    const EmbeddedFile *built_in = built_in_scene_find(name);
    *scene = (SceneText){0};
    if (built_in) {
        *scene = scene_text_copy(name, built_in->text, built_in->size);
        return true;
    }

    FILE *file = fopen(name, "rbe");
    if (!file) return cannot_read(name, errno, error);
    FileBytes text = {0};
    bool is_read = read_text(file, name, &text, error);
    fclose(file);
    if (!is_read) {
        array_free(&text);
        return false;
    }
    *scene = scene_text_copy(name, "", 0);
    free(scene->text);
    scene->text = text.items;  // which may be too large to copy
    scene->size = text.count;
    return true;
}

bool scene_file_load(Scene *scene, const char *name, Error *error) {
    SceneText text;
    if (!scene_file_read(&text, name, error)) return false;
    bool loaded = scene_parse(scene, name, text.text, text.size, error);
    scene_text_free(&text);
    return loaded;
}
