#include "client/session/session.h"

#include <string.h>

#include "client/session/reasons.h"
#include "client/session/view_clock.h"
#include "client/session/viewer.h"
#include "common/base/memory.h"
#include "common/protocol/acks.h"
#include "common/protocol/note_channel.h"

#define LEAST_FIRING_PACE 0.05  // so that a cooldown does not long outlast the overload

#define JOIN_INTERVAL (45 * MILLISECOND)
#define INPUT_INTERVAL (45 * MILLISECOND)  // every third frame at 60 Hz
#define IDLE_INPUT_INTERVAL (250 * MILLISECOND)
#define UPLINK_DEPTH_BYTES 350  // holds an input with every pending command

/// The mean level of its codes at which an update counts as fully saturated.
enum { SATURATED_LEVEL = 6 };

#define PROMPT_ACK_SATURATION 0.5
#define PROMPT_ACK_RESERVE 0.75  // of the uplink's bucket, which is kept for shots and notes

enum { TIMED_INPUTS = 64, QUEUED_IMPACTS = 128, MAX_IMPACT_LATENESS_TICKS = 30 };

struct ClientSession {
    ClientState state;
    uint32_t disconnect_reason;
    Identity identity;
    bool has_joined;
    Nanoseconds heard_at;  // or when it began to join

    // From the server.
    uint32_t player, worlds_seen;
    uint16_t world_number;  // the server's own
    Replica replica;
    ViewClock clock;
    int64_t first_counter;
    Acks received;
    Acks acks;           // of those, the ones that were not late
    int64_t acked_tick;  // of the newest update that an input has acknowledged
    Nanoseconds newest_update_at;
    int64_t timed_input;
    float round_trip, loss, pace, silence;

    // To the server.
    Bucket uplink;
    int64_t next_input;
    Nanoseconds sent_at, input_times[TIMED_INPUTS];
    bool has_news, is_urgent, has_camera;
    CameraCode camera;
    Lens lens;
    OwnShots own_shots;
    Nanoseconds ready_at;  // to fire

    Impact impacts[QUEUED_IMPACTS];  // a ring, in which they wait until the view reaches them
    uint64_t impacts_taken, impacts_added;
    NoteChannel notes;
    ClientRoster roster;
    Viewer viewer;

    Interest interest;
    Readings *readings;
    LinkHistory link;
};

ClientSession *client_session_create(const Identity *identity, Nanoseconds now) {
    ClientSession *session = memory_allocate(1, sizeof *session);
    session->heard_at = session->ready_at = session->link.began_at = now;
    session->sent_at = now - JOIN_INTERVAL;
    session->uplink = bucket_for_cap(UPLINK_KBIT_S, UPLINK_DEPTH_BYTES, now);
    if (identity) session->identity = *identity;
    session->identity.name = name_from(session->identity.name.text);
    session->pace = 1;
    session->readings = readings_create();
    session->lens = lens_default();
    return session;
}

void client_session_destroy(ClientSession *session) {
    if (!session) return;
    replica_destroy(&session->replica);
    viewer_free(&session->viewer);
    readings_destroy(session->readings);
    free(session);
}

// ---- Receiving ----

static void begin_playing(ClientSession *session, const Welcome *welcome) {
    session->state = CLIENT_PLAYING;
    session->has_joined = true;
    session->player = welcome->player;
    session->link.cap_kbit_s = welcome->kbit_s;
    session->next_input = welcome->first_counter;
    session->timed_input = session->next_input - 1;
    session->own_shots.first_pending = session->own_shots.next = welcome->first_counter;
}

