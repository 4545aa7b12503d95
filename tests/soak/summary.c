#include "tests/soak/summary.h"

#include <inttypes.h>

#include "common/base/memory.h"
#include "server/host/output/report.h"

json_t *summary_create(void) {
    return json_pack("{s:i, s:n, s:[]}", "ticks", 0, "hash", "violations");
}

static void add_counts(json_t *summary, const SoakResult *result) {
    const SoakCounts *run = &result->counts;
    const CrowdCounts *crowd = &result->crowd;
    const struct {
        const char *key;
        uint64_t value;
        bool is_peak;
    } rows[] = {
        {"ticks", result->findings.tick, false},
        {"seeds", 1, false},
        {"resets", run->resets, false},
        {"calms", run->calms, false},
        {"poses_compared", run->poses_compared, false},
        {"members_compared", run->members_compared, false},
        {"lab_requests", run->lab_requests, false},
        {"joins", crowd->joins, false},
        {"returns", crowd->returns, false},
        {"leaves", crowd->leaves, false},
        {"vanishes", crowd->vanishes, false},
        {"timeouts", crowd->timeouts, false},
        {"stalls", crowd->stalls, false},
        {"blackouts", crowd->blackouts, false},
        {"shots_sent", crowd->shots_sent, false},
        {"shots_fired", run->shots_fired, false},
        {"shots_refused", crowd->shots_refused, false},
        {"lines_said", crowd->lines_said, false},
        {"lines_heard", crowd->lines_heard, false},
        {"peak_down_bit_s", 8 * crowd->fullest_second[DOWN], true},
        {"peak_up_bit_s", 8 * crowd->fullest_second[UP], true},
        {"first_heap_bytes", run->first_heap, true},
        {"last_heap_bytes", run->last_heap, true},
        {"peak_heap_bytes", run->peak_heap, true},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        uint64_t old = (uint64_t)json_integer_value(json_object_get(summary, rows[i].key));
        uint64_t value = rows[i].value, peak = value > old ? value : old;
        report_add_count(summary, rows[i].key, rows[i].is_peak ? peak : old + value);
    }
}

void summary_add(json_t *summary, uint64_t seed, const SoakResult *result, const char *command) {
    add_counts(summary, result);
    json_object_set_new(summary, "hash", json_sprintf("%016" PRIx64, result->hash));
    for (size_t i = 0; i < result->findings.count; i++) {
        const Violation *violation = &result->findings.items[i];
        // A path that is not UTF-8 cannot be put in JSON, and becomes null.
        json_t *recording = result->recording[0] ? json_string(result->recording) : NULL;
        json_array_append_new(
            json_object_get(summary, "violations"),
            json_pack("{s:s, s:I, s:I, s:s, s:o?, s:s}", "check", check_name(violation->check),
                      "seed", (json_int_t)seed, "tick", (json_int_t)violation->tick, "cause",
                      violation->cause.message, "recording", recording, "command", command));
    }
}
