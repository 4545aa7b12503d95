#include <float.h>
#include <string.h>

#include "common/base/decimal.h"
#include "common/base/durations.h"
#include "common/base/memory.h"
#include "common/math/random.h"
#include "tests/support/test.h"

static const char *as_text(float value, char text[DECIMAL_MAX_LENGTH + 1]) {
    *decimal_write(text, value) = '\0';
    return text;
}

static void any_float_reads_back_from_its_text(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 200000; i++) {
        uint32_t bits = (uint32_t)random_bits(&random);
        float value;
        memcpy(&value, &bits, sizeof value);
        char text[DECIMAL_MAX_LENGTH + 1];
        if (isfinite(value)) assert_near(strtof(as_text(value, text), NULL), value, 0);
    }
}

static void floats_are_written_as_printf_does_with_nine_digits(void **state) {
    (void)state;
    static const struct {
        float value;
        const char *text;
    } cases[] = {
        {0, "0"},
        {-20, "-20"},
        {0.5f, "0.5"},
        {0.1f, "0.100000001"},
        {-0x1p-12f, "-0.000244140625"},
        {0x1p-15f, "3.05175781e-05"},
        {1e8f, "100000000"},
        {1e9f, "1e+09"},
        {1e-23f, "1e-23"},  // 9.9999999982e-24, which rounds up to a tenth digit
        {FLT_MAX, "3.40282347e+38"},
        {FLT_TRUE_MIN, "1.40129846e-45"},
        {NAN, "null"},
    };
    char text[DECIMAL_MAX_LENGTH + 1];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(as_text(cases[i].value, text), cases[i].text);
}

static void percentiles_are_within_one_percent_at_every_scale(void **state) {
    (void)state;
    for (int64_t unit = 1; unit < 10000000000; unit = 3 * unit + 1) {
        Durations durations = {0};
        for (int64_t i = 1000; i > 0; i--) durations_add(&durations, i * unit);
        DurationSummary summary = durations_summarise(&durations);
        double ms = (double)unit / 1e6;
        assert_near(summary.mean / ms, 500.5, 1e-9);
        assert_near(summary.p50 / ms, 500, 5);
        assert_near(summary.p99 / ms, 990, 9.9);
        assert_near(summary.max / ms, 1000, 1e-9);
    }
}

static void no_percentile_exceeds_the_maximum(void **state) {
    (void)state;
    Durations durations = {0};
    assert_near(durations_summarise(&durations).mean, 0, 0);
    durations_add(&durations, 1 << 20);
    assert_near(durations_summarise(&durations).p99, 1.048576, 1e-12);
    durations_add(&durations, INT64_MAX);
    assert_at_most(durations_summarise(&durations).p99, durations_summarise(&durations).max);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_float_reads_back_from_its_text),
        cmocka_unit_test(floats_are_written_as_printf_does_with_nine_digits),
        cmocka_unit_test(percentiles_are_within_one_percent_at_every_scale),
        cmocka_unit_test(no_percentile_exceeds_the_maximum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
