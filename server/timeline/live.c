#include "server/timeline/live.h"

enum {
    MAX_WAITING = MAX_SHOTS + MAX_CHANGES_PER_STEP,  // for a seek can be kept up for ever
    SEEK_STEPS_WITHOUT_CLOCK = 16,
};

static uint64_t read_clock(const LiveTimeline *live) {
    return live->clock ? live->clock() : 0;
}

static LabTime time_of(const LiveTimeline *live) {
    uint64_t start = live->game->first_tick, tick = live->game->tick - start;
    if (!history_has_started(&live->history)) return (LabTime){tick, tick, tick};
    return (LabTime){tick, live->history.first - start, live->history.last - start};
}

/// At the furthest tick, so that its next step is a new one.
static bool is_at_head(const LiveTimeline *live) {
    return !history_has_started(&live->history) || live->game->tick == live->history.last;
}

/// As opposed to seeking beyond it, by new steps.
static bool is_seeking_in_history(const LiveTimeline *live) {
    return live->control.is_seeking
           && !(is_at_head(live) && live->control.goal > time_of(live).tick);
}

static void control(LiveTimeline *live, LabRequest request) {
    time_control_request(&live->control, &request, time_of(live), REWIND_TICKS);
    if (request.kind == LAB_PLAY) live->is_paused_by_lesson = false;
}

// ---- Lessons ----

static bool is_on_cue(const LiveTimeline *live) {
    return live->cue && live->cue->tick == time_of(live).tick;
}

/// After a jump it takes up the speed that the lesson had there, and does not pause.
static void find_cue(LiveTimeline *live, bool has_jumped) {
    if (!live->has_lesson) return;
    const Lesson *lesson = &live->game->lesson;
    const LessonCue *before = live->cue;
    live->cue = lesson_cue_at(lesson, time_of(live).tick);
    live->is_cue_due = !has_jumped && is_on_cue(live);
    if (!has_jumped || live->cue == before) return;
    LabRequest slow = {LAB_SLOW, .slowness = 1};
    for (const LessonCue *cue = lesson->cues; live->cue && cue <= live->cue; cue++)
        if (cue->slowness > 0) slow.slowness = cue->slowness;
    control(live, slow);
}

/// It waits until slow motion has shown all of the step that led here.
static void apply_cue(LiveTimeline *live) {
    if (!live->is_cue_due || live->control.waits > 0) return;
    live->is_cue_due = false;
    if (live->cue->slowness > 0)
        control(live, (LabRequest){LAB_SLOW, .slowness = live->cue->slowness});
    if (!live->cue->pauses) return;
    control(live, (LabRequest){.kind = LAB_PAUSE});
    live->is_paused_by_lesson = true;
}

// ---- Commands ----

static void find_settings(const GameCommands *commands, WorldSettings *settings) {
    for (size_t i = 0; i < commands->count; i++)
        if (commands->items[i].kind == GAME_COMMAND_SET_WORLD_SETTINGS)
            *settings = commands->items[i].world_settings;
}

/// With any change that has yet to reach the game.
static WorldSettings settings_of(const LiveTimeline *live) {
    WorldSettings settings = live->game->world_settings;
    if (is_at_head(live)) find_settings(&live->newest, &settings);
    find_settings(&live->waiting, &settings);
    return settings;
}

static void add_settings(LiveTimeline *live, WorldSettings settings) {
    array_push(&live->newest,
               (GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = settings});
}

/// The tick that is shown is now the furthest. A lesson's change of the world settings is a command
/// like any other, so a recording has it too.
static void begin_newest(LiveTimeline *live) {
    array_clear(&live->newest);
    live->applied = 0;
    if (!is_on_cue(live) || live->cue->iterations == 0) return;
    WorldSettings settings = live->game->world_settings;
    settings.iterations = live->cue->iterations;
    add_settings(live, settings);
}

static void discard_future(LiveTimeline *live) {
    if (is_at_head(live)) return;
    uint64_t ticks = live->history.last - live->game->tick;
    history_cut(&live->history, live->game->tick);
    begin_newest(live);
    const RewindHooks *recorder = &live->options.recorder;
    if (recorder->did_rewind) recorder->did_rewind(recorder->context, live->game, ticks);
}

