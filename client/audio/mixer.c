#include "client/audio/mixer.h"

#include <AL/al.h>
#include <AL/alext.h>
#include <assert.h>

#include "common/base/memory.h"
#include "common/math/random.h"

#define INAUDIBLE 0.002f     // of full scale
#define MOST_POWER 0.4f      // the sum of the voices' squared peaks
#define RECOVERY 1.04f       // the factor by which the ducking may ease, each frame
#define AIR_ABSORPTION 2.0f  // times that of real air, so that distance is heard as dullness
#define UNPLACED_PRIORITY 8  // the player's own shots and the cues are the last to give way

enum { ENVELOPE_STEPS = 32, MAX_ATTRIBUTES = 16 };

typedef struct {
    ALuint name;
    size_t sample_count;
    float envelope[ENVELOPE_STEPS];  // the peak of all that is left, from each step on
} ClipBuffer;

typedef struct {
    ALuint source;
    const ClipBuffer *buffer;  // NULL while it is free
    SoundEvent event;
    float loudness;  // at the listener, as of the last frame
    bool is_fresh;   // it began in this frame
} Voice;

struct Mixer {
    ALCcontext *context;
    ClipBuffer buffers[CLIP_COUNT][MAX_VARIANTS];
    int last_variants[CLIP_COUNT];
    Voice voices[MAX_VOICES];
    Vec3 listener;
    float volume;
    float ducking;  // the gain, up to 1, that keeps all the voices together within full scale
    Random random;
};

static void load(ClipBuffer *buffer, Wave wave) {
    alGenBuffers(1, &buffer->name);
    alBufferData(buffer->name, AL_FORMAT_MONO16, wave.samples,
                 (ALsizei)(wave.count * sizeof *wave.samples), SAMPLE_RATE);
    buffer->sample_count = wave.count;
    float peak = 0;
    for (size_t i = wave.count; i-- > 0;) {
        peak = float_max(peak, fabsf((float)wave.samples[i]) / INT16_MAX);
        buffer->envelope[i * ENVELOPE_STEPS / wave.count] = peak;
    }
    free(wave.samples);
}

static ALCcontext *create_context(ALCdevice *device, const ALCint *format) {
    ALCint attributes[MAX_ATTRIBUTES] = {ALC_OUTPUT_LIMITER_SOFT, ALC_TRUE};
    for (size_t i = 0; format && format[i]; i += 2) {
        assert(i + 4 < MAX_ATTRIBUTES);
        attributes[i + 2] = format[i];
        attributes[i + 3] = format[i + 1];
    }
    return alcCreateContext(device, attributes);
}

Mixer *mixer_create(ALCdevice *device, const ALCint *format) {
    ALCcontext *context = create_context(device, format);
    if (!context) return NULL;
    alcMakeContextCurrent(context);
    Mixer *mixer = memory_allocate(1, sizeof *mixer);
    mixer->context = context;
    mixer->volume = mixer->ducking = 1;
    for (Clip clip = 0; clip < CLIP_COUNT; clip++)
        for (int variant = 0; variant < clip_variant_count(clip); variant++)
            load(&mixer->buffers[clip][variant], clip_render(clip, variant));
    for (Voice *voice = mixer->voices; voice < mixer->voices + MAX_VOICES; voice++) {
        alGenSources(1, &voice->source);
        alSourcef(voice->source, AL_AIR_ABSORPTION_FACTOR, AIR_ABSORPTION);
    }
    if (alGetError() == AL_NO_ERROR) return mixer;
    mixer_destroy(mixer);
    return NULL;
}

void mixer_destroy(Mixer *mixer) {
    if (!mixer) return;
    for (size_t i = 0; i < MAX_VOICES; i++) alDeleteSources(1, &mixer->voices[i].source);
    for (Clip clip = 0; clip < CLIP_COUNT; clip++)
        for (int variant = 0; variant < clip_variant_count(clip); variant++)
            alDeleteBuffers(1, &mixer->buffers[clip][variant].name);
    alcMakeContextCurrent(NULL);
    alcDestroyContext(mixer->context);
    free(mixer);
}

/// As OpenAL's default model has it: inversely with the distance, beyond the reach.
static float gain_at(Vec3 listener, const SoundEvent *event) {
    if (event->reach == 0) return event->gain;
    float distance = vec3_distance(listener, event->position);
    return event->gain * event->reach / float_max(event->reach, distance);
}