static void receive_welcome(ClientSession *session, const Welcome *welcome, Nanoseconds now) {
    if (!session->has_joined)
        begin_playing(session, welcome);
    else if (counter_expand(welcome->world_number, session->world_number) <= session->world_number)
        return;
    session->world_number = welcome->world_number;
    session->worlds_seen++;
    session->is_urgent = true;  // the first input starts the updates
    session->has_camera = false;
    session->heard_at = session->newest_update_at = now;
    replica_begin_world(&session->replica, welcome);
    session->impacts_taken = session->impacts_added;
    own_shots_hide(&session->own_shots);
    readings_reset(session->readings);
    session->clock = view_clock_start((int64_t)welcome->tick, now);
    session->acked_tick = 0;
    session->first_counter = welcome->first_counter;
    // So that the last world's updates are taken for repeats.
    session->received = session->acks = (Acks){welcome->first_counter - 1, UINT32_MAX};
}

static void measure_round_trip(ClientSession *session, const Update *update, Nanoseconds now) {
    int64_t input = counter_expand(update->newest_input, session->next_input);
    if (input <= session->timed_input || input >= session->next_input
        || input < session->next_input - TIMED_INPUTS || update->held_ms == MAX_HELD_MS)
        return;
    session->timed_input = input;
    Nanoseconds sent_at = session->input_times[input % TIMED_INPUTS];
    float sample =
        float_max((float)time_to_seconds(now - sent_at - update->held_ms * MILLISECOND), 0);
    session->round_trip += (session->round_trip == 0 ? 1 : 0.1f) * (sample - session->round_trip);
}

static void count_as_received(ClientSession *session, int64_t sequence) {
    // An update counts as lost or not when it is 16 old, by when even a late one has come.
    int64_t newest = session->received.newest;
    for (int64_t each = newest + 1; each <= sequence && each <= newest + ACK_WINDOW; each++) {
        int64_t judged = each - ACK_WINDOW / 2;
        if (judged < session->first_counter) continue;
        session->loss += 0.02f * ((float)!acks_has(&session->received, judged) - session->loss);
    }
    acks_add(&session->received, sequence);
}

static void acknowledge(ClientSession *session, int64_t sequence, Nanoseconds now) {
    int64_t newest = session->acks.newest;
    // The sooner the server hears of a loss, the less of it is seen.
    if (sequence > newest + 1) session->is_urgent = true;
    if (sequence > newest) session->newest_update_at = now;
    acks_add(&session->acks, sequence);
    session->has_news = true;
}

/// The server makes its codes coarser as it runs short of room.
static double saturation_of(const Update *update) {
    uint32_t levels = 0;
    for (uint32_t i = 0; i < update->entry_count; i++) levels += update->entries[i].code.level;
    return levels == 0 ? 0 : fmin((double)levels / update->entry_count / SATURATED_LEVEL, 1);
}

static void queue_impacts(ClientSession *session, const Update *update, int64_t tick) {
    for (uint32_t age = 2; age-- > 0;)
        for (uint32_t i = 0; i < update->impact_count; i++)
            if (update->impacts[i].age == age)
                session->impacts[session->impacts_added++ % QUEUED_IMPACTS] =
                    impact_decode(&update->impacts[i], tick);
    if (session->impacts_added - session->impacts_taken > QUEUED_IMPACTS)
        session->impacts_taken = session->impacts_added - QUEUED_IMPACTS;
}

static void receive_update(ClientSession *session, const Update *update, Nanoseconds now) {
    int64_t sequence = counter_expand(update->sequence, session->acks.newest);
    int64_t tick = counter_expand(update->tick, session->clock.newest_tick);
    double view_tick = view_clock_tick(&session->clock, now);
    bool is_late = tick < session->acked_tick;
    if (!acks_is_new(&session->received, sequence)
        || !replica_apply(&session->replica, update, tick, view_tick, is_late))
        return;
    session->heard_at = now;
    session->pace = (float)update->pace / FULL_PACE;
    count_as_received(session, sequence);
    if (!is_late) acknowledge(session, sequence, now);
    measure_round_trip(session, update, now);
    double saturation = update->joint_count > 0 ? session->clock.saturation : saturation_of(update);
    view_clock_observe(&session->clock, tick, (double)session->pace, saturation, now);
    queue_impacts(session, update, tick);
    own_shots_receive(&session->own_shots, update, tick, view_tick);
}

