#include "tests/support/folder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/test.h"

static char folder[32];

int enter_folder(void **state) {
    (void)state;
    snprintf(folder, sizeof folder, "/tmp/topple-test-XXXXXX");
    if (!mkdtemp(folder)) return -1;
    char state_home[sizeof folder + 8];
    snprintf(state_home, sizeof state_home, "%s/.state", folder);
    setenv("XDG_STATE_HOME", state_home, 1);
    return chdir(folder);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_folder(void **state) {
    (void)state;
    return chdir("/") == 0 ? nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) : -1;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "we");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

void read_file(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "re");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    int next = fgetc(file);
    fclose(file);
    if (next != EOF) fail_msg("%s has more than %zu bytes", path, size - 1);
}
