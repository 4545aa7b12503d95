#include "server/session/controls.h"

#include "common/protocol/acks.h"

/// s. The link may bunch up what the player spread out, by this much and by any silence besides.
#define SLACK 1.0

/// Clocks differ a little, and the camera's code rounds.
#define LENIENCE 1.05

static size_t place_of(int64_t number) {
    return (uint64_t)number % MAX_PENDING_FIRES;
}

Controls controls_start(Pose camera, int64_t first_fire, Nanoseconds now) {
    double speed = LENIENCE * (double)CAMERA_MAX_SPEED;
    return (Controls){.camera = camera,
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
static bool move_camera(Controls *controls, Pose claimed) {
    Vec3 from = controls->camera.position;
    double distance = controls->has_camera ? (double)vec3_distance(from, claimed.position) : 0;
    bool is_in_reach = distance <= controls->travel.tokens;
    if (!is_in_reach)
        claimed.position =
            vec3_lerp(from, claimed.position, (float)(controls->travel.tokens / distance));
    controls->travel.tokens = fmax(controls->travel.tokens - distance, 0);
    controls->camera = claimed;
    controls->has_camera = true;
    return is_in_reach;
}

static PendingFire judge(Controls *controls, const Fire *fire) {
    PendingFire pending = {(ShotType)fire->type, camera_decode(&fire->camera), VERDICT_FIRED};
    if (!move_camera(controls, pending.camera))
        pending.verdict = VERDICT_TOO_FAR;
    else if (controls->cooldown.tokens < 0)
        pending.verdict = VERDICT_TOO_SOON;
    else
        controls->cooldown.tokens -=
            (double)shot_spec(pending.type)->cooldown_ticks / TICKS_PER_SECOND;
    return pending;
}

void controls_receive(Controls *controls, const Input *input, Nanoseconds now) {
    fill_with_slack(&controls->travel, now);
    fill_with_slack(&controls->cooldown, now);
    int64_t first = counter_expand(input->first_fire, controls->next_fire);
    for (uint32_t i = 0; i < input->fire_count; i++)
        if (first + i == controls->next_fire
            && controls->next_fire - controls->next_verdict < MAX_PENDING_FIRES)
            controls->pending[place_of(controls->next_fire++)] = judge(controls, &input->fires[i]);
    if (input->has_camera) move_camera(controls, camera_decode(&input->camera));
}

bool controls_take_firing(Controls *controls, bool world_has_room, Firing *firing) {
    while (controls->next_verdict < controls->next_fire) {
        int64_t number = controls->next_verdict++;
        const PendingFire *fire = &controls->pending[place_of(number)];
        Verdict verdict = fire->verdict;
        if (verdict == VERDICT_FIRED && !world_has_room) verdict = VERDICT_TOO_MANY_SHOTS;
        controls->verdicts = controls->verdicts << 2 | verdict;
        if (verdict != VERDICT_FIRED) continue;
        firing->type = fire->type;
        firing->fire_id = (uint32_t)number;
        firing->camera = fire->camera;
        return true;
    }
    return false;
}
