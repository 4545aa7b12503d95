#include "server/physics/bonds/multigrid.h"

#include <math.h>
#include <string.h>

#define NO_GROUP UINT32_MAX

/// Of a node's stiffest spring: a softer one does not put two nodes in one group.
static const double STIFF_SHARE = 0.25;

enum { INVERSION_WORK = 24, MERGING_WORK = 5 };  // in visits to a spring

void multigrid_free(Multigrid *grid) {
    array_free(&grid->levels);
    array_free(&grid->nodes);
    array_free(&grid->springs);
    array_free(&grid->inverses);
    for (int i = 0; i < VECTOR_COUNT; i++) array_free(&grid->vectors[i]);
    array_free(&grid->order);
    array_free(&grid->place);
}

void multigrid_copy(Multigrid *to, const Multigrid *from) {
    array_assign(&to->levels, &from->levels);
    array_assign(&to->nodes, &from->nodes);
    array_assign(&to->springs, &from->springs);
    array_assign(&to->inverses, &from->inverses);
    for (int i = 0; i < VECTOR_COUNT; i++) array_assign(&to->vectors[i], &from->vectors[i]);
}

/// One level, as plain arrays.
typedef struct {
    uint32_t count;
    GridNode *nodes;
    const Spring *springs, *first, *end;
    Mat6 *inverses;
    Vec6 *vector[VECTOR_COUNT];
} Network;

static Network network_of(const Multigrid *grid, size_t level) {
    const uint32_t first = grid->levels.items[level].first_node;
    Network net = {grid->levels.items[level].node_count, &grid->nodes.items[first],
                   grid->springs.items, .inverses = &grid->inverses.items[first]};
    net.first = net.springs + net.nodes[0].first_spring;
    net.end = net.springs + net.nodes[net.count].first_spring;
    for (int i = 0; i < VECTOR_COUNT; i++) net.vector[i] = &grid->vectors[i].items[first];
    return net;
}

// ---- Setting up ----

static void add_level(Multigrid *grid, uint32_t node_count) {
    array_push(&grid->levels, (GridLevel){(uint32_t)grid->nodes.count, .node_count = node_count});
}

void multigrid_begin(Multigrid *grid, uint32_t node_count) {
    array_clear(&grid->levels);
    array_clear(&grid->nodes);
    array_clear(&grid->springs);
    array_clear(&grid->inverses);
    add_level(grid, node_count);
}

static void add_nodes_up_to(Multigrid *grid, uint32_t node) {
    const size_t last = (size_t)grid->levels.items[grid->levels.count - 1].first_node + node;
    while (grid->nodes.count <= last)
        array_push(&grid->nodes, (GridNode){(uint32_t)grid->springs.count, NO_GROUP});
}

Mat6 *multigrid_add_spring(Multigrid *grid, uint32_t a, uint32_t b) {
    add_nodes_up_to(grid, a);
    array_reserve(&grid->springs, grid->springs.count + 1);
    Spring *spring = &grid->springs.items[grid->springs.count++];
    *spring = (Spring){.a = a, .b = b};
    return &spring->stiffness;
}

static void mat6_add(Mat6 *sum, const Mat6 *other) {
    for (int j = 0; j < 6; j++)
        sum->column[j] = vec6_add_scaled(sum->column[j], &other->column[j], 1);
}

/// By Gauss-Jordan elimination, which a positive definite matrix allows without pivoting.
static void mat6_invert(Mat6 *m) {
    for (int k = 0; k < 6; k++) {
        const double pivot = m->column[k].v[k], inverse = pivot > 0 ? 1 / pivot : 0;
        m->column[k].v[k] = 1;
        const Vec6 row = vec6_scale(&m->column[k], inverse);
        for (int j = 0; j < 6; j++) {
            const double factor = m->column[j].v[k];
            m->column[j].v[k] = 0;
            m->column[j] = vec6_add_scaled(m->column[j], &row, -factor);
        }
        m->column[k] = row;
    }
}

