#include "server/scene/bond_list.h"

#include "server/scene/body.h"
#include "server/scene/fields.h"

enum { MAX_WRITTEN_IN_ROW = 64 };  // which keeps it within the size of an item

BondKey bond_key(uint32_t a, uint32_t b, uint32_t face) {
    return a == BOND_GROUND || a < b ? (BondKey){b, a, face} : (BondKey){a, b, face};
}

static bool read_id(const Json *value, uint32_t *id, Error *error) {
    return field_read(value, &(JsonField){.whole = id, .max = SCENE_MAX_BODIES - 1}, error);
}

static bool read_other(const Json *value, uint32_t *other, uint32_t *face, Error *error) {
    if (value->kind == JSON_KIND_LIST && value->count == 2) {
        if (!field_read(&value->items[1], &(JsonField){.whole = face, .max = UINT32_MAX}, error))
            return field_fail_at(1, error);
        value = &value->items[0];
    }
    double number;
    if (json_to_number(value, &number)) return read_id(value, other, error);
    *other = BOND_GROUND;
    return (value->text && json_same_word(value->text, "ground"))
           || error_fail(error, ": must be a body's id or \"ground\", or one of those and the "
                                "number of a face, as in [7, 1]");
}

bool bond_list_add_row(const Json *row, void *list, Error *error) {
    BondList *bonds = list;
    uint32_t body = 0;
    if (row->kind != JSON_KIND_LIST || row->count < 2)
        return error_fail(error, ": must be a body's id and then its neighbours, such as "
                                 "[8, 7, \"ground\"]");
    if (!read_id(&row->items[0], &body, error)) return field_fail_at(0, error);
    for (size_t i = 1; i < row->count; i++) {
        uint32_t other = 0, face = 0;
        if (!read_other(&row->items[i], &other, &face, error)) return field_fail_at(i, error);
        if (other == body)
            return error_fail(error, "[%zu]: is the body itself; name a neighbour", i);
        if (bonds->count == SCENE_MAX_BONDS)
            return error_fail(error, ": is past the limit of %d in this list", SCENE_MAX_BONDS);
        array_push(bonds, bond_key(other, body, face));
    }
    return true;
}

bool bond_list_check(const BondList *list, size_t body_count, Error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].body >= body_count)
            return error_fail(error, ": there is no body %u; the scene has %zu, counted from 0",
                              list->items[i].body, body_count);
    return true;
}

static int by_key(const void *first, const void *second) {
    const BondKey *a = first, *b = second;
    if (a->body != b->body) return a->body < b->body ? -1 : 1;
    if (a->other != b->other) return a->other < b->other ? -1 : 1;
    return (a->face > b->face) - (a->face < b->face);
}

void bond_list_finish(BondList *list) {
    if (list->count > 0) qsort(list->items, list->count, sizeof *list->items, by_key);
}

bool bond_list_has(const BondList *list, BondKey key) {
    return list->count > 0 && bsearch(&key, list->items, list->count, sizeof key, by_key);
}

void bond_list_write(const BondList *list, FILE *out) {
    for (size_t i = 0, start = 0; i < list->count; i++) {
        BondKey key = list->items[i];
        if (key.body != list->items[start].body || i - start == MAX_WRITTEN_IN_ROW) start = i;
        if (i == start) fprintf(out, "%s\n    [%u", i == 0 ? "" : "],", key.body);
        fputs(key.face > 0 ? ", [" : ", ", out);
        if (key.other == BOND_GROUND)
            fputs("\"ground\"", out);
        else
            fprintf(out, "%u", key.other);
        if (key.face > 0) fprintf(out, ", %u]", key.face);
    }
    if (list->count > 0) fputs("]", out);
}