static void follow(Voice *voice, Vec3 listener) {
    ALint offset = 0, state = AL_STOPPED;
    alGetSourcei(voice->source, AL_SAMPLE_OFFSET, &offset);
    alGetSourcei(voice->source, AL_SOURCE_STATE, &state);
    size_t step = (size_t)offset * ENVELOPE_STEPS / voice->buffer->sample_count;
    if (state == AL_PLAYING && step < ENVELOPE_STEPS) {
        voice->is_fresh = false;
        voice->loudness = gain_at(listener, &voice->event) * voice->buffer->envelope[step];
    } else {
        *voice = (Voice){.source = voice->source};
    }
}

/// A collapse is many blows at once. The device's limiter would flatten their peaks, so all are
/// turned down before they sound, and the limiter is left with a rare coincidence.
static void duck(Mixer *mixer) {
    float power = 0, fresh[CLIP_COUNT] = {0};
    for (const Voice *voice = mixer->voices; voice < mixer->voices + MAX_VOICES; voice++) {
        power += voice->loudness * voice->loudness;
        if (!voice->is_fresh) continue;
        // Like sounds that begin together are partly in step, and so add up to more.
        power += voice->loudness * fresh[voice->event.clip];
        fresh[voice->event.clip] += voice->loudness;
    }
    mixer->ducking = float_min(mixer->ducking, sqrtf(MOST_POWER / float_max(power, MOST_POWER)));
    // Squared, so that a slider's steps sound about even.
    alListenerf(AL_GAIN, mixer->volume * mixer->volume * mixer->ducking);
}

void mixer_listen(Mixer *mixer, Pose listener, float volume) {
    Vec3 at = listener.position, ahead = quat_rotate(listener.orientation, vec3(0, 0, -1)),
         up = quat_rotate(listener.orientation, vec3(0, 1, 0));
    alListener3f(AL_POSITION, at.x, at.y, at.z);
    alListenerfv(AL_ORIENTATION, (ALfloat[]){ahead.x, ahead.y, ahead.z, up.x, up.y, up.z});
    mixer->listener = at;
    for (Voice *voice = mixer->voices; voice < mixer->voices + MAX_VOICES; voice++)
        if (voice->buffer) follow(voice, at);
    mixer->volume = volume;
    mixer->ducking *= RECOVERY;
    duck(mixer);
}

static float priority(const SoundEvent *event, float loudness) {
    return event->reach == 0 ? loudness * UNPLACED_PRIORITY : loudness;
}

static Voice *quietest_voice(Mixer *mixer) {
    Voice *quietest = mixer->voices;
    for (Voice *voice = mixer->voices; voice < mixer->voices + MAX_VOICES; voice++)
        if (priority(&voice->event, voice->loudness)
            < priority(&quietest->event, quietest->loudness))
            quietest = voice;
    return quietest;
}

/// Never the same variant twice running, if there is a choice.
static const ClipBuffer *next_buffer(Mixer *mixer, Clip clip) {
    int count = clip_variant_count(clip), *variant = &mixer->last_variants[clip];
    if (count > 1)
        *variant = (*variant + 1 + (int)random_below(&mixer->random, (uint32_t)count - 1)) % count;
    return &mixer->buffers[clip][*variant];
}

static void start(const Voice *voice) {
    const SoundEvent *event = &voice->event;
    bool is_placed = event->reach > 0;
    Vec3 at = is_placed ? event->position : vec3(0, 0, 0);
    alSourceStop(voice->source);
    alSourcei(voice->source, AL_BUFFER, (ALint)voice->buffer->name);
    alSourcei(voice->source, AL_SOURCE_RELATIVE, !is_placed);
    alSource3f(voice->source, AL_POSITION, at.x, at.y, at.z);
    alSourcef(voice->source, AL_REFERENCE_DISTANCE, is_placed ? event->reach : 1);
    alSourcef(voice->source, AL_GAIN, event->gain);
    alSourcef(voice->source, AL_PITCH, event->pitch);
    alSourcePlay(voice->source);
}

bool mixer_play(Mixer *mixer, const SoundEvent *event) {
    SoundEvent heard = *event;
    float loudness = gain_at(mixer->listener, &heard);
    Voice *voice = quietest_voice(mixer);
    if (!(loudness >= INAUDIBLE)
        || priority(&heard, loudness) <= priority(&voice->event, voice->loudness))
        return false;
    heard.pitch *= 1 + random_between(&mixer->random, -heard.scatter, heard.scatter);
    *voice = (Voice){voice->source, next_buffer(mixer, heard.clip), heard, loudness, true};
    duck(mixer);
    start(voice);
    return true;
}
