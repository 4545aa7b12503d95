#include "server/scene/orientation.h"

#include "common/base/memory.h"
#include "server/scene/convert.h"
#include "server/scene/fields.h"

#define MAX_DEGREES 3600.0f
#define COARSEST_ROUNDING 1e2
#define FINEST_ROUNDING 1e7

static double length_of(const float *v, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) sum += (double)v[i] * (double)v[i];
    return sqrt(sum);
}

/// Rounds once, so that the result is the quaternion as someone would type it in full. The sum
/// turns a negative zero into the zero that they would type.
static float scaled(float part, double factor) {
    return (float)((double)part * factor + 0);
}

/// `axis` is not zero.
static Quat turn_about(tp_vec3 axis, double degrees) {
    DoubleSinCos half = degrees_sin_cos(degrees / 2);
    double factor = half.sin / length_of((const float[]){axis.x, axis.y, axis.z}, 3);
    return (Quat){scaled(axis.x, factor), scaled(axis.y, factor), scaled(axis.z, factor),
                  (float)half.cos};
}

/// The place of the last decimal that any of the four has, as 1000 for 0.707. 0 if there are so few
/// that they could be any angle, or so many that a float cannot tell.
static double precision_of(const double v[4]) {
    double scale = 1;
    for (int i = 0; i < 4; i++)
        while (scale <= FINEST_ROUNDING && fabs(v[i] * scale - round(v[i] * scale)) > 1e-6)
            scale *= 10;
    return scale >= COARSEST_ROUNDING && scale <= FINEST_ROUNDING ? scale : 0;
}

static float sign_of(double value) {
    return (float)((value > 0) - (value < 0));
}

/// Finds a turn of whole degrees, about an axis or a diagonal, that rounds to the digits typed.
/// libm only suggests the angle, so the bits are the same everywhere.
static bool find_unrounded(const json_t *list, Quat *q) {
    double v[4] = {0};
    for (size_t i = 0; i < 4; i++) json_to_number(json_array_get(list, i), &v[i]);
    double scale = precision_of(v), sine = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    bool is_exact = fabs(sine * sine + v[3] * v[3] - 1) < 1e-15;
    if (scale == 0 || sine == 0 || is_exact) return false;

    tp_vec3 axis = {sign_of(v[0]), sign_of(v[1]), sign_of(v[2])};
    double length = length_of((const float[]){axis.x, axis.y, axis.z}, 3);
    static const double steps[] = {5, 1};  // degrees, the rounder first
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        double degrees = steps[i] * round(atan2(sine, v[3]) * (360 / M_PI) / steps[i]);
        DoubleSinCos half = degrees_sin_cos(degrees / 2);
        double error = fabs(v[3] - half.cos);
        for (int j = 0; j < 3; j++)
            if (v[j] != 0) error = fmax(error, fabs(fabs(v[j]) - half.sin / length));
        if (error * scale > 0.5) continue;
        *q = turn_about(axis, degrees);
        return true;
    }
    return false;
}

/// Whether a unit quaternion, rounded to one decimal, could give these four.
static bool is_rounded_to_tenths(const float v[4]) {
    float least[4], most[4];
    for (int i = 0; i < 4; i++) {
        float size = fabsf(v[i]);
        if (size > 1 || fabsf(10 * size - floorf(10 * size + 0.5f)) > 1e-4f) return false;
        least[i] = float_max(size - 0.05f, 0);
        most[i] = size + 0.05f;
    }
    return length_of(least, 4) <= 1 && length_of(most, 4) >= 1;
}

static bool read_quaternion(const json_t *value, Quat *q, Error *error) {
    float v[4] = {0};
    if (!field_read_numbers(value, v, 4, "4 numbers, [x, y, z, w], or an \"axis\" and \"degrees\"",
                            error))
        return false;
    if (find_unrounded(value, q)) return true;
    *q = (Quat){v[0], v[1], v[2], v[3]};
    if (fabsf(sqrtf(quat_dot(*q, *q)) - 1) <= 0.01f) return true;
    double length = length_of(v, 4);
    if (!is_rounded_to_tenths(v))
        return error_fail(
            error,
            ": must be a quaternion of length 1, not %g; [0, 0, 0, 1] is no rotation, "
            "and {\"axis\": [0, 1, 0], \"degrees\": 90} is a quarter turn",
            length);
    *q = (Quat){scaled(v[0], 1 / length), scaled(v[1], 1 / length), scaled(v[2], 1 / length),
                scaled(v[3], 1 / length)};
    return true;
}

static bool read_turn(json_t *object, Quat *q, Error *error) {
    tp_vec3 axis = {0};
    float degrees = 0;
    const Field fields[] = {
        {"axis", .vector = &axis, .required = true},
        {"degrees", .number = &degrees, .required = true},
    };
    if (!fields_read(object, fields, COUNT_OF(fields), error)) return false;
    if (axis.x == 0 && axis.y == 0 && axis.z == 0)
        return error_fail(error, ".axis: must not be zero; [0, 1, 0] points up");
    if (fabsf(degrees) > MAX_DEGREES)
        return error_fail(error, ".degrees: must be from %g to %g", -(double)MAX_DEGREES,
                          (double)MAX_DEGREES);
    *q = turn_about(axis, (double)degrees);
    return true;
}

bool orientation_read(json_t *value, tp_quat *orientation, Error *error) {
    Quat q;
    if (!(json_is_object(value) ? read_turn(value, &q, error) : read_quaternion(value, &q, error)))
        return false;
    *orientation = quat_to_physics(quat_normalise(q));
    return true;
}
