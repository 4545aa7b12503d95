// `topple-server feed` as `topple render` runs it.
#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/protocol/tick_feed.h"
#include "tests/process/spawn.h"
#include "tests/support/test.h"

/// Reads a struct whose bytes from `from` up to `to` must be zero.
static void read_padded(FILE *feed, void *object, size_t size, size_t from, size_t to) {
    assert_int_equal(fread(object, size, 1, feed), 1);
    for (size_t i = from; i < to; i++) assert_int_equal(((const char *)object)[i], 0);
}

/// Reads its start. `flag` may be NULL.
static FILE *open_feed(const char *scene, const char *flag, pid_t *child) {
    int ends[2];
    assert_int_equal(pipe2(ends, O_CLOEXEC), 0);
    const char *arguments[] = {SERVER_PATH, "feed", scene, flag, NULL};
    *child = spawn(arguments, NULL, ends[1], STDERR_FILENO);
    assert_true(*child > 0);
    close(ends[1]);
    FILE *feed = fdopen(ends[0], "r");
    assert_non_null(feed);
    read_padded(feed, &(FeedStart){0}, sizeof(FeedStart), 0, 0);
    return feed;
}

static void skip_bytes(FILE *feed, size_t count) {
    for (size_t i = 0; i < count; i++) assert_int_not_equal(fgetc(feed), EOF);
}

static void padding_holds_no_old_memory(void **state) {
    (void)state;
    pid_t child;
    FILE *feed = open_feed("castle", "--shoot=2", &child);
    uint32_t impacts = 0;
    for (int tick = 0; tick < 150; tick++) {
        FeedTick head;
        read_padded(feed, &head, sizeof head, offsetof(FeedTick, notice), sizeof head);
        skip_bytes(feed, head.shape_bytes);
        for (uint32_t i = 0; i < head.body_count; i++)
            read_padded(feed, &(FeedBody){0}, sizeof(FeedBody),
                        offsetof(FeedBody, desc.is_static) + 1, sizeof(FeedBody));
        for (uint32_t i = 0; i < head.shot_count; i++)
            read_padded(feed, &(FeedShot){0}, sizeof(FeedShot), 0, 0);
        for (uint32_t i = 0; i < head.impact_count; i++, impacts++)
            read_padded(feed, &(Impact){0}, sizeof(Impact),
                        offsetof(Impact, material) + sizeof(uint32_t), offsetof(Impact, tick));
    }
    fclose(feed);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_true(impacts > 0);
}

/// The lesson's wall loses its last prop but one at tick 180, and swings down whole.
static void the_bodies_of_a_falling_piece_move(void **state) {
    (void)state;
    pid_t child;
    FILE *feed = open_feed("lesson-7", NULL, &child);
    FeedBody last;
    float start = 0;
    for (int tick = 0; tick <= 210; tick++) {
        FeedTick head;
        read_padded(feed, &head, sizeof head, 0, 0);
        skip_bytes(feed, head.shape_bytes + (head.body_count - 1) * sizeof(FeedBody));
        read_padded(feed, &last, sizeof last, 0, 0);
        skip_bytes(feed, head.impact_count * sizeof(Impact));
        if (tick == 0) start = last.pose.position.y;
    }
    fclose(feed);
    assert_int_equal(waitpid(child, NULL, 0), child);
    assert_between(start - last.pose.position.y, 1, 2.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(padding_holds_no_old_memory),
                                       cmocka_unit_test(the_bodies_of_a_falling_piece_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
