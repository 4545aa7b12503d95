// Listens to the mixer through OpenAL's loopback device, which renders into memory.
#define AL_ALEXT_PROTOTYPES
#include <AL/alext.h>
#include <stdlib.h>

#include "client/audio/mixer.h"
#include "common/math/random.h"
#include "common/protocol/limits.h"
#include "tests/support/test.h"

enum { FRAME_SAMPLES = SAMPLE_RATE / 60 };

static ALCdevice *device;
static Mixer *mixer;
static Pose listener;
static float volume;

typedef struct {
    double left, right;  // energy
    double change;       // the energy of the left's steps, which grows with the frequency
    float peak;
} Heard;

static int open_mixer(void **state) {
    (void)state;
    setenv("ALSOFT_DRIVERS", "null", 1);
    device = alcLoopbackOpenDeviceSOFT(NULL);
    // Floats, so that a sample beyond full scale shows.
    const ALCint format[] = {ALC_FORMAT_CHANNELS_SOFT,
                             ALC_STEREO_SOFT,
                             ALC_FORMAT_TYPE_SOFT,
                             ALC_FLOAT_SOFT,
                             ALC_FREQUENCY,
                             SAMPLE_RATE,
                             0};
    mixer = device ? mixer_create(device, format) : NULL;
    return !mixer;
}

static int close_mixer(void **state) {
    (void)state;
    mixer_destroy(mixer);
    return !alcCloseDevice(device);
}

static void render_frame(Heard *heard) {
    float samples[FRAME_SAMPLES][2];
    alcRenderSamplesSOFT(device, samples, FRAME_SAMPLES);
    for (size_t i = 0; i < FRAME_SAMPLES; i++) {
        float left = samples[i][0], right = samples[i][1];
        heard->left += (double)(left * left);
        heard->right += (double)(right * right);
        if (i > 0) heard->change += pow((double)(left - samples[i - 1][0]), 2);
        heard->peak = float_max(heard->peak, float_max(fabsf(left), fabsf(right)));
    }
    mixer_listen(mixer, listener, volume);
}

static Heard render(int frames) {
    Heard heard = {0};
    while (frames-- > 0) render_frame(&heard);
    return heard;
}

static int start_in_silence(void **state) {
    (void)state;
    listener = (Pose){vec3(0, 0, 0), quat_identity()};
    volume = 1;
    render(180);
    return 0;
}

/// Several times over, since the variant and the pitch change from one to the next.
static Heard hear(SoundEvent event) {
    Heard heard = {0};
    mixer_listen(mixer, listener, volume);
    for (int i = 0; i < 6; i++) {
        mixer_play(mixer, &event);
        for (int frame = 0; frame < (event.clip == CLIP_HIT + IMPACT_BLAST ? 150 : 60); frame++)
            render_frame(&heard);
    }
    return heard;
}

static SoundEvent blow(uint32_t kind, Vec3 position, float impulse) {
    if (kind == IMPACT_BLAST) impulse *= 125.0f / 8;  // 8 N s stands for a blast of 5 m
    return sound_event_of_impact(&(Impact){kind, position, .impulse = impulse});
}

static double decibels(double energy, double reference) {
    return 10 * log10(energy / reference);
}

static double rough_hertz(Heard heard) {
    return sqrt(heard.change / heard.left) * SAMPLE_RATE / (2 * M_PI);
}

static void a_blow_is_heard_on_its_side_of_the_listener(void **state) {
    (void)state;
    SoundEvent east = blow(IMPACT_BODIES, vec3(10, 0, 0), 30);
    Heard heard = hear(east);
    assert_at_least(decibels(heard.right, heard.left), 6);

    listener.orientation = quat_from_axis_angle(vec3(0, 1, 0), -PI / 2);  // facing it
    heard = hear(east);
    assert_near(decibels(heard.right, heard.left), 0, 0.5);

    listener = (Pose){vec3(20, 0, 0), quat_identity()};
    heard = hear(east);
    assert_at_least(decibels(heard.left, heard.right), 6);
}

static void four_times_as_far_is_12_decibels_down_and_duller(void **state) {
    (void)state;
    Heard near = hear(blow(IMPACT_GROUND, vec3(0, 0, -20), 100));
    Heard far = hear(blow(IMPACT_GROUND, vec3(0, 0, -80), 100));
    assert_near(decibels(far.left, near.left), -12, 1.5);
    assert_at_most(rough_hertz(hear(blow(SHOT_LASER, vec3(0, 0, -200), 10))),
                   0.8 * rough_hertz(hear(blow(SHOT_LASER, vec3(0, 0, -10), 10))));
}

static void a_harder_blow_is_louder_and_deeper(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < IMPACT_KIND_COUNT; kind++) {
        Heard soft = hear(blow(kind, vec3(0, 0, -10), 0.1f));
        Heard hard = hear(blow(kind, vec3(0, 0, -10), 200));
        assert_at_least(soft.peak, 0.005);
        assert_at_least(decibels(hard.left, soft.left), 10);
        assert_at_most(rough_hertz(hard), 0.9 * rough_hertz(soft));
    }
}

