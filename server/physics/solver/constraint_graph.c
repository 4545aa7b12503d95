#include "server/physics/solver/constraint_graph.h"

#include <assert.h>
#include <string.h>

#include "server/physics/collision/kernels.h"
#include "server/physics/solver/kernels.h"

/// A joint's variant is its kind. But a ball with no limits has kernels of its own, which round
/// differently, so it never shares a bundle with one that has some.
enum { POINT_VARIANT = JOINT_KIND_COUNT, JOINT_VARIANTS };

void constraint_graph_free(ConstraintGraph *graph) {
    colouring_free(&graph->contacts);
    colouring_free(&graph->joints);
    void *blocks[] = {
        graph->ids.items,           graph->jointed_rows.items, graph->first_touch.items,
        graph->deflected_at.items,  graph->airborne.items,     graph->push_speeds.items,
        graph->inverse_mass.items,  graph->velocity.items,     graph->delta_pose.items,
        graph->warm_delta.items,    graph->predicted.items,    graph->attitude.items,
        graph->edges.items,         graph->bundles.items,      graph->joint_bundles.items,
        graph->joint_layouts.items, graph->points.items,       graph->deep_lanes.items,
    };
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) free(blocks[i]);
}

// ---- Rows and edges ----

/// Any edge may bring a kinematic row.
static void reserve_lists(ConstraintGraph *graph, const Island *islands, size_t count) {
    size_t rows = MAX_LANES, edges = 0;
    for (const Island *island = islands; island < islands + count; island++) {
        rows += island->body_count;
        edges += (size_t)island->contact_count + island->joint_count;
    }
    Batch *batch = &graph->batch;
    batch->ids = array_reserve(&graph->ids, rows + edges);
    batch->deflected_at = array_reserve(&graph->deflected_at, rows + edges);
    batch->first_touch = array_reserve(&graph->first_touch, rows);
    batch->airborne = array_reserve(&graph->airborne, rows);
    batch->edges = array_reserve(&graph->edges, edges);
    array_clear(&graph->jointed_rows);
}

/// A jointed body turns in each substep, so it is not turned ahead to its first touch.
static void add_bodies(ConstraintGraph *graph, const GraphSource *source, const Island *island) {
    Batch *batch = &graph->batch;
    for (size_t i = 0; i < island->body_count; i++) {
        uint32_t row = (uint32_t)batch->body_count++;
        BodyId id = batch->ids[row] = island_bodies(source->islands, island)[i];
        bool is_jointed = source->bodies->flags.items[id] & BODY_JOINTED;
        batch->first_touch[row] = island->contact_count > 0 && !is_jointed ? NEVER : 0;
        batch->airborne[row] = is_jointed ? 0 : 1;
        batch->deflected_at[row] = 0;
        source->row_of[id] = row;
        if (is_jointed) array_push(&graph->jointed_rows, row);
    }
}

static void pad_rows(Batch *batch) {
    batch->row_count = batch->body_rows = chunks_for(batch->body_count, MAX_LANES) * MAX_LANES;
    for (size_t row = batch->body_count; row < batch->body_rows; row++) {
        batch->ids[row] = batch->ids[row - 1];
        batch->deflected_at[row] = 0;
    }
}

/// A kinematic body gets a row for each of its edges, so that it joins no two of them.
static uint32_t row_for(Batch *batch, const GraphSource *source, BodyId id) {
    BodyFlags flags = source->bodies->flags.items[id];
    if (flags & MOTION_STATIC) return NO_ROW;
    if (flags & MOTION_DYNAMIC) {
        assert(batch->ids[source->row_of[id]] == id);
        return source->row_of[id];
    }
    batch->ids[batch->row_count] = id;
    batch->deflected_at[batch->row_count] = 0;
    return (uint32_t)batch->row_count++;
}

static void note_touch(Batch *batch, uint32_t row, const Contact *contact) {
    if (row >= batch->body_count) return;
    batch->first_touch[row] = float_min(batch->first_touch[row], contact->time);
    batch->airborne[row] = float_min(batch->airborne[row], contact->load > 0 ? 0 : 1);
}

/// A contact's variant is how many points it lacks, so that many bundles have few.
static void add_contacts(Batch *batch, const GraphSource *source, Island *island) {
    size_t deep = 0;
    for (size_t i = 0; i < island->contact_count; i++) {
        const Contact *contact = island_contact(source->islands, island, i);
        uint32_t a = row_for(batch, source, contact->a), b = row_for(batch, source, contact->b);
        note_touch(batch, a, contact);
        note_touch(batch, b, contact);
        batch->heaviest_load = float_max(batch->heaviest_load, contact->load);
        deep += contact->deep;
        batch->edges[batch->edge_count++] = (Edge){contact,
                                                   a,
                                                   b,
                                                   island,
                                                   .slot = contact->slot,
                                                   .variant = MANIFOLD_POINTS - contact->points};
    }
    island->deep_overlaps = (uint32_t)deep;
    batch->has_deep_overlap |= deep > 0;

    // The speeds of a row of overlaps add up, so an island with many undoes each more slowly.
    if (deep > island->body_count) deep = island->body_count;
    island->push_speed =
        float_max(MAX_PUSH_SPEED / float_max(1, 0.5f * (float)deep), MIN_PUSH_SPEED);
    // To part a heavy body quickly from light ones takes a force that flings the first to slip.
    if (island->mass_ratio >= PIN_RATIO) island->push_speed = MIN_PUSH_SPEED;
}