static void receive_notes(ClientSession *session, const Notes *notes) {
    notes_receive(&session->notes, notes);
    for (const Note *note; (note = notes_take(&session->notes, notes));)
        client_roster_apply(&session->roster, note);
}

void client_session_receive(ClientSession *session, const uint8_t *bytes, size_t size,
                            Nanoseconds now) {
    session->link.bytes_down += size + MESSAGE_OVERHEAD_BYTES;
    Message message;
    if (!message_read(&message, bytes, size)) return;
    if (session->state != CLIENT_ENDED && message.kind == MESSAGE_WELCOME)
        receive_welcome(session, &message.welcome, now);
    else if (session->state == CLIENT_PLAYING && message_is_update(&message))
        receive_update(session, &message.update, now);
    else if (session->state == CLIENT_PLAYING && message.kind == MESSAGE_NOTES)
        receive_notes(session, &message.notes);
    else if (session->state == CLIENT_PLAYING && message.kind == MESSAGE_READINGS
             && message.readings.world_number == session->world_number)
        readings_take(session->readings, &message.readings.page);
}

void client_session_disconnected(ClientSession *session, uint32_t reason) {
    if (session->state == CLIENT_ENDED) return;
    session->state = CLIENT_ENDED;
    session->disconnect_reason = reason;
}

// ---- Sending ----

/// Returns false when the uplink's cap leaves no room for it yet.
static bool send_message(ClientSession *session, Message *message, Nanoseconds now,
                         Outbox *outbox) {
    bucket_fill(&session->uplink, now);
    if (!message_send(message, &session->uplink, 0, outbox)) return false;
    session->sent_at = now;
    return true;
}

/// On a saturated link it pays to acknowledge each update at once: the server then codes against
/// fresher baselines. That takes only what the uplink has to spare.
static bool is_ack_due(const ClientSession *session, Nanoseconds now) {
    Bucket uplink = session->uplink;
    bucket_fill(&uplink, now);
    return session->has_news && session->clock.saturation > PROMPT_ACK_SATURATION
           && uplink.tokens > PROMPT_ACK_RESERVE * uplink.depth;
}

static bool is_input_due(const ClientSession *session, Nanoseconds now) {
    bool awaits_verdict = session->own_shots.first_pending < session->own_shots.next;
    Nanoseconds interval =
        session->has_news || awaits_verdict ? INPUT_INTERVAL : IDLE_INPUT_INTERVAL;
    return session->is_urgent || now - session->sent_at >= interval || is_ack_due(session, now);
}

static void send_input(ClientSession *session, Nanoseconds now, Outbox *outbox) {
    Message message;
    message.kind = MESSAGE_INPUT;
    message.input = (ClientInput){.sequence = (uint16_t)session->next_input,
                                  .world_number = session->world_number,
                                  .newest_update = (uint16_t)session->acks.newest,
                                  .earlier_updates = session->acks.earlier,
                                  .held_ms = held_ms(now - session->newest_update_at),
                                  .has_camera = session->has_camera,
                                  .camera = session->camera,
                                  .lens = session->lens,
                                  .interest = session->interest};
    own_shots_list_pending(&session->own_shots, &message.input);
    if (!send_message(session, &message, now, outbox)) return;
    session->input_times[session->next_input++ % TIMED_INPUTS] = now;
    session->acked_tick = session->clock.newest_tick;
    session->has_news = session->is_urgent = false;
}

static void keep_history(ClientSession *session, const Outbox *outbox, size_t first_sent,
                         Nanoseconds now) {
    for (size_t i = first_sent; i < outbox->count; i++)
        session->link.bytes_up += outbox->items[i].size + MESSAGE_OVERHEAD_BYTES;
    LinkSample state = {.loss = session->loss,
                        .round_trip = session->round_trip,
                        .view_delay = (float)session->clock.delay / TICKS_PER_SECOND};
    link_history_advance(&session->link, state, now);
}

