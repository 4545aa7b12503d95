// Keeps the fuzzers working without clang, and what they found from coming back. A target aborts
// when something is wrong.
#include "tests/fuzz/targets.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>

#include "common/math/random.h"
#include "tests/support/test.h"

static void every_seed_gets_past_the_checksums_and_the_cipher(void **state) {
    (void)state;
    for (size_t t = 0; t < FUZZ_TARGET_COUNT; t++) {
        const FuzzTarget *target = fuzz_targets[t];
        Seeds seeds = {0};
        target->make_seeds(&seeds);
        assert_at_least(seeds.count, 3);
        for (size_t i = 0; i < seeds.count; i++)
            if (!target->run(seeds.items[i].items, seeds.items[i].count))
                fail_msg("%s refused its seed %zu", target->name, i);
        assert_false(target->run((const uint8_t *)"", 0));
        seeds_free(&seeds);
    }
}

static void a_flipped_bit_is_sometimes_taken_and_never_does_harm(void **state) {
    (void)state;
    enum { TRIES = 100 };
    Random random = {1};
    for (size_t t = 0; t < FUZZ_TARGET_COUNT; t++) {
        Seeds seeds = {0};
        fuzz_targets[t]->make_seeds(&seeds);
        Bytes *seed = &seeds.items[0];
        int taken = 0;
        for (int i = 0; i < TRIES; i++) {
            uint32_t bit = random_below(&random, 8 * (uint32_t)seed->count);
            seed->items[bit / 8] ^= (uint8_t)(1U << bit % 8);
            taken += fuzz_targets[t]->run(seed->items, seed->count);
            seed->items[bit / 8] ^= (uint8_t)(1U << bit % 8);
        }
        assert_in_range(taken, 1, TRIES - 1);
        seeds_free(&seeds);
    }
}

static void run_file(const FuzzTarget *target, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, FINDINGS_PATH "/%s/%s", target->name, name);
    FILE *file = fopen(path, "rbe");
    assert_non_null(file);
    Bytes input = {0};
    for (int byte; (byte = getc(file)) != EOF;) array_push(&input, (uint8_t)byte);
    fclose(file);
    print_message("%s/%s\n", target->name, name);
    target->run(input.items, input.count);
    array_free(&input);
}

static void what_was_found_does_no_harm(void **state) {
    (void)state;
    for (size_t t = 0; t < FUZZ_TARGET_COUNT; t++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, FINDINGS_PATH "/%s", fuzz_targets[t]->name);
        DIR *folder = opendir(path);
        if (!folder) continue;
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (entry->d_name[0] != '.') run_file(fuzz_targets[t], entry->d_name);
        closedir(folder);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_gets_past_the_checksums_and_the_cipher),
        cmocka_unit_test(a_flipped_bit_is_sometimes_taken_and_never_does_harm),
        cmocka_unit_test(what_was_found_does_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
