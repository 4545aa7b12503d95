#include "server/session/validator.h"

#include "common/protocol/acks.h"

/// s. The link may bunch up what the player spread out, by this much and by any silence besides.
#define SLACK 1.0

/// Clocks differ a little, and the camera's code rounds.
#define LENIENCE 1.05

static size_t ring_index(int64_t number) {
    return (uint64_t)number % MAX_PENDING_FIRES;
}

InputValidator validator_start(Pose camera, int64_t first_fire, Nanoseconds now) {
    double speed = LENIENCE * (double)CAMERA_MAX_SPEED;
    return (InputValidator){.camera = camera,
                            .travel = bucket_full(speed, speed * SLACK, now),
                            .cooldown = bucket_full(LENIENCE, SLACK, now),
                            .next_verdict = first_fire,
                            .next_fire = first_fire};
}

static void fill_with_slack(Bucket *bucket, Nanoseconds now) {
    bucket->depth = bucket->rate * (SLACK + time_to_seconds(now - bucket->filled_at));
    bucket_fill(bucket, now);
}

/// Returns whether the camera got all the way. The first pose may be anywhere.
static bool move_camera(InputValidator *validator, Pose claimed) {
    Vec3 from = validator->camera.position;
    double distance = validator->has_camera ? (double)vec3_distance(from, claimed.position) : 0;
    bool is_within_speed_limit = distance <= validator->travel.tokens;
    if (!is_within_speed_limit)
        claimed.position =
            vec3_lerp(from, claimed.position, (float)(validator->travel.tokens / distance));
    validator->travel.tokens = fmax(validator->travel.tokens - distance, 0);
    validator->camera = claimed;
    validator->has_camera = true;
    return is_within_speed_limit;
}

/// A shot must come from where the camera can have got to, after the last shot's cooldown.
static PendingFire validate_shot(InputValidator *validator, const Fire *fire,
                                 const ShotTunings *tunings) {
    PendingFire pending = {(ShotType)fire->type, camera_decode(&fire->camera), VERDICT_FIRED};
    if (!move_camera(validator, pending.camera))
        pending.verdict = VERDICT_TOO_FAR;
    else if (validator->cooldown.tokens < 0)
        pending.verdict = VERDICT_TOO_SOON;
    else
        validator->cooldown.tokens -=
            (double)shot_tuned(tunings, pending.type).cooldown_ticks / TICKS_PER_SECOND;
    return pending;
}

void validator_receive(InputValidator *validator, const ClientInput *input,
                       const ShotTunings *tunings, Nanoseconds now) {
    fill_with_slack(&validator->travel, now);
    fill_with_slack(&validator->cooldown, now);
    int64_t first = counter_expand(input->first_fire, validator->next_fire);
    for (uint32_t i = 0; i < input->fire_count; i++)
        if (first + i == validator->next_fire
            && validator->next_fire - validator->next_verdict < MAX_PENDING_FIRES)
            validator->pending[ring_index(validator->next_fire++)] =
                validate_shot(validator, &input->fires[i], tunings);
    if (input->has_camera) move_camera(validator, camera_decode(&input->camera));
}

bool validator_take_firing(InputValidator *validator, bool may_fire, Firing *firing) {
    while (validator->next_verdict < validator->next_fire) {
        int64_t number = validator->next_verdict++;
        const PendingFire *fire = &validator->pending[ring_index(number)];
        Verdict verdict = fire->verdict;
        if (verdict == VERDICT_FIRED && !may_fire) verdict = VERDICT_NOT_ALLOWED;
        validator->verdicts = validator->verdicts << 2 | verdict;
        if (verdict != VERDICT_FIRED) continue;
        firing->type = fire->type;
        firing->fire_id = (uint32_t)number;
        firing->camera = fire->camera;
        return true;
    }
    return false;
}
