#include "tests/support/test.h"

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line) {
    if (value >= low && value <= high) return;
    print_error("%s is %.9g, not between %.9g and %.9g\n", text, value, low, high);
    _fail(file, line);
}

void check_vec3_near(Vec3 value, Vec3 expected, double tolerance, const char *text,
                     const char *file, int line) {
    if ((double)vec3_distance(value, expected) <= tolerance) return;
    print_error("%s is (%g, %g, %g), not within %g of (%g, %g, %g)\n", text, (double)value.x,
                (double)value.y, (double)value.z, tolerance, (double)expected.x, (double)expected.y,
                (double)expected.z);
    _fail(file, line);
}
