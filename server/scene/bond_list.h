// A scene's "bonds" and "cracks", which say what is left of the bonds that its mortar would make.
// Errors begin with the rest of their place, as in fields.h.
#pragma once

#include "common/base/array.h"
#include "common/json/value.h"

#define SCENE_MAX_BONDS 8000000  // in each list
#define BOND_GROUND UINT32_MAX

typedef struct {
    uint32_t body, other;  // ids; `other` is the lower, or BOND_GROUND
    uint32_t face;         // as in tp_bond
} BondKey;

/// In order, once it is finished.
typedef ARRAY(BondKey) BondList;

/// Only `a` may be BOND_GROUND.
BondKey bond_key(uint32_t a, uint32_t b, uint32_t face);

/// A JsonItemReader for one row, whose context is a BondList.
bool bond_list_add_row(const Json *row, void *list, Error *error);

/// Refuses an id that the scene does not have.
bool bond_list_check(const BondList *list, size_t body_count, Error *error);

void bond_list_finish(BondList *list);

bool bond_list_has(const BondList *list, BondKey key);

/// Writes the rows, without the brackets around them all.
void bond_list_write(const BondList *list, FILE *out);
