#include "server/scene/blast.h"

#include "common/base/memory.h"
#include "server/scene/fields.h"
#include "server/scene/shots.h"

#define DEFAULT_TRIGGER 6.0f  // m/s, as after a fall of 1.8 m
#define MAX_TRIGGER 10000.0f  // which no blow reaches

enum { DEFAULT_DELAY = 8, BLAST_FIELDS = 3 };

static bool check_positive(const char *key, float value, float most, const char *unit,
                           Error *error) {
    if (value > 0 && value <= most) return true;
    return error_fail(error, ".%s: must be above 0 and at most %.0f %s", key, (double)most, unit);
}

static bool check_blast(const Json *item, const BlastSpec *blast, Error *error) {
    if (blast->radius < SCENE_MIN_BLAST_RADIUS || blast->radius > SCENE_MAX_BLAST_RADIUS)
        return error_fail(error, ".radius: must be from %g m to %g m",
                          (double)SCENE_MIN_BLAST_RADIUS, (double)SCENE_MAX_BLAST_RADIUS);
    bool has_impulse = json_member(item, "impulse"), has_pressure = json_member(item, "pressure");
    if (has_impulse && has_pressure)
        return error_fail(error, ": has both \"impulse\" and \"pressure\"; keep one");
    if (has_pressure)
        return check_positive("pressure", blast->pressure, SCENE_MAX_BLAST_PRESSURE, "Pa", error);
    if (has_impulse)
        return check_positive("impulse", blast->impulse, SCENE_MAX_BLAST_IMPULSE, "N s", error);
    return error_fail(error, ".impulse: is missing; give that in N s, or a \"pressure\" in Pa");
}

static bool read_keys(const Json *item, bool is_of_body, Explosive *explosive, Error *error) {
    bool is_on;
    *explosive = (Explosive){0};
    if (json_to_flag(item, &is_on) && !is_on) return true;
    if (item->kind != JSON_KIND_OBJECT)
        return error_fail(
            error, ": must be an object with a radius and an impulse or a pressure, or false");
    *explosive = (Explosive){.trigger = DEFAULT_TRIGGER, .delay = DEFAULT_DELAY};
    const JsonField fields[] = {
        {"radius", .number = &explosive->blast.radius, .required = true},
        {"impulse", .number = &explosive->blast.impulse},
        {"pressure", .number = &explosive->blast.pressure},
        {"trigger", .number = &explosive->trigger},
        {"delay", .whole = &explosive->delay, .min = 1, .max = SCENE_MAX_BLAST_DELAY},
        {"fuse", .whole = &explosive->fuse, .min = 1, .max = SCENE_MAX_TICK},
    };
    return fields_read(item, fields, is_of_body ? COUNT_OF(fields) : BLAST_FIELDS, error)
           && check_blast(item, &explosive->blast, error)
           && check_positive("trigger", explosive->trigger, MAX_TRIGGER, "m/s", error);
}

bool blast_read(const Json *item, void *context, Error *error) {
    Explosive read;
    if (!read_keys(item, false, &read, error)) return false;
    *(BlastSpec *)context = read.blast;
    return true;
}

bool explosive_read(const Json *item, Explosive *explosive, Error *error) {
    return read_keys(item, true, explosive, error);
}
