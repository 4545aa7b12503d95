#include "client/sound/sound.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "client/sound/mixer.h"
#include "client/sound/shot_watch.h"
#include "common/base/memory.h"
#include "common/base/thread.h"

#define LOG_VARIABLE "ALSOFT_LOGLEVEL"

enum { CLOSING_WAIT_SECONDS = 2 };

struct Sound {
    bool has_opener;
    pthread_t opener;
    ALCdevice *device;
    Mixer *_Atomic opened;  // the opener's last word
    Mixer *mixer;           // the same, once it has been told where the listener is
    float volume;
    ShotWatch watch;
};

static void ignore_complaint(const char *file, int line, const char *function, int cause,
                             const char *format, ...) {
    (void)file, (void)line, (void)function, (void)cause, (void)format;
}

/// Where there is no device, OpenAL and ALSA each say so on standard error, at length. Whoever sets
/// OpenAL's level of logging wants to hear that.
static void hush_libraries(void) {
    if (getenv(LOG_VARIABLE)) return;
    setenv(LOG_VARIABLE, "0", 0);
    // It stays loaded, or it would forget the handler before OpenAL loads it.
    void *alsa = dlopen("libasound.so.2", RTLD_LAZY | RTLD_NODELETE);
    if (!alsa) return;
    void *symbol = dlsym(alsa, "snd_lib_error_set_handler");
    int (*set_handler)(__typeof__(ignore_complaint) *);
    memcpy(&set_handler, &symbol, sizeof set_handler);
    if (set_handler) set_handler(ignore_complaint);
    dlclose(alsa);
}

static void *open_device(void *argument) {
    Sound *sound = argument;
    sound->device = alcOpenDevice(NULL);
    if (sound->device) sound->opened = mixer_create(sound->device, NULL);
    return NULL;
}

Sound *sound_open(void) {
    Sound *sound = memory_allocate(1, sizeof *sound);
    sound->volume = 1;
    hush_libraries();
    sound->has_opener = thread_start(&sound->opener, open_device, sound);
    return sound;
}

static bool has_opener_ended(const Sound *sound) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += CLOSING_WAIT_SECONDS;
    return !sound->has_opener || pthread_timedjoin_np(sound->opener, NULL, &deadline) == 0;
}

void sound_close(Sound *sound) {
    if (!sound) return;
    shot_watch_free(&sound->watch);
    // A sound server that hangs must not keep the player from quitting. The thread keeps the rest.
    if (!has_opener_ended(sound)) {
        pthread_detach(sound->opener);
        return;
    }
    mixer_destroy(sound->opened);
    if (sound->device) alcCloseDevice(sound->device);
    free(sound);
}

void sound_set_volume(Sound *sound, float volume) {
    sound->volume = float_clamp(volume, 0, 1);
}

static void play(Sound *sound, Playing playing) {
    if (sound->mixer && sound->volume > 0) mixer_play(sound->mixer, &playing);
}

void sound_update(Sound *sound, Pose listener, const View *view) {
    sound->mixer = sound->opened;
    if (sound->mixer) mixer_listen(sound->mixer, listener, sound->volume);
    shot_watch_update(&sound->watch, view);
    for (size_t i = 0; i < sound->watch.fired.count; i++)
        play(sound, playing_of_firing(&sound->watch.fired.items[i]));
}

void sound_play_impact(Sound *sound, const Impact *impact) {
    play(sound, playing_of_impact(impact));
}

void sound_play_cue(Sound *sound, Cue cue) {
    play(sound, playing_of_cue(cue));
}
