#include "common/math/scalar.h"

// These functions sum a series in doubles, with only the operations that IEEE 754 rounds exactly.

static const double LN_2 = 0.693147180559945309417;
static const double TWO_PI = 6.283185307179586476925;

static double logarithm(double x) {
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    double z = (mantissa - 1) / (mantissa + 1), term = z, sum = 0;
    for (int k = 1; k < 40; k += 2) {
        sum += term / k;
        term *= z * z;
    }
    return 2 * sum + exponent * LN_2;
}

static double exponential(double x) {
    if (x < -200) return 0;
    double doublings = floor(x / LN_2), rest = x - doublings * LN_2, term = 1, sum = 1;
    for (int k = 1; k < 20; k++) {
        term *= rest / k;
        sum += term;
    }
    return ldexp(sum, (int)doublings);
}

float float_power(float base, float exponent) {
    if (base <= 0) return 0;
    if (base >= 1) return 1;
    return (float)exponential((double)exponent * logarithm((double)base));
}

/// `x` is in radians, from -pi to pi.
static DoubleSinCos sum_sin_cos(double x) {
    double term = 1, sine = 0, cosine = 0;
    for (int k = 1; k < 28; k += 2) {
        cosine += term;
        term *= x / k;
        sine += term;
        term *= -x / (k + 1);
    }
    return (DoubleSinCos){sine, cosine};
}

SinCos float_sin_cos(float angle) {
    DoubleSinCos sum = sum_sin_cos((double)angle - TWO_PI * floor((double)angle / TWO_PI + 0.5));
    return (SinCos){(float)sum.sin, (float)sum.cos};
}

DoubleSinCos degrees_sin_cos(double degrees) {
    double quarters = floor(degrees / 90 + 0.5);
    DoubleSinCos turned = sum_sin_cos((degrees - 90 * quarters) * (TWO_PI / 360));
    for (int i = (int)(quarters - 4 * floor(quarters / 4)); i > 0; i--)
        turned = (DoubleSinCos){turned.cos, 0 - turned.sin};
    return turned;
}

/// The angle is folded to within pi/8 of zero, where Gregory's series converges fast.
float float_atan2(float y, float x) {
    float rise = fabsf(y), run = fabsf(x);
    float t = float_min(rise, run) / float_max(float_max(rise, run), 1e-30f), base = 0;
    if (t > 0.4142f) t = (t - 1) / (t + 1), base = PI / 4;
    float sum = 0;
    for (int power = 15; power > 0; power -= 2) sum = 1 / (float)power - t * t * sum;
    float angle = base + t * sum;
    if (rise > run) angle = PI / 2 - angle;
    if (x < 0) angle = PI - angle;
    return y < 0 ? -angle : angle;
}