static void invert_nodes(Multigrid *grid) {
    add_nodes_up_to(grid, grid->levels.items[grid->levels.count - 1].node_count);
    array_resize(&grid->inverses, grid->nodes.count);
    for (int i = 0; i < VECTOR_COUNT; i++) array_resize(&grid->vectors[i], grid->nodes.count);
    const Network net = network_of(grid, grid->levels.count - 1);
    for (const Spring *spring = net.first; spring < net.end; spring++) {
        mat6_add(&net.inverses[spring->a], &spring->stiffness);
        mat6_add(&net.inverses[spring->b], &spring->stiffness);
    }
    for (uint32_t i = 0; i < net.count; i++) mat6_invert(&net.inverses[i]);
    for (int i = 0; i < VECTOR_COUNT; i++) net.vector[i][net.count] = (Vec6){0};
    grid->work += (float)(2 * (net.end - net.first) + INVERSION_WORK * (ptrdiff_t)net.count);
}

static double weight_of(const Spring *spring) {
    const Vec6 *column = spring->stiffness.column;
    return column[0].v[0] + column[1].v[1] + column[2].v[2];
}

/// Each node that is in no group starts one with its neighbours that are in none either. One that
/// has no such neighbour joins the stiffest. Returns how many groups there are.
static uint32_t form_groups(const Network *net) {
    GridNode *nodes = net->nodes;
    Vec6 *stiffest = net->vector[SCRATCH];  // a weight, and the node at that spring's other end
    for (uint32_t i = 0; i <= net->count; i++) stiffest[i] = (Vec6){{0, i}};
    for (const Spring *spring = net->first; spring < net->end; spring++) {
        const double weight = spring->b < net->count ? weight_of(spring) : 0;
        if (weight > stiffest[spring->a].v[0]) stiffest[spring->a] = (Vec6){{weight, spring->b}};
        if (weight > stiffest[spring->b].v[0]) stiffest[spring->b] = (Vec6){{weight, spring->a}};
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < net->count; i++) {
        if (nodes[i].group != NO_GROUP) continue;
        for (uint32_t j = nodes[i].first_spring; j < nodes[i + 1].first_spring; j++) {
            const Spring *spring = &net->springs[j];
            if (spring->b < net->count && nodes[spring->b].group == NO_GROUP
                && weight_of(spring) >= STIFF_SHARE * stiffest[i].v[0])
                nodes[i].group = nodes[spring->b].group = count;
        }
        if (nodes[i].group == NO_GROUP) nodes[i].group = nodes[(uint32_t)stiffest[i].v[1]].group;
        if (nodes[i].group == NO_GROUP) nodes[i].group = count;
        count += nodes[i].group == count;
    }
    nodes[net->count].group = count;
    return count;
}

static uint32_t lower_group(const Network *net, const Spring *spring) {
    const uint32_t a = net->nodes[spring->a].group, b = net->nodes[spring->b].group;
    return a < b ? a : b;
}

/// Sums the springs between each two groups, after a counting sort by the lower.
static void merge_springs(Multigrid *grid, uint32_t groups) {
    const size_t level = grid->levels.count - 1;
    Network net = network_of(grid, level);
    const size_t count = (size_t)(net.end - net.first);
    array_reserve(&grid->springs, grid->springs.count + count);
    array_reserve(&grid->nodes, grid->nodes.count + groups + 1);
    net = network_of(grid, level);
    array_clear(&grid->place);
    uint32_t *place = array_resize(&grid->place, (size_t)groups + 1),
             *order = array_reserve(&grid->order, count);
    for (size_t i = 0; i < count; i++) place[lower_group(&net, &net.first[i]) + 1]++;
    for (uint32_t i = 1; i <= groups; i++) place[i] += place[i - 1];
    for (uint32_t i = 0; i < count; i++) order[place[lower_group(&net, &net.first[i])]++] = i;

    add_level(grid, groups);
    memset(place, 0, ((size_t)groups + 1) * sizeof *place);  // now the last spring to each group
    for (size_t i = 0; i < count; i++) {
        const Spring *spring = &net.first[order[i]];
        const uint32_t a = lower_group(&net, spring),
                       b = net.nodes[spring->a].group + net.nodes[spring->b].group - a;
        if (a == b) continue;
        if (place[b] == 0 || grid->springs.items[place[b]].a != a) {
            place[b] = (uint32_t)grid->springs.count;
            multigrid_add_spring(grid, a, b);
        }
        mat6_add(&grid->springs.items[place[b]].stiffness, &spring->stiffness);
    }
    grid->work += MERGING_WORK * (float)count;
}

