#include "client/capture/feed_reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SERVER "topple-server"

static bool fail_with_server_error(FeedReader *feed, Error *error) {
    static const char prefix[] = SERVER ": ";
    int status = child_finish(&feed->server, NULL);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_STATUS_BAD_INPUT)
        feed->failure = EXIT_STATUS_BAD_INPUT;
    error_set(error, SERVER " ended early: %s",
              WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason");
    while (child_read_line(&feed->server, NULL))
        if (strncmp(feed->server.line, prefix, strlen(prefix)) == 0)
            error_set(error, "%s", feed->server.line + strlen(prefix));
    child_close(&feed->server);
    feed->has_server = false;
    return false;
}

static bool receive(FeedReader *feed, void *bytes, size_t size, Error *error) {
    return child_receive(&feed->server, bytes, size, NULL) || fail_with_server_error(feed, error);
}

static bool refuse_other_build(Error *error) {
    return error_fail(error, "the " SERVER " beside this program is of another build; build both");
}

static bool receive_readings(FeedReader *feed, FeedFrame *frame, Error *error) {
    FeedReadings *head = &frame->readings;
    if (!receive(feed, head, sizeof *head, error)) return false;
    if (head->sighting_count > MAX_MARK_COUNT || head->bonded_count > FEED_MAX_BODIES)
        return refuse_other_build(error);
    array_resize(&frame->sightings, head->sighting_count);
    array_resize(&frame->bonded, head->bonded_count);
    return receive(feed, frame->sightings.items, head->sighting_count * sizeof(Sighting), error)
           && receive(feed, frame->bonded.items, head->bonded_count * sizeof(BondedBody), error);
}

static bool receive_next(FeedReader *feed, Error *error) {
    FeedFrame *frame = &feed->next;
    FeedTick *head = &frame->head;
    if (!receive(feed, head, sizeof *head, error)) return false;
    if (head->body_count > FEED_MAX_BODIES || head->shot_count > MAX_SHOTS
        || head->impact_count > MAX_IMPACTS || head->joint_count > MAX_JOINTS)
        return refuse_other_build(error);
    head->notice[sizeof head->notice - 1] = '\0';
    array_resize(&frame->bodies, head->body_count);
    array_resize(&frame->shots, head->shot_count);
    array_resize(&frame->joints, head->joint_count);
    array_resize(&frame->shape_bytes, head->shape_bytes);
    return receive(feed, frame->shape_bytes.items, head->shape_bytes, error)
           && receive(feed, frame->bodies.items, head->body_count * sizeof(FeedBody), error)
           && receive(feed, frame->shots.items, head->shot_count * sizeof(FeedShot), error)
           && receive(feed, frame->impacts, head->impact_count * sizeof(Impact), error)
           && receive(feed, frame->joints.items, head->joint_count * sizeof(JointEntry), error)
           && (!head->has_readings || receive_readings(feed, frame, error));
}

bool feed_reader_open(FeedReader *feed, const FeedOptions *options, Error *error) {
    *feed = (FeedReader){.failure = EXIT_STATUS_FAILED};
    char from[40], shoot[40], show[40];
    snprintf(from, sizeof from, "--from=%" PRIu64, options->first_tick);
    snprintf(shoot, sizeof shoot, "--shoot=%.9g", options->shots_per_second);
    snprintf(show, sizeof show, "--show=%" PRIu32, options->shows);
    const char *arguments[9] = {SERVER, "feed", from, shoot, show}, **rest = arguments + 5;
    if (options->has_lesson) *rest++ = "--lesson";
    rest[0] = "--";
    rest[1] = options->source;
    ChildPlan plan = {arguments, .stream = STDERR_FILENO, .has_channel = true};
    feed->has_server = child_start(&feed->server, &plan, error);
    FeedStart *start = &feed->start;
    if (!feed->has_server || !receive(feed, start, sizeof *start, error)) return false;
    if (strncmp(start->signature, FEED_SIGNATURE, sizeof start->signature) != 0
        || start->pause_count > FEED_MAX_PAUSES)
        return refuse_other_build(error);
    return receive_next(feed, error);
}