/// Gives the waiting commands to the tick that is shown.
static void commit_waiting(LiveTimeline *live) {
    if (live->waiting.count > 0) discard_future(live);
    for (size_t i = 0; i < live->waiting.count; i++) {
        size_t count = live->newest.count - live->applied;
        live->experiments.will_commit(live->experiments.context, &live->waiting.items[i],
                                      count > 0 ? &live->newest.items[live->applied] : NULL, count);
        array_push(&live->newest, live->waiting.items[i]);
    }
    array_clear(&live->waiting);
}

/// Unless a seek is about to leave this tick, it gets the waiting commands, and a retake is over.
static void commit_if_arrived(LiveTimeline *live) {
    if (is_seeking_in_history(live)) return;
    commit_waiting(live);
    if (!live->is_retaking) return;
    live->is_retaking = false;
    WorldSettings settings = settings_of(live);
    if (!world_settings_are_equal(&settings, &live->retake_settings))
        add_settings(live, live->retake_settings);
}

static bool apply_newest(LiveTimeline *live) {
    if (live->applied == live->newest.count) return false;
    while (live->applied < live->newest.count)
        game_apply(live->game, &live->newest.items[live->applied++]);
    return true;
}

void live_submit(LiveTimeline *live, GameCommand command) {
    if (live->waiting.count < MAX_WAITING) array_push(&live->waiting, command);
}

static void submit_all(LiveTimeline *live, const GameCommands *commands) {
    for (size_t i = 0; commands && i < commands->count; i++) live_submit(live, commands->items[i]);
}

size_t live_count_pending(const LiveTimeline *live, GameCommandKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < live->waiting.count; i++) count += live->waiting.items[i].kind == kind;
    for (size_t i = live->applied; is_at_head(live) && i < live->newest.count; i++)
        count += live->newest.items[i].kind == kind;
    return count;
}

const GameCommands *live_commands_at(LiveTimeline *live, uint64_t tick) {
    if (tick == time_of(live).last) return &live->newest;
    return history_commands(&live->history, live->game->first_tick + tick);
}

static void cancel_retake(LiveTimeline *live) {
    if (live->is_retaking) array_clear(&live->waiting);
    live->is_retaking = false;
}

void live_retake(LiveTimeline *live, uint64_t tick) {
    if (!live->is_retaking) live->retake_settings = settings_of(live);
    cancel_retake(live);
    if (tick < time_of(live).last) submit_all(live, live_commands_at(live, tick));
    live->is_retaking = true;
    control(live, (LabRequest){LAB_SEEK, .tick = tick});
    control(live, (LabRequest){.kind = LAB_PLAY});
}

// ---- Advancing ----

static void hold_recorder(LiveTimeline *live) {
    const RewindHooks *recorder = &live->options.recorder;
    if (recorder->will_leave_latest) recorder->will_leave_latest(recorder->context, live->game);
}

static TickChange step(LiveTimeline *live) {
    live->experiments.will_step(live->experiments.context);
    commit_waiting(live);
    live->has_new_step = is_at_head(live);
    uint64_t start = read_clock(live);
    if (live->has_new_step) apply_newest(live);
    game_step(live->game,
              live->has_new_step ? NULL : history_commands(&live->history, live->game->tick));
    live->step_time = read_clock(live) - start;
    find_cue(live, false);
    if (!live->has_new_step) return TICK_STEPPED;

    GameCommands spare = live->new_step;
    live->new_step = live->newest;
    live->newest = spare;
    begin_newest(live);
    if (history_has_started(&live->history))
        history_add_step(&live->history, live->game, &live->new_step);
    return TICK_STEPPED;
}

/// Leaves the game as it is until the history has got there.
static TickChange jump(LiveTimeline *live, uint64_t tick) {
    hold_recorder(live);
    SeekSlice slice = seek_slice_begin(live->clock, SEEK_STEPS_WITHOUT_CLOCK);
    while (!history_seek(&live->history, live->game, live->game->first_tick + tick))
        if (seek_slice_is_over(&slice)) return TICK_STILL;
    live->applied = 0;
    live->experiments.did_seek(live->experiments.context);
    find_cue(live, true);
    return TICK_JUMPED;
}

