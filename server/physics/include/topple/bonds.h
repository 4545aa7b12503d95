// Bonds, which mortar makes between flat faces, and the rigid pieces that they hold together.
//
// A bonded body keeps its handle, its state, its contacts and its joints, and moves with its piece.
// One that is bonded to the ground, however indirectly, still counts as dynamic but is never awake.
// A bond breaks when its tension at the worst corner, or its shear, passes its strength.
#ifndef TOPPLE_BONDS_H
#define TOPPLE_BONDS_H

#include <topple/bodies.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TP_MAX_MORTAR 1e12f    // Pa
#define TP_MAX_BOND_GAP 0.03f  // m between two bonded faces, and less for a body under 4 cm thick

typedef enum {
    TP_BOND_WHOLE,
    TP_BOND_CRACKED,  // broken within a piece that still hangs together: it bears only compression
    TP_BOND_GONE,     // its bodies have parted
} tp_bond_state;

/// In world axes, with the bodies as they are.
typedef struct {
    tp_body a, b;  // `a` is null for the ground; `b` is never static
    uint64_t user_data_a, user_data_b;
    uint32_t face;  // tells apart the bonds between the same two bodies, from 0
    tp_bond_state state;
    tp_vec3 point;           // the middle of its area
    tp_vec3 normal;          // from `a` to `b`
    tp_vec3 half_u, half_v;  // half the edges of a rectangle that is about its outline
    float area;              // m^2
    float strength;          // Pa

    /// Its steady load when that was last worked out, to within 5% of its strength, or
    /// 1% near to breaking.
    tp_vec3 force, torque;  // on `b`, about `point`
    float share;            // its tension or shear over its strength: it breaks above 1
    float pressure;         // Pa: its mean compression, or 0
    uint32_t reserved[8];
} tp_bond;

/// Says how a bond that is about to be made begins. It may read the world, and must not change it.
typedef tp_bond_state tp_bond_filter(const tp_bond *bond, void *context);

/// Bonds each body with `mortar` that was added since the last call, or step, to the ground and to
/// the other bodies with mortar, where their flat faces lie against each other. A step does this
/// first, so call it only to filter the bonds, or to read them sooner. With a NULL `filter` all are
/// whole. Returns how many it made.
size_t tp_world_bond(tp_world *world, tp_bond_filter *filter, void *context);

/// Those that are whole.
size_t tp_world_bond_count(const tp_world *world);

typedef void tp_bond_visitor(void *context, const tp_bond *bond);

/// Calls `visit`, which must not change the world, with `context` and each bond that is whole or
/// cracked. A bond is valid during its call alone.
void tp_world_visit_bonds(const tp_world *world, tp_bond_visitor *visit, void *context);

/// The bonds that a load broke in the last step, or a push or a blast just before it, as they were
/// then. Those of a later push are listed after the next step.
/// The world owns the array, which is valid until the next step, push or blast.
const tp_bond *tp_world_broken_bonds(const tp_world *world, size_t *count);

/// Whether every bond has been checked against its present load. A large building takes some steps.
bool tp_world_bonds_are_settled(const tp_world *world);

/// Bodies that bonds hold together, or to something static. One with no bond left is in no piece.
typedef struct {
    uint32_t id;  // from 1, and never reused. When it splits, its largest part keeps the id.
    uint32_t body_count;
    bool is_anchored;  // to the ground or a static body, so that it cannot move

    // Zero if it is anchored.
    float mass;
    tp_vec3 centre;  // of mass
    tp_vec3 velocity, angular_velocity;
    float radius;  // m from the centre to its furthest point, at most
    uint32_t reserved[8];
} tp_piece;

/// Also returns false for a body that is in no piece.
bool tp_body_get_piece(const tp_world *world, tp_body body, tp_piece *piece);

/// Writes up to `capacity` of the bodies in the same piece, itself included, and returns how many
/// there are: 0 for one that is in none.
size_t tp_body_list_piece(const tp_world *world, tp_body body, tp_body *bodies, size_t capacity);

/// The bodies that joined a piece, left one, or whose piece lost its anchor, in the last step or
/// before it. One may be listed twice, or have been removed since. The world owns the array, which
/// is valid until the next step or change to the world.
const tp_body *tp_world_regrouped_bodies(const tp_world *world, size_t *count);

#ifdef __cplusplus
}
#endif

#endif
