#include "server/lab/lab.h"

#include "server/lab/placement.h"

/// A seek can be kept up for ever, and shots wait for its end.
enum { MAX_WAITING = MAX_SHOTS + MAX_CHANGES_PER_STEP };

static uint64_t read_clock(const Lab *lab) {
    return lab->clock ? lab->clock() : 0;
}

LabTime lab_time(const Lab *lab) {
    uint64_t start = lab->game->first_tick, tick = lab->game->tick - start;
    if (!history_has_started(&lab->history)) return (LabTime){tick, tick, tick};
    return (LabTime){tick, lab->history.first - start, lab->history.last - start};
}

static bool is_at_head(const Lab *lab) {
    return !history_has_started(&lab->history) || lab->game->tick == lab->history.last;
}

/// Whether it is seeking other than by new steps.
static bool is_travelling(const Lab *lab) {
    return lab->control.is_seeking && !(is_at_head(lab) && lab->control.goal > lab_time(lab).tick);
}

static void find_world_settings(const GameCommands *commands, WorldSettings *world_settings) {
    for (size_t i = 0; i < commands->count; i++)
        if (commands->items[i].kind == GAME_COMMAND_SET_WORLD_SETTINGS)
            *world_settings = commands->items[i].world_settings;
}

WorldSettings lab_world_settings(const Lab *lab) {
    WorldSettings world_settings = lab->game->world_settings;
    if (is_at_head(lab)) find_world_settings(&lab->newest, &world_settings);
    find_world_settings(&lab->waiting, &world_settings);
    return world_settings;
}

// ---- Lessons ----

const LessonPart *lab_lesson_part(const Lab *lab) {
    static const LessonPart none;
    return lab->cue ? &lab->cue->part : &none;
}

static bool is_on_cue(const Lab *lab) {
    return lab->cue && lab->cue->tick == lab_time(lab).tick;
}

/// After a jump it takes up the speed that the lesson had there, and does not pause.
static void follow_lesson(Lab *lab, bool has_jumped) {
    if (!lab->is_teaching) return;
    const Lesson *lesson = &lab->game->lesson;
    const LessonCue *before = lab->cue;
    lab->cue = lesson_cue_at(lesson, lab_time(lab).tick);
    lab->is_cue_due = !has_jumped && is_on_cue(lab);
    if (!has_jumped || lab->cue == before) return;
    LabRequest slow = {LAB_SLOW, .slowness = 1};
    for (const LessonCue *cue = lesson->cues; lab->cue && cue <= lab->cue; cue++)
        if (cue->slowness > 0) slow.slowness = cue->slowness;
    time_control_request(&lab->control, &slow, lab_time(lab), 0);
}

/// It waits until slow motion has shown all of the step that led here.
static void heed_cue(Lab *lab) {
    if (!lab->is_cue_due || lab->control.waits > 0) return;
    lab->is_cue_due = false;
    if (lab->cue->slowness > 0)
        time_control_request(&lab->control, &(LabRequest){LAB_SLOW, .slowness = lab->cue->slowness},
                             lab_time(lab), 0);
    if (!lab->cue->pauses) return;
    time_control_request(&lab->control, &(LabRequest){.kind = LAB_PAUSE}, lab_time(lab), 0);
    lab->is_paused_by_lesson = true;
}

// ---- Commands ----

/// The tick that is shown is now the furthest. A lesson's change of the laws is a command like any
/// other, so a recording has it too.
static void begin_newest(Lab *lab) {
    array_clear(&lab->newest);
    lab->applied = 0;
    if (!is_on_cue(lab) || lab->cue->iterations == 0) return;
    GameCommand command = {GAME_COMMAND_SET_WORLD_SETTINGS,
                           .world_settings = lab->game->world_settings};
    command.world_settings.iterations = lab->cue->iterations;
    array_push(&lab->newest, command);
}

static void end_future(Lab *lab) {
    if (is_at_head(lab)) return;
    uint64_t ticks = lab->history.last - lab->game->tick;
    history_cut(&lab->history, lab->game->tick);
    begin_newest(lab);
    if (lab->hooks.went_back) lab->hooks.went_back(lab->hooks.context, lab->game, ticks);
}

/// A retake's props go where they went before.
static void make_room(const Lab *lab, Prop *prop) {
    if (lab->is_retaking) return;
    size_t count = lab->newest.count - lab->applied;
    const GameCommand *pending = count > 0 ? &lab->newest.items[lab->applied] : NULL;
    prop->position = placement_find(lab->game, *prop, pending, count);
}

static void take_waiting(Lab *lab) {
    if (lab->waiting.count == 0) return;
    end_future(lab);
    for (size_t i = 0; i < lab->waiting.count; i++) {
        GameCommand *command = &lab->waiting.items[i];
        if (command->kind == GAME_COMMAND_SPAWN) make_room(lab, &command->prop);
        array_push(&lab->newest, *command);
        if (command->kind != GAME_COMMAND_FIRE) continue;
        lab->has_shot = true;
        lab->last_shot = command->fire;
        lab->last_shot_tick = lab->game->tick;
    }
    array_clear(&lab->waiting);
}