void client_session_update(ClientSession *session, Nanoseconds now, Outbox *outbox) {
    size_t first_sent = outbox->count;
    session->silence = (float)time_to_seconds(now - session->heard_at);
    int patience = session->has_joined ? SILENCE_TIMEOUT_SECONDS : CONNECT_TIMEOUT_SECONDS;
    if (now - session->heard_at >= patience * SECOND)
        client_session_disconnected(session, DISCONNECT_NONE);

    if (session->state == CLIENT_JOINING) {
        if (now - session->sent_at >= JOIN_INTERVAL)
            send_message(session, &(Message){.kind = MESSAGE_JOIN, .join = session->identity}, now,
                         outbox);
    } else if (session->state == CLIENT_PLAYING) {
        view_clock_steer(&session->clock, now);
        if (is_input_due(session, now)) send_input(session, now, outbox);
        NoteLink link = {0, &session->uplink, (Nanoseconds)((double)session->round_trip * SECOND)};
        if (notes_are_due(&session->notes, now)) notes_send(&session->notes, link, now, outbox);
    }
    keep_history(session, outbox, first_sent, now);
}

// ---- Playing ----

ClientState client_session_state(const ClientSession *session) {
    return session->state;
}

const char *client_session_ending(const ClientSession *session) {
    if (session->state != CLIENT_ENDED) return NULL;
    return reason_for_ending(session->disconnect_reason, session->has_joined);
}

uint32_t client_session_disconnect_reason(const ClientSession *session) {
    return session->disconnect_reason;
}

const WorldInfo *client_session_world(const ClientSession *session) {
    return session->has_joined ? &session->replica.world : NULL;
}

uint32_t client_session_world_number(const ClientSession *session) {
    return session->worlds_seen;
}

uint32_t client_session_player(const ClientSession *session) {
    return session->player;
}

void client_session_set_camera(ClientSession *session, Pose camera) {
    float squared = quat_dot(camera.orientation, camera.orientation);
    if (!session->has_joined || !vec3_is_finite(camera.position) || !isnormal(squared)) return;
    CameraCode code = camera_encode((Pose){camera.position, quat_normalise(camera.orientation)});
    if (!session->has_camera || memcmp(&code, &session->camera, sizeof code) != 0)
        session->has_news = true;
    session->has_camera = true;
    session->camera = code;
}

static uint32_t whole_degrees(float radians) {
    return (uint32_t)float_clamp(ceilf(radians * 180 / PI - 0.01f), 0, 90);
}

void client_session_set_lens(ClientSession *session, float field_of_view, float aspect) {
    float half = field_of_view / 2;
    session->lens = (Lens){whole_degrees(atanf(aspect * tanf(half))), whole_degrees(half)};
}

bool client_session_fire(ClientSession *session, ShotType type, Nanoseconds now) {
    if (session->state != CLIENT_PLAYING || now < session->ready_at
        || session->roster.round.phase != PHASE_PLAYING || session->roster.lab.is_recording)
        return false;
    if (!session->has_camera) client_session_set_camera(session, session->replica.world.start_view);
    double lead = session->clock.delay + (double)session->round_trip * session->clock.arrivals.rate;
    if (!own_shots_fire(&session->own_shots, (Fire){type, session->camera},
                        lab_time_is_normal(&session->roster.lab),
                        view_clock_tick(&session->clock, now), lead))
        return false;
    // Or a slow server would get more shots in each tick, and grow slower still.
    double ticks = shot_tuned(&session->replica.world.tunings, type).cooldown_ticks
                   / fmax((double)session->pace, LEAST_FIRING_PACE);
    session->ready_at = now + time_from_ticks(llround(ticks));
    session->is_urgent = true;
    return true;
}

float client_session_cooldown(const ClientSession *session, Nanoseconds now) {
    return now < session->ready_at ? (float)time_to_seconds(session->ready_at - now) : 0;
}

