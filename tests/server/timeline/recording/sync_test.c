// Success is reported only for what the disk has stored. This program's fsync stands for the disk.
#include <errno.h>
#include <glob.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/game/saved_scene.h"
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

static bool record(const char *path, RecorderPace pace, Error *error) {
    Recorder *recorder = recorder_open(path, pace, error);
    assert_non_null(recorder);
    Game game = sample_game((GameOptions){0});
    recorder_begin_world(recorder, &SAMPLE_SCENE, &game);
    recorder_end_world(recorder, &game);
    game_destroy(&game);
    return recorder_close(recorder, error);
}

static bool save(SavedName *name, Error *error) {
    Game game = sample_game((GameOptions){0});
    Scene scene = scene_of_game(&game, game.start_view);
    game_destroy(&game);
    Saver *saver = saver_start(&scene, ".", error);
    assert_non_null(saver);
    return saver_finish(saver, name, error);
}

static void a_recording_is_stored_whole_with_its_name(void **state) {
    (void)state;
    assert_true(record("whole", RECORDER_PATIENT, &(Error){0}));
    assert_stored("whole");
}

static void a_saved_scene_is_stored_whole_with_its_name(void **state) {
    (void)state;
    SavedName name;
    assert_true(save(&name, &(Error){0}));
    assert_stored(name.text);
}

static void a_disk_that_cannot_store_them_fails_both(void **state) {
    (void)state;
    disk_failure = EIO;
    Error error;
    assert_false(record("lost", RECORDER_PATIENT, &error));
    assert_non_null(strstr(error.message, "Input/output error"));
    SavedName name;
    assert_false(save(&name, &error));
    assert_non_null(strstr(error.message, "cannot save the world: Input/output error"));
    assert_int_equal(access(name.text, F_OK), -1);
}

static void a_kill_during_a_save_leaves_no_scene(void **state) {
    (void)state;
    assert_int_equal(mkdir("killed", 0700), 0);
    pid_t server = fork();
    if (server == 0) {
        is_fatal = true;
        _exit(chdir("killed") == 0 && save(&(SavedName){0}, &(Error){0}));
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
