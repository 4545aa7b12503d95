#include "client/ui/lab/quantity.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/math/scalar.h"

#define MINUS "\u2212"  // as wide as a digit
#define HUGE_VALUE 999999.5

static int decimals_for(double size, int figures, int most) {
    int decimals = most;
    while (decimals > 0 && round(size * pow(10, decimals)) >= pow(10, figures)) decimals--;
    return decimals;
}

// What rounds to zero has no sign.
static Quantity spell(double value, int decimals, const char *prefix, const char *unit) {
    Quantity quantity;
    const char *sign = round(value * pow(10, decimals)) < 0 ? MINUS : "", *gap = *unit ? " " : "";
    if (fabs(value) < HUGE_VALUE)
        snprintf(quantity.text, sizeof quantity.text, "%s%.*f%s%s%s", sign, decimals, fabs(value),
                 gap, prefix, unit);
    else
        snprintf(quantity.text, sizeof quantity.text, "%s%.1e%s%s%s", sign, fabs(value), gap,
                 prefix, unit);
    return quantity;
}

Quantity quantity_with_prefix(float value, const char *unit) {
    static const char *const prefixes[] = {"\u00b5", "m", "", "k", "M", "G", "T"};
    double scaled = 1e6 * (double)value;
    if (fabs(scaled) < 0.005) return spell(0, 0, "", unit);
    size_t prefix = 0;
    for (; prefix + 1 < COUNT_OF(prefixes) && fabs(scaled) >= 999.5; prefix++) scaled /= 1000;
    return spell(scaled, decimals_for(fabs(scaled), 3, 2), prefixes[prefix], unit);
}

Quantity quantity_plain(float value, const char *unit) {
    double size = fabs((double)value);
    return spell((double)value, size < 0.00005 ? 0 : decimals_for(size, 3, 4), "", unit);
}

Quantity quantity_in_degrees(float angle) {
    Quantity quantity = quantity_plain(angle * 180 / PI, "");
    size_t length = strlen(quantity.text);
    snprintf(quantity.text + length, sizeof quantity.text - length, "\u00b0");
    return quantity;
}

Quantity quantity_among(float value, float largest) {
    return spell((double)value, decimals_for((double)largest, 4, 3), "", "");
}

float quantity_round_up(float value) {
    float decade = powf(10, floorf(log10f(value))), share = value / decade * 0.9999f;
    if (share <= 1) return decade;
    if (share <= 2) return 2 * decade;
    return (share <= 5 ? 5.0f : 10.0f) * decade;
}
