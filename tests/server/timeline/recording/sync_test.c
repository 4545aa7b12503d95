// Success is reported only for what the disk has stored. This program's fsync stands for the disk.
#include <errno.h>
#include <glob.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/host/worlds/saver.h"
#include "server/timeline/recording/recorder.h"
#include "tests/server/app/program.h"
#include "tests/server/timeline/recording/sample.h"

static atomic_long stored_bytes;
static atomic_int folders_synced, disk_failure;
static atomic_bool is_hanging, is_fatal;
static sem_t release;

int fsync(int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0) return -1;
    if (S_ISDIR(file.st_mode)) {
        folders_synced++;
        return 0;
    }
    stored_bytes = file.st_size;
    if (is_fatal) raise(SIGKILL);
    if (is_hanging) sem_wait(&release);
    errno = disk_failure;
    return errno == 0 ? 0 : -1;
}

static int reset_disk(void **state) {
    (void)state;
    stored_bytes = 0;
    folders_synced = 0;
    disk_failure = 0;
    return 0;
}

static void assert_stored(const char *path) {
    struct stat file;
    assert_int_equal(stat(path, &file), 0);
    assert_int_equal(stored_bytes, file.st_size);
    assert_int_equal(folders_synced, 1);
}

static bool record(const char *path, RecorderMode mode, Error *error) {
    Recorder *recorder = recorder_open(path, mode, error);
    assert_non_null(recorder);
    Game game = sample_game((GameOptions){0});
    recorder_begin_world(recorder, &SAMPLE_SCENE, &game);
    recorder_end_world(recorder, &game);
    game_destroy(&game);
    return recorder_close(recorder, error);
}

/// Gives what the console is told, without the last newline.
static Line save(const char *folder) {
    Game game = sample_game((GameOptions){0});
    Saver saver = {.folder = folder};
    assert_true(
        saver_start(&saver, (Requester){.is_console = true}, &game, game.start_view, &(Error){0}));
    game_destroy(&game);

    int log = memfd_create("log", 0), real = dup(STDERR_FILENO);
    dup2(log, STDERR_FILENO);
    saver_update(&saver, 100 * SECOND);
    dup2(real, STDERR_FILENO);
    char text[1000] = "";
    ssize_t size = pread(log, text, sizeof text - 1, 0);
    close(real);
    close(log);
    assert_true(size > 0);
    text[size - 1] = '\0';
    return line_from(strrchr(text, '\n') + 1);
}

static void a_recording_is_stored_whole_with_its_name(void **state) {
    (void)state;
    assert_true(record("whole", RECORDER_BLOCKING, &(Error){0}));
    assert_stored("whole");
}

static void a_saved_scene_is_stored_whole_with_its_name(void **state) {
    (void)state;
    Line answer = save(".");
    assert_non_null(strstr(answer.text, "saved the world as "));
    assert_stored(strrchr(answer.text, ' ') + 1);
}

static void a_disk_that_cannot_store_them_fails_both(void **state) {
    (void)state;
    disk_failure = EIO;
    Error error;
    assert_false(record("lost", RECORDER_BLOCKING, &error));
    assert_non_null(strstr(error.message, "Input/output error"));
    assert_int_equal(mkdir("failed", 0700), 0);
    assert_non_null(strstr(save("failed").text, "cannot save the world: Input/output error"));
    assert_int_equal(glob("failed/*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

static void a_kill_during_a_save_leaves_no_scene(void **state) {
    (void)state;
    assert_int_equal(mkdir("killed", 0700), 0);
    pid_t server = fork();
    if (server == 0) {
        is_fatal = true;
        save("killed");
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(server, &status, 0), server);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(glob("killed/*", 0, NULL, &(glob_t){0}), GLOB_NOMATCH);
}

static void a_sync_that_hangs_neither_holds_up_nor_fails_a_server(void **state) {
    (void)state;
    sem_init(&release, 0, 0);
    is_hanging = true;
    assert_true(record("slow", RECORDER_LIVE, &(Error){0}));
    sem_post(&release);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_recording_is_stored_whole_with_its_name, reset_disk),
        cmocka_unit_test_setup(a_saved_scene_is_stored_whole_with_its_name, reset_disk),
        cmocka_unit_test_setup(a_disk_that_cannot_store_them_fails_both, reset_disk),
        cmocka_unit_test_setup(a_kill_during_a_save_leaves_no_scene, reset_disk),
        cmocka_unit_test_setup(a_sync_that_hangs_neither_holds_up_nor_fails_a_server, reset_disk),
    };
    return cmocka_run_group_tests(tests, enter_folder, leave_folder);
}
