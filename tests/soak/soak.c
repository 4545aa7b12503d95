#include "tests/soak/soak.h"

#include <string.h>
#include <topple/bonds.h>

#include "common/base/memory.h"
#include "server/replication/shapes/catalogue.h"
#include "tests/soak/experiments.h"
#include "tests/soak/heap.h"

#define NEVER UINT64_MAX

enum {
    CALM_SECONDS = 12,  // for the last shots to end, and most of what they hit to settle
    BODIES_PER_CALM_SECOND = 1000,  // more, since a late joiner must be sent them all
    SHAPE_BYTES_PER_CALM_SECOND = 20000,
    SHORTEST_STORM_SECONDS = 3,
    LEARNING_CALMS = 4,  // that set the level of the heap
    // Bytes that the C library keeps for itself once it has been used, and for each thread.
    LIBRARY_HEAP = 16 << 10,
    THREAD_HEAP = 4 << 10,
};

/// Lists keep the room of their busiest moment, and a later storm may be busier. The server may
/// also still hold a few players who vanished just before the calm.
#define HEAP_HEADROOM 1.1
#define HEAP_SLACK 4e6  // bytes

static uint64_t ticks_of(uint64_t seconds) {
    return seconds * TICKS_PER_SECOND;
}

// ---- Worlds and rounds ----

/// Its tick passes 2^32, and so 2^16, within 20 s.
static void make_world(Soak *soak) {
    uint64_t first_tick = UINT32_MAX - random_below(&soak->random, 20 * TICKS_PER_SECOND);
    GameOptions options = {.threads = soak->config.threads, .first_tick = first_tick};
    Error error;
    if (!game_create(&soak->game, &soak->scene, options, &error))
        exit((int)error_report(&error, EXIT_STATUS_FAILED));
    world_watch_start(&soak->watch, &soak->game, &soak->scene);
    evidence_begin_world(&soak->evidence, soak->config.scene, &soak->game);
    lab_destroy(&soak->lab);
    lab_create(&soak->lab, &soak->game,
               (LiveOptions){.recorder = recorder_rewind_hooks(&soak->evidence.recorder)});
}

static void note_healing(Soak *soak) {
    for (uint32_t i = 0; i < MAX_PLAYERS; i++) soak->healing[i].may_be_stale = true;
}

static void reset_world(Soak *soak) {
    note_healing(soak);
    game_destroy(&soak->game);
    make_world(soak);
    sessions_change_world(soak->sessions, &soak->game, soak->now);
    soak->counts.resets++;
}

static uint64_t calm_ticks_for(const Game *game) {
    ShapeCatalogue catalogue = {0};
    shape_catalogue_follow(&catalogue, game);
    uint64_t shape_seconds = catalogue.bytes.count / SHAPE_BYTES_PER_CALM_SECOND;
    shape_catalogue_free(&catalogue);
    return ticks_of(CALM_SECONDS + game->body_count / BODIES_PER_CALM_SECOND + shape_seconds);
}

/// The last calm ends with the run. A run that is too short for one is all storm.
static void begin_round(Soak *soak) {
    static const double fire_rates[] = {2, 2, 0.2, 4};
    uint64_t tick = soak->findings.tick, left = soak->config.ticks - tick;
    uint64_t calm = soak->calm_ticks;
    uint64_t shortest = ticks_of(SHORTEST_STORM_SECONDS) + calm;
    uint64_t storm = ticks_of(15) + random_below(&soak->random, 45 * TICKS_PER_SECOND);
    if (left < storm + calm + shortest) storm = left < shortest ? left : left - calm;
    soak->calm_at = tick + storm;
    soak->judge_at = soak->calm_at + calm;
    soak->reset_at = NEVER;
    if (random_below(&soak->random, 3) > 0)
        soak->reset_at = tick + 1 + random_below(&soak->random, (uint32_t)storm);
    crowd_begin_storm(&soak->crowd, fire_rates[random_below(&soak->random, COUNT_OF(fire_rates))]);
}

static void open_server(Soak *soak) {
    soak->first_counter = (uint16_t)(UINT16_MAX - random_below(&soak->random, 40));
    soak->sessions = sessions_create(&soak->game, (SessionsConfig){
                                                      .max_players = MAX_PLAYERS,
                                                      .kbit_s = DEFAULT_BANDWIDTH_KBIT_S,
                                                      .first_counter = soak->first_counter,
                                                  });
    AdmissionConfig admission = {.password = CROWD_PASSWORD, .first_counter = soak->first_counter};
    soak->admission = admission_create(soak->sessions, &admission);
}

static bool load_scene(Soak *soak, Error *error) {
    const SceneText *text = soak->config.scene;
    return scene_parse_within(&soak->scene, text->name, text->text, text->size, MAX_BODIES, error);
}

