// Compares the named back ends with the stored hash. It needs no library but ours, so that
// scripts/determinism can build it for any CPU.

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "common/base/error.h"
#include "tests/server/physics/determinism/reference_world.h"
#include "tests/server/physics/determinism/stored_hash.h"

enum { THREADS = 3 };

static bool find_back_end(const char *name, tp_simd *simd) {
    for (*simd = TP_SIMD_PORTABLE; *simd < TP_SIMD_COUNT; ++*simd)
        if (strcmp(name, tp_simd_name(*simd)) == 0 && tp_simd_is_available(*simd)) return true;
    return false;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("name one or more back ends, such as portable\n", stderr);
        return EXIT_STATUS_BAD_INPUT;
    }
    ExitStatus status = EXIT_STATUS_OK;
    for (int i = 1; i < argc; i++) {
        tp_simd simd;
        if (!find_back_end(argv[i], &simd)) {
            fprintf(stderr, "%s is not a back end that runs here; try portable\n", argv[i]);
            return EXIT_STATUS_BAD_INPUT;
        }
        uint64_t hash = reference_world_run(simd, THREADS).hash;
        printf("%-8s  0x%016" PRIx64 "  %s\n", argv[i], hash,
               hash == STORED_HASH ? "as stored" : "DIFFERS from stored_hash.h");
        if (hash != STORED_HASH) status = EXIT_STATUS_FAILED;
    }
    return (int)status;
}
