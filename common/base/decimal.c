#include "common/base/decimal.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { DIGITS = 9 };

/// Finds the nine digits of a positive `value`, and returns the power of ten of the first. Nine
/// leave room to spare in telling floats apart, so the rounding of the doubles does no harm.
static int find_digits(double value, char digits[DIGITS]) {
    int power = DIGITS - 1;
    for (; value < 10; power -= 8) value *= 1e8;
    for (; value >= 1e9; power += 8) value /= 1e8;
    if (value < 1e5) value *= 1e4, power -= 4;
    if (value < 1e7) value *= 1e2, power -= 2;
    if (value < 1e8) value *= 1e1, power -= 1;

    uint32_t whole = (uint32_t)(2 * value + 1) / 2;
    if (whole == 1000000000) whole /= 10, power++;
    for (int i = DIGITS - 1; i >= 0; i--, whole /= 10) digits[i] = (char)('0' + whole % 10);
    return power;
}

static char *append(char *out, const char *text, int length) {
    memcpy(out, text, (size_t)length);
    return out + length;
}

char *decimal_write(char *out, float value) {
    if (!isfinite(value)) return append(out, "null", 4);
    if (value == 0) return append(out, "0", 1);
    if (value < 0) *out++ = '-';

    char digits[DIGITS];
    int power = find_digits(fabs((double)value), digits), count = DIGITS;
    while (digits[count - 1] == '0') count--;
    if (power < 0 && power >= -4) return append(append(out, "0.000", 1 - power), digits, count);

    int before_point = power >= 0 && power < DIGITS ? power + 1 : 1;
    out = append(out, digits, before_point);
    if (count > before_point)
        out = append(append(out, ".", 1), digits + before_point, count - before_point);
    if (power == before_point - 1) return out;

    out = append(out, power < 0 ? "e-" : "e+", 2);
    power = power < 0 ? -power : power;
    *out++ = (char)('0' + power / 10);
    *out++ = (char)('0' + power % 10);
    return out;
}
