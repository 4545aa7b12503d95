#include "tests/server/app/program.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

int enter_folder(void **state) {
    char *folder = strdup("/tmp/topple-test-XXXXXX");
    *state = folder;
    return mkdtemp(folder) && chdir(folder) == 0 ? 0 : -1;
}

int leave_folder(void **state) {
    DIR *folder = opendir(*state);
    if (!folder) return -1;
    for (const struct dirent *file; (file = readdir(folder));)
        unlinkat(dirfd(folder), file->d_name, 0);
    closedir(folder);
    int result = rmdir(*state);
    free(*state);
    return result;
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

void read_file(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

Run run_server(const char *arguments) {
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        char line[256], *argv[16] = {strdup(SERVER_PATH)}, **next = argv + 1;
        snprintf(line, sizeof line, "%s", arguments);
        for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) *next++ = word;
        if (freopen("out", "w", stdout) && freopen("err", "w", stderr)) execv(argv[0], argv);
        _exit(127);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFEXITED(status));
    Run run = {.status = WEXITSTATUS(status)};
    read_file("out", run.out, sizeof run.out);
    read_file("err", run.err, sizeof run.err);
    return run;
}

json_t *report_of(const char *arguments) {
    Run run = run_server(arguments);
    assert_string_equal(run.err, "");
    assert_int_equal(run.status, 0);
    json_t *report = json_loads(run.out, 0, NULL);
    assert_non_null(report);
    return report;
}

json_t *read_trace(void) {
    char text[16384];
    read_file("trace", text, sizeof text);
    json_t *lines = json_array();
    for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n"))
        assert_int_equal(json_array_append_new(lines, json_loads(line, 0, NULL)), 0);
    return lines;
}

double number_at(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

Vec3 vector_at(json_t *object, const char *key) {
    double x, y, z;
    assert_int_equal(json_unpack(object, "{s:[FFF!]}", key, &x, &y, &z), 0);
    return vec3((float)x, (float)y, (float)z);
}

json_t *entry(const json_t *lines, size_t line, const char *list, size_t index) {
    return json_array_get(json_object_get(json_array_get(lines, line), list), index);
}

void assert_refused(const char *arguments, int status, const char *cause) {
    Run run = run_server(arguments);
    if (!strstr(run.err, cause)) fail_msg("%s: wanted \"%s\" in: %s", arguments, cause, run.err);
    assert_ptr_equal(strchr(run.err, '\n'), run.err + strlen(run.err) - 1);
    assert_string_equal(run.out, "");
    assert_int_equal(run.status, status);
}
