#include "server/lab/measurement/surveyor.h"

#include <string.h>

// ---- What is in view ----

/// A metre from the camera counts for as much as this far from the crosshair's ray.
#define DEPTH_WEIGHT 0.2f

/// The most urgent sighting counts as this many times nearer.
#define URGENCY_WEIGHT 64.0f

/// Beyond the edges of the screen, for the turn that the camera makes while a page travels.
enum { MARGIN_DEGREES = 5 };

// A float's top bits are its logarithm, near enough. The grades span 2^-4 to 2^12 m, 32 to an
// octave, and one more is for what is left out.
enum { GRADE_SHIFT = 18, LOWEST_GRADE = (127 - 4) << 5, GRADE_COUNT = 16 << 5 };
#define LEAST_COST 0.0625f

typedef struct {
    Vec3 position, right, up, ahead;
    SinCos side, top;
} Frustum;

static SinCos half_angle(uint32_t degrees) {
    return float_sin_cos(float_min((float)degrees + MARGIN_DEGREES, 90) * PI / 180);
}

static Frustum frustum_of(const Subscriber *subscriber) {
    Quat turn = subscriber->camera.orientation;
    return (Frustum){subscriber->camera.position,
                     quat_rotate(turn, vec3(1, 0, 0)),
                     quat_rotate(turn, vec3(0, 1, 0)),
                     quat_rotate(turn, vec3(0, 0, -1)),
                     half_angle(subscriber->lens.half_width),
                     half_angle(subscriber->lens.half_height)};
}

static uint16_t grade_of(const Frustum *view, const SightingSphere *sphere) {
    Vec3 way = vec3_sub(sphere->centre, view->position);
    float x = fabsf(vec3_dot(way, view->right)), y = fabsf(vec3_dot(way, view->up));
    float depth = vec3_dot(way, view->ahead);
    float outside = float_max(x * view->side.cos - depth * view->side.sin,
                              y * view->top.cos - depth * view->top.sin);
    if (!(outside <= sphere->radius)) return GRADE_COUNT;

    float distance = float_max(sqrtf(x * x + y * y) - sphere->radius, 0)
                     + DEPTH_WEIGHT * float_max(depth - sphere->radius, 0);
    float cost = LEAST_COST + distance / (1 + URGENCY_WEIGHT * sphere->urgency * sphere->urgency);
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    uint32_t grade = (bits >> GRADE_SHIFT) - LOWEST_GRADE;
    return (uint16_t)(grade < GRADE_COUNT ? grade : GRADE_COUNT - 1);
}

/// Takes the first `wanted` of the sightings that the subscriber asks for and can see, with those
/// nearest to the crosshair and the camera first. They are in order to within 3% of their
/// distance, and it takes time in proportion to the number of sightings.
static void select_sightings(Surveyor *surveyor, const WorldMarks *marks,
                             const Subscriber *subscriber, size_t wanted) {
    Frustum view = frustum_of(subscriber);
    size_t count = marks->spheres.count;
    uint32_t next[GRADE_COUNT + 2] = {0};
    array_resize(&surveyor->grades, count);
    uint16_t *grades = surveyor->grades.items;
    for (size_t i = 0; i < count; i++) {
        const SightingSphere *sphere = &marks->spheres.items[i];
        grades[i] =
            sphere->shows & subscriber->interest.shows ? grade_of(&view, sphere) : GRADE_COUNT;
        next[grades[i] + 1]++;
    }
    for (size_t grade = 1; grade <= GRADE_COUNT; grade++) next[grade] += next[grade - 1];

    size_t kept = next[GRADE_COUNT] < wanted ? next[GRADE_COUNT] : wanted;
    array_resize(&surveyor->order, kept);
    for (size_t i = 0; i < count; i++)
        if (next[grades[i]] < kept) surveyor->order.items[next[grades[i]]++] = (uint32_t)i;
}

// ---- Editions, and their pace ----

#define BITS_PER_TICK(kbit_s) ((kbit_s)*1000.0f / TICKS_PER_SECOND)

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
    part->core = smaller(surveyor->core, surveyor->order.count);
    part->mark_total = world_marks_count(marks, shows);
    part->count = smaller(surveyor->order.count - surveyor->next, MAX_PAGE_SIGHTINGS);
    for (uint32_t i = 0; i < part->count; i++) {
        part->sightings[i] = marks->sightings.items[surveyor->order.items[surveyor->next + i]];
        part->sightings[i].shows &= shows;
    }
    return true;
}

void surveyor_note_sent(Surveyor *surveyor, int64_t now, uint32_t count, uint32_t bits) {
    if (count > 0) surveyor->mean_bits += ((float)bits / (float)count - surveyor->mean_bits) / 4;
    float rate = BITS_PER_TICK(surveyor->rounds < FAST_ROUNDS ? SENDING_KBIT_S : REPEATING_KBIT_S);
    surveyor->resume_at = fmax(surveyor->resume_at, (double)now - 1) + (double)((float)bits / rate);
    surveyor->next += count;
    if (surveyor->next < surveyor->order.count) return;
    surveyor->next = 0;
    surveyor->rounds++;
    surveyor->resume_at = fmax(surveyor->resume_at, (double)(now + REPEAT_TICKS));
}

void surveyor_free(Surveyor *surveyor) {
    array_free(&surveyor->order);
    array_free(&surveyor->grades);
}
