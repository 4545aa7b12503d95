// `topple-server feed`, which `topple render` runs. It writes common/protocol/tick_feed.h.

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/math/random.h"
#include "common/protocol/tick_feed.h"
#include "server/app/commands.h"
#include "server/app/feed_lab.h"
#include "server/host/worlds/loader.h"
#include "server/replication/snapshot_builder.h"
#include "server/scene/built_in.h"
#include "server/scene/convert.h"
#include "server/timeline/playback/playback.h"
#include "server/timeline/recording/recording_file.h"

#define FLIGHT_TICKS 42.0f
#define ELEVATION 0.04f      // rad, at the muzzle; the shot has begun to fall when it hits
#define WIDEST_ANGLE 0.9f    // rad to either side of the scene's line of sight
#define STANDING_SPEED 1.0f  // m/s

enum { CANDIDATES = 12, HOLD_TICKS = 30 };  // a film opens on the scene as it was built

static const Vec3 RIGHT = {1, 0, 0}, UP = {0, 1, 0};

/// A player is told of MAX_IMPACTS in two ticks.
enum { IMPACTS_PER_TICK = (MAX_IMPACTS + 1) / 2 };

typedef struct {
    LaunchFlags launch;
    int64_t from;
    FeedLab lab;

    double shots_per_second;
    uint32_t shots_fired;
    Random random;

    char notice[sizeof((FeedTick *)0)->notice];  // goes with the next tick
    bool has_snapshot;
    ShapeCatalogue catalogue;
    SnapshotBuilder builder;  // for the shapes and the impacts that a player would be sent
    Update update;            // scratch, as are the rest
    ARRAY(FeedBody) bodies;
    ARRAY(FeedShot) shots;
    ARRAY(JointEntry) joints;
} Feed;

// ---- Writing. These return false once the reader has gone. ----

// A struct with padding is zeroed and then filled in member by member, since an initialiser or an
// assignment of the whole may leave old memory there.

static bool put(const void *items, size_t count, size_t size) {
    return count == 0 || fwrite(items, size, count, stdout) == count;
}

/// `lesson` may be NULL.
static bool write_start(uint64_t last_tick, const Lesson *lesson) {
    _Static_assert((int)MAX_LESSON_PARTS <= FEED_MAX_PAUSES, "every part may pause");
    FeedStart start = {FEED_SIGNATURE, .last_tick = last_tick};
    for (uint32_t i = 0; lesson && i < lesson->count; i++)
        if (lesson->cues[i].pauses) start.pauses[start.pause_count++] = lesson->cues[i].tick;
    return put(&start, 1, sizeof start) && fflush(stdout) == 0;
}

static void begin_head(Feed *feed, FeedTick *head, uint64_t tick) {
    memset(head, 0, sizeof *head);
    head->tick = tick;
    memcpy(head->notice, feed->notice, strlen(feed->notice));
    feed->notice[0] = '\0';
}

static bool write_progress(Feed *feed, uint64_t tick) {
    FeedTick head;
    begin_head(feed, &head, tick);
    return put(&head, 1, sizeof head) && fflush(stdout) == 0;
}

static uint32_t list_impacts(Feed *feed, const TickResult *result, Impact *impacts) {
    SnapshotBuilder *builder = &feed->builder;
    builder->impacts.counts[0] = builder->impacts.counts[1] = 0;
    snapshot_builder_update(builder, result);
    ImpactListener listener = {MAX_PLAYERS, result->game->start_view.position,
                               builder->snapshot.tick};
    impacts_choose(&builder->impacts, listener, IMPACTS_PER_TICK, &feed->update);
    for (uint32_t i = 0; i < feed->update.impact_count; i++) {
        Impact impact = impact_decode(&feed->update.impacts[i], 0);
        memset(&impacts[i], 0, sizeof impact);
        impacts[i].kind = impact.kind;
        impacts[i].position = impact.position;
        impacts[i].impulse = impact.impulse;
        impacts[i].material = impact.material;
        impacts[i].tick = (int64_t)result->time.tick;
    }
    return feed->update.impact_count;
}

