// Loading and saving the settings.

#include <string.h>

#include "client/settings/settings.h"
#include "client/settings/settings_json.h"
#include "client/settings/small_file.h"
#include "common/base/memory.h"
#include "common/json/edit.h"
#include "common/system/user_folders.h"

enum { MAX_FILE_BYTES = 64 << 10 };

static bool read_settings(const char *path, Settings *settings, Error *error) {
    *settings = settings_default();
    char *text = memory_allocate(MAX_FILE_BYTES, 1);
    size_t size;
    bool is_read = small_file_read(path, text, MAX_FILE_BYTES, &size, error)
                   && settings_parse(text, size, settings, error);
    free(text);
    return is_read;
}

bool settings_load(SettingsFile *file, Settings *settings, Error *error) {
    if (!user_config_path("topple/settings.json", file->path)) file->path[0] = '\0';
    *settings = settings_default();
    bool is_read = file->path[0] == '\0' || read_settings(file->path, settings, error);
    file->known = *settings;
    if (is_read) return true;
    Error cause = *error;
    return error_fail(error, "%s: %s (the file is kept; mend it, or delete it to start afresh)",
                      file->path, cause.message);
}

/// The keys whose values differ, as they are `after`.
static json_t *changes_between(const Settings *before, const Settings *after) {
    json_t *old = settings_to_json(before), *changes = settings_to_json(after), *value;
    const char *key;
    json_object_foreach(old, key, value) {
        if (json_equal(value, json_object_get(changes, key))) json_object_del(changes, key);
    }
    json_decref(old);
    return changes;
}

/// The caller frees the new text, which is NULL on failure.
static char *edited(const char *text, size_t size, json_t *changes, Error *error) {
    Settings stored;
    JsonSource source;
    if (!settings_parse(text, size, &stored, error)
        || !json_source_open(&source, text, size, error))
        return NULL;
    json_t *was = settings_to_json(&stored), *wanted = json_copy(was);
    json_object_update(wanted, changes);
    char *result = json_edit(&source, was, wanted, error);
    json_decref(was);
    json_decref(wanted);
    json_source_free(&source);
    return result;
}

/// The file is read again, since an editor or another window may have changed or broken it.
static bool apply_changes(const char *path, json_t *changes, Error *error) {
    char *old = memory_allocate(MAX_FILE_BYTES, 1), *text = NULL;
    size_t size;
    if (small_file_read(path, old, MAX_FILE_BYTES, &size, error))
        text = edited(old, size, changes, error);
    free(old);
    if (!text) return false;
    bool is_written =
        strlen(text) < MAX_FILE_BYTES
            ? small_file_replace(path, text, error)
            : error_fail(error, "would grow past %d KiB; shorten it", MAX_FILE_BYTES >> 10);
    free(text);
    return is_written;
}

static bool save_changes(const char *path, json_t *changes, Error *error) {
    if (json_object_size(changes) == 0) return true;
    if (path[0] == '\0')
        return error_fail(error, "settings are not saved: there is no folder for them; set HOME or "
                                 "XDG_CONFIG_HOME to an absolute path");
    if (apply_changes(path, changes, error)) return true;
    error_prefix(error, "settings are not saved: %s: ", path);
    return false;
}

bool settings_save(SettingsFile *file, const Settings *settings, Error *error) {
    json_t *changes = changes_between(&file->known, settings);
    bool is_saved = save_changes(file->path, changes, error);
    json_decref(changes);
    if (is_saved) file->known = *settings;
    return is_saved;
}
