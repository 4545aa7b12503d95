#include "server/scene/material.h"

#include <assert.h>

#include "server/scene/fields.h"

MaterialSpec material_spec(MaterialKind kind) {
    // Typical values for dry blocks, each against its own kind.
    static const MaterialSpec specs[MATERIAL_KIND_COUNT] = {
        [MATERIAL_STONE] = {2500, 0.7f, 0.1f}, [MATERIAL_BRICK] = {1900, 0.7f, 0.1f},
        [MATERIAL_WOOD] = {600, 0.5f, 0.3f},   [MATERIAL_STEEL] = {7850, 0.5f, 0.4f},
        [MATERIAL_GLASS] = {2500, 0.4f, 0.2f}, [MATERIAL_ICE] = {917, 0.03f, 0.1f},
        [MATERIAL_RUBBER] = {1100, 1, 0.8f}};
    assert(kind > MATERIAL_NONE && kind < MATERIAL_KIND_COUNT);
    return specs[kind];
}

bool material_read(const Json *object, const char *key, uint8_t *kind, Error *error) {
    const Choices choices = {"a material", MATERIAL_NAMES + 1, MATERIAL_KIND_COUNT - 1};
    size_t index;
    if (!json_member(object, key)) return true;
    if (!field_read_choice(object, key, choices, &index, error)) return false;
    *kind = (uint8_t)(index + 1);
    return true;
}