void lab_settle(Lab *lab) {
    if (is_travelling(lab)) return;
    take_waiting(lab);
    if (!lab->is_retaking) return;
    lab->is_retaking = false;
    WorldSettings world_settings = lab_world_settings(lab);
    if (world_settings_are_equal(&world_settings, &lab->retake_world_settings)) return;
    array_push(&lab->newest, (GameCommand){GAME_COMMAND_SET_WORLD_SETTINGS,
                                           .world_settings = lab->retake_world_settings});
}

void lab_submit(Lab *lab, const GameCommands *commands) {
    for (size_t i = 0; i < commands->count && lab->waiting.count < MAX_WAITING; i++)
        array_push(&lab->waiting, commands->items[i]);
}

static bool apply_newest(Lab *lab) {
    if (lab->applied == lab->newest.count) return false;
    while (lab->applied < lab->newest.count)
        game_apply(lab->game, &lab->newest.items[lab->applied++]);
    return true;
}

// ---- Time ----

static void hold(Lab *lab) {
    if (lab->hooks.holds) lab->hooks.holds(lab->hooks.context, lab->game);
}

static TickChange step(Lab *lab) {
    grabs_pull(&lab->grabs, lab->game, &lab->waiting);
    take_waiting(lab);
    lab->has_new_step = is_at_head(lab);
    lab->changes = 0;

    uint64_t start = read_clock(lab);
    if (lab->has_new_step) apply_newest(lab);
    game_step(lab->game,
              lab->has_new_step ? NULL : history_commands(&lab->history, lab->game->tick));
    lab->step_time = read_clock(lab) - start;
    follow_lesson(lab, false);
    if (!lab->has_new_step) return TICK_STEPPED;

    GameCommands spare = lab->new_step;
    lab->new_step = lab->newest;
    lab->newest = spare;
    begin_newest(lab);
    if (history_has_started(&lab->history))
        history_add_step(&lab->history, lab->game, &lab->new_step);
    return TICK_STEPPED;
}

/// Leaves the game as it is until the history has got there.
static TickChange jump(Lab *lab, uint64_t tick) {
    hold(lab);
    uint64_t start = read_clock(lab);
    for (int steps = 1; !history_seek(&lab->history, lab->game, tick); steps++)
        if (lab->clock ? read_clock(lab) - start >= LAB_SEEK_TIME : steps == LAB_SEEK_STEPS)
            return TICK_STILL;
    lab->applied = 0;
    lab->grabs = (Grabs){0};
    follow_lesson(lab, true);
    return TICK_JUMPED;
}

/// What lies beyond the history is stepped at the usual speed, so that all of it is seen.
static TickChange seek(Lab *lab) {
    LabTime time = lab_time(lab);
    uint64_t goal = lab->control.goal, known = goal < time.last ? goal : time.last;
    TickChange news = is_travelling(lab) ? jump(lab, lab->game->first_tick + known) : step(lab);
    if (lab_time(lab).tick == goal) time_control_arrive(&lab->control);
    return news;
}

/// One step forward through the history is shown as a step, and not as a jump.
static TickChange seek_or_replay(Lab *lab) {
    if (lab->control.goal != lab_time(lab).tick + 1 || lab->waiting.count > 0) return seek(lab);
    time_control_arrive(&lab->control);
    return step(lab);
}

static TickChange rest(Lab *lab) {
    if (!lab->control.is_paused) return TICK_STILL;
    hold(lab);
    return is_at_head(lab) && apply_newest(lab) ? TICK_JUMPED : TICK_STILL;
}

TickResult lab_tick(Lab *lab) {
    lab->has_new_step = false;
    heed_cue(lab);
    lab_settle(lab);

    TickResult tick_result = {.game = lab->game};
    if (lab->control.is_seeking)
        tick_result.change = seek_or_replay(lab);
    else
        tick_result.change =
            !lab->is_awaiting_audience && time_control_tick(&lab->control) ? step(lab) : rest(lab);
    time_control_fill_result(&lab->control, &tick_result);
    if (lab->is_awaiting_audience) tick_result.speed = 0;
    tick_result.time = lab_time(lab);
    tick_result.step_time = lab->step_time;
    return tick_result;
}

// ---- Upkeep ----

void lab_attend(Lab *lab, Audience audience) {
    TimeControl *control = &lab->control;
    lab->is_awaiting_audience = lab->is_teaching && !audience.is_anyone_here;
    if (!audience.can_end_pause && !lab->is_paused_by_lesson) control->is_paused = false;
    if (!audience.can_end_pause && !lab->is_teaching) control->slowness = control->waits = 0;

    if (!history_has_started(&lab->history)) {
        if (audience.wants_history && !lab->game->is_tick_open)
            history_start(&lab->history, lab->game, LAB_SNAPSHOT_SPACING);
    } else if (!audience.wants_history && is_at_head(lab) && !control->is_seeking) {
        history_free(&lab->history);
    }
}

void lab_create(Lab *lab, Game *game, LabHooks hooks, bool may_teach) {
    *lab = (Lab){.game = game,
                 .hooks = hooks,
                 .clock = tp_world_get_def(game->world).clock,
                 .is_teaching = may_teach && game->lesson.count > 0};
    follow_lesson(lab, false);
    begin_newest(lab);
}

void lab_destroy(Lab *lab) {
    history_free(&lab->history);
    array_free(&lab->new_step);
    array_free(&lab->waiting);
    array_free(&lab->newest);
    *lab = (Lab){0};
}