Soak *soak_create(SoakConfig config, Error *error) {
    size_t heap_before = heap_in_use();
    Soak *soak = memory_allocate(1, sizeof *soak);
    soak->config = config;
    soak->heap_before = heap_before;
    soak->random.state = config.seed;
    soak->now = 1000 * SECOND;
    if (!load_scene(soak, error)) {
        free(soak);
        return NULL;
    }
    if (config.recordings
        && !evidence_open(&soak->evidence, config.recordings, config.seed, error)) {
        scene_free(&soak->scene);
        free(soak);
        return NULL;
    }
    make_world(soak);
    soak->calm_ticks = calm_ticks_for(&soak->game);
    open_server(soak);
    soak->crowd.admission = soak->admission;
    soak->crowd.findings = &soak->findings;
    soak->crowd.random.state = random_bits(&soak->random);
    soak->crowd.now = soak->now;
    crowd_start(&soak->crowd, config.players);
    begin_round(soak);
    return soak;
}

// ---- Checks ----

size_t soak_heap(const Soak *soak) {
    size_t others = soak->heap_before, heap = heap_in_use();
    for (size_t peer = 0; peer < COUNT_OF(soak->crowd.links); peer++)
        others += peer_link_heap(&soak->crowd.links[peer]);
    return heap > others ? heap - others : 0;
}

static void check_heap_level(Soak *soak) {
    SoakCounts *counts = &soak->counts;
    size_t heap = counts->last_heap = soak_heap(soak);
    if (counts->calms == 1) counts->first_heap = heap;
    if (heap > counts->peak_heap) counts->peak_heap = heap;
    if (counts->calms <= LEARNING_CALMS)
        soak->heap_level = counts->peak_heap;
    else if ((double)heap > HEAP_HEADROOM * (double)soak->heap_level + HEAP_SLACK)
        findings_add(&soak->findings, CHECK_MEMORY,
                     "the heap holds %zu kB at the end of a calm, and held at most %zu kB at the "
                     "first %d",
                     heap / 1000, soak->heap_level / 1000, LEARNING_CALMS);
}

static const View *view_of(const Soak *soak, const Guest *guest) {
    return client_session_view(guest->session, client_session_view_tick(guest->session, soak->now));
}

static void judge_calm(Soak *soak) {
    Crowd *crowd = &soak->crowd;
    Findings *findings = &soak->findings;
    const Guest *end = crowd->guests + crowd->guest_count;
    memset(soak->attendance.is_live, 0, sizeof soak->attendance.is_live);
    for (const Guest *guest = crowd->guests; guest < end; guest++)
        if (guest_is_playing(guest))
            soak->attendance.is_live[client_session_player(guest->session)] = true;

    for (const Guest *guest = crowd->guests; guest < end; guest++) {
        const char *name = guest->identity.name.text;
        if (!guest_is_playing(guest)) {
            findings_add(findings, CHECK_CONNECTION, "%s cannot join over a sound link", name);
            continue;
        }
        const View *view = view_of(soak, guest);
        view_check_finite(view, name, findings);
        soak->healing[guest - crowd->guests].may_be_stale = false;
        soak->counts.members_compared += view_check_pieces(view, name, &soak->game, findings);
        view_check_players(view, name, client_session_player(guest->session), &soak->attendance,
                           findings);
        soak->counts.poses_compared +=
            view_check_convergence(view, name, &soak->game, &soak->watch, findings);
        peer_link_check_shots(&crowd->links[guest->peer], client_session_stats(guest->session),
                              true, findings);
    }
    soak->counts.calms++;
    check_heap_level(soak);
}

/// A view costs about as much as all else that a client does, so the guests take turns.
static void check_one_view(Soak *soak) {
    if (soak->crowd.guest_count == 0) return;
    size_t turn = soak->findings.tick % soak->crowd.guest_count;
    const Guest *guest = &soak->crowd.guests[turn];
    if (!guest_is_playing(guest) || guest->is_stalled) return;
    const View *view = view_of(soak, guest);
    const char *name = guest->identity.name.text;
    view_check_finite(view, name, &soak->findings);
    if (!soak->healing[turn].may_be_stale)
        soak->counts.members_compared +=
            view_check_pieces(view, name, &soak->game, &soak->findings);
}

static void note_new_worlds(Soak *soak) {
    for (uint32_t i = 0; i < soak->crowd.guest_count; i++) {
        const ClientSession *session = soak->crowd.guests[i].session;
        uint32_t number = session ? client_session_world_number(session) : 0;
        if (number != soak->healing[i].world_number) soak->healing[i] = (Healing){number, false};
    }
}

static void count_shot(Soak *soak, const Firing *firing) {
    PlayerInfo owner;
    if (firing->owner == NO_PLAYER) return;
    soak->counts.shots_fired++;
    if (sessions_player(soak->sessions, firing->owner, &owner))
        peer_link_note_shot(&soak->crowd.links[owner.peer], firing->fire_id - soak->first_counter,
                            &soak->findings);
    else
        findings_add(&soak->findings, CHECK_SHOTS, "a shot was fired for nobody");
}

