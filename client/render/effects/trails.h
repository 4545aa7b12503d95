// Shots, and what they leave in the air. A trail's points lie at fixed ticks, between frames if
// need be, so it is as long at any frame rate.
#pragma once

#include "client/render/effects/particles.h"
#include "client/session/view.h"

/// Further shots have no trail. Some places are kept for the player's own.
enum { MAX_TRAILS = 1024, TRAIL_POINTS = 24 };

typedef struct {
    uint32_t id;
    ShotType type;
    bool is_own;
    Vec3 muzzle;                // from the eye to where the player's own shot is first drawn
    float travelled;            // m
    Vec3 position;              // of the shot, at `tick`
    double tick;                // when it was last seen
    int64_t first, newest;      // numbers of points: each is its tick over the type's interval
    Vec3 points[TRAIL_POINTS];  // a ring, by number
} Trail;

/// All zeroes is none.
typedef struct {
    Trail items[MAX_TRAILS];
    size_t count;
    bool is_exact;  // see effects_set_exact
} Trails;

/// Extends each shot's trail, and adds the shot itself to the picture.
void trails_follow(Trails *trails, const View *view, Picture *picture);

/// Draws either the player's own, or all the others.
void trails_draw(const Trails *trails, bool own, double tick, Particles *particles);