static void free_frame(FeedFrame *frame) {
    array_free(&frame->shape_bytes);
    array_free(&frame->bodies);
    array_free(&frame->shots);
    array_free(&frame->joints);
    array_free(&frame->sightings);
    array_free(&frame->bonded);
}

void feed_reader_close(FeedReader *feed) {
    if (feed->has_server) {
        child_kill(&feed->server);
        child_close(&feed->server);
        feed->has_server = false;
    }
    free_frame(&feed->now);
    free_frame(&feed->next);
    array_free(&feed->bodies);
    array_free(&feed->shots);
    array_free(&feed->joints);
    shape_table_free(&feed->shapes);
    shape_trees_free(&feed->trees);
}

bool feed_reader_advance(FeedReader *feed, Error *error) {
    FeedFrame spare = feed->now;
    feed->now = feed->next;
    feed->next = spare;
    if (feed->now.head.is_cut) {
        shape_table_truncate(&feed->shapes, feed->now.head.kept_shapes);
        shape_records_read(&feed->shapes, feed->now.shape_bytes.items, feed->now.shape_bytes.count);
    }
    if (feed->now.head.tick < feed->start.last_tick) return receive_next(feed, error);
    feed->next.head.is_cut = true;
    return true;
}

static void blend_bodies(FeedReader *feed, float fraction) {
    const FeedBody *later = feed->next.bodies.items;
    size_t count = fraction > 0 ? feed->next.bodies.count : 0, at = 0;
    array_clear(&feed->bodies);
    for (size_t i = 0; i < feed->now.bodies.count; i++) {
        FeedBody body = feed->now.bodies.items[i];
        while (at < count && later[at].id < body.id) at++;
        if (at < count && later[at].id == body.id)
            body.pose =
                (Pose){vec3_lerp(body.pose.position, later[at].pose.position, fraction),
                       quat_nlerp(body.pose.orientation, later[at].pose.orientation, fraction)};
        array_push(&feed->bodies, (ViewBody){.id = body.id, .pose = body.pose, .desc = body.desc});
    }
}

static void blend_shots(FeedReader *feed, float fraction) {
    const FeedShot *later = feed->next.shots.items;
    size_t count = fraction > 0 ? feed->next.shots.count : 0, at = 0;
    array_clear(&feed->shots);
    for (size_t i = 0; i < feed->now.shots.count; i++) {
        FeedShot shot = feed->now.shots.items[i];
        if (at < count && later[at].id == shot.id)
            shot.position = vec3_lerp(shot.position, later[at++].position, fraction);
        array_push(&feed->shots, (ViewShot){.id = shot.id,
                                            .type = shot.type,
                                            .position = shot.position,
                                            .slot = shot.slot,
                                            .radius = shot.radius});
    }
}

static void list_joints(FeedReader *feed, float fraction) {
    array_clear(&feed->joints);
    for (size_t i = 0; i < feed->now.joints.count; i++) {
        const JointEntry *entry = &feed->now.joints.items[i];
        ViewJoint joint = {entry->id, joint_decode(&entry->form, entry->body),
                           .is_broken = entry->news == JOINT_NEWS_BROKEN};
        if (joint.is_broken) joint.broken_for = ((float)entry->age + fraction) * TICK_SECONDS;
        if ((!joint.is_broken || entry->age < BREAK_SHOWN_TICKS)
            && view_joint_find_bodies(&joint, feed->bodies.items, feed->bodies.count))
            array_push(&feed->joints, joint);
    }
}

View feed_reader_view(FeedReader *feed, float fraction) {
    if (feed->next.head.is_cut) fraction = 0;
    blend_bodies(feed, fraction);
    blend_shots(feed, fraction);
    list_joints(feed, fraction);
    return (View){.tick = (double)feed->now.head.tick + (double)fraction,
                  .bodies = feed->bodies.items,
                  .body_count = feed->bodies.count,
                  .shots = feed->shots.items,
                  .shot_count = feed->shots.count,
                  .joints = feed->joints.items,
                  .joint_count = feed->joints.count,
                  .shapes = &feed->shapes,
                  .trees = &feed->trees};
}
