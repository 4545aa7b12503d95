// A plain player, who shows that a par can be reached: it flies close and shoots at what stands.
#pragma once

#include "server/game/modes/falls.h"

typedef struct {
    Game *game;
    Falls falls;  // as the modes count them
    ARRAY(Vec3) homes;
} Marksman;

/// The game has not been stepped.
void marksman_start(Marksman *marksman, Game *game);
void marksman_free(Marksman *marksman);

/// A camera from which the shot flies at the foot of the thickest crowd of standing bodies.
Pose marksman_aim(const Marksman *marksman, ShotType type);

/// Takes one step.
void marksman_fire(Marksman *marksman, ShotType type, Pose camera);

/// The same, from so near that the shot's drop does not matter.
void marksman_fire_at(Marksman *marksman, ShotType type, Vec3 from, Vec3 target);

void marksman_wait(Marksman *marksman, int ticks);
