#include "client/session/readings_survey.h"

/// How many editions old a sighting may be, while the newest is not whole.
enum { MAX_AGE = 2 };

static void store(SurveyAssembly *assembly, const Sighting *sighting) {
    uint32_t other = sighting->shows == SHOW_CONTACTS ? sighting->contact.other : sighting->slot;
    const SightingLabel *labels = assembly->labels.items;
    size_t count = assembly->labels.count, at = 0, stalest = 0;
    for (; at < count && (labels[at].slot != sighting->slot || labels[at].other != other); at++)
        if (labels[at].part < labels[stalest].part) stalest = at;
    if (at == MAX_KEPT_SIGHTINGS) at = stalest;
    if (at == count) {
        array_resize(&assembly->labels, count + 1);
        array_resize(&assembly->sightings, count + 1);
    }
    assembly->labels.items[at] = (SightingLabel){sighting->slot, other, 0, assembly->part_count};
    assembly->sightings.items[at] = *sighting;
}

static void mark_contact(Survey *survey, const SightedContact *contact) {
    for (uint32_t i = 0; i < contact->point_count; i++) {
        const SightedPoint *point = &contact->points[i];
        array_push(&survey->contacts,
                   (ContactMark){point->position, contact->normal, point->impulse, point->gap});
    }
}

static void mark(Survey *survey, const Sighting *sighting) {
    uint32_t slot = sighting->slot, shows = sighting->shows;
    const SightedBody *body = &sighting->body;
    if (shows & SHOW_CONTACTS) mark_contact(survey, &sighting->contact);
    if (shows & SHOW_BOUNDS) array_push(&survey->bounds, (BoundsMark){body->low, body->high});
    if (shows & SHOW_ISLANDS)
        array_push(&survey->islands, (IslandMark){slot, body->island, body->is_asleep});
    if (shows & SHOW_VELOCITIES)
        array_push(&survey->velocities, (VelocityMark){slot, body->velocity, body->spin});
    if (shows & SHOW_SWEEPS)
        array_push(&survey->sweeps, (SweepMark){slot, body->from, body->to, body->allowed});
    survey->mark_count += sighting_mark_count(sighting, shows);
}

/// Drops what is too old or not shown, and makes the survey from the rest.
static void rebuild(SurveyAssembly *assembly, uint32_t shows, uint32_t max_age) {
    Survey *survey = &assembly->survey;
    array_clear(&survey->contacts);
    array_clear(&survey->bounds);
    array_clear(&survey->islands);
    array_clear(&survey->velocities);
    array_clear(&survey->sweeps);
    survey->mark_count = 0;
    size_t kept = 0;
    for (size_t i = 0; i < assembly->labels.count; i++) {
        Sighting sighting = assembly->sightings.items[i];
        sighting.shows &= shows;
        if (sighting.shows == 0 || assembly->labels.items[i].age > max_age) continue;
        mark(survey, &sighting);
        assembly->sightings.items[kept] = sighting;
        assembly->labels.items[kept++] = assembly->labels.items[i];
    }
    assembly->labels.count = assembly->sightings.count = kept;
    uint32_t total = assembly->mark_total;
    survey->left_out = total > survey->mark_count ? total - survey->mark_count : 0;
}

void survey_assembly_take(SurveyAssembly *assembly, const SurveyPart *part, uint32_t shows) {
    for (size_t i = 0; part->edition != assembly->edition && i < assembly->labels.count; i++)
        assembly->labels.items[i].age++;
    assembly->edition = part->edition;
    assembly->part_count++;
    assembly->mark_total = part->mark_total;
    assembly->survey.tick = part->tick;
    for (uint32_t i = 0; i < part->count; i++) store(assembly, &part->sightings[i]);

    size_t fresh = 0;
    for (size_t i = 0; i < assembly->labels.count; i++) fresh += assembly->labels.items[i].age == 0;
    rebuild(assembly, shows, fresh >= part->core ? 0 : MAX_AGE);
}

void survey_assembly_keep(SurveyAssembly *assembly, uint32_t shows) {
    assembly->mark_total = 0;  // until the server has counted what is shown now
    rebuild(assembly, shows, MAX_AGE);
}

void survey_assembly_free(SurveyAssembly *assembly) {
    array_free(&assembly->survey.contacts);
    array_free(&assembly->survey.bounds);
    array_free(&assembly->survey.islands);
    array_free(&assembly->survey.velocities);
    array_free(&assembly->survey.sweeps);
    array_free(&assembly->sightings);
    array_free(&assembly->labels);
    *assembly = (SurveyAssembly){0};
}
