#include "tests/soak/evidence.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/memory.h"
#include "common/base/text.h"

static bool is_taken(const char *path) {
    struct stat status;
    return lstat(path, &status) == 0;
}

bool evidence_open(Evidence *evidence, const char *folder, uint64_t seed, Error *error) {
    *evidence = (Evidence){0};
    char suffix[16] = "";
    for (unsigned attempt = 2;; attempt++) {
        int length = snprintf(evidence->path, sizeof evidence->path, "%s/soak-%" PRIu64 "%s.rec",
                              folder, seed, suffix);
        if (folder[0] == '\0' || length >= (int)sizeof evidence->path)
            return error_fail(error, "--recordings: that is no folder's name; give another");
        evidence->recorder = recorder_open(evidence->path, RECORDER_BLOCKING, error);
        if (evidence->recorder) return true;
        if (!is_taken(evidence->path)) break;
        snprintf(suffix, sizeof suffix, "-%u", attempt);
    }
    error_prefix(error, "--recordings: ");
    return false;
}

static void warn(const Error *error) {
    log_warning("%s", error->message);
}

void evidence_begin_world(Evidence *evidence, const SceneText *scene, Game *game) {
    if (evidence->has_world && evidence->recorder) {
        Error error;
        recorder_close(evidence->recorder, &error);
        unlink(evidence->path);
        evidence->recorder = recorder_open(evidence->path, RECORDER_BLOCKING, &error);
        if (!evidence->recorder) {
            warn(&error);
            evidence->path[0] = '\0';
        }
    }
    evidence->has_world = true;
    recorder_begin_world(evidence->recorder, scene, game);
}

void evidence_tick(Evidence *evidence, Game *game, const GameCommands *commands) {
    Error error;
    if (!recorder_tick(evidence->recorder, game, commands, &error)) warn(&error);
}

void evidence_close(Evidence *evidence, Game *game) {
    Error error;
    recorder_end_world(evidence->recorder, game);
    if (!recorder_close(evidence->recorder, &error)) warn(&error);
    evidence->recorder = NULL;
}

void evidence_discard(Evidence *evidence) {
    if (evidence->path[0]) unlink(evidence->path);
    evidence->path[0] = '\0';
}

static void append(ShellLine *line, const char *text) {
    for (; *text; text++) array_push(line, *text);
    array_reserve(line, line->count + 1)[line->count] = '\0';
}

static bool is_safe(const char *word) {
    size_t size = strlen(word) + 1;
    char *safe = memcpy(memory_allocate(size, 1), word, size);
    text_make_safe(safe);
    bool is_same = strcmp(safe, word) == 0;
    free(safe);
    return is_same;
}

void shell_line_add(ShellLine *line, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
    if (line->count > 0) append(line, " ");
    if (word[0] && word[strspn(word, plain)] == '\0') {
        append(line, word);
        return;
    }
    bool escapes = !is_safe(word);
    append(line, escapes ? "$'" : "'");
    for (; *word; word++) {
        char piece[8] = {*word};
        if (escapes && !strchr(plain, *word))
            snprintf(piece, sizeof piece, "\\%03o", (unsigned char)*word);
        append(line, !escapes && *word == '\'' ? "'\\''" : piece);
    }
    append(line, "'");
}
