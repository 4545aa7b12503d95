// The parsers of outside input, each as a function of any bytes. scripts/fuzz runs them.
#pragma once

#include "common/protocol/shape_table.h"
#include "server/timeline/recording/bytes.h"

typedef ARRAY(Bytes) Seeds;

typedef struct {
    const char *name;

    /// Aborts when something is wrong. Returns whether the input was taken as a sound one would be.
    bool (*run)(const uint8_t *data, size_t size);

    /// Adds sound inputs, for the search to start from.
    void (*make_seeds)(Seeds *seeds);
} FuzzTarget;

extern const FuzzTarget fuzz_server, fuzz_client, fuzz_shapes, fuzz_scene, fuzz_recording,
    fuzz_hull;

enum { FUZZ_TARGET_COUNT = 6 };
extern const FuzzTarget *const fuzz_targets[FUZZ_TARGET_COUNT];

void seeds_add(Seeds *seeds, const void *data, size_t size);
void seeds_free(Seeds *seeds);

/// As assert, in every build.
#define fuzz_require(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

void fuzz_require_sound_pose(Pose pose);

/// All that shape_table.h promises must hold.
void fuzz_require_sound_shapes(const ShapeTable *table);

/// It must be valid UTF-8, with nothing that a terminal would act on.
void fuzz_require_safe_text(const char *text);
