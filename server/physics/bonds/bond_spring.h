// A bond as a spring between two rigid bodies, whose stiffness is its area.
#pragma once

#include "server/physics/bonds/bonds.h"
#include "server/physics/bonds/multigrid.h"

/// How far A has moved and turned against B at a bond, in the bond's axes.
typedef struct {
    Vec3 shift, turn;
} Strain;

/// `crack` is NULL for a whole bond in all of these, and `pose` is from the common origin.
void bond_spring_add(Mat6 *stiffness, const Bond *bond, const Crack *crack, Transform pose);

Strain bond_spring_strain(Transform pose, const Vec6 *a, const Vec6 *b);

/// On B, in the bond's axes.
Wrench bond_spring_load(const Bond *bond, const Crack *crack, Strain strain);

/// The state in which a crack with that strain bears no tension, and no shear beyond its friction.
Crack bond_spring_fit_crack(const Bond *bond, Strain strain, float friction);

/// Twice the energy of a whole bond under that load.
float bond_spring_energy(const Bond *bond, Wrench load);
