#include "tests/server/app/program.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "tests/process/spawn.h"

Run run_server(const char *arguments) {
    char line[256];
    assert_at_most(snprintf(line, sizeof line, "%s", arguments), sizeof line - 1);
    const char *words[16] = {SERVER_PATH};
    size_t count = 1;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        assert_true(count + 1 < COUNT_OF(words));
        words[count++] = word;
    }

    int out = creat("out", 0600), err = creat("err", 0600);
    assert_true(out >= 0 && err >= 0);
    pid_t child = spawn(words, NULL, out, err);
    close(out);
    close(err);
    assert_true(child > 0);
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