static void list_entities(Feed *feed, const Game *game) {
    const NetSnapshot *snapshot = &feed->builder.snapshot;
    array_clear(&feed->bodies);
    for (uint32_t id = 0; id < game->body_count + MAX_PROPS; id++) {
        const MotionState *motion = &snapshot->states[FIRST_BODY_SLOT + id].motion;
        if (motion->mode == MOTION_GONE) continue;
        array_resize(&feed->bodies, feed->bodies.count + 1);
        FeedBody *body = &feed->bodies.items[feed->bodies.count - 1];
        body->id = id;
        body->pose = snapshot_body_pose(snapshot, id);
        memcpy(&body->desc, &snapshot->shapes[id], offsetof(ShapeDesc, is_static) + sizeof(bool));
    }
    array_clear(&feed->shots);
    for (size_t i = 0; i < game->entities.live_shots.count; i++) {
        EntityId id = game->entities.live_shots.items[i];
        const Shot *shot = game_shot(game, id);
        array_push(&feed->shots, (FeedShot){(uint32_t)shot->number, shot->firing.type,
                                            game_entity_state(game, id).pose.position,
                                            game_shot_spec(game, shot->firing.type).radius,
                                            slot_allocator_slot_of(&snapshot->slots, id)});
    }
}

static void list_joints(Feed *feed) {
    const NetSnapshot *snapshot = &feed->builder.snapshot;
    array_clear(&feed->joints);
    for (JointId id = 0; id < snapshot->joints.count; id++) {
        JointEntry entry = joint_snapshot_entry(&snapshot->joints, id, snapshot->tick);
        bool has_just_broken = entry.news == JOINT_NEWS_BROKEN && entry.age < MAX_BREAK_AGE;
        if (entry.news == JOINT_NEWS_WHOLE || has_just_broken) array_push(&feed->joints, entry);
    }
}

static bool write_tick(Feed *feed, const TickResult *result, bool is_new_world) {
    const Game *game = result->game;
    FeedTick head;
    begin_head(feed, &head, result->time.tick);
    head.is_new_world = is_new_world || !feed->has_snapshot;
    head.is_cut = head.is_new_world || result->change == TICK_JUMPED;
    head.has_ground = game->has_ground;
    head.has_readings = feed->lab.shows != 0 || feed->lab.has_lesson;
    head.gravity = game->world_settings.gravity;
    head.start_view = game->start_view;
    Impact impacts[IMPACTS_PER_TICK];
    const ShapeCatalogue *catalogue = &feed->catalogue;
    if (head.is_cut) {
        if (feed->has_snapshot) snapshot_builder_destroy(&feed->builder);
        shape_catalogue_follow(&feed->catalogue, game);
        snapshot_builder_create(&feed->builder, game, catalogue);
        head.kept_shapes = catalogue->kept_count;
        uint32_t first_piece = shape_catalogue_first_piece(catalogue, head.kept_shapes);
        head.shape_bytes =
            (uint32_t)catalogue->bytes.count - shape_catalogue_first_byte(catalogue, first_piece);
        feed->has_snapshot = true;
    } else {
        head.impact_count = list_impacts(feed, result, impacts);
    }
    list_entities(feed, game);
    list_joints(feed);
    head.joint_count = (uint32_t)feed->joints.count;
    head.body_count = (uint32_t)feed->bodies.count;
    head.shot_count = (uint32_t)feed->shots.count;
    return put(&head, 1, sizeof head)
           && (head.shape_bytes == 0
               || put(catalogue->bytes.items + catalogue->bytes.count - head.shape_bytes,
                      head.shape_bytes, 1))
           && put(feed->bodies.items, head.body_count, sizeof(FeedBody))
           && put(feed->shots.items, head.shot_count, sizeof(FeedShot))
           && put(impacts, head.impact_count, sizeof(Impact))
           && put(feed->joints.items, head.joint_count, sizeof(JointEntry))
           && (!head.has_readings
               || feed_lab_write(&feed->lab, result, snapshot_slot_map(&feed->builder.snapshot),
                                 head.is_cut))
           && fflush(stdout) == 0;
}

// ---- A scene, at which artillery may be fired so that its film has something to show ----

/// The height of the terrain or the ground below a point, if there is any.
static bool find_floor(const Game *game, Vec3 point, float *height) {
    enum { MAX_BODIES_BETWEEN = 256 };
    tp_vec3 from = vec3_to_physics(point);
    tp_hit hit = {0};
    for (int i = 0; i < MAX_BODIES_BETWEEN; i++) {
        if (!tp_world_cast_ray_with(game->world, from, (tp_vec3){0, -1, 0}, INFINITY,
                                    (tp_query_filter){.ignore = hit.body}, &hit)
            || hit.body.generation == 0)
            break;
        *height = hit.point.y;
        if (game->entities.items[hit.user_data].shape.kind == TP_MESH) return true;
        from = hit.point;
    }
    *height = 0;
    return game->has_ground;
}

