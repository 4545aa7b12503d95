#include "server/lab/measurement/surveyor.h"

/// Takes the first `wanted` of the sightings that the subscriber asks for and can see.
static void select_sightings(Surveyor *surveyor, const WorldMarks *marks,
                             const Subscriber *subscriber, size_t wanted) {
    Frustum view = frustum_of(subscriber);
    array_resize(&surveyor->ranking.grades, marks->spheres.count);
    for (size_t i = 0; i < marks->spheres.count; i++) {
        const SightingSphere *sphere = &marks->spheres.items[i];
        surveyor->ranking.grades.items[i] =
            sphere->shows & subscriber->interest.shows ? ranking_grade(&view, sphere) : GRADE_COUNT;
    }
    ranking_sort(&surveyor->ranking, wanted);
}

// ---- Editions, and their pace ----

enum {
    CORE_KBIT_S = 100,      // what the cores come to, over time
    SENDING_KBIT_S = 180,   // in the first rounds of a selection
    REPEATING_KBIT_S = 32,  // in the others
    FAST_ROUNDS = 2,
    LEAST_CORE = 8,
    FIRST_MEAN_BITS = 240,
};

// A camera that has gone this far, or turned by 4 degrees, gets a new selection.
#define CAMERA_MOVE 0.5f            // m
#define CAMERA_TURN_COSINE 0.9994f  // of half of that

static uint32_t smaller(size_t a, size_t b) {
    return (uint32_t)(a < b ? a : b);
}

static bool has_moved(Pose from, Pose to) {
    return vec3_distance(from.position, to.position) > CAMERA_MOVE
           || fabsf(quat_dot(from.orientation, to.orientation)) < CAMERA_TURN_COSINE;
}

/// A core that the link had no room for shrinks, and grows back to what its rate pays for.
static void size_core(Surveyor *surveyor, int64_t interval) {
    if (surveyor->core == 0) {
        surveyor->core = MAX_SURVEY_SIGHTINGS;
        surveyor->mean_bits = FIRST_MEAN_BITS;
    } else if (surveyor->rounds == 0 && surveyor->next < surveyor->core && !surveyor->is_full) {
        surveyor->core = (surveyor->core + surveyor->next) / 2;
    } else {
        surveyor->core += surveyor->core / 8 + 1;
    }
    float paid = BITS_PER_TICK(CORE_KBIT_S) * (float)interval / surveyor->mean_bits;
    surveyor->core = smaller(smaller(surveyor->core, (size_t)paid), MAX_SURVEY_SIGHTINGS);
    if (surveyor->core < LEAST_CORE) surveyor->core = LEAST_CORE;
}

/// Returns false while it has no selection of the present gathering.
static bool update_selection(Surveyor *surveyor, Instruments *instruments,
                             const Subscriber *subscriber) {
    uint32_t shows = subscriber->interest.shows & SURVEY_SHOWS;
    int64_t now = instruments->now;
    bool is_new = surveyor->gathered_at != instruments->gathered_at || surveyor->shows != shows;
    bool lasts = instruments_survey_lasts(instruments);
    // However a client changes its mind, it gets about two turns in an interval.
    bool may_choose = surveyor->gathered_at != instruments->gathered_at
                      || now - surveyor->selected_at >= instruments->survey_interval;
    bool wants =
        is_new || (lasts && !surveyor->is_full) || has_moved(surveyor->camera, subscriber->camera);
    if (!wants || !may_choose
        || atomic_fetch_add(&instruments->ranked_count, instruments->marks.spheres.count)
               >= RANKED_PER_TICK)
        return !is_new;

    if (is_new) {
        size_core(surveyor, instruments->survey_interval);
        surveyor->edition = (uint16_t)now;
        surveyor->gathered_at = instruments->gathered_at;
        surveyor->shows = shows;
    }
    select_sightings(surveyor, &instruments->marks, subscriber,
                     lasts ? MAX_SURVEY_SIGHTINGS : surveyor->core);
    surveyor->selected_at = now;
    surveyor->camera = subscriber->camera;
    surveyor->is_full = lasts;
    surveyor->next = surveyor->rounds = 0;
    surveyor->resume_at = (double)now;
    return true;
}

bool surveyor_offer(Surveyor *surveyor, Instruments *instruments, const Subscriber *subscriber,
                    SurveyPart *part) {
    const WorldMarks *marks = &instruments->marks;
    uint32_t shows = subscriber->interest.shows & SURVEY_SHOWS;
    if (shows == 0 || shows & ~marks->shows || !update_selection(surveyor, instruments, subscriber)
        || surveyor->resume_at > (double)instruments->now)
        return false;
    part->edition = surveyor->edition;
    part->tick = instruments->survey_tick;
    part->core = smaller(surveyor->core, surveyor->ranking.order.count);
    part->mark_total = world_marks_count(marks, shows);
    part->count = smaller(surveyor->ranking.order.count - surveyor->next, MAX_PAGE_SIGHTINGS);
    for (uint32_t i = 0; i < part->count; i++) {
        part->sightings[i] =
            marks->sightings.items[surveyor->ranking.order.items[surveyor->next + i]];
        part->sightings[i].shows &= shows;
    }
    return true;
}

void surveyor_note_sent(Surveyor *surveyor, int64_t now, uint32_t count, uint32_t bits) {
    if (count > 0) surveyor->mean_bits += ((float)bits / (float)count - surveyor->mean_bits) / 4;
    float rate = BITS_PER_TICK(surveyor->rounds < FAST_ROUNDS ? SENDING_KBIT_S : REPEATING_KBIT_S);
    surveyor->resume_at = fmax(surveyor->resume_at, (double)now - 1) + (double)((float)bits / rate);
    surveyor->next += count;
    if (surveyor->next < surveyor->ranking.order.count) return;
    surveyor->next = 0;
    surveyor->rounds++;
    surveyor->resume_at = fmax(surveyor->resume_at, (double)(now + REPEAT_TICKS));
}

void surveyor_free(Surveyor *surveyor) {
    ranking_free(&surveyor->ranking);
}
