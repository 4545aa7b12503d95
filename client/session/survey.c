#include "client/session/survey.h"

void survey_clear(Survey *survey) {
    array_clear(&survey->contacts);
    array_clear(&survey->bounds);
    array_clear(&survey->islands);
    array_clear(&survey->velocities);
    array_clear(&survey->sweeps);
    array_clear(&survey->joints);
    survey->mark_count = 0;
}

static void mark_contact(Survey *survey, const SightedContact *contact) {
    for (uint32_t i = 0; i < contact->point_count; i++) {
        const SightedPoint *point = &contact->points[i];
        array_push(&survey->contacts,
                   (ContactMark){point->position, contact->normal, point->impulse, point->gap});
    }
}

void survey_add(Survey *survey, const Sighting *sighting) {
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
    if (shows & SHOW_JOINTS) array_push(&survey->joints, sighting->joint);
    survey->mark_count += sighting_mark_count(sighting, shows);
}

void survey_free(Survey *survey) {
    array_free(&survey->contacts);
    array_free(&survey->bounds);
    array_free(&survey->islands);
    array_free(&survey->velocities);
    array_free(&survey->sweeps);
    array_free(&survey->joints);
}
