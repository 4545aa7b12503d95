// The face of a box that looks most nearly along a direction.
#pragma once

#include "server/physics/wide/collide/collider.h"

typedef struct {
    Frame frame;  // two axes in the face, then its outward normal; of either hand
    Wide3 half;   // the box's half edges along them
} Face;

WIDE_INLINE Face box_face(const WideShape *box, Wide3 direction) {
    const Wide3 *axis = box->frame.axis;
    Wide3 along = abs3(to_local(&box->frame, direction)), half = box->half;
    Mask is_z = wide_greater(along.z, wide_max(along.x, along.y));
    Mask is_y = mask_and(mask_not(is_z), wide_greater(along.y, along.x));
    Mask not_x = mask_or(is_y, is_z);

    Wide3 out = select3(is_z, axis[2], select3(is_y, axis[1], axis[0]));
    out = scale(out, wide_sign(dot(out, direction)));
    return (Face){
        .frame = {{select3(not_x, axis[0], axis[1]), select3(is_z, axis[1], axis[2]), out}},
        .half = {wide_select(not_x, half.x, half.y), wide_select(is_z, half.y, half.z),
                 wide_select(is_z, half.z, wide_select(is_y, half.y, half.x))},
    };
}
