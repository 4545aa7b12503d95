#include "server/physics/wide/moving_pair.h"

#include "server/physics/dynamics/spin.h"

typedef struct {
    Wide4 place, fine;  // position and margin; remainder and slop
    Wide3 velocity;
} Centre;

WIDE_INLINE Centre load_body(WideShape *shape, Spin *spin, const Body *bodies,
                             const uint32_t *ids) {
    Wide4 size = wide_gather(ROWS(bodies, half, ids));
    spin->orientation = wide_gather(ROWS(bodies, orientation, ids));
    spin->angular_velocity = xyz(wide_gather(ROWS(bodies, angular_velocity, ids)));
    *shape = (WideShape){frame_from_quat(spin->orientation), xyz(size), size.w};
    return (Centre){wide_gather(ROWS(bodies, position, ids)),
                    wide_gather(ROWS(bodies, remainder, ids)),
                    add(xyz(wide_gather(ROWS(bodies, velocity, ids))),
                        xyz(wide_gather(ROWS(bodies, midpoint_delta, ids))))};
}

void WIDE(moving_pair_load)(MovingPair *moving, const Body *bodies, const uint32_t *a,
                            const uint32_t *b) {
    Centre from = load_body(&moving->shapes.a, &moving->a, bodies, a);
    Centre to = load_body(&moving->shapes.b, &moving->b, bodies, b);
    moving->shapes.offset =
        add(sub(xyz(to.place), xyz(from.place)), sub(xyz(to.fine), xyz(from.fine)));
    moving->shapes.slop = wide_min(from.fine.w, to.fine.w);
    moving->velocity = sub(to.velocity, from.velocity);
    moving->margin = from.place.w + to.place.w;
}

/// A kinematic body has none, and its spin is constant, as a ball's is.
WIDE_INLINE Wide3 load_inverse_inertia(const Body *bodies, const uint32_t *ids) {
    Wide3 inverse = xyz(wide_gather(ROWS(bodies, inverse_inertia, ids)));
    return select3(wide_positive(inverse.x + inverse.y + inverse.z), inverse, wide3(1, 1, 1));
}

void WIDE(moving_pair_load_inertia)(MovingPair *moving, const Body *bodies, const uint32_t *a,
                                    const uint32_t *b) {
    moving->a.inverse_inertia = load_inverse_inertia(bodies, a);
    moving->b.inverse_inertia = load_inverse_inertia(bodies, b);
}

static void rotate_shape(WideShape *shape, Spin *spin, Wide time) {
    Wide unless_sphere = wide_if(wide_positive(shape->half.y), time);
    spin_body(&spin->orientation, &spin->angular_velocity, spin->inverse_inertia, unless_sphere);
    shape->frame = frame_from_quat(spin->orientation);
}

void WIDE(moving_pair_advance)(MovingPair *moving, Wide time) {
    moving->shapes.offset = add_scaled(moving->shapes.offset, moving->velocity, time);
    rotate_shape(&moving->shapes.a, &moving->a, time);
    rotate_shape(&moving->shapes.b, &moving->b, time);
}