// The highest of a few, so that tall things go first and yet not always the same one.
static bool choose_target(Feed *feed, const Game *game, Vec3 *target) {
    bool is_found = false;
    for (int i = 0; i < CANDIDATES && game->body_count > 0; i++) {
        EntityId id = random_below(&feed->random, game->body_count);
        if (!game_has_body(game, id) || !entity_is_dynamic(&game->entities.items[id])) continue;
        EntityState state = game_entity_state(game, id);
        Vec3 centre = entity_centre(&game->entities.items[id], state.pose);
        if (is_found && (vec3_length(state.velocity) > STANDING_SPEED || centre.y < target->y))
            continue;
        *target = centre;
        is_found = true;
    }
    // Low, so that what is above falls.
    float floor, radius = game_shot_spec(game, SHOT_ARTILLERY).radius;
    if (is_found && find_floor(game, *target, &floor))
        target->y = floor + float_max(0.35f * (target->y - floor), radius);
    return is_found;
}

// The muzzle is put where the shot must start to arrive, which needs no aiming.
static void fire_if_due(Feed *feed, Game *game) {
    double due = ((double)(game->tick - game->first_tick) - HOLD_TICKS) * feed->shots_per_second;
    if (feed->shots_per_second == 0 || due < (double)feed->shots_fired * TICKS_PER_SECOND) return;
    uint32_t number = feed->shots_fired++;
    Vec3 target = {0};
    if (!choose_target(feed, game, &target)) return;

    Vec3 back = quat_rotate(game->start_view.orientation, vec3(0, 0, 1));
    ShotSpec shell = game_shot_spec(game, SHOT_ARTILLERY);
    Vec3 muzzle = shell.muzzle_velocity;
    float side = number % 2 ? 1 : -1;
    float heading =
        atan2f(back.x, back.z) + side * WIDEST_ANGLE * random_between(&feed->random, 0.6f, 1);
    float pitch = ELEVATION - atan2f(muzzle.y, -muzzle.z);
    Pose camera = {.orientation = quat_mul(quat_from_axis_angle(UP, heading),
                                           quat_from_axis_angle(RIGHT, pitch))};
    camera.position = vec3_sub(target, shot_position_after(&shell, camera, FLIGHT_TICKS));
    GameCommand command = {GAME_COMMAND_FIRE, .fire = {SHOT_ARTILLERY, 0, number, camera}};
    if (game_command_is_valid(&command)) game_apply(game, &command);
}

/// A caption may be about the number of iterations that its part sets.
static void follow_lesson(const Lesson *lesson, Game *game) {
    const LessonCue *cue = lesson_cue_at(lesson, game->tick);
    if (!cue || cue->tick != game->tick || cue->iterations == 0) return;
    GameCommand command = {GAME_COMMAND_SET_WORLD_SETTINGS, .world_settings = game->world_settings};
    command.world_settings.iterations = cue->iterations;
    game_apply(game, &command);
}

static bool feed_scene(Feed *feed, Error *error) {
    World world;
    if (!world_load(&world, &feed->launch, error)) return false;
    Game *game = &world.game;
    const Lesson *lesson = feed->lab.has_lesson ? &game->lesson : NULL;
    if (lesson && lesson->count == 0) {
        world_destroy(&world);
        return error_fail(error,
                          "%s: has no lesson; leave out --lesson, and choose overlays with --show",
                          feed->launch.scene);
    }
    for (bool is_read = write_start(FEED_ENDLESS, lesson); is_read;) {
        TickResult result = tick_result_of(game);
        if (game->tick >= (uint64_t)feed->from)
            is_read = write_tick(feed, &result, false);
        else if (game->tick % TICKS_PER_SECOND == 0)
            is_read = write_progress(feed, game->tick);
        if (lesson) follow_lesson(lesson, game);
        fire_if_due(feed, game);
        game_step(game, NULL);
    }
    world_destroy(&world);
    return true;
}

// ---- A recording ----

static bool pass_on_notices(Feed *feed, Playback *playback, Error *error) {
    while (playback_take_notice(playback, error)) {
        size_t length = strlen(feed->notice);
        snprintf(feed->notice + length, sizeof feed->notice - length, "%s%.190s",
                 length > 0 ? "; and " : "", error->message);
    }
    return !playback_has_failed(playback);
}

