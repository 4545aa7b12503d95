// Solves K x = b for a network of springs between rigid nodes, some of which hold it to a fixed
// one.
//
// Every node's displacement and load is taken about one common origin. A spring's load is then
// k (xb - xa), and a group of nodes that move together is one node of a smaller network of the same
// kind. Conjugate gradients are preconditioned by a K-cycle over such networks (Notay and
// Vassilevski, 2008), so the work grows about as the number of springs does.
#pragma once

#include "server/physics/arrays.h"
#include "server/physics/geometry/double3.h"

typedef double Double2 __attribute__((vector_size(16)));

/// A translation and a rotation, or a force and a torque.
typedef union {
    double v[6];
    Double2 pair[3];
} Vec6;

/// Symmetric.
typedef struct {
    Vec6 column[6];
} Mat6;

typedef struct {
    Mat6 stiffness;
    uint32_t a, b;  // `a` is the lower
} Spring;

typedef struct {
    uint32_t first_spring;  // of those whose `a` it is
    uint32_t group;         // its node on the next level
} GridNode;

/// It has one more node than `node_count`, which is the fixed one.
typedef struct {
    uint32_t first_node, node_count;
    uint32_t visits;  // to the next level, in each cycle
    double last_product;
} GridLevel;

enum { SOLUTION, RESIDUAL, CORRECTION, DIRECTION, RESPONSE, SCRATCH, VECTOR_COUNT };

/// Its arrays hold each level after the last. All zeroes is empty.
typedef struct {
    ARRAY(GridLevel) levels;
    ARRAY(GridNode) nodes;
    ARRAY(Spring) springs;
    ARRAY(Mat6) inverses;  // by node, of the sum of its springs
    ARRAY(Vec6) vectors[VECTOR_COUNT];
    Ids order, place;  // scratch
    float work;        // visits to a spring; the caller resets it
} Multigrid;

void multigrid_free(Multigrid *grid);
void multigrid_copy(Multigrid *to, const Multigrid *from);

/// Node `node_count` is the fixed one, and every other must be held to it in all six ways.
void multigrid_begin(Multigrid *grid, uint32_t node_count);

/// In ascending order of `a`. The caller adds to its stiffness, which is zero.
Mat6 *multigrid_add_spring(Multigrid *grid, uint32_t a, uint32_t b);

/// Does part of the setting up, and returns whether that is finished.
bool multigrid_prepare(Multigrid *grid);

/// Starts from the best multiple of `guess`. Both have an entry for the fixed node too.
void multigrid_start(Multigrid *grid, const Vec6 *loads, const Vec6 *guess);

/// Improves the solution, and returns about twice the energy of the error that it had before.
double multigrid_iterate(Multigrid *grid);

static inline const Vec6 *multigrid_solution(const Multigrid *grid) {
    return grid->vectors[SOLUTION].items;
}

static inline Vec6 vec6_from(Double3 linear, Double3 angular) {
    return (Vec6){{linear.x, linear.y, linear.z, angular.x, angular.y, angular.z}};
}

static inline Double3 vec6_linear(const Vec6 *a) {
    return (Double3){a->v[0], a->v[1], a->v[2]};
}

static inline Double3 vec6_angular(const Vec6 *a) {
    return (Double3){a->v[3], a->v[4], a->v[5]};
}

static inline Vec6 vec6_scale(const Vec6 *a, double factor) {
    return (Vec6){.pair = {a->pair[0] * factor, a->pair[1] * factor, a->pair[2] * factor}};
}

static inline Vec6 vec6_add_scaled(Vec6 a, const Vec6 *b, double factor) {
    return (Vec6){.pair = {a.pair[0] + b->pair[0] * factor, a.pair[1] + b->pair[1] * factor,
                           a.pair[2] + b->pair[2] * factor}};
}

static inline double vec6_dot(const Vec6 *a, const Vec6 *b) {
    const Double2 sum = a->pair[0] * b->pair[0] + a->pair[1] * b->pair[1] + a->pair[2] * b->pair[2];
    return sum[0] + sum[1];
}
