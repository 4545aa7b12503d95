#include "server/host/output/chosen_bodies.h"

#include <string.h>

static bool find_body(Names *names, const char *typed, size_t size, ChosenBody *body,
                      Error *error) {
    char piece[2 * sizeof body->label];
    snprintf(piece, sizeof piece, "%.*s", (int)size, typed);
    Json value = {JSON_KIND_TEXT, .text = piece};
    if (json_same_word(piece, "") || json_same_word(piece, "world"))
        return error_fail(error, ": \"%s\" is not a body; give ids or names, such as 0,ball",
                          piece);
    if (!names_read_ref(names, &value, &body->id, error) || !names_resolve(names, &body->id, error))
        return false;
    if (json_to_number(&value, &(double){0}))
        snprintf(body->label, sizeof body->label, "body %u", body->id);
    else
        text_copy_trimmed(body->label, sizeof body->label, piece);
    return true;
}

bool chosen_bodies_read(ChosenBodies *chosen, const char *list, Names *names, Error *error) {
    chosen->count = 0;
    for (size_t size;; list += size + 1) {
        if (chosen->count == MAX_CHOSEN_BODIES)
            return error_fail(error, ": has over %d bodies; a trace in JSON Lines has them all",
                              MAX_CHOSEN_BODIES);
        ChosenBody *body = &chosen->items[chosen->count++];
        size = strcspn(list, ",");
        bool is_found = find_body(names, list, size, body, error);
        // The comma may be part of a name.
        while (!is_found && list[size] && size < sizeof body->label) {
            size += 1 + strcspn(list + size + 1, ",");
            is_found = find_body(names, list, size, body, &(Error){0});
        }
        if (!is_found || !list[size]) return is_found;
    }
}