// Each tick is sought, so that it is whole however often the timeline must advance for that.
static bool feed_playback(Feed *feed, Playback *playback, Error *error) {
    Timeline *timeline = playback_timeline(playback);
    uint64_t last = timeline_status(timeline).time.last;
    uint64_t first = (uint64_t)feed->from < last ? (uint64_t)feed->from : last;
    bool is_read = write_start(last, NULL);
    for (uint64_t tick = first; tick <= last && is_read; tick++) {
        timeline_request(timeline, &(LabAction){.request = {LAB_SEEK, .tick = tick}}, error);
        TickResult tick_result;
        bool is_new_world = false, has_jumped = false, is_seeking = true;
        while (is_seeking && is_read) {
            TimelineTick advanced = timeline_advance(timeline, (Audience){0}, NULL);
            tick_result = advanced.result;
            if (!pass_on_notices(feed, playback, error)) return false;
            is_seeking = timeline_status(timeline).lab.is_seeking;
            is_new_world |= advanced.is_new_world;
            has_jumped |= is_seeking;
            if (is_seeking && tick == first && tick_result.time.tick < first)
                is_read = write_progress(feed, tick_result.time.tick);
        }
        if (has_jumped) tick_result.change = TICK_JUMPED;
        tick_result.speed = 1;
        is_read = is_read && write_tick(feed, &tick_result, is_new_world);
    }
    return true;
}

static bool feed_recording(Feed *feed, Error *error) {
    const char *path = feed->launch.scene;
    if (feed->shots_per_second > 0)
        return error_fail(error, "%s: is a recording, which cannot be shot at; leave out --shoot",
                          path);
    if (feed->lab.has_lesson)
        return error_fail(error, "%s: is a recording; --lesson is for a scene", path);
    PlaybackOptions options = {.checkpoint_bytes = 1};  // it never goes back
    RecordingFile file = {0};
    Playback *playback = NULL;
    if (launch_options(&options.game, &feed->launch, error)
        && recording_file_open(&file, path, error))
        playback = playback_open(recording_file_source(&file), options, error);
    bool is_fed = playback && feed_playback(feed, playback, error);
    is_fed = recording_file_check(&file, error) && is_fed;
    if (!is_fed) error_prefix(error, "%s: ", path);
    playback_close(playback);
    recording_file_close(&file);
    return is_fed;
}

ExitStatus feed_main(int argc, char **argv) {
    Feed feed = {0};
    int64_t shows = 0;
    const CliOption options[] = {
        {"SCENE_OR_RECORDING", .help = "what to play", .text = &feed.launch.scene,
         .required = true},
        {"--from", "TICK", "the first to write", .integer = &feed.from, .max = SCENE_MAX_TICK},
        {"--shoot", "N", "shots a second to fire at a scene", .number = &feed.shots_per_second,
         .max = TICKS_PER_SECOND},
        {"--show", "BITS", "the readings to add", .integer = &shows, .max = SHOW_EVERYTHING},
        {"--lesson", .help = "add a lesson's parts, with their readings",
         .toggle = &feed.lab.has_lesson},
    };
    CliCommand command = {"topple-server feed",
                          "For topple render alone: writes each tick's poses to standard output.",
                          options, COUNT_OF(options), NULL};
    ExitStatus status;
    if (!cli_read(&command, argc, argv, &status)) return status;
    feed.lab.shows = (uint32_t)shows;
    signal(SIGPIPE, SIG_IGN);
    Error error;
    bool is_fed = false;
    if (isatty(STDOUT_FILENO))
        error_set(&error, "a feed is not text; use topple render");
    else if (!built_in_scene_find(feed.launch.scene) && recording_file_is_one(feed.launch.scene))
        is_fed = feed_recording(&feed, &error);
    else
        is_fed = feed_scene(&feed, &error);
    if (feed.has_snapshot) snapshot_builder_destroy(&feed.builder);
    shape_catalogue_free(&feed.catalogue);
    feed_lab_free(&feed.lab);
    array_free(&feed.bodies);
    array_free(&feed.shots);
    array_free(&feed.joints);
    return is_fed ? EXIT_STATUS_OK : error_report(&error, EXIT_STATUS_BAD_INPUT);
}
