// Loading and saving the settings.

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "client/settings/settings.h"
#include "client/settings/settings_json.h"
#include "common/base/memory.h"
#include "common/json/edit.h"
#include "common/system/atomic_file.h"
#include "common/system/folder.h"
#include "common/system/user_folders.h"

enum { MAX_FILE_BYTES = 64 << 10 };

/// A file that does not exist is read as an empty one.
static bool read_bytes(const char *path, char *bytes, size_t *size, Error *error) {
    *size = 0;
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return error_fail(error, "is not an ordinary file; move it away");
    FILE *file = fopen(path, "re");
    if (!file) return errno == ENOENT || error_fail(error, "cannot be read: %s", strerror(errno));
    *size = fread(bytes, 1, MAX_FILE_BYTES, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause) return error_fail(error, "cannot be read: %s", strerror(cause));
    return *size < MAX_FILE_BYTES
           || error_fail(error, "must be smaller than %d KiB", MAX_FILE_BYTES >> 10);
}

static bool put_text(FILE *stream, const void *text) {
    fputs(text, stream);
    return true;
}

/// Folders are made as needed, links are followed, and permissions are kept.
static bool replace_file(const char *path, const char *text, Error *error) {
    struct stat old;
    char target[PATH_MAX];
    snprintf(target, sizeof target, "%s", path);
    if (stat(path, &old) == 0 && !(old.st_mode & S_IWUSR))
        errno = EACCES;  // a rename would get round the protection
    else if (atomic_file_follow_links(target) && folder_make_above(target, 0700)
             && atomic_file_write(target, ATOMIC_FILE_REPLACE, put_text, text))
        return true;
    return error_fail(error, "cannot be written: %s", strerror(errno));
}

bool settings_load(SettingsFile *file, Settings *settings, Error *error) {
    if (!user_config_path("topple/settings.json", file->path)) file->path[0] = '\0';
    *settings = settings_default();
    char *text = memory_allocate(MAX_FILE_BYTES, 1);
    size_t size;
    bool is_read = file->path[0] == '\0'
                   || (read_bytes(file->path, text, &size, error)
                       && settings_parse(text, size, settings, error));
    free(text);
    file->known = *settings;
    if (is_read) return true;
    Error cause = *error;
    return error_fail(error, "%s: %s (the file is kept; mend it, or delete it to start afresh)",
                      file->path, cause.message);
}

/// The file is read again, since an editor or another window may have changed or broken it.
static bool apply_changes(const SettingsFile *file, const Settings *settings, Error *error) {
    char *old = memory_allocate(MAX_FILE_BYTES, 1), *text = NULL;
    size_t size;
    Settings stored;
    if (read_bytes(file->path, old, &size, error) && settings_parse(old, size, &stored, error)) {
        SettingsJson was = settings_to_json(stored);
        settings_merge(&stored, &file->known, settings);
        text = json_edit(old, size, was.text, settings_to_json(stored).text, error);
    }
    free(old);
    if (!text) return false;
    bool is_written =
        strlen(text) < MAX_FILE_BYTES
            ? replace_file(file->path, text, error)
            : error_fail(error, "would grow past %d KiB; shorten it", MAX_FILE_BYTES >> 10);
    free(text);
    return is_written;
}

bool settings_save(SettingsFile *file, const Settings *settings, Error *error) {
    if (!settings_merge(&(Settings){0}, &file->known, settings)) return true;
    if (file->path[0] == '\0')
        return error_fail(error, "settings are not saved: there is no folder for them; set HOME or "
                                 "XDG_CONFIG_HOME to an absolute path");
    if (!apply_changes(file, settings, error)) {
        error_prefix(error, "settings are not saved: %s: ", file->path);
        return false;
    }
    file->known = *settings;
    return true;
}
