#include "client/audio/sound.h"

#include <AL/alext.h>
#include <dlfcn.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "client/audio/mixer.h"
#include "client/audio/shot_watch.h"
#include "common/base/memory.h"
#include "common/base/thread.h"

#define LOG_VARIABLE "ALSOFT_LOGLEVEL"

enum { CLOSING_WAIT_SECONDS = 2, RETRY_SECONDS = 2 };

struct Sound {
    bool has_thread;
    pthread_t device_thread;
    sem_t release;  // the game has let go of the mixer, or is closing
    atomic_bool is_closing;
    ALCdevice *device;
    Mixer *_Atomic opened;  // set by that thread, and cleared by the game when its device is lost
    Mixer *mixer;           // the same, once it has been told where the listener is
    float volume;
    ShotWatch watch;
};

static void ignore_alsa_error(const char *file, int line, const char *function, int cause,
                              const char *format, ...) {
    (void)file, (void)line, (void)function, (void)cause, (void)format;
}

/// Where there is no device, OpenAL and ALSA each say so on standard error, at length. Whoever sets
/// OpenAL's level of logging wants to hear that.
static void silence_library_logs(void) {
    if (getenv(LOG_VARIABLE)) return;
    setenv(LOG_VARIABLE, "0", 0);
    // It stays loaded, or it would forget the handler before OpenAL loads it.
    void *alsa = dlopen("libasound.so.2", RTLD_LAZY | RTLD_NODELETE);
    if (!alsa) return;
    void *symbol = dlsym(alsa, "snd_lib_error_set_handler");
    int (*set_handler)(__typeof__(ignore_alsa_error) *);
    memcpy(&set_handler, &symbol, sizeof set_handler);
    if (set_handler) set_handler(ignore_alsa_error);
    dlclose(alsa);
}

static struct timespec time_after(int seconds) {
    struct timespec time;
    clock_gettime(CLOCK_REALTIME, &time);
    time.tv_sec += seconds;
    return time;
}

// Opening and closing a device can both block, so the game does neither.
static void *keep_device_open(void *argument) {
    Sound *sound = argument;
    while (!sound->is_closing) {
        sound->device = alcOpenDevice(NULL);
        Mixer *mixer = sound->device ? mixer_create(sound->device, NULL) : NULL;
        sound->opened = mixer;
        while (mixer && sem_wait(&sound->release) != 0) continue;
        mixer_destroy(mixer);
        if (sound->device) alcCloseDevice(sound->device);
        struct timespec retry = time_after(RETRY_SECONDS);
        if (!sound->is_closing) sem_timedwait(&sound->release, &retry);
    }
    return NULL;
}

Sound *sound_open(void) {
    Sound *sound = memory_allocate(1, sizeof *sound);
    sound->volume = 1;
    silence_library_logs();
    sem_init(&sound->release, 0, 0);
    sound->has_thread = thread_start(&sound->device_thread, keep_device_open, sound);
    return sound;
}

static bool join_device_thread(const Sound *sound) {
    struct timespec deadline = time_after(CLOSING_WAIT_SECONDS);
    return !sound->has_thread || pthread_timedjoin_np(sound->device_thread, NULL, &deadline) == 0;
}

void sound_close(Sound *sound) {
    if (!sound) return;
    shot_watch_free(&sound->watch);
    sound->is_closing = true;
    sem_post(&sound->release);
    // A sound server that hangs must not keep the player from quitting. The thread keeps the rest.
    if (!join_device_thread(sound)) {
        pthread_detach(sound->device_thread);
        return;
    }
    sem_destroy(&sound->release);
    free(sound);
}

void sound_set_volume(Sound *sound, float volume) {
    sound->volume = float_clamp(volume, 0, 1);
}

static void play(Sound *sound, SoundEvent event) {
    if (sound->mixer && sound->volume > 0) mixer_play(sound->mixer, &event);
}

static void follow_device(Sound *sound) {
    sound->mixer = sound->opened;
    ALCint is_connected = ALC_TRUE;
    if (sound->mixer) alcGetIntegerv(sound->device, ALC_CONNECTED, 1, &is_connected);
    if (is_connected) return;
    sound->opened = sound->mixer = NULL;
    sem_post(&sound->release);
}

void sound_update(Sound *sound, Pose listener, const View *view) {
    follow_device(sound);
    if (sound->mixer) mixer_listen(sound->mixer, listener, sound->volume);
    shot_watch_update(&sound->watch, view);
    for (size_t i = 0; i < sound->watch.fired.count; i++)
        play(sound, sound_event_of_firing(&sound->watch.fired.items[i]));
}

void sound_play_impact(Sound *sound, const Impact *impact) {
    play(sound, sound_event_of_impact(impact));
    play(sound, sound_event_of_ringing(impact));
}

void sound_play_cue(Sound *sound, Cue cue) {
    play(sound, sound_event_of_cue(cue));
}
