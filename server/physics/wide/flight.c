#include "server/physics/wide/flight.h"

#include "server/physics/wide/spin.h"

typedef struct {
    Wide4 place, fine;  // position and margin; remainder and graze
    Wide3 velocity;
} Centre;

WIDE_INLINE Centre load_body(Shape *shape, Spin *spin, const Body *bodies, const uint32_t *ids) {
    Wide4 size = wide_gather(ROWS(bodies, half, ids));
    spin->orientation = wide_gather(ROWS(bodies, orientation, ids));
    spin->angular_velocity = xyz(wide_gather(ROWS(bodies, angular_velocity, ids)));
    *shape = (Shape){frame_from_quat(spin->orientation), xyz(size), size.w};
    return (Centre){wide_gather(ROWS(bodies, position, ids)),
                    wide_gather(ROWS(bodies, remainder, ids)),
                    add(xyz(wide_gather(ROWS(bodies, velocity, ids))),
                        xyz(wide_gather(ROWS(bodies, fall, ids))))};
}

void WIDE(flight_load)(Flight *flight, const Body *bodies, const uint32_t *a, const uint32_t *b) {
    Centre from = load_body(&flight->shapes.a, &flight->a, bodies, a);
    Centre to = load_body(&flight->shapes.b, &flight->b, bodies, b);
    flight->shapes.offset =
        add(sub(xyz(to.place), xyz(from.place)), sub(xyz(to.fine), xyz(from.fine)));
    flight->shapes.graze = wide_min(from.fine.w, to.fine.w);
    flight->velocity = sub(to.velocity, from.velocity);
    flight->margin = from.place.w + to.place.w;
}

void WIDE(flight_load_inertia)(Flight *flight, const Body *bodies, const uint32_t *a,
                               const uint32_t *b) {
    flight->a.inverse_inertia = xyz(wide_gather(ROWS(bodies, inverse_inertia, a)));
    flight->b.inverse_inertia = xyz(wide_gather(ROWS(bodies, inverse_inertia, b)));
}

static void turn_shape(Shape *shape, Spin *spin, Wide time) {
    Wide unless_sphere = wide_if(wide_positive(shape->half.y), time);
    spin_body(&spin->orientation, &spin->angular_velocity, spin->inverse_inertia, unless_sphere);
    shape->frame = frame_from_quat(spin->orientation);
}

void WIDE(flight_advance)(Flight *flight, Wide time) {
    flight->shapes.offset = add_scaled(flight->shapes.offset, flight->velocity, time);
    turn_shape(&flight->shapes.a, &flight->a, time);
    turn_shape(&flight->shapes.b, &flight->b, time);
}
