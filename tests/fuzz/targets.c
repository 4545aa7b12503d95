#include "tests/fuzz/targets.h"

#include <stdio.h>
#include <string.h>

#include "common/base/text.h"

const FuzzTarget *const fuzz_targets[FUZZ_TARGET_COUNT] = {
    &fuzz_server, &fuzz_client, &fuzz_shapes, &fuzz_scene, &fuzz_recording, &fuzz_hull};

void seeds_add(Seeds *seeds, const void *data, size_t size) {
    Bytes seed = {0};
    bytes_put(&seed, data, size);
    array_push(seeds, seed);
}

void seeds_free(Seeds *seeds) {
    for (size_t i = 0; i < seeds->count; i++) array_free(&seeds->items[i]);
    array_free(seeds);
}

void fuzz_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

void fuzz_require_sound_pose(Pose pose) {
    fuzz_require(vec3_is_finite(pose.position));
    fuzz_require(fabsf(quat_dot(pose.orientation, pose.orientation) - 1) < 0.03f);
}

void fuzz_require_safe_text(const char *text) {
    char *safe = strdup(text);
    fuzz_require(safe != NULL);
    text_make_safe(safe);
    fuzz_require(strcmp(safe, text) == 0);
    free(safe);
}
