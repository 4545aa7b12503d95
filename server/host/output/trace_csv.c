#include "server/host/output/trace_csv.h"

#include <inttypes.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/trace_file.h"
#include "server/lab/measurement/inspector.h"

static const char TOTALS[] =
    "kinetic energy (J),potential energy (J),spring energy (J),total energy (J),"
    "momentum x (kg m/s),momentum y (kg m/s),momentum z (kg m/s),"
    "angular momentum x (kg m^2/s),angular momentum y (kg m^2/s),angular momentum z (kg m^2/s)";

static const struct {
    const char *quantity, *unit;
} BODY_COLUMNS[] = {{"x", "m"},
                    {"y", "m"},
                    {"z", "m"},
                    {"velocity x", "m/s"},
                    {"velocity y", "m/s"},
                    {"velocity z", "m/s"},
                    {"speed", "m/s"},
                    {"spin x", "rad/s"},
                    {"spin y", "rad/s"},
                    {"spin z", "rad/s"},
                    {"kinetic energy", "J"}};

static void add(CsvText *text, const char *piece) {
    for (; *piece; piece++) array_push(text, *piece);
}

/// The user's text never begins a cell, where a spreadsheet could take it for a formula. Some split
/// cells at semicolons, whatever the quotes, so a space follows each of those.
static void add_heading(CsvText *text, const char *quantity, const char *label, const char *unit) {
    const char *quote = strpbrk(label, ",\"") ? "\"" : "";
    add(text, ",");
    add(text, quote);
    add(text, quantity);
    add(text, " of ");
    for (; *label; label++) {
        array_push(text, *label);
        if (*label == '"') add(text, "\"");
        if (*label == ';' && label[1] != ' ') add(text, " ");
    }
    add(text, " (");
    add(text, unit);
    add(text, ")");
    add(text, quote);
}

static bool is_ascii(const ChosenBodies *chosen) {
    for (size_t i = 0; i < chosen->count; i++)
        for (const char *at = chosen->items[i].label; *at; at++)
            if ((unsigned char)*at > 127) return false;
    return true;
}

void trace_csv_add_header(CsvText *text, const ChosenBodies *chosen) {
    // Excel needs the mark to read UTF-8, and other readers stumble on it.
    add(text, is_ascii(chosen) ? CSV_TRACE_START : MARKED_CSV_TRACE_START);
    add(text, TOTALS);
    for (size_t i = 0; i < chosen->count; i++)
        for (size_t k = 0; k < COUNT_OF(BODY_COLUMNS); k++)
            add_heading(text, BODY_COLUMNS[k].quantity, chosen->items[i].label,
                        BODY_COLUMNS[k].unit);
    add(text, "\n");
}

static void add_number(CsvText *text, double number) {
    char cell[32];
    snprintf(cell, sizeof cell, ",%.9g", number == 0 ? 0 : number);  // never -0
    add(text, cell);
}

static void add_vector(CsvText *text, Vec3 v) {
    add_number(text, (double)v.x);
    add_number(text, (double)v.y);
    add_number(text, (double)v.z);
}

static void add_body(CsvText *text, const Game *game, EntityId id) {
    if (!game_has_body(game, id)) {
        for (size_t k = 0; k < COUNT_OF(BODY_COLUMNS); k++) add(text, ",");
        return;
    }
    Inspection body = inspect_body(game, id, NO_SLOT);
    add_vector(text, body.pose.position);
    add_vector(text, body.velocity);
    add_number(text, (double)vec3_length(body.velocity));
    add_vector(text, body.spin);
    add_number(text, (double)body.kinetic_energy);
}

void trace_csv_add_row(CsvText *text, const ChosenBodies *chosen, const Game *game) {
    char when[64];
    snprintf(when, sizeof when, "%.12g,%" PRIu64, (double)game->tick / TICKS_PER_SECOND,
             game->tick);
    add(text, when);
    tp_totals totals = tp_world_totals(game->world);
    add_number(text, totals.kinetic_energy);
    add_number(text, totals.potential_energy);
    add_number(text, totals.spring_energy);
    add_number(text, totals.kinetic_energy + totals.potential_energy + totals.spring_energy);
    for (int i = 0; i < 3; i++) add_number(text, totals.momentum[i]);
    for (int i = 0; i < 3; i++) add_number(text, totals.angular_momentum[i]);
    for (size_t i = 0; i < chosen->count; i++) add_body(text, game, chosen->items[i].id);
    add(text, "\n");
}
