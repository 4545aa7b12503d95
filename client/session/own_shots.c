#include "client/session/own_shots.h"

#include "common/protocol/acks.h"

#define HANDOVER_TICKS 6.0     // from the prediction to the server's shot
#define INTRODUCTION_TICKS 60  // for an accepted shot to show up; otherwise it ended at once

#define OWN_ID_BIT 0x80000000U

static size_t place_of(int64_t number) {
    return (uint64_t)number % OWN_SHOT_LIMIT;
}

void own_shots_hide(OwnShots *shots) {
    for (size_t i = 0; i < OWN_SHOT_LIMIT; i++) shots->ring[i].is_shown = false;
}

bool own_shots_fire(OwnShots *shots, Fire fire, bool is_shown, double view_tick,
                    double expected_lead) {
    if (shots->next - shots->first_pending == MAX_PENDING_FIRES) return false;
    shots->ring[place_of(shots->next++)] = (OwnShot){.fire = fire,
                                                     .is_shown = is_shown,
                                                     .click_tick = view_tick,
                                                     .expected_lead = expected_lead,
                                                     .last_tick = view_tick + SHOT_LIFETIME_TICKS};
    shots->sent++;
    return true;
}

static bool is_in_its_slot(const OwnShot *shot, const Replica *replica) {
    return replica->shots[shot->slot - FIRST_SHOT_SLOT].birth_tick == shot->birth_tick;
}

bool own_shots_cover(const OwnShots *shots, const Replica *replica, uint32_t slot) {
    for (const OwnShot *shot = shots->ring; shot < shots->ring + OWN_SHOT_LIMIT; shot++)
        if (shot->is_shown && shot->is_matched && shot->slot == slot
            && is_in_its_slot(shot, replica))
            return true;
    return false;
}

void own_shots_list_pending(const OwnShots *shots, ClientInput *input) {
    input->first_fire = (uint16_t)shots->first_pending;
    input->fire_count = 0;
    for (int64_t number = shots->first_pending; number < shots->next; number++)
        input->fires[input->fire_count++] = shots->ring[place_of(number)].fire;
}

static void take_verdicts(OwnShots *shots, const Update *update, double view_tick) {
    int64_t judged = counter_expand(update->next_verdict, shots->first_pending);
    if (judged > shots->next) return;
    for (; shots->first_pending < judged; shots->first_pending++) {
        OwnShot *shot = &shots->ring[place_of(shots->first_pending)];
        Verdict verdict =
            (Verdict)(update->verdicts >> 2 * (judged - 1 - shots->first_pending) & 3);
        if (verdict == VERDICT_FIRED) {
            shots->accepted++;
            shot->last_tick = fmin(shot->last_tick, view_tick + INTRODUCTION_TICKS);
        } else {
            shots->refused++;
            shots->last_refusal = verdict;
            shot->is_shown = false;
        }
    }
}

static void match(OwnShots *shots, const Entry *entry, int64_t tick, double view_tick) {
    int64_t number = counter_expand(entry->shot.fire, shots->next);
    if (number >= shots->first_pending || number < shots->next - OWN_SHOT_LIMIT) return;
    OwnShot *shot = &shots->ring[place_of(number)];
    if (shot->is_matched) return;
    shot->is_matched = true;
    shot->slot = entry->slot;
    shot->birth_tick = tick - entry->shot.age;
    shot->match_tick = view_tick;
    if (view_tick >= shot->last_tick) shot->is_shown = false;  // nothing is left to hand over
}

void own_shots_receive(OwnShots *shots, const Update *update, int64_t tick, double view_tick) {
    take_verdicts(shots, update, view_tick);
    for (uint32_t i = update->piece_count;
         i < update->entry_count && !slot_is_body(update->entries[i].slot); i++) {
        const Entry *entry = &update->entries[i];
        if (entry->kind == ENTRY_INTRODUCTION && entry->shot.is_own)
            match(shots, entry, tick, view_tick);
    }
}

/// From 0 to 1 as `fraction` is, but starting and ending gently.
static double smooth_step(double fraction) {
    if (fraction <= 0) return 0;
    return fraction >= 1 ? 1 : fraction * fraction * (3 - 2 * fraction);
}

/// A shot leaves at the click, `lead` ticks before the view reaches its firing on the server. It
/// gives that lead back by flying slower for a moment, never below half speed, so that it meets
/// the bodies when they are drawn being hit.
static double eased_age(double since_click, double lead) {
    return since_click - lead * smooth_step(since_click / (3 * fmax(fabs(lead), 1)));
}

static ShotSpec spec_of(const OwnShot *shot, const Replica *replica) {
    return shot_tuned(&replica->world.tunings, (ShotType)shot->fire.type);
}

static Vec3 predict(const OwnShot *shot, const Replica *replica, double age) {
    ShotSpec spec = spec_of(shot, replica);
    return shot_position_after(&spec, camera_decode(&shot->fire.camera), (float)age);
}

/// Where the server's shot is, or the prediction until the first state of it.
static bool follow_server(const OwnShot *shot, const Replica *replica, double tick,
                          Vec3 *position) {
    double birth = (double)shot->birth_tick;
    double age = eased_age(fmax(tick - shot->click_tick, 0), birth - shot->click_tick);
    if (replica_shot_at(replica, shot->slot, birth + age, birth + age - tick, position))
        return true;
    const ReceivedState *state =
        track_state_by(&replica->tracks[shot->slot], (int64_t)floor(birth + age));
    if ((state && state->tick >= shot->birth_tick) || age >= SHOT_LIFETIME_TICKS) return false;
    *position = predict(shot, replica, age);
    return true;
}

static bool has_ended(const OwnShot *shot, const Replica *replica, double tick) {
    if (!shot->is_matched) return tick >= shot->last_tick;
    return !is_in_its_slot(shot, replica) || replica_shot_is_removed(replica, shot->slot, tick);
}

static bool locate(const OwnShot *shot, const Replica *replica, double tick, Vec3 *position) {
    if (!shot->is_shown || has_ended(shot, replica, tick)) return false;
    double since_click = fmin(fmax(tick - shot->click_tick, 0), 2 * SHOT_LIFETIME_TICKS);
    *position = predict(shot, replica, eased_age(since_click, shot->expected_lead));
    if (!shot->is_matched) return true;
    Vec3 served;
    if (!follow_server(shot, replica, tick, &served)) return false;
    float share = (float)smooth_step((tick - shot->match_tick) / HANDOVER_TICKS);
    *position = vec3_lerp(served, *position, 1 - share);
    return true;
}

size_t own_shots_view(const OwnShots *shots, const Replica *replica, double tick, ViewShot *out) {
    size_t count = 0;
    for (int64_t number = shots->next - OWN_SHOT_LIMIT; number < shots->next; number++) {
        const OwnShot *shot = &shots->ring[place_of(number)];
        Vec3 position;
        if (locate(shot, replica, tick, &position))
            out[count++] = (ViewShot){(uint32_t)number | OWN_ID_BIT,
                                      (ShotType)shot->fire.type,
                                      position,
                                      true,
                                      shot->is_matched ? shot->slot : NO_SLOT,
                                      spec_of(shot, replica).radius};
    }
    return count;
}
