#include "client/film/reel.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SERVER "topple-server"

static void end_server(Reel *reel) {
    if (!reel->has_server) return;
    child_kill(&reel->server);
    child_close(&reel->server);
    reel->has_server = false;
}

static bool pass_on_last_words(Reel *reel, Error *error) {
    static const char prefix[] = SERVER ": ";
    int status = child_finish(&reel->server, NULL);
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_STATUS_BAD_INPUT)
        reel->failure = EXIT_STATUS_BAD_INPUT;
    error_set(error, SERVER " ended early: %s",
              WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it gave no reason");
    while (child_read_line(&reel->server, NULL))
        if (strncmp(reel->server.line, prefix, strlen(prefix)) == 0)
            error_set(error, "%s", reel->server.line + strlen(prefix));
    child_close(&reel->server);
    reel->has_server = false;
    return false;
}

static bool receive(Reel *reel, void *bytes, size_t size, Error *error) {
    return child_receive(&reel->server, bytes, size, NULL) || pass_on_last_words(reel, error);
}

static bool refuse_other_build(Error *error) {
    return error_fail(error, "the " SERVER " beside this program is of another build; build both");
}

static bool receive_next(Reel *reel, Error *error) {
    ReelFrame *frame = &reel->next;
    FeedTick *head = &frame->head;
    if (!receive(reel, head, sizeof *head, error)) return false;
    if (head->body_count > FEED_MAX_BODIES || head->shot_count > MAX_SHOTS
        || head->impact_count > MAX_IMPACTS)
        return refuse_other_build(error);
    head->notice[sizeof head->notice - 1] = '\0';
    array_resize(&frame->bodies, head->body_count);
    array_resize(&frame->shots, head->shot_count);
    return receive(reel, frame->bodies.items, head->body_count * sizeof(FeedBody), error)
           && receive(reel, frame->shots.items, head->shot_count * sizeof(FeedShot), error)
           && receive(reel, frame->impacts, head->impact_count * sizeof(Impact), error);
}

bool reel_open(Reel *reel, const ReelOrder *order, Error *error) {
    *reel = (Reel){.failure = EXIT_STATUS_FAILED};
    char from[40], shoot[40];
    snprintf(from, sizeof from, "--from=%" PRIu64, order->first_tick);
    snprintf(shoot, sizeof shoot, "--shoot=%.9g", order->shots_per_second);
    const char *arguments[] = {SERVER, "reel", from, shoot, "--", order->source, NULL};
    ChildPlan plan = {arguments, .stream = STDERR_FILENO, .has_channel = true};
    reel->has_server = child_start(&reel->server, &plan, error);
    FeedStart start;
    if (!reel->has_server || !receive(reel, &start, sizeof start, error)) return false;
    if (strncmp(start.signature, FEED_SIGNATURE, sizeof start.signature) != 0)
        return refuse_other_build(error);
    reel->last_tick = start.last_tick;
    return receive_next(reel, error);
}

void reel_close(Reel *reel) {
    end_server(reel);
    array_free(&reel->now.bodies);
    array_free(&reel->now.shots);
    array_free(&reel->next.bodies);
    array_free(&reel->next.shots);
    array_free(&reel->bodies);
    array_free(&reel->shots);
}

bool reel_advance(Reel *reel, Error *error) {
    ReelFrame spare = reel->now;
    reel->now = reel->next;
    reel->next = spare;
    if (reel->now.head.tick < reel->last_tick) return receive_next(reel, error);
    reel->next.head.is_cut = true;
    return true;
}

static void blend_bodies(Reel *reel, float fraction) {
    const FeedBody *later = reel->next.bodies.items;
    size_t count = fraction > 0 ? reel->next.bodies.count : 0, at = 0;
    array_clear(&reel->bodies);
    for (size_t i = 0; i < reel->now.bodies.count; i++) {
        FeedBody body = reel->now.bodies.items[i];
        while (at < count && later[at].id < body.id) at++;
        if (at < count && later[at].id == body.id)
            body.pose =
                (Pose){vec3_lerp(body.pose.position, later[at].pose.position, fraction),
                       quat_nlerp(body.pose.orientation, later[at].pose.orientation, fraction)};
        array_push(&reel->bodies, (ViewBody){.id = body.id, .pose = body.pose, .look = body.look});
    }
}

static void blend_shots(Reel *reel, float fraction) {
    const FeedShot *later = reel->next.shots.items;
    size_t count = fraction > 0 ? reel->next.shots.count : 0, at = 0;
    array_clear(&reel->shots);
    for (size_t i = 0; i < reel->now.shots.count; i++) {
        FeedShot shot = reel->now.shots.items[i];
        if (at < count && later[at].id == shot.id)
            shot.position = vec3_lerp(shot.position, later[at++].position, fraction);
        array_push(&reel->shots,
                   (ViewShot){.id = shot.id, .type = shot.type, .position = shot.position});
    }
}

View reel_view(Reel *reel, float fraction) {
    if (reel->next.head.is_cut) fraction = 0;
    blend_bodies(reel, fraction);
    blend_shots(reel, fraction);
    return (View){.tick = (double)reel->now.head.tick + (double)fraction,
                  .bodies = reel->bodies.items,
                  .body_count = reel->bodies.count,
                  .shots = reel->shots.items,
                  .shot_count = reel->shots.count};
}