/// The lab fires shots again, so with it they are counted on their way in.
static void count_shots(Soak *soak) {
    const Game *game = &soak->game;
    for (size_t i = 0; soak->config.uses_lab && i < soak->commands.count; i++)
        count_shot(soak, &soak->commands.items[i].fire);
    for (size_t i = 0; !soak->config.uses_lab && i < game->entities.spawned.count; i++)
        count_shot(soak, &game_shot(game, game->entities.spawned.items[i])->firing);
}

static void take_attendance(Soak *soak) {
    for (SessionEvent event; sessions_take_event(soak->sessions, &event);)
        if (!soak->crowd.is_calm)
            soak->counts.lab_requests += experiments_follow(&soak->lab, &event);
    for (uint32_t id = 0; id < MAX_PLAYERS; id++) {
        PlayerInfo player;
        if (!sessions_player(soak->sessions, id, &player)) continue;
        soak->attendance.seen[id] = soak->findings.tick;
        soak->crowd.links[player.peer].has_joined = true;
    }
}

// ---- Running ----

bool soak_is_over(const Soak *soak) {
    return soak->findings.tick == soak->config.ticks || soak->findings.count > 0;
}

/// In a calm the lab is left alone, so that time runs and the history is freed.
static TickResult run_world(Soak *soak) {
    Lab *lab = &soak->lab;
    bool is_used = soak->config.uses_lab && !soak->crowd.is_calm;
    experiments_move_hands(lab, soak->sessions);
    array_clear(&soak->commands);
    sessions_take_commands(soak->sessions, &soak->game, &soak->commands);
    Audience audience = {is_used, is_used, is_used, is_used};
    size_t bonds = tp_world_bond_count(soak->game.world);
    TimelineTick tick = timeline_advance(&lab->live.timeline, audience, &soak->commands);
    if (tp_world_bond_count(soak->game.world) > bonds) note_healing(soak);
    TickResult tick_result = tick.result;

    LabStatus status = {.is_open_to_all = soak->config.uses_lab};
    time_control_fill_status(&lab->live.control, &status);
    sessions_set_lab(soak->sessions, &status);
    if (tick.is_new_step) evidence_tick(&soak->evidence, &soak->game, &lab->live.new_step);
    if (tick_result.change == TICK_STEPPED)
        world_watch_step(&soak->watch, &soak->game, &soak->findings);
    if (tick_result.change == TICK_JUMPED) world_watch_jump(&soak->watch, &soak->game);
    count_shots(soak);
    return tick_result;
}

void soak_tick(Soak *soak) {
    if (soak->findings.tick == soak->judge_at) begin_round(soak);
    if (soak->findings.tick == soak->calm_at) {
        crowd_begin_calm(&soak->crowd);
        experiments_end(&soak->lab);
    }
    if (++soak->findings.tick == soak->reset_at) reset_world(soak);
    soak->now += time_from_ticks(1) + 1;  // rounded up, so that 60 are a full second

    crowd_arrive(&soak->crowd, soak->now, &soak->outbox);
    admission_update(soak->admission, soak->now, &soak->outbox);
    TickResult tick_result = run_world(soak);
    if (findings_of(&soak->findings, CHECK_FINITE)) return;  // it cannot be replicated
    sessions_begin_replication(soak->sessions, &tick_result, soak->now, &soak->outbox);
    sessions_build_updates(soak->sessions, 0, &soak->outbox);
    admission_encrypt(soak->admission, &soak->outbox);
    take_attendance(soak);
    crowd_transmit(&soak->crowd, &soak->outbox);
    if (soak->config.uses_lab && !soak->crowd.is_calm)
        experiments_ask(&soak->crowd, &soak->game, &soak->random);
    crowd_play(&soak->crowd);

    note_new_worlds(soak);
    check_one_view(soak);
    if (soak->findings.tick == soak->judge_at) judge_calm(soak);
}

void soak_finish(Soak *soak, SoakResult *result) {
    *result = (SoakResult){.findings = soak->findings,
                           .hash = game_hash(&soak->game),
                           .counts = soak->counts,
                           .crowd = soak->crowd.counts};
    Evidence evidence = soak->evidence;
    size_t before = soak->heap_before;
    size_t slack = LIBRARY_HEAP + THREAD_HEAP * (size_t)soak->game.threads;
    evidence_close(&evidence, &soak->game);
    crowd_free(&soak->crowd);
    admission_destroy(soak->admission);
    sessions_destroy(soak->sessions);
    lab_destroy(&soak->lab);
    game_destroy(&soak->game);
    world_watch_free(&soak->watch);
    scene_free(&soak->scene);
    array_free(&soak->commands);
    array_free(&soak->outbox);
    free(soak);

    size_t after = heap_in_use();
    if (after > before + slack)
        findings_add(&result->findings, CHECK_MEMORY,
                     "%zu bytes were never freed, of which the C library explains %zu",
                     after - before, slack);
    if (result->findings.count == 0) evidence_discard(&evidence);
    memcpy(result->recording, evidence.path, sizeof evidence.path);
}