static void add_joints(ConstraintGraph *graph, const GraphSource *source, Island *island) {
    Batch *batch = &graph->batch;
    Mechanisms *mechanisms = &source->islands->mechanisms;
    for (uint32_t index = island->first_mechanism; island->joint_count > 0 && index != NO_MECHANISM;
         index = mechanisms->list.items[index].next) {
        Mechanism *mechanism = &mechanisms->list.items[index];
        mechanism->first_edge = (uint32_t)batch->joint_count;
        for (size_t i = 0; i < mechanism->joint_count; i++) {
            JointId id = mechanism_joints(mechanisms, mechanism)[i].id;
            Joint *joint = mechanism_joint(mechanisms, mechanism, batch->joints, i);
            joint->free_swing = mechanism->free_swing;
            joint->is_direct = mechanism->is_direct;
            uint32_t rows[2];
            for (int side = 0; side < 2; side++) {
                rows[side] = row_for(batch, source, joint->body[side]);
                if (rows[side] != NO_ROW && rows[side] >= batch->body_rows)
                    array_push(&graph->jointed_rows, rows[side]);
            }
            bool is_point = joint->kind == TP_JOINT_BALL && __builtin_popcount(joint->slots) == 3;
            batch->joint_edges[batch->joint_count++] =
                (Edge){NULL,
                       rows[0],
                       rows[1],
                       island,
                       .slot = id,
                       .variant = is_point ? POINT_VARIANT : joint->kind,
                       .joint_slots = joint->slots};
        }
    }
}

/// Spare lanes repeat the last body, and must store the same.
static void pad_touches(Batch *batch) {
    for (size_t row = batch->body_count; row < batch->body_rows; row++) {
        batch->first_touch[row] = batch->first_touch[row - 1];
        batch->airborne[row] = batch->airborne[row - 1];
    }
}

/// The kernels load the rows of the dynamic bodies, and this the rest.
static void reserve_rows(ConstraintGraph *graph, size_t rows) {
    Batch *batch = &graph->batch;
    size_t first = batch->body_count, empty = rows - first;
    batch->inverse_mass = array_reserve_aligned(&graph->inverse_mass, rows);
    batch->velocity = array_reserve_aligned(&graph->velocity, rows);
    batch->delta_pose = array_reserve_aligned(&graph->delta_pose, rows);
    batch->warm_delta = array_reserve_aligned(&graph->warm_delta, rows);
    batch->predicted = array_reserve_aligned(&graph->predicted, rows);
    memset(&batch->predicted[first], 0, empty * sizeof(Spatial));
    memset(&batch->inverse_mass[first], 0, empty * sizeof(InverseMass));
    memset(&batch->velocity[first], 0, empty * sizeof(Spatial));
    memset(&batch->delta_pose[first], 0, empty * sizeof(Spatial));
    memset(&batch->warm_delta[first], 0, empty * sizeof(Spatial));
    for (size_t row = batch->body_rows; row < batch->row_count; row++) {
        const Body *body = &batch->bodies[batch->ids[row]];
        batch->inverse_mass[row].radius = body->radius;
        batch->velocity[row] = batch->predicted[row] =
            (Spatial){.linear = body->velocity, .angular = body->angular_velocity};
    }
}

// ---- Bundles ----

/// Spare lanes repeat the edge's, and must store the same.
static void note_deep_lanes(Batch *batch, const Edge *edge, size_t lanes) {
    DeepLanes *found = &batch->deep_lanes[edge->lane / lanes];
    const uint32_t *slots = &batch->slots[edge->lane - edge->lane % lanes];
    bool is_sunk = edge->row_a == NO_ROW || edge->row_b == NO_ROW;
    batch->has_sunk_body |= is_sunk;
    for (size_t lane = edge->lane % lanes; lane < lanes && slots[lane] == edge->slot; lane++) {
        found->deep |= (uint16_t)(1U << lane);
        found->sunk |= (uint16_t)((unsigned)is_sunk << lane);
    }
}

static void pack_contacts(ConstraintGraph *graph, const SolverKernels *kernels) {
    Batch *batch = &graph->batch;
    const size_t bundles = graph->contacts.bundle_count, lanes = kernels->lanes;
    batch->bundles = array_reserve_aligned(&graph->bundles, bundles * kernels->bundle_size);
    batch->colour_ends = graph->contacts.colour_ends.items;
    batch->slots = graph->contacts.slots.items;
    batch->rows_a = graph->contacts.rows_a.items;
    batch->rows_b = graph->contacts.rows_b.items;
    batch->push_speeds = array_reserve(&graph->push_speeds, bundles * lanes);
    batch->points = array_reserve(&graph->points, bundles);
    array_clear(&graph->deep_lanes);
    batch->deep_lanes = array_resize(&graph->deep_lanes, bundles);
    for (const Edge *edge = batch->edges; edge < batch->edges + batch->edge_count; edge++) {
        if (batch->has_deep_overlap && edge->contact->deep) note_deep_lanes(batch, edge, lanes);
        batch->push_speeds[edge->lane] = edge->island->push_speed;
        if ((edge->lane & (lanes - 1)) == 0)
            batch->points[edge->lane / lanes] = edge->contact->points;
    }
    for (size_t lane = 1; lane < bundles * lanes; lane++)
        if (batch->slots[lane] == batch->slots[lane - 1])
            batch->push_speeds[lane] = batch->push_speeds[lane - 1];
}

