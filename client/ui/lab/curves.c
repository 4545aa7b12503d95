#include "client/ui/lab/curves.h"

#include <assert.h>

#include "common/base/memory.h"

static_assert((int)LINK_SAMPLES <= (int)CURVE_POINTS, "a curve has a point for each sample");

static void clear(Curve *curve, int count) {
    *curve = (Curve){.count = count};
    for (int i = 0; i < count; i++) curve->points[i] = NAN;
}

static void put(Curve *curve, size_t point, float value) {
    curve->points[point] = curve->latest = value;
    curve->most = float_max(curve->most, value);
}

static void put_worst(Curve *curve, size_t point, float value) {
    put(curve, point, fmaxf(curve->points[point], value));
    curve->latest = value;
}

// ---- The ledger ----

static void put_entry(LedgerCurves *curves, size_t point, const LedgerEntry *entry, float base) {
    float height = entry->potential_energy - base;
    put(&curves->kinetic, point, entry->kinetic_energy);
    put(&curves->potential, point, height);
    put(&curves->total, point, entry->kinetic_energy + height + entry->spring_energy);
    put(&curves->springs, point, entry->spring_energy);
    put_worst(&curves->power, point, entry->work * TICKS_PER_SECOND);
    curves->has_power |= entry->work != 0;
    curves->potential.latest = entry->potential_energy;
    curves->total.latest = entry->kinetic_energy + entry->potential_energy + entry->spring_energy;
    put(&curves->momentum, point, vec3_length(entry->momentum));
    put(&curves->angular_momentum, point, vec3_length(entry->angular_momentum));
    put_worst(&curves->overlap, point, entry->deepest_overlap);
    put_worst(&curves->step_time, point, entry->step_seconds);
    curves->has_shot[point] |= entry->shots > 0;
    if (entry->unexplained_energy <= entry->allowance) return;
    curves->is_unexplained[point] = true;
    curves->unexplained += entry->unexplained_energy - entry->allowance;
}

void curves_of_ledger(LedgerCurves *curves, const LedgerEntry *entries, size_t count) {
    *curves = (LedgerCurves){.is_empty = count == 0};
    Curve *all[] = {&curves->kinetic,   &curves->potential,        &curves->total,
                    &curves->momentum,  &curves->angular_momentum, &curves->overlap,
                    &curves->step_time, &curves->springs,          &curves->power};
    for (size_t i = 0; i < COUNT_OF(all); i++) clear(all[i], CURVE_POINTS);
    if (count == 0) return;

    // A tick keeps its point as the plot moves on, so that the lines do not shimmer.
    uint64_t end = entries[count - 1].tick / TICKS_PER_POINT + 1;
    uint64_t first = end > CURVE_POINTS ? end - CURVE_POINTS : 0;
    float base = INFINITY;
    for (size_t i = 0; i < count; i++) base = float_min(base, entries[i].potential_energy);
    for (size_t i = 0; i < count; i++) {
        uint64_t point = entries[i].tick / TICKS_PER_POINT;
        if (point >= first && point < end) put_entry(curves, point - first, &entries[i], base);
    }
}

// ---- The network ----

void curves_of_network(NetworkCurves *curves, const LinkHistory *history) {
    Curve *all[] = {&curves->down, &curves->up, &curves->loss, &curves->round_trip,
                    &curves->view_delay};
    for (size_t i = 0; i < COUNT_OF(all); i++) clear(all[i], LINK_SAMPLES);
    curves->cap = 1000 * (float)history->cap_kbit_s;
    for (size_t i = 0; i < history->count; i++) {
        const LinkSample *sample = &history->samples[i];
        size_t point = LINK_SAMPLES - history->count + i;
        put(&curves->down, point, 1000 * sample->down_kbit_s);
        put(&curves->up, point, 1000 * sample->up_kbit_s);
        put(&curves->loss, point, sample->loss);
        put(&curves->round_trip, point, sample->round_trip);
        put(&curves->view_delay, point, sample->view_delay);
    }
}
