// The different hulls, compounds and meshes of a game's bodies, by the ids that clients know them
// by. Meshes come first, so that terrain keeps its id when the rest of a scene changes, and a
// compound comes after its hulls.
#pragma once

#include "server/game/game.h"

typedef struct {
    uint64_t hash;
    tp_shape shape;  // with no offset; it is the game's, and lasts only as long
} ListedShape;

typedef struct {
    ARRAY(ListedShape) shapes;
    ARRAY(uint32_t) index;  // a hash table of ids, each plus 1
    size_t triangle_count, part_count;
    bool is_cut_short;  // it leaves out some that would pass a limit of the protocol's
} ShapeList;

void shape_list_create(ShapeList *list, const Game *game);
void shape_list_destroy(ShapeList *list);

/// All but its colour and how it moves. A shape that the list leaves out is described as its box.
ShapeDesc shape_list_describe(const ShapeList *list, tp_shape shape);

/// Fails for a game that has more shapes than a client takes.
bool shape_list_check(const Game *game, Error *error);
