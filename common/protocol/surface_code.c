#include "common/protocol/surface_code.h"

#include "common/protocol/wire/entries.h"

enum {
    BORDER_CAPACITY = 2 * MAX_PIECE_TRIANGLES,  // the first triangle adds 3, and others at most 1
    WELD_CAPACITY = 8192,                       // a power of two, over twice the vertices
    MAX_ORDER = 28,
    NONE = UINT16_MAX,
};

/// An edge of a triangle that has been coded, with that triangle's third vertex.
typedef struct {
    uint16_t from, to, opposite;
} Edge;

/// Which vertex makes a triangle with the border's first edge, from the likeliest.
typedef enum { APEX_NEW, APEX_NEXT, APEX_PREVIOUS, APEX_NONE, APEX_OLD } Apex;

/// How a new vertex is guessed from the edge that it was reached across: as the fourth corner of a
/// parallelogram, or by mirroring the opposite vertex in one end. The last two suit a grid whose
/// diagonals alternate.
typedef enum { RULE_PARALLELOGRAM, RULE_FROM, RULE_TO, RULE_COUNT } Rule;

typedef struct {
    Surface *surface;
    Edge border[BORDER_CAPACITY];  // a deque
    uint32_t front, back;
    Edge guesses[MAX_PIECE_VERTICES];  // by vertex
} Walk;

/// What the writer walks over. Corner 3 t + i is the one of triangle t at which its edge i starts.
typedef struct {
    const Steps *corners;
    uint32_t next_loose;  // all triangles before it are coded
    bool is_coded[MAX_PIECE_TRIANGLES];
    uint16_t welded[MAX_PIECE_VERTICES];      // by corner: the first that is at the same point
    uint16_t next_alike[MAX_PIECE_VERTICES];  // a list of them, from that first
    uint16_t vertex_of[MAX_PIECE_VERTICES];   // by a first corner; NONE until it is coded
    uint16_t corner_of[MAX_PIECE_VERTICES];   // the inverse
} Soup;

static void weld(Soup *soup, uint32_t triangle_count) {
    const Steps *corners = soup->corners;
    uint16_t firsts[WELD_CAPACITY];
    uint32_t mask = (2U << bit_width(3 * triangle_count)) - 1;
    memset(firsts, 0xff, (mask + 1) * sizeof *firsts);
    for (uint32_t corner = 0; corner < 3 * triangle_count; corner++) {
        Steps p = corners[corner];
        uint32_t at = ((uint32_t)p.x * 0x9e3779b1U + (uint32_t)p.y * 0x85ebca77U
                       + (uint32_t)p.z * 0xc2b2ae3dU)
                      >> 19;
        while (firsts[at & mask] != NONE && !steps_are_same(corners[firsts[at & mask]], p)) at++;
        if (firsts[at & mask] == NONE) firsts[at & mask] = (uint16_t)corner;
        uint16_t first = soup->welded[corner] = firsts[at & mask];
        soup->vertex_of[corner] = soup->next_alike[corner] = NONE;
        if (first == corner) continue;
        soup->next_alike[corner] = soup->next_alike[first];
        soup->next_alike[first] = (uint16_t)corner;
    }
}

