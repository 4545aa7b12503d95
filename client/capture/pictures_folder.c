#include "client/capture/pictures_folder.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "common/system/user_folders.h"

enum { FOLDER_BYTES = PATH_MAX - 128, MOST_IN_A_SECOND = 100 };

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// The line is XDG_PICTURES_DIR="$HOME/Pictures", or has a whole path.
static bool read_desktop_folder(const char *home, char folder[FOLDER_BYTES]) {
    char line[PATH_MAX], value[1024];
    FILE *file = user_config_path("user-dirs.dirs", line) ? fopen(line, "re") : NULL;
    if (!file) return false;
    bool is_found = false;
    for (int i = 0; i < 256 && !is_found && fgets(line, sizeof line, file); i++)
        is_found = sscanf(line, "XDG_PICTURES_DIR=\"%1023[^\"]", value) == 1;
    fclose(file);
    if (!is_found) return false;
    bool is_at_home = strncmp(value, "$HOME", 5) == 0;
    snprintf(folder, FOLDER_BYTES, "%s%s", is_at_home ? home : "", value + (is_at_home ? 5 : 0));
    return is_folder(folder);
}

static bool find_folder(char folder[FOLDER_BYTES]) {
    const char *home = user_home_folder();
    if (!home) return false;
    if (read_desktop_folder(home, folder)) return true;
    snprintf(folder, FOLDER_BYTES, "%s/Pictures", home);
    return is_folder(folder);
}

void pictures_folder_new_path(Format format, char path[PATH_MAX]) {
    char folder[FOLDER_BYTES], stamp[32] = "", suffix[16] = "";
    bool has_folder = find_folder(folder);
    time_t now = time(NULL);
    struct tm local;
    if (localtime_r(&now, &local)) strftime(stamp, sizeof stamp, "%Y-%m-%d-%H%M%S", &local);
    for (int number = 2; number <= MOST_IN_A_SECOND; number++) {
        snprintf(path, PATH_MAX, "%s%stopple-%s%s.%s", has_folder ? folder : "",
                 has_folder ? "/" : "", stamp, suffix, format_name(format));
        if (lstat(path, &(struct stat){0}) != 0) return;
        snprintf(suffix, sizeof suffix, "-%d", number);
    }
}