bool multigrid_prepare(Multigrid *grid) {
    const size_t level = grid->levels.count - 1;
    if (grid->inverses.count <= grid->levels.items[level].first_node) {
        invert_nodes(grid);
        return grid->levels.items[level].node_count == 1;
    }
    const Network net = network_of(grid, level);
    const uint32_t groups = form_groups(&net);
    if (groups == net.count) return true;  // no spring joins two of them

    // A second visit is worth its cost where the visits to the next level stay fewer than its nodes
    // do, against the first level's.
    double visits = 1;
    for (size_t i = 0; i < level; i++) visits *= 1.25 * grid->levels.items[i].visits;
    grid->levels.items[level].visits =
        groups > 1 && 2.5 * visits * groups <= grid->levels.items[0].node_count ? 2 : 1;
    merge_springs(grid, groups);
    return false;
}

// ---- Iterating ----

static inline Vec6 add_product(Vec6 sum, const Mat6 *m, const Vec6 *x) {
    // In two sums, neither of which waits for the other.
    Vec6 other = vec6_scale(&m->column[3], x->v[3]);
    sum = vec6_add_scaled(vec6_add_scaled(sum, &m->column[0], x->v[0]), &m->column[1], x->v[1]);
    other = vec6_add_scaled(vec6_add_scaled(other, &m->column[4], x->v[4]), &m->column[5], x->v[5]);
    return vec6_add_scaled(vec6_add_scaled(sum, &m->column[2], x->v[2]), &other, 1);
}

static void multiply(const Network *net, const Vec6 *x, Vec6 *product) {
    memset(product, 0, ((size_t)net->count + 1) * sizeof *product);
    for (const Spring *spring = net->first; spring < net->end; spring++) {
        const Vec6 stretch = vec6_add_scaled(x[spring->a], &x[spring->b], -1),
                   load = add_product((Vec6){0}, &spring->stiffness, &stretch);
        product[spring->a] = vec6_add_scaled(product[spring->a], &load, 1);
        product[spring->b] = vec6_add_scaled(product[spring->b], &load, -1);
    }
}

static double dot(const Network *net, const Vec6 *a, const Vec6 *b) {
    double sum = 0;
    for (uint32_t i = 0; i < net->count; i++) sum += vec6_dot(&a[i], &b[i]);
    return sum;
}

/// `sum`, and the pulls on a node from its neighbours that come after it.
static inline Vec6 add_later(const Network *net, uint32_t node, Vec6 sum) {
    for (uint32_t j = net->nodes[node].first_spring; j < net->nodes[node + 1].first_spring; j++)
        sum = add_product(sum, &net->springs[j].stiffness,
                          &net->vector[CORRECTION][net->springs[j].b]);
    return sum;
}

/// Adds a node's pull to the loads on those neighbours.
static inline void pull_later(const Network *net, uint32_t node) {
    const Vec6 x = net->vector[CORRECTION][node];
    for (uint32_t j = net->nodes[node].first_spring; j < net->nodes[node + 1].first_spring; j++) {
        Vec6 *load = &net->vector[SCRATCH][net->springs[j].b];
        *load = add_product(*load, &net->springs[j].stiffness, &x);
    }
}

static double iterate(Multigrid *grid, size_t level);