static uint32_t corner_after(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/// The third corner of a triangle that has yet to be coded and lies across `edge`; or NONE.
static uint32_t take_across(Soup *soup, Edge edge) {
    for (uint32_t at = soup->corner_of[edge.to]; at != NONE; at = soup->next_alike[at]) {
        if (soup->is_coded[at / 3] || soup->welded[corner_after(at)] != soup->corner_of[edge.from])
            continue;
        soup->is_coded[at / 3] = true;
        return corner_after(corner_after(at));
    }
    return NONE;
}

static uint32_t take_loose(Soup *soup) {
    while (soup->is_coded[soup->next_loose]) soup->next_loose++;
    soup->is_coded[soup->next_loose] = true;
    return soup->next_loose;
}

// ---- Which vertices the triangles have. `soup` is NULL when reading. ----

static Edge *border_at(Walk *walk, uint32_t place) {
    return &walk->border[place % BORDER_CAPACITY];
}

static uint16_t add_vertex(Walk *walk, Soup *soup, uint32_t corner, Edge guess) {
    uint16_t vertex = (uint16_t)walk->surface->vertex_count++;
    walk->guesses[vertex] = guess;
    if (soup) {
        soup->vertex_of[soup->welded[corner]] = vertex;
        soup->corner_of[vertex] = soup->welded[corner];
        walk->surface->points[vertex] = soup->corners[corner];
    }
    return vertex;
}

static bool wire_old_vertex(Wire *wire, const Walk *walk, uint32_t *vertex) {
    return walk->surface->vertex_count > 0 && wire_below(wire, vertex, walk->surface->vertex_count);
}

static bool wire_loose_triangle(Wire *wire, Walk *walk, Soup *soup) {
    Surface *surface = walk->surface;
    uint32_t first = soup ? 3 * take_loose(soup) : 0;
    uint32_t *v = surface->triangles[surface->triangle_count++].vertex;
    for (uint32_t i = 0; i < 3; i++) {
        v[i] = soup ? soup->vertex_of[soup->welded[first + i]] : 0;
        bool is_new = v[i] == NONE;
        if (!wire_bool(wire, &is_new) || (!is_new && !wire_old_vertex(wire, walk, &v[i])))
            return false;
        uint16_t last = (uint16_t)(surface->vertex_count - 1);
        if (is_new) v[i] = add_vertex(walk, soup, first + i, (Edge){last, last, last});
    }
    for (uint32_t i = 0; i < 3; i++)
        *border_at(walk, walk->back++) =
            (Edge){(uint16_t)v[i], (uint16_t)v[(i + 1) % 3], (uint16_t)v[(i + 2) % 3]};
    return true;
}

static Apex classify(Walk *walk, Edge edge, uint32_t vertex) {
    if (vertex == NONE) return APEX_NEW;
    if (walk->front == walk->back) return APEX_OLD;
    const Edge *next = border_at(walk, walk->front), *previous = border_at(walk, walk->back - 1);
    if (next->from == edge.to && next->to == vertex) return APEX_NEXT;
    return previous->to == edge.from && previous->from == vertex ? APEX_PREVIOUS : APEX_OLD;
}

/// As many zeroes as its number, and then a one unless it is the last.
static bool wire_apex(Wire *wire, Apex *apex) {
    if (wire->is_reading) *apex = (Apex)__builtin_ctzll(wire_peek(wire) | 1U << APEX_OLD);
    uint32_t code = *apex == APEX_OLD ? 0 : 1U << *apex;
    return wire_bits(wire, &code, *apex + (*apex != APEX_OLD));
}

/// The walk turns about the end of the first edge until it has gone right round.
static bool wire_next_triangle(Wire *wire, Walk *walk, Soup *soup) {
    Edge edge = *border_at(walk, walk->front++);
    uint32_t corner = soup ? take_across(soup, edge) : NONE;
    uint32_t vertex = corner == NONE ? 0 : soup->vertex_of[soup->welded[corner]];
    Apex apex = corner == NONE ? APEX_NONE : classify(walk, edge, vertex);
    if (!wire_apex(wire, &apex)) return false;
    if ((apex == APEX_NEXT || apex == APEX_PREVIOUS) && walk->front == walk->back) return false;
    switch (apex) {
    case APEX_NEW: vertex = add_vertex(walk, soup, corner, edge); break;
    case APEX_NEXT: vertex = border_at(walk, walk->front++)->to; break;
    case APEX_PREVIOUS: vertex = border_at(walk, --walk->back)->from; break;
    case APEX_NONE: return true;
    default:
        if (!wire_old_vertex(wire, walk, &vertex)) return false;
    }
    Edge before = {edge.from, (uint16_t)vertex, edge.to};
    Edge after = {(uint16_t)vertex, edge.to, edge.from};
    *border_at(walk, --walk->front) = apex == APEX_NEXT ? before : after;
    if (apex == APEX_NEW || apex == APEX_OLD) *border_at(walk, walk->back++) = before;
    walk->surface->triangles[walk->surface->triangle_count++] =
        (ShapeTriangle){{edge.to, edge.from, vertex}};
    return true;
}

// ---- Where the vertices are ----

static Steps guess_of(const Walk *walk, uint32_t vertex, uint32_t rule) {
    const Steps *points = walk->surface->points;
    Edge edge = walk->guesses[vertex];
    Steps sum = steps_add(points[rule == RULE_TO ? edge.to : edge.from],
                          points[rule == RULE_FROM ? edge.from : edge.to]);
    return steps_sub(sum, points[edge.opposite]);
}

static Steps miss_widths(const Walk *walk, uint32_t vertex, uint32_t rule) {
    Steps miss = steps_sub(walk->surface->points[vertex], guess_of(walk, vertex, rule));
    return (Steps){(int32_t)bit_width(zigzag(miss.x)), (int32_t)bit_width(zigzag(miss.y)),
                   (int32_t)bit_width(zigzag(miss.z))};
}

/// Returns whether naming each vertex's rule saves more bits than it takes.
static bool choose_rules(const Walk *walk, uint8_t *rules) {
    int32_t saved = 0;
    for (uint32_t i = 1; i < walk->surface->vertex_count; i++) {
        int32_t bits[RULE_COUNT];
        for (uint32_t rule = 0; rule < RULE_COUNT; rule++) {
            Steps widths = miss_widths(walk, i, rule);
            bits[rule] = widths.x + widths.y + widths.z + (rule != RULE_PARALLELOGRAM);
            if (bits[rule] < bits[rules[i]]) rules[i] = (uint8_t)rule;
        }
        saved += bits[RULE_PARALLELOGRAM] - bits[rules[i]] - 1;
    }
    if (saved <= 0) memset(rules, RULE_PARALLELOGRAM, walk->surface->vertex_count);
    return saved > 0;
}

/// As wire_small, for a signed number of at most 2^27 and an order up to MAX_ORDER.
static bool wire_miss(Wire *wire, int32_t *miss, uint32_t order) {
    uint32_t biased = zigzag(*miss) + (1U << order);
    uint32_t zeroes = wire->is_reading ? (uint32_t)__builtin_ctzll(wire_peek(wire) | 1U << 30)
                                       : bit_width(biased >> order >> 1);
    if (zeroes + order > MAX_ORDER + 1) return false;
    uint32_t mark = 1U << zeroes, top = 1U << (zeroes + order), rest = biased - top;
    if (!wire_bits(wire, &mark, zeroes + 1) || !wire_bits(wire, &rest, zeroes + order))
        return false;
    *miss = unzigzag(rest + top - (1U << order));
    return true;
}

/// About the best order for numbers of which `counts` has each width.
static uint32_t best_order(const uint32_t counts[MAX_ORDER + 2]) {
    uint32_t best = 0, least = UINT32_MAX;
    for (uint32_t order = 0; order <= MAX_ORDER; order++) {
        uint32_t bits = 0;
        for (uint32_t width = 0; width < MAX_ORDER + 2; width++)
            bits += counts[width]
                    * (order + (width > order + 1 ? 2 * (width - order - 1) + 1 : 0)
                       + (width == order + 1 ? 2 : 0));
        if (bits >= least) break;
        least = bits;
        best = order;
    }
    return best;
}

static void choose_orders(const Walk *walk, const uint8_t *rules, uint32_t orders[3]) {
    uint32_t counts[3][MAX_ORDER + 2] = {0};
    for (uint32_t i = 1; i < walk->surface->vertex_count; i++) {
        Steps widths = miss_widths(walk, i, rules[i]);
        counts[0][widths.x]++;
        counts[1][widths.y]++;
        counts[2][widths.z]++;
    }
    for (int axis = 0; axis < 3; axis++) orders[axis] = best_order(counts[axis]);
}

static bool wire_rule(Wire *wire, uint8_t *rule) {
    bool mirrors = *rule != RULE_PARALLELOGRAM, is_to = *rule == RULE_TO;
    if (!wire_bool(wire, &mirrors) || (mirrors && !wire_bool(wire, &is_to))) return false;
    *rule = (uint8_t)(mirrors + is_to);
    return true;
}

static bool wire_points(Wire *wire, Walk *walk) {
    Steps *points = walk->surface->points;
    uint8_t rules[MAX_PIECE_VERTICES] = {RULE_PARALLELOGRAM};
    uint32_t orders[3] = {0};
    bool has_rules = !wire->is_reading && choose_rules(walk, rules);
    if (wire->is_reading)
        points[0] = (Steps){0};
    else
        choose_orders(walk, rules, orders);
    if (!wire_triple(wire, &points[0]) || !is_shape_point(points[0])
        || !wire_bool(wire, &has_rules))
        return false;
    for (int axis = 0; axis < 3; axis++)
        if (!wire_below(wire, &orders[axis], MAX_ORDER + 1)) return false;
    for (uint32_t i = 1; i < walk->surface->vertex_count; i++) {
        if (has_rules && !wire_rule(wire, &rules[i])) return false;
        Steps guess = guess_of(walk, i, rules[i]);
        Steps miss = wire->is_reading ? (Steps){0} : steps_sub(points[i], guess);
        if (!wire_miss(wire, &miss.x, orders[0]) || !wire_miss(wire, &miss.y, orders[1])
            || !wire_miss(wire, &miss.z, orders[2]))
            return false;
        points[i] = steps_add(guess, miss);
        if (!is_shape_point(points[i])) return false;
    }
    return true;
}

static bool wire_surface(Wire *wire, Surface *surface, Soup *soup, uint32_t last_triangle) {
    Walk walk;
    walk.surface = surface;
    walk.front = walk.back = surface->vertex_count = surface->triangle_count = 0;
    if (!wire_below(wire, &last_triangle, MAX_PIECE_TRIANGLES)) return false;
    while (surface->triangle_count <= last_triangle)
        if (!(walk.front == walk.back ? wire_loose_triangle(wire, &walk, soup)
                                      : wire_next_triangle(wire, &walk, soup)))
            return false;
    return wire_points(wire, &walk);
}

bool surface_write(Wire *wire, const Steps *corners, uint32_t triangle_count) {
    assert(triangle_count > 0 && triangle_count <= MAX_PIECE_TRIANGLES);
    Soup soup = {.corners = corners};
    Surface surface;
    weld(&soup, triangle_count);
    return wire_surface(wire, &surface, &soup, triangle_count - 1);
}

bool surface_read(Wire *wire, Surface *surface) {
    return wire_surface(wire, surface, NULL, 0);
}