/// One tick forward is shown as a step, and not as a jump. What lies beyond the history is stepped
/// at the usual speed, so that all of it is seen.
static TickChange seek(LiveTimeline *live) {
    LabTime time = time_of(live);
    uint64_t goal = live->control.goal;
    if (goal == time.tick + 1 && live->waiting.count == 0) live->control.is_seeking = false;
    TickChange change =
        is_seeking_in_history(live) ? jump(live, goal < time.last ? goal : time.last) : step(live);
    if (time_of(live).tick == goal) live->control.is_seeking = false;
    return change;
}

/// In a pause, commands take effect without a step.
static TickChange stand_still(LiveTimeline *live) {
    if (!live->control.is_paused) return TICK_STILL;
    hold_recorder(live);
    return is_at_head(live) && apply_newest(live) ? TICK_JUMPED : TICK_STILL;
}

/// Ends a pause or slow motion that nobody else could, and starts or drops the history.
static void suit_audience(LiveTimeline *live, Audience audience) {
    TimeControl *control = &live->control;
    live->is_awaiting_audience = live->has_lesson && !audience.is_anyone_here;
    if (!audience.can_end_pause && !live->is_paused_by_lesson) control->is_paused = false;
    if (!audience.can_end_pause && !live->has_lesson) control->slowness = control->waits = 0;

    if (!history_has_started(&live->history)) {
        if (audience.wants_history && !live->game->is_tick_open)
            history_start(&live->history, live->game, LIVE_CHECKPOINT_SPACING);
    } else if (!audience.wants_history && is_at_head(live) && !control->is_seeking) {
        history_free(&live->history);
    }
}

static TimelineTick advance(Timeline *timeline, Audience audience, const GameCommands *shots) {
    LiveTimeline *live = (LiveTimeline *)timeline;
    live->has_new_step = false;
    suit_audience(live, audience);
    submit_all(live, shots);
    apply_cue(live);
    commit_if_arrived(live);

    TickResult result = {.game = live->game};
    if (live->control.is_seeking)
        result.change = seek(live);
    else if (!live->is_awaiting_audience && time_control_tick(&live->control))
        result.change = step(live);
    else
        result.change = stand_still(live);

    time_control_fill_result(&live->control, &result);
    if (live->is_awaiting_audience) result.speed = 0;
    result.time = time_of(live);
    result.step_time = live->step_time;
    return (TimelineTick){result, .is_new_step = live->has_new_step};
}

// ---- The rest of the interface ----

static bool request(Timeline *timeline, const LabAction *action, Error *refusal) {
    LiveTimeline *live = (LiveTimeline *)timeline;
    LabRequestKind kind = action->request.kind;
    commit_if_arrived(live);
    if (!lab_request_is_about_time(kind))
        return live->experiments.request(live->experiments.context, action, refusal);

    LabTime time = time_of(live);
    if (kind == LAB_STEP && action->request.ticks < 0 && time.tick == time.first
        && !live->control.is_seeking)
        return error_fail(refusal, history_has_started(&live->history)
                                       ? "the history goes no further back"
                                       : "no history has been kept so far; it begins now");
    if (kind == LAB_STEP || kind == LAB_SEEK) cancel_retake(live);
    control(live, action->request);
    return true;
}

static TimelineStatus status(const Timeline *timeline) {
    static const LessonPart no_lesson;
    const LiveTimeline *live = (const LiveTimeline *)timeline;
    TimelineStatus result = {.game = live->game,
                             .scene_name = live->options.scene_name,
                             .time = time_of(live),
                             .lab.world_settings = settings_of(live),
                             .lesson = live->cue ? &live->cue->part : &no_lesson,
                             .is_paused_by_lesson = live->is_paused_by_lesson,
                             .is_waiting = live->is_awaiting_audience};
    time_control_fill_status(&live->control, &result.lab);
    return result;
}

void live_create(LiveTimeline *live, Game *game, LiveOptions options, ExperimentHooks experiments) {
    *live = (LiveTimeline){.timeline = {advance, request, status},
                           .game = game,
                           .options = options,
                           .experiments = experiments,
                           .clock = tp_world_get_def(game->world).clock,
                           .has_lesson = options.runs_lesson && game->lesson.count > 0};
    find_cue(live, false);
    begin_newest(live);
}

void live_destroy(LiveTimeline *live) {
    history_free(&live->history);
    array_free(&live->new_step);
    array_free(&live->waiting);
    array_free(&live->newest);
    *live = (LiveTimeline){0};
}
