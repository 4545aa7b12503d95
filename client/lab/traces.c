#include "client/lab/traces.h"

#include <assert.h>

#include "common/base/memory.h"

static_assert((int)LINK_SAMPLES <= (int)TRACE_POINTS, "a trace has a point for each sample");

static void clear(Trace *trace, int count) {
    *trace = (Trace){.count = count};
    for (int i = 0; i < count; i++) trace->points[i] = NAN;
}

static void put(Trace *trace, size_t point, float value) {
    trace->points[point] = trace->latest = value;
    trace->most = float_max(trace->most, value);
}

static void put_worst(Trace *trace, size_t point, float value) {
    put(trace, point, fmaxf(trace->points[point], value));
    trace->latest = value;
}

// ---- The ledger ----

static void put_entry(LedgerTraces *traces, size_t point, const LedgerEntry *entry, float base) {
    float height = entry->potential_energy - base;
    put(&traces->kinetic, point, entry->kinetic_energy);
    put(&traces->potential, point, height);
    put(&traces->total, point, entry->kinetic_energy + height);
    traces->potential.latest = entry->potential_energy;
    traces->total.latest = entry->kinetic_energy + entry->potential_energy;
    put(&traces->momentum, point, vec3_length(entry->momentum));
    put(&traces->angular_momentum, point, vec3_length(entry->angular_momentum));
    put_worst(&traces->overlap, point, entry->deepest_overlap);
    put_worst(&traces->step_time, point, entry->step_seconds);
    traces->has_shot[point] |= entry->shots > 0;
    if (entry->unexplained_energy <= entry->allowance) return;
    traces->is_unexplained[point] = true;
    traces->unexplained += entry->unexplained_energy - entry->allowance;
}

void traces_of_ledger(LedgerTraces *traces, const LedgerEntry *entries, size_t count) {
    *traces = (LedgerTraces){.is_empty = count == 0};
    Trace *all[] = {&traces->kinetic,  &traces->potential,        &traces->total,
                    &traces->momentum, &traces->angular_momentum, &traces->overlap,
                    &traces->step_time};
    for (size_t i = 0; i < COUNT_OF(all); i++) clear(all[i], TRACE_POINTS);
    if (count == 0) return;

    // A tick keeps its point as the plot moves on, so that the lines do not shimmer.
    uint64_t end = entries[count - 1].tick / TICKS_PER_POINT + 1;
    uint64_t first = end > TRACE_POINTS ? end - TRACE_POINTS : 0;
    float base = INFINITY;
    for (size_t i = 0; i < count; i++) base = float_min(base, entries[i].potential_energy);
    for (size_t i = 0; i < count; i++) {
        uint64_t point = entries[i].tick / TICKS_PER_POINT;
        if (point >= first && point < end) put_entry(traces, point - first, &entries[i], base);
    }
}

// ---- The link ----

void traces_of_link(LinkTraces *traces, const LinkHistory *history) {
    Trace *all[] = {&traces->down, &traces->up, &traces->loss, &traces->round_trip,
                    &traces->view_delay};
    for (size_t i = 0; i < COUNT_OF(all); i++) clear(all[i], LINK_SAMPLES);
    traces->cap = 1000 * (float)history->cap_kbit_s;
    for (size_t i = 0; i < history->count; i++) {
        const LinkSample *sample = &history->samples[i];
        size_t point = LINK_SAMPLES - history->count + i;
        put(&traces->down, point, 1000 * sample->down_kbit_s);
        put(&traces->up, point, 1000 * sample->up_kbit_s);
        put(&traces->loss, point, sample->loss);
        put(&traces->round_trip, point, sample->round_trip);
        put(&traces->view_delay, point, sample->view_delay);
    }
}
