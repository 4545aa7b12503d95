// A few islands, copied out of the world into arrays that are small enough to stay in the cache
// through all of their substeps.
#pragma once

#include "server/physics/collision/manifold_extra.h"
#include "server/physics/rows.h"
#include "server/physics/solver/islands.h"

/// The row of a static body.
#define NO_ROW UINT32_MAX

/// An edge of the constraint graph: a contact or a joint between two of a batch's rows.
typedef struct {
    const Contact *contact;  // NULL for a joint
    uint32_t row_a, row_b;
    Island *island;
    uint32_t slot;         // of its manifold, or its joint's id
    uint32_t lane;         // that holds it, counted through all bundles
    uint8_t variant;       // edges of one variant are packed together
    bool is_last;          // no edge of its bodies follows it in a sweep
    uint16_t joint_slots;  // as its joint's
} Edge;

/// A spatial vector: a linear and an angular part, as two rows of four floats.
typedef struct {
    Vec3 linear;
    float unused_linear;
    Vec3 angular;
    float unused_angular;
} Spatial;

ASSERT_ROW(Spatial, linear, unused_linear);
ASSERT_ROW(Spatial, angular, unused_angular);
static_assert(sizeof(Spatial) == 8 * sizeof(float), "an array of them is read as floats");

/// In world axes.
typedef struct {
    float mass, xx, xy, xz;
    float yy, yz, zz;
    float radius;  // m by which its shape is rounded; only until the contacts are prepared
} InverseMass;

ASSERT_IN_ROW(InverseMass, mass, xx, 1);
ASSERT_IN_ROW(InverseMass, mass, xy, 2);
ASSERT_IN_ROW(InverseMass, mass, xz, 3);
ASSERT_IN_ROW(InverseMass, yy, yz, 1);
ASSERT_IN_ROW(InverseMass, yy, zz, 2);
ASSERT_IN_ROW(InverseMass, yy, radius, 3);

/// How a jointed body is turned, in the present substep.
typedef struct {
    Quat orientation;
    Vec3 inverse_inertia;  // about its own axes
    float inverse_mass;
    Vec3 coupling;  // (Iy - Iz) / Ix, and so on round
    float unused_coupling;
    Spatial delta_pose;  // as the last substep left it; an impact has shifted the batch's since
    Vec3 gyroscopic;     // rad/s that were added to its spin for this substep
    float unused_gyroscopic;
    Spatial gain;  // what its velocity is expected to gain, as it did in the last substep
} Attitude;

ASSERT_ROW(Attitude, inverse_inertia, inverse_mass);
ASSERT_ROW(Attitude, coupling, unused_coupling);
ASSERT_ROW(Attitude, gyroscopic, unused_gyroscopic);

/// One scalar constraint of a joint, for one substep:
///
///     J v = linear . (vb - va) + angular_b . wb - angular_a . wa
///     J v + bias + compliance impulse = 0,  unless the impulse is at `low` or `high`
typedef struct {
    Vec3 linear, angular_a, angular_b;
    float bias;
    float error;  // m or rad that are to be undone, without leaving any speed
    float compliance, low, high, impulse;
} JointRow;

/// A bundle of joints is as long as its rows.
typedef struct {
    size_t offset;   // bytes
    uint16_t slots;  // that any of its joints uses
    uint8_t kind;
    bool ends_sweep;  // so the sweep back need not begin with it again
} JointLayout;

/// A bit for each lane of a bundle of contacts.
typedef struct {
    uint16_t deep;  // as its Contact's
    uint16_t sunk;  // deep in a static body
} DeepLanes;

typedef struct Batch {
    const struct SolverKernels *kernels;
    Body *bodies;
    Manifold *manifolds;
    const Rolling *rollings;  // by slot, or NULL if no general pair has a curve
    Joint *joints;

    float step_seconds;
    int substeps;
    float substep;  // s
    float now;      // s into the step at which the present substep begins

    // A row for each body. `body_rows` is a multiple of MAX_LANES, made up by repeating the last.
    // After those, up to `row_count`, is a row for each edge's kinematic body.
    size_t body_count, body_rows, row_count;
    BodyId *ids;
    float *first_touch;   // s: when the body first meets anything
    float *deflected_at;  // s: as a Body's
    float *airborne;      // 1 if it bore no load in the last step, else 0

    // The same rows, but padded with zeroes, and then one of zeroes for each bundle, to stand for
    // its static bodies.
    InverseMass *inverse_mass;
    Spatial *velocity;
    Spatial *delta_pose;  // since the start of the step
    Spatial *warm_delta;  // the warm-start delta: the change of velocity over the last substep
    Spatial *predicted;   // the velocity after that was added, before the solver corrected it

    Edge *edges, *joint_edges;  // the contacts, and the joints
    size_t edge_count, joint_count;
    float heaviest_load;    // m/s^2, of any of its contacts
    bool has_deep_overlap;  // any of its contacts
    bool has_sunk_body;     // any of those is with a static body

    // A bundle holds one contact in each lane, and they share no body that moves.
    void *bundles;
    uint32_t *slots, *rows_a, *rows_b;  // for each lane of each bundle
    float *push_speeds;                 // the same
    const uint32_t *colour_ends;        // by bundle, as the colouring's
    uint8_t *points;                    // the most that a contact of each bundle has
    DeepLanes *deep_lanes;              // for each bundle

    // The same for the joints.
    void *joint_bundles;
    const JointLayout *joint_layouts;                   // for each bundle
    uint32_t *joint_ids, *joint_rows_a, *joint_rows_b;  // for each lane

    // The rows that have a joint. Only those and the joints' static rows have an attitude.
    const uint32_t *jointed_rows;
    size_t jointed_count;
    Attitude *attitude;
    bool is_struck;           // by an impact in the present substep
    bool has_turned;          // a jointed body has, by enough that its inertia may be stale
    bool has_sliding_joints;  // sliders, locks or those with a length
} Batch;

/// Notes that an impact has changed a body's path, `time` seconds into the step.
static inline void batch_deflect(const Batch *batch, uint32_t row, float time) {
    batch->deflected_at[row] = float_max(time, 1e-9f);
}
