// OpenAL reads its configuration once, so each device is tried in a process of its own.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "client/audio/shot_watch.h"
#include "client/audio/sound.h"
#include "tests/support/test.h"

static const Pose LISTENER = {.orientation = {0, 0, 0, 1}};

/// Returns the number of bytes that `game` wrote to standard error.
static off_t run(const char *configuration, bool (*game)(Sound *)) {
    int file = memfd_create("configuration", 0), errors = memfd_create("errors", 0), status;
    dprintf(file, "%s", configuration);
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        char path[32];
        snprintf(path, sizeof path, "/proc/self/fd/%d", file);
        setenv("ALSOFT_CONF", path, 1);
        unsetenv("ALSOFT_DRIVERS");
        unsetenv("ALSOFT_LOGLEVEL");
        dup2(errors, STDERR_FILENO);
        alarm(60);
        Sound *sound = sound_open();
        bool has_passed = game(sound);
        sound_close(sound);
        _exit(!has_passed);
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    off_t size = lseek(errors, 0, SEEK_END);
    close(file);
    close(errors);
    return size;
}

static bool play_one_of_each(Sound *sound) {
    sound_set_volume(sound, 0.5f);
    sound_update(sound, LISTENER, NULL);
    sound_update(sound, LISTENER, &(View){.shots = &(ViewShot){.is_own = true}, .shot_count = 1});
    sound_play_impact(sound, &(Impact){IMPACT_BLAST, .impulse = 100});
    sound_play_cue(sound, CUE_CHAT);
    return true;
}

static void no_device_is_no_error_and_prints_nothing(void **state) {
    (void)state;
    assert_int_equal(run("drivers = alsa\n[alsa]\ndevice = no-such-card\n", play_one_of_each), 0);
}

static char folder[32], recording[48];

static bool is_recording_loud(void) {
    FILE *file = fopen(recording, "rb");
    if (!file) return false;
    fseek(file, 128, SEEK_SET);  // past the header
    int16_t sample = 0;
    while (abs(sample) < 1000 && fread(&sample, sizeof sample, 1, file) == 1) continue;
    fclose(file);
    return abs(sample) >= 1000;
}

static bool fire_until_heard(Sound *sound) {
    for (uint32_t id = 0; id < 1000 && !is_recording_loud(); id++) {
        ViewShot shot = {id, SHOT_PISTOL, .position = vec3(3, 0, 0)};
        sound_update(sound, LISTENER, &(View){id * 10.0, .shots = &shot, .shot_count = 1});
        usleep(20000);
    }
    return is_recording_loud();
}

/// The device is a file, which can be opened only while its folder exists.
static void run_with_recording(bool (*game)(Sound *), bool is_plugged_in) {
    strcpy(folder, "/tmp/topple-sound-XXXXXX");
    assert_non_null(mkdtemp(folder));
    if (!is_plugged_in) rmdir(folder);
    snprintf(recording, sizeof recording, "%s/out.wav", folder);
    char configuration[128];
    snprintf(configuration, sizeof configuration,
             "drivers = wave\nsample-type = int16\n[wave]\nfile = %s\n", recording);
    assert_int_equal(run(configuration, game), 0);
    unlink(recording);
    rmdir(folder);
}

static void another_players_shot_reaches_the_device(void **state) {
    (void)state;
    run_with_recording(fire_until_heard, true);
}

static bool plug_in_late(Sound *sound) {
    sleep(1);
    return mkdir(folder, 0700) == 0 && fire_until_heard(sound);
}

static void a_device_that_comes_after_the_start_is_used(void **state) {
    (void)state;
    run_with_recording(plug_in_late, false);
}

// OpenAL takes a file that it cannot write to for a device that was unplugged.
static bool unplug_and_plug_in(Sound *sound) {
    if (!fire_until_heard(sound)) return false;
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1024, limit.rlim_max});
    unlink(recording);
    for (int frame = 0; frame < 1000 && access(recording, F_OK) != 0; frame++) {
        sound_update(sound, LISTENER, NULL);
        usleep(20000);
    }
    setrlimit(RLIMIT_FSIZE, &limit);
    return fire_until_heard(sound);
}

static void sound_comes_back_after_its_device_was_unplugged(void **state) {
    (void)state;
    run_with_recording(unplug_and_plug_in, true);
}

static void a_device_that_never_opens_holds_up_neither_play_nor_quitting(void **state) {
    (void)state;
    char pipe[64], configuration[128];
    snprintf(pipe, sizeof pipe, "/tmp/topple-sound-%d", getpid());
    assert_int_equal(mkfifo(pipe, 0600), 0);  // which nobody reads
    snprintf(configuration, sizeof configuration, "drivers = wave\n[wave]\nfile = %s\n", pipe);
    assert_int_equal(run(configuration, play_one_of_each), 0);
    unlink(pipe);
}

/// `shots` and the result have a letter for each shot, and capitals are the player's own.
static const char *fired(ShotWatch *watch, double tick, const char *shots) {
    static char result[8];
    ViewShot list[8];
    for (size_t i = 0; shots[i]; i++)
        list[i] = (ViewShot){.id = (uint8_t)shots[i], .is_own = shots[i] < 'a'};
    shot_watch_update(watch, &(View){tick, .shots = list, .shot_count = strlen(shots)});
    memset(result, 0, sizeof result);
    for (size_t i = 0; i < watch->fired.count && i < sizeof result - 1; i++)
        result[i] = (char)watch->fired.items[i].id;
    return result;
}

static void a_shot_is_heard_once_and_not_if_it_was_in_flight_before(void **state) {
    (void)state;
    ShotWatch watch = {0};
    assert_string_equal(fired(&watch, 1000, "z"), "");
    assert_string_equal(fired(&watch, 1010, "zyA"), "A");
    assert_string_equal(fired(&watch, 1040, "zbyaA"), "ba");
    assert_string_equal(fired(&watch, 1041, "Aacb"), "c");
    assert_string_equal(fired(&watch, 5000, "de"), "");  // a stall
    assert_string_equal(fired(&watch, 5040, "def"), "f");
    assert_string_equal(fired(&watch, 10, "g"), "");  // a new world
    shot_watch_update(&watch, NULL);
    assert_string_equal(fired(&watch, 50, "h"), "");
    shot_watch_free(&watch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_device_is_no_error_and_prints_nothing),
        cmocka_unit_test(another_players_shot_reaches_the_device),
        cmocka_unit_test(a_device_that_comes_after_the_start_is_used),
        cmocka_unit_test(sound_comes_back_after_its_device_was_unplugged),
        cmocka_unit_test(a_device_that_never_opens_holds_up_neither_play_nor_quitting),
        cmocka_unit_test(a_shot_is_heard_once_and_not_if_it_was_in_flight_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
