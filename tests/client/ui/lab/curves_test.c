// The points of the plots, and the figures beside them.

#include "client/ui/lab/curves.h"
#include "client/ui/lab/quantity.h"
#include "tests/support/test.h"

// A body that falls through the ticks from 1000 on, a kilometre up, and trades 1 J a tick.
static void fall(LedgerEntry entries[LEDGER_TICKS]) {
    for (int i = 0; i < LEDGER_TICKS; i++)
        entries[i] = (LedgerEntry){1000 + (uint64_t)i, (float)i, 10000 - (float)i,
                                   .allowance = 0.5f, .momentum = {3, -4, 0}};
}

static void a_fall_plots_a_level_total_from_its_lowest_point(void **state) {
    (void)state;
    LedgerEntry entries[LEDGER_TICKS];
    LedgerCurves curves;
    fall(entries);
    curves_of_ledger(&curves, entries, LEDGER_TICKS);
    for (int i = 0; i < CURVE_POINTS; i++) assert_near(curves.total.points[i], 599, 0);
    assert_near(curves.potential.points[CURVE_POINTS - 1], 0, 0);
    assert_near(curves.total.latest, 10000, 0);
    assert_near(curves.momentum.latest, 5, 0);
    assert_near(curves.unexplained, 0, 0);
}

static void one_tick_is_enough_to_show_a_shot_a_spike_or_a_gain(void **state) {
    (void)state;
    LedgerEntry entries[LEDGER_TICKS];
    LedgerCurves curves;
    fall(entries);
    entries[51].shots = 1;
    entries[51].deepest_overlap = 0.02f;
    entries[101].unexplained_energy = 0.5f;  // allowed
    entries[201].unexplained_energy = -90;   // a loss, which does not pay for a gain
    entries[301].unexplained_energy = 2.5f;
    curves_of_ledger(&curves, entries, LEDGER_TICKS);
    for (int i = 0; i < CURVE_POINTS; i++) {
        assert_int_equal(curves.has_shot[i], i == 10);
        assert_int_equal(curves.is_unexplained[i], i == 60);
    }
    assert_near(curves.overlap.points[10], 0.02f, 0);
    assert_near(curves.overlap.latest, 0, 0);
    assert_near(curves.unexplained, 2, 0);
}

static void what_is_not_known_is_a_gap(void **state) {
    (void)state;
    LedgerCurves ledger;
    curves_of_ledger(&ledger, (LedgerEntry[]){{.tick = 1}, {12, .kinetic_energy = 7}}, 2);
    assert_true(isnan(ledger.kinetic.points[1]) && isnan(ledger.kinetic.points[3]));
    assert_near(ledger.kinetic.points[2], 7, 0);
    curves_of_ledger(&ledger, NULL, 0);
    assert_true(ledger.is_empty);

    NetworkCurves network;
    curves_of_network(&network, &(LinkHistory){{{.down_kbit_s = 120}}, 1, .cap_kbit_s = 256});
    assert_true(isnan(network.down.points[LINK_SAMPLES - 2]));
    assert_near(network.down.points[LINK_SAMPLES - 1] / network.cap, 120.0 / 256, 1e-6);
}

static void figures_are_short_and_zero_has_no_sign(void **state) {
    (void)state;
    assert_string_equal(quantity_with_prefix(12345, "J").text, "12.3 kJ");
    assert_string_equal(quantity_with_prefix(999.7f, "J").text, "1.00 kJ");
    assert_string_equal(quantity_with_prefix(-0.0042f, "m").text, "\u22124.20 mm");
    assert_string_equal(quantity_with_prefix(-1e-12f, "m").text, "0 m");
    assert_string_equal(quantity_plain(0.042f, "N s").text, "0.0420 N s");
    assert_string_equal(quantity_plain(1234.4f, "kg").text, "1234 kg");
    assert_string_equal(quantity_plain(3e30f, "").text, "3.0e+30");
    assert_string_equal(quantity_among(-0.001f, 12).text, "0.00");
    assert_near(quantity_round_up(2), 2, 0);
    assert_near(quantity_round_up(0.051f), 0.1, 1e-7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fall_plots_a_level_total_from_its_lowest_point),
        cmocka_unit_test(one_tick_is_enough_to_show_a_shot_a_spike_or_a_gain),
        cmocka_unit_test(what_is_not_known_is_a_gap),
        cmocka_unit_test(figures_are_short_and_zero_has_no_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