/// Corrects the nodes by their groups' displacements, and gathers their pulls again.
// NOLINTNEXTLINE(misc-no-recursion): as deep as there are levels
static void correct_by_groups(Multigrid *grid, size_t level, const Network *net) {
    const Network next = network_of(grid, level + 1);
    memset(next.vector[RESIDUAL], 0, next.count * sizeof(Vec6));
    memset(next.vector[SOLUTION], 0, next.count * sizeof(Vec6));
    for (uint32_t i = 0; i < net->count; i++) {
        Vec6 *sum = &next.vector[RESIDUAL][net->nodes[i].group];
        *sum = add_later(net, i, *sum);
    }
    grid->levels.items[level + 1].last_product = 0;
    for (uint32_t i = 0; i < grid->levels.items[level].visits; i++) iterate(grid, level + 1);

    Vec6 *x = net->vector[CORRECTION];
    memcpy(net->vector[SCRATCH], net->vector[RESIDUAL], net->count * sizeof(Vec6));
    for (uint32_t i = 0; i < net->count; i++) {
        x[i] = vec6_add_scaled(x[i], &next.vector[SOLUTION][net->nodes[i].group], 1);
        pull_later(net, i);
    }
}

/// Gauss-Seidel there, the next level, and Gauss-Seidel back.
// NOLINTNEXTLINE(misc-no-recursion)
static void precondition(Multigrid *grid, size_t level, const Network *net) {
    Vec6 *x = net->vector[CORRECTION], *load = net->vector[SCRATCH];
    memcpy(load, net->vector[RESIDUAL], net->count * sizeof(Vec6));
    for (uint32_t i = 0; i < net->count; i++) {
        x[i] = add_product((Vec6){0}, &net->inverses[i], &load[i]);
        pull_later(net, i);
    }
    if (level + 1 == grid->levels.count) return;
    correct_by_groups(grid, level, net);
    for (uint32_t i = net->count; i-- > 0;) {
        const Vec6 sum = add_later(net, i, load[i]);
        x[i] = add_product((Vec6){0}, &net->inverses[i], &sum);
    }
}

/// A step of flexible conjugate gradients.
// NOLINTNEXTLINE(misc-no-recursion)
static double iterate(Multigrid *grid, size_t level) {
    const Network net = network_of(grid, level);
    Vec6 *x = net.vector[SOLUTION], *r = net.vector[RESIDUAL], *z = net.vector[CORRECTION],
         *p = net.vector[DIRECTION], *q = net.vector[RESPONSE];
    double *product = &grid->levels.items[level].last_product;
    grid->work += (float)(5 * (net.end - net.first) + 5 * (ptrdiff_t)net.count + 10);
    precondition(grid, level, &net);
    const double kept = *product > 0 ? -dot(&net, z, q) / *product : 0;
    for (uint32_t i = 0; i < net.count; i++)
        p[i] = kept != 0 ? vec6_add_scaled(z[i], &p[i], kept) : z[i];
    multiply(&net, p, q);
    *product = dot(&net, p, q);
    if (!(*product > 0)) return 0;
    const double along = dot(&net, p, r), length = along / *product;
    for (uint32_t i = 0; i < net.count; i++) {
        x[i] = vec6_add_scaled(x[i], &p[i], length);
        r[i] = vec6_add_scaled(r[i], &q[i], -length);
    }
    return along * length;
}

void multigrid_start(Multigrid *grid, const Vec6 *loads, const Vec6 *guess) {
    const Network net = network_of(grid, 0);
    Vec6 *response = net.vector[RESPONSE];
    multiply(&net, guess, response);
    const double product = dot(&net, guess, response),
                 scale = product > 0 ? dot(&net, guess, loads) / product : 0;
    for (uint32_t i = 0; i < net.count; i++) {
        net.vector[SOLUTION][i] = vec6_scale(&guess[i], scale);
        net.vector[RESIDUAL][i] = vec6_add_scaled(loads[i], &response[i], -scale);
    }
    grid->levels.items[0].last_product = 0;
    grid->work += (float)(net.end - net.first + 2 * (ptrdiff_t)net.count);
}

double multigrid_iterate(Multigrid *grid) {
    return iterate(grid, 0);
}
