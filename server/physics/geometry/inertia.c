#include "server/physics/geometry/inertia.h"

/// A product of inertia this small, against the moments beside it, is the rounding of floats.
#define NEGLIGIBLE_PRODUCT 5e-7

enum { MAX_SWEEPS = 16 };  // Jacobi's method converges quadratically, and takes about four

void moments_add_square(Moments *moments, Double3 r, double weight) {
    const double products[6] = {r.x * r.x, r.y * r.y, r.z * r.z, r.y * r.z, r.z * r.x, r.x * r.y};
    for (int i = 0; i < 6; i++) moments->sum[MOMENT_SECOND + i] += weight * products[i];
}

void moments_add_mass(Moments *moments, Double3 r, double mass) {
    moments->sum[MOMENT_MASS] += mass;
    moments->sum[MOMENT_FIRST] += mass * r.x;
    moments->sum[MOMENT_FIRST + 1] += mass * r.y;
    moments->sum[MOMENT_FIRST + 2] += mass * r.z;
}

void moments_add_solid(Moments *moments, Double3 centre, Quat q, Double3 inertia, double mass) {
    static const Double3 axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    moments_add_mass(moments, centre, mass);
    moments_add_square(moments, centre, mass);
    for (int i = 0; i < 3; i++) {
        double spread = (inertia.x + inertia.y + inertia.z) / 2 - double3_dot(inertia, axes[i]);
        moments_add_square(moments, double3_rotate(q, axes[i]), mass * spread);
    }
}

/// A symmetric tensor, in axes that `turn` takes to the first ones.
typedef struct {
    double diagonal[3];
    double product[3];  // by the axis that it does not involve
    double turn[4];     // a quaternion
} Tensor;

/// A Jacobi rotation: turns the axes about axis `r`, by at most 45 degrees, until the product of
/// the other two is zero. Returns false if it is already.
static bool clear_product(Tensor *tensor, int r) {
    int p = (r + 1) % 3, q = (r + 2) % 3;
    double *diagonal = tensor->diagonal, *product = tensor->product;
    if (fabs(product[r]) <= NEGLIGIBLE_PRODUCT * sqrt(fabs(diagonal[p] * diagonal[q])))
        return false;
    double cot_twice = (diagonal[p] - diagonal[q]) / (2 * product[r]);
    double tangent = (cot_twice < 0 ? -1 : 1) / (fabs(cot_twice) + sqrt(cot_twice * cot_twice + 1));
    double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    diagonal[p] += tangent * product[r];
    diagonal[q] -= tangent * product[r];
    double with_p = product[q], with_q = product[p];
    product[q] = cosine * with_p + sine * with_q;
    product[p] = cosine * with_q - sine * with_p;
    product[r] = 0;

    double c = sqrt((1 + cosine) / 2), s = sine / (2 * c), *turn = tensor->turn;
    const double old[4] = {turn[0], turn[1], turn[2], turn[3]};
    turn[r] = c * old[r] + s * old[3];
    turn[p] = c * old[p] + s * old[q];
    turn[q] = c * old[q] - s * old[p];
    turn[3] = c * old[3] - s * old[r];
    return true;
}

/// So that the centre of a symmetric solid is exactly its origin.
static float round_coordinate(double metres) {
    return fabs(metres) < 1e-10 ? 0 : (float)metres;
}

void shape_set_inertia(Shape *shape, const Moments *moments, Double3 origin) {
    const double mass = moments->sum[MOMENT_MASS], *first = &moments->sum[MOMENT_FIRST];
    Double3 centre = {first[0] / mass, first[1] / mass, first[2] / mass};
    Moments central = *moments;
    moments_add_square(&central, centre, -mass);
    const double *second = &central.sum[MOMENT_SECOND];

    Tensor tensor = {.turn = {0, 0, 0, 1}};
    for (int i = 0; i < 3; i++) {
        tensor.diagonal[i] = (second[(i + 1) % 3] + second[(i + 2) % 3]) / mass;
        tensor.product[i] = -second[3 + i] / mass;
    }
    for (int i = 0, idle = 0; i < 3 * MAX_SWEEPS && idle < 3; i++)
        idle = clear_product(&tensor, i % 3) ? 0 : idle + 1;

    centre = double3_add(centre, origin);
    const double *turn = tensor.turn, *diagonal = tensor.diagonal;
    shape->centre =
        vec3(round_coordinate(centre.x), round_coordinate(centre.y), round_coordinate(centre.z));
    shape->axes = (Quat){(float)turn[0], (float)turn[1], (float)turn[2], (float)turn[3]};
    shape->unit_inertia = vec3((float)diagonal[0], (float)diagonal[1], (float)diagonal[2]);
}