static void own_shots_and_cues_follow_the_listener(void **state) {
    (void)state;
    SoundEvent own = sound_event_of_firing(&(ViewShot){.type = SHOT_LASER, .is_own = true});
    Heard here = hear(own), cue = hear(sound_event_of_cue(CUE_CHAT));
    listener.position = vec3(500, 0, 0);
    Heard there = hear(own);
    assert_near(decibels(there.left, here.left), 0, 1);
    assert_near(decibels(there.left, there.right), 0, 0.1);
    assert_near(decibels(hear(sound_event_of_cue(CUE_CHAT)).left, cue.left), 0, 0.1);
    Heard another = hear(sound_event_of_firing(&(ViewShot){.type = SHOT_LASER}));
    assert_at_most(decibels(another.left, here.left), -25);
}

static void half_the_volume_is_12_decibels_down_and_none_is_silence(void **state) {
    (void)state;
    SoundEvent cue = sound_event_of_cue(CUE_COUNTDOWN);
    Heard full = hear(cue);
    volume = 0.5f;
    assert_near(decibels(hear(cue).left, full.left), -12, 0.2);
    volume = 0;
    assert_at_most(hear(cue).peak, 1e-6);
}

static void a_collapse_at_arms_length_does_not_clip(void **state) {
    (void)state;
    Random random = {1};
    Heard heard = {0};
    for (int frame = 0; frame < 180; frame++) {
        for (int i = 0; i < 50; i++) {
            SoundEvent event = blow(random_below(&random, IMPACT_KIND_COUNT),
                                    random_direction(&random), random_between(&random, 1, 5000));
            mixer_play(mixer, &event);
        }
        render_frame(&heard);
    }
    assert_between(heard.peak, 0.5, 0.99);  // the device's limiter would hold it at 1
}

static void like_blows_that_land_together_do_not_clip(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < IMPACT_KIND_COUNT; kind++) {
        SoundEvent event = blow(kind, vec3(2, 0, -2), 500);
        for (int i = 0; i < MAX_IMPACTS; i++) mixer_play(mixer, &event);
        assert_between(render(240).peak, 0.3, 0.99);
    }
}

static void the_quietest_voice_gives_way(void **state) {
    (void)state;
    SoundEvent loud = blow(IMPACT_BODIES, vec3(10, 0, 0), 50), middling = loud, faint = loud;
    middling.gain /= 60;  // so that all of them in phase are still weaker than the loud one
    middling.position = vec3(-10, 0, 0);
    faint.gain /= 120;
    assert_true(mixer_play(mixer, &loud));
    for (int i = 1; i < MAX_VOICES; i++) assert_true(mixer_play(mixer, &middling));
    assert_false(mixer_play(mixer, &faint));
    middling.gain *= 1.5f;
    for (int i = 1; i < MAX_VOICES; i++) assert_true(mixer_play(mixer, &middling));
    Heard heard = render(60);
    assert_at_least(heard.right, heard.left);  // the loud one was left to play
    assert_true(mixer_play(mixer, &faint));
}

static void every_clip_starts_and_ends_without_a_click(void **state) {
    (void)state;
    for (Clip clip = 0; clip < CLIP_COUNT; clip++) {
        assert_in_range(clip_variant_count(clip), 1, MAX_VARIANTS);
        for (int variant = 0; variant < clip_variant_count(clip); variant++) {
            Wave wave = clip_render(clip, variant);
            double sum = 0, peak = 0;
            for (size_t i = 0; i < wave.count; i++) {
                sum += wave.samples[i];
                peak = fmax(peak, abs(wave.samples[i]));
            }
            assert_between(peak, 20000, 32000);
            assert_near(sum / (double)wave.count, 0, 30);
            assert_true(wave.samples[0] == 0 && wave.samples[wave.count - 1] == 0);
            free(wave.samples);
        }
    }
}

#define FROM_SILENCE(test) cmocka_unit_test_setup(test, start_in_silence)

int main(void) {
    const struct CMUnitTest tests[] = {
        FROM_SILENCE(a_blow_is_heard_on_its_side_of_the_listener),
        FROM_SILENCE(four_times_as_far_is_12_decibels_down_and_duller),
        FROM_SILENCE(a_harder_blow_is_louder_and_deeper),
        FROM_SILENCE(own_shots_and_cues_follow_the_listener),
        FROM_SILENCE(half_the_volume_is_12_decibels_down_and_none_is_silence),
        FROM_SILENCE(the_quietest_voice_gives_way),
        FROM_SILENCE(a_collapse_at_arms_length_does_not_clip),
        FROM_SILENCE(like_blows_that_land_together_do_not_clip),
        cmocka_unit_test(every_clip_starts_and_ends_without_a_click),
    };
    return cmocka_run_group_tests(tests, open_mixer, close_mixer);
}