/// A kinematic body turns steadily.
static Attitude attitude_of(const Body *body) {
    Vec3 inverse = body->inverse_inertia;
    Attitude attitude = {body->orientation, inverse, .inverse_mass = body->inverse_mass};
    if (body->inverse_mass == 0) return attitude;
    Vec3 own = vec3(1 / inverse.x, 1 / inverse.y, 1 / inverse.z);
    attitude.coupling = vec3_mul(vec3(own.y - own.z, own.z - own.x, own.x - own.y), inverse);
    return attitude;
}

static void pack_joints(ConstraintGraph *graph, const SolverKernels *kernels, size_t rows) {
    Batch *batch = &graph->batch;
    array_clear(&graph->joint_layouts);
    JointLayout *layouts = array_resize(&graph->joint_layouts, graph->joints.bundle_count);
    for (size_t i = 0; i < batch->joint_count; i++) {
        const Edge *edge = &batch->joint_edges[i];
        JointLayout *layout = &layouts[edge->lane >> __builtin_ctzl(kernels->lanes)];
        layout->kind = edge->variant == POINT_VARIANT ? TP_JOINT_BALL : edge->variant;
        batch->has_sliding_joints |= joint_kind_slides(layout->kind);
        layout->slots |= edge->joint_slots;
        layout->ends_sweep = edge->is_last;
    }
    size_t size = 0;
    for (size_t i = 0; i < graph->joint_layouts.count; i++) {
        layouts[i].offset = size;
        size += kernels->joint_bundle_size(layouts[i]);
    }
    batch->joint_layouts = layouts;
    batch->joint_bundles = array_reserve_aligned(&graph->joint_bundles, size);
    batch->joint_ids = graph->joints.slots.items;
    batch->joint_rows_a = graph->joints.rows_a.items;
    batch->joint_rows_b = graph->joints.rows_b.items;

    batch->jointed_count = graph->jointed_rows.count;
    batch->jointed_rows = graph->jointed_rows.items;
    batch->attitude = array_reserve_aligned(&graph->attitude, rows);
    for (size_t row = rows - graph->joints.bundle_count; row < rows; row++)
        batch->attitude[row] = (Attitude){.orientation = quat_identity()};
    for (size_t i = 0; i < batch->jointed_count; i++)
        batch->attitude[batch->jointed_rows[i]] =
            attitude_of(&batch->bodies[batch->ids[batch->jointed_rows[i]]]);
}

void constraint_graph_fill(ConstraintGraph *graph, const GraphSource *source, Island *islands,
                           size_t count, int substeps) {
    const SolverKernels *kernels = source->step->solver;
    Batch *batch = &graph->batch;
    *batch = (Batch){
        .kernels = kernels,
        .bodies = source->bodies->items,
        .manifolds = source->pairs->manifolds.items,
        .rollings = source->pairs->rollings.count > 0 ? source->pairs->rollings.items : NULL,
        .joints = source->bodies->joints.items,
        .step_seconds = source->step->seconds,
        .substeps = substeps,
        .substep = source->step->seconds / (float)substeps,
    };
    reserve_lists(graph, islands, count);
    for (Island *island = islands; island < islands + count; island++)
        if (island->substeps == substeps) add_bodies(graph, source, island);
    pad_rows(batch);
    for (Island *island = islands; island < islands + count; island++)
        if (island->substeps == substeps) add_contacts(batch, source, island);
    pad_touches(batch);
    batch->joint_edges = &batch->edges[batch->edge_count];
    for (Island *island = islands; island < islands + count; island++)
        if (island->substeps == substeps) add_joints(graph, source, island);

    BundleRules rules = {kernels->lanes, MANIFOLD_POINTS, true, batch->body_count,
                         chunks_for(batch->row_count, MAX_LANES) * MAX_LANES};
    batch->edge_count = colouring_make(&graph->contacts, rules, batch->edges, batch->edge_count);
    rules = (BundleRules){rules.lanes, JOINT_VARIANTS, false, rules.body_count,
                          rules.static_rows + graph->contacts.bundle_count};
    colouring_make(&graph->joints, rules, batch->joint_edges, batch->joint_count);

    size_t rows = rules.static_rows + graph->joints.bundle_count;
    reserve_rows(graph, rows);
    pack_contacts(graph, kernels);
    if (batch->joint_count > 0) pack_joints(graph, kernels, rows);
}