ClientStats client_session_stats(const ClientSession *session) {
    const OwnShots *shots = &session->own_shots;
    return (ClientStats){.shots_sent = shots->sent,
                         .shots_accepted = shots->accepted,
                         .shots_refused = shots->refused,
                         .last_refusal = reason_for_verdict(shots->last_refusal),
                         .round_trip = session->round_trip,
                         .view_delay = (float)session->clock.delay / TICKS_PER_SECOND,
                         .loss = session->loss,
                         .server_pace = session->pace,
                         .silence = session->silence};
}

// ---- Talking ----

static bool post(ClientSession *session, const Note *note) {
    if (session->state != CLIENT_PLAYING || !notes_have_room(&session->notes)) return false;
    notes_post(&session->notes, note);
    return true;
}

bool client_session_say(ClientSession *session, const char *text) {
    return post(session, &(Note){NOTE_SAY, .line = line_from(text)});
}

bool client_session_rename(ClientSession *session, const char *name) {
    return post(session, &(Note){NOTE_RENAME, .name = name_from(name)});
}

bool client_session_take_chat(ClientSession *session, ChatLine *line) {
    ClientRoster *roster = &session->roster;
    if (roster->lines_taken == roster->lines_heard) return false;
    *line = roster->lines[roster->lines_taken++ % KEPT_CHAT_LINES];
    return true;
}

const ClientRoster *client_session_roster(const ClientSession *session) {
    return &session->roster;
}

// ---- The lab ----

bool client_session_ask(ClientSession *session, const LabRequest *request) {
    return lab_request_is_valid(request)
           && post(session, &(Note){NOTE_REQUEST, .request = *request});
}

void client_session_set_interest(ClientSession *session, Interest interest) {
    Interest last = session->interest, next = interest_cleaned(interest);
    if (next.shows == last.shows && next.slot == last.slot) return;
    session->interest = next;
    readings_set_interest(session->readings, next);
    session->has_news = true;
}

const LabStatus *client_session_lab(const ClientSession *session) {
    return &session->roster.lab;
}

const LessonPart *client_session_lesson(const ClientSession *session) {
    return &session->roster.lesson;
}

const Readings *client_session_readings(const ClientSession *session) {
    return session->readings;
}

const Ghosts *client_session_ghosts(ClientSession *session, double tick) {
    if (session->has_joined) viewer_find_ghosts(&session->viewer, &session->replica, tick);
    return &session->viewer.ghosts;
}

const LinkHistory *client_session_link_history(const ClientSession *session) {
    return &session->link;
}

// ---- Drawing ----

double client_session_view_tick(const ClientSession *session, Nanoseconds now) {
    return view_clock_tick(&session->clock, now);
}

const View *client_session_view(ClientSession *session, double tick) {
    if (session->has_joined)
        viewer_update(&session->viewer, &session->replica, &session->own_shots, tick);
    return &session->viewer.view;
}

const ShapeTable *client_session_shapes(const ClientSession *session) {
    return &session->replica.shapes;
}

bool client_session_take_impact(ClientSession *session, double tick, Impact *impact) {
    while (session->impacts_taken < session->impacts_added) {
        *impact = session->impacts[session->impacts_taken % QUEUED_IMPACTS];
        if ((double)impact->tick > tick) return false;
        session->impacts_taken++;
        if (tick - (double)impact->tick <= MAX_IMPACT_LATENESS_TICKS) return true;
    }
    return false;
}

bool client_session_find_body(const ClientSession *session, uint32_t id, ViewBody *body) {
    const Replica *replica = &session->replica;
    if (id >= replica->body_end || !replica->bodies[id].is_known) return false;
    const ReceivedState *state = track_state(&replica->tracks[FIRST_BODY_SLOT + id], 0);
    *body = (ViewBody){id, received_pose(state), replica->bodies[id].desc};
    return state->motion.mode != MOTION_GONE;
}
