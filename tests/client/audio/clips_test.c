// What each material sounds like, by its spectrum and by how long it rings.
#include <stdlib.h>

#include "client/audio/clips.h"
#include "tests/support/test.h"

typedef struct {
    double hertz;    // the mean, weighted by power
    double seconds;  // in which all but a hundredth of its energy comes
} Timbre;

/// A sine's steps are 2 sin(pi f / rate) times its size.
static Timbre timbre_of(Clip clip) {
    Timbre mean = {0};
    for (int variant = 0; variant < clip_variant_count(clip); variant++) {
        Wave wave = clip_render(clip, variant);
        double energy = 0, change = 0, so_far = 0;
        for (size_t i = 1; i < wave.count; i++) {
            energy += pow(wave.samples[i], 2);
            change += pow(wave.samples[i] - wave.samples[i - 1], 2);
        }
        size_t end = 0;
        while (so_far < 0.99 * energy) so_far += pow(wave.samples[end++], 2);
        mean.hertz +=
            asin(sqrt(change / energy) / 2) * SAMPLE_RATE / M_PI / clip_variant_count(clip);
        mean.seconds += (double)end / SAMPLE_RATE / clip_variant_count(clip);
        free(wave.samples);
    }
    return mean;
}

static Timbre timbre_of_impact(uint32_t kind, MaterialKind material) {
    return timbre_of(
        sound_event_of_impact(&(Impact){kind, .impulse = 10, .material = material}).clip);
}

static void steel_rings_glass_is_bright_and_rubber_is_dull(void **state) {
    (void)state;
    Timbre knocks[MATERIAL_KIND_COUNT];
    for (MaterialKind material = MATERIAL_STONE; material < MATERIAL_KIND_COUNT; material++) {
        knocks[material] = timbre_of_impact(IMPACT_BODIES, material);
        bool rings = material == MATERIAL_STEEL || material == MATERIAL_GLASS;
        if (!rings) assert_at_most(knocks[material].seconds, 0.15);
        // Any two are a fifth apart in pitch, or one lasts half as long again.
        for (MaterialKind other = MATERIAL_STONE; other < material; other++)
            assert_at_least(fmax(fabs(log(knocks[material].hertz / knocks[other].hertz)),
                                 fabs(log(knocks[material].seconds / knocks[other].seconds))),
                            log(1.5));
    }
    assert_at_least(knocks[MATERIAL_STEEL].seconds, 0.4);
    assert_at_least(knocks[MATERIAL_GLASS].hertz, 2500);
    assert_at_most(knocks[MATERIAL_RUBBER].hertz, 250);
    assert_at_most(knocks[MATERIAL_STONE].hertz, 700);
}

static void masonry_cracks_low_and_glass_high_and_both_outlast_a_knock(void **state) {
    (void)state;
    Timbre stone = timbre_of_impact(IMPACT_CRACK, MATERIAL_STONE);
    Timbre glass = timbre_of_impact(IMPACT_CRACK, MATERIAL_GLASS);
    assert_at_most(stone.hertz, 1500);
    assert_at_least(glass.hertz, 3500);
    assert_at_least(stone.seconds, 2 * timbre_of_impact(IMPACT_BODIES, MATERIAL_STONE).seconds);
    assert_at_least(glass.seconds, 1.5 * timbre_of_impact(IMPACT_BODIES, MATERIAL_GLASS).seconds);
}

static void a_shot_also_sounds_the_material_that_it_hits_if_there_is_one(void **state) {
    (void)state;
    Impact hit = {SHOT_PISTOL, .impulse = 10};
    assert_near(sound_event_of_ringing(&hit).gain, 0, 0);
    Clip own = sound_event_of_impact(&hit).clip;
    hit.material = MATERIAL_STEEL;
    assert_int_equal(sound_event_of_impact(&hit).clip, own);
    assert_at_least(sound_event_of_ringing(&hit).gain, 0.1);
    assert_at_least(timbre_of(sound_event_of_ringing(&hit).clip).seconds, 0.4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steel_rings_glass_is_bright_and_rubber_is_dull),
        cmocka_unit_test(masonry_cracks_low_and_glass_high_and_both_outlast_a_knock),
        cmocka_unit_test(a_shot_also_sounds_the_material_that_it_hits_if_there_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
