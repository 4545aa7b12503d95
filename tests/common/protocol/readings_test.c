#include <string.h>

#include "common/math/random.h"
#include "common/protocol/readings_page.h"
#include "common/protocol/wire/readings.h"
#include "tests/support/angles.h"
#include "tests/support/test.h"

enum { FULL = MAX_MESSAGE_BYTES - 4 };

static PageContents sent, got;

static Vec3 random_vec3(Random *random, float size) {
    return vec3_scale(random_direction(random), random_between(random, 0, size));
}

static Sighting random_sighting(Random *random, float range) {
    Sighting sighting = {.slot = random_below(random, MAX_SLOTS), .shows = SHOW_CONTACTS};
    if (random_below(random, 3) == 0) {
        sighting.shows = SHOW_JOINTS;
        sighting.joint = (JointMark){MAX_MARKED_JOINTS - 1,
                                     sighting.slot,
                                     random_vec3(random, 100),
                                     {random_between(random, 1, 1e6f), 3, UNBREAKABLE, 1e-5f, 0.2f},
                                     true,
                                     NO_SLOT,
                                     random_vec3(random, range)};
        return sighting;
    }
    if (random_below(random, 2)) {
        sighting.shows = SURVEY_SHOWS & ~(SHOW_CONTACTS | SHOW_JOINTS);
        sighting.body = (SightedBody){random_vec3(random, range),
                                      random_vec3(random, range),
                                      200,
                                      true,
                                      random_vec3(random, 1000),
                                      random_vec3(random, 0.1f),
                                      random_vec3(random, range),
                                      random_vec3(random, range),
                                      0.4f};
        return sighting;
    }
    sighting.contact = (SightedContact){.other = random_below(random, 2) ? NO_SLOT : 9,
                                        .normal = random_direction(random),
                                        .point_count = 1 + random_below(random, CONTACT_POINTS)};
    for (uint32_t i = 0; i < sighting.contact.point_count; i++)
        sighting.contact.points[i] =
            (SightedPoint){random_vec3(random, range), random_between(random, 0.001f, 1e6f),
                           random_between(random, -0.01f, -1e-5f)};
    return sighting;
}

/// More than fits in a page.
static void fill(Random *random) {
    sent = (PageContents){
        .stamp = 65535,
        .has_time = true,
        .has_shortfalls = true,
        .shortfalls = {60,
                       3,
                       2,
                       {{{"pairs_lost"}, 7}, {{"a_name_of_all_31_characters_xyz"}, 1e9f}}},
        .has_inspection = true,
        .has_ledger = true,
        .has_survey = true,
        .time = {UINT64_C(1) << 40, 7, (UINT64_C(1) << 40) + 3},
        .ledger = {.tick = 1000, .count = 3},
        .survey = {.edition = 3, .tick = 999, .core = 40, .mark_total = 123456, .count = 60}};
    sent.inspection =
        (Inspection){.slot = MAX_SLOTS - 1,
                     .is_asleep = true,
                     .mass = 1.1f,
                     .pose = {random_vec3(random, 4000), random_orientation(random)},
                     .inertia = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9e12f}},
                     .kinetic_energy = 1e-9f,
                     .contact_count = MAX_SLOTS,
                     .listed_count = 2,
                     .contacts = {{NO_SLOT, 4, {1, 2, 3}, {0, 1, 0}, 0.3f, -1e-4f},
                                  {200, 1, {4, 5, 6}, {1, 0, 0}, 0.1f, 1e-3f}},
                     .joint_count = MAX_MARKED_JOINTS,
                     .listed_joint_count = 1,
                     .joints = {{{"hinge"}, 200, true, -0.3f, {98, 2.5f, 0.25f, 0x1p-12f, 0}}},
                     .piece_count = 1,
                     .piece = {UINT32_MAX, MAX_BODIES, false, 1e7f / 3, 9},
                     .listed_bond_count = 2,
                     .bonds = {{NO_SLOT, false, 0.25f, 4096, 0.75f}, {9000, true, 2, 0, 0}}};
    sent.bonds.count = 3;
    for (uint16_t i = 0; i < 3; i++) {
        BondedBody *body = &sent.bonds.bodies[i];
        *body = (BondedBody){MAX_SLOTS - 1 - 9000U * i, (uint16_t)(MAX_PRESSURE_CODE - i),
                             .count = 2 * i};
        for (uint32_t k = 0; k < body->count; k++)
            body->marks[k] = (BondMark){
                {{{-MAX_OUTLINE_STEPS, 0, (int16_t)random_below(random, 3)}, {128}, {0, 0, -64}}},
                (uint16_t)random_below(random, CRACKED_CODE + 1)};
    }
    for (uint32_t i = 0; i < 3; i++)
        sent.ledger.entries[i] = (LedgerEntry){400 + 300 * i,
                                               1e7f / 3,
                                               -0.1f,
                                               -250,
                                               0.02f,
                                               random_vec3(random, 1e6f),
                                               random_vec3(random, 1e9f),
                                               0.003f,
                                               0.009f,
                                               i,
                                               0.7f * (float)i,
                                               -3.0f * (float)i};
    for (uint32_t i = 0; i < 60; i++) sent.survey.sightings[i] = random_sighting(random, 4000);
}

static void assert_close(Vec3 value, Vec3 expected, float share) {
    assert_vec3_near(value, expected, share * vec3_length(expected) + 3e-7f);
}

static void assert_same_sighting(const Sighting *a, const Sighting *b) {
    assert_true(a->slot == b->slot && a->shows == b->shows);
    if (a->shows == SHOW_JOINTS) {
        const JointMark *p = &a->joint, *q = &b->joint;
        assert_true(p->id == q->id && p->slot == q->slot && p->other == q->other
                    && p->load.share < 0);
        assert_vec3_near(p->anchor, q->anchor, 0.0018);
        assert_vec3_near(p->other_anchor, q->other_anchor, 0.0018);
        assert_near(p->load.force / q->load.force, 1, 0.032);
        assert_near(p->load.error / q->load.error, 1, 0.032);
        return;
    }
    if (a->shows != SHOW_CONTACTS) {
        assert_vec3_near(a->body.low, b->body.low, 0.0018);
        assert_vec3_near(a->body.high, b->body.high, 0.0018);
        assert_vec3_near(a->body.from, b->body.from, 0.0018);
        assert_vec3_near(a->body.to, b->body.to, 0.0018);
        assert_close(a->body.velocity, b->body.velocity, 0.008f);
        assert_close(a->body.spin, b->body.spin, 0.008f);
        assert_near(a->body.allowed, b->body.allowed, 0.004);
        assert_true(a->body.island == b->body.island && a->body.is_asleep == b->body.is_asleep);
        return;
    }
    assert_true(a->contact.other == b->contact.other);
    assert_int_equal(a->contact.point_count, b->contact.point_count);
    assert_vec3_near(a->contact.normal, b->contact.normal, 0.5f * PI / 180);
    for (uint32_t i = 0; i < a->contact.point_count; i++) {
        const SightedPoint *p = &a->contact.points[i], *q = &b->contact.points[i];
        assert_vec3_near(p->position, q->position, 0.0018);
        assert_near(p->impulse / q->impulse, 1, 0.008);
        assert_near(p->gap / q->gap, 1, 0.032);
    }
}

static void assert_same_entry(const LedgerEntry *a, const LedgerEntry *b) {
    assert_true(a->tick == b->tick && a->shots == b->shots);
    assert_true(a->spring_energy == b->spring_energy && a->work == b->work);
    assert_true(a->kinetic_energy == b->kinetic_energy
                && a->potential_energy == b->potential_energy);
    assert_near(a->unexplained_energy / b->unexplained_energy, 1, 0.0005);
    assert_near(a->allowance / b->allowance, 1, 0.0005);
    assert_close(a->momentum, b->momentum, 0.0005f);
    assert_close(a->angular_momentum, b->angular_momentum, 0.0005f);
    assert_near(a->deepest_overlap / b->deepest_overlap, 1, 0.008);
    assert_near(a->step_seconds / b->step_seconds, 1, 0.008);
}

static void a_page_arrives_as_exactly_as_the_format_says(void **state) {
    (void)state;
    Random random = {1};
    for (int round = 0; round < 200; round++) {
        Page page;
        fill(&random);
        page_write(&sent, FULL, &page);
        assert_true(page_read(&page, &got));
        assert_int_equal(got.stamp, 65535);
        assert_memory_equal(&got.time, &sent.time, sizeof got.time);
        assert_memory_equal(&got.shortfalls, &sent.shortfalls, sizeof got.shortfalls);
        assert_true(got.inspection.slot == MAX_SLOTS - 1 && got.inspection.is_asleep);
        assert_memory_equal(&got.inspection.mass, &sent.inspection.mass,
                            sizeof(Inspection) - offsetof(Inspection, mass));
        assert_int_equal(got.bonds.count, 3);
        assert_memory_equal(got.bonds.bodies, sent.bonds.bodies, 3 * sizeof(BondedBody));
        assert_int_equal(got.ledger.count, 3);
        for (uint32_t i = 0; i < 3; i++)
            assert_same_entry(&got.ledger.entries[i], &sent.ledger.entries[i]);
        assert_true(got.survey.edition == 3 && got.survey.tick == 999 && got.survey.core == 40
                    && got.survey.mark_total == 123456);
        assert_between(got.survey.count, 8, 59);
        assert_int_equal(got.survey.count, sent.survey.count);
        for (uint32_t i = 0; i < got.survey.count; i++)
            assert_same_sighting(&got.survey.sightings[i], &sent.survey.sightings[i]);
    }
}

static void a_page_of_the_time_has_these_bytes(void **state) {
    (void)state;
    sent = (PageContents){.stamp = 0x1234, .has_time = true, .time = {0x321, 1, 0x500}};
    const uint8_t bytes[] = {0x34, 0x12, 0x21, 0x64, 0,    0, 0, 0, 0x20, 0, 0,
                             0,    0,    0,    0,    0xa0, 0, 0, 0, 0,    0};
    Page page;
    page_write(&sent, FULL, &page);
    assert_int_equal(page.size, sizeof bytes);
    assert_memory_equal(page.bytes, bytes, sizeof bytes);
}

static void a_page_keeps_to_every_size_and_says_what_it_left_out(void **state) {
    (void)state;
    Random random = {2};
    for (uint32_t size = MIN_PAGE_BYTES; size <= FULL; size++) {
        Page page;
        fill(&random);
        sent.has_inspection = size % 3 != 0;
        page_write(&sent, size, &page);
        assert_between(page.size, 1, size);
        assert_true(page_read(&page, &got));
        assert_true(got.has_inspection == sent.has_inspection && got.has_time == sent.has_time
                    && got.has_ledger == sent.has_ledger && got.has_survey == sent.has_survey);
        assert_true(!got.has_inspection
                    || got.inspection.listed_count == sent.inspection.listed_count);
        assert_true(got.has_shortfalls == sent.has_shortfalls);
        assert_true(!got.has_shortfalls
                    || (got.shortfalls.count == 3
                        && got.shortfalls.listed_count == sent.shortfalls.listed_count));
        assert_true(!got.has_ledger || got.ledger.count == sent.ledger.count);
        assert_int_equal(got.bonds.count, sent.bonds.count);
        assert_true(!got.has_survey || got.survey.count == sent.survey.count);
    }
}

static void assert_floats_in_range(const void *floats, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        assert_between(value, -READING_RANGE, READING_RANGE);
    }
}

/// Its whole numbers are small, and so pass as floats too.
static void assert_got_is_sound(void) {
    const Inspection *body = &got.inspection;
    assert_floats_in_range(&body->mass,
                           offsetof(Inspection, contacts) - offsetof(Inspection, mass));
    for (uint32_t i = 0; i < body->listed_count; i++)
        assert_floats_in_range(&body->contacts[i].point_count, sizeof(InspectedContact) - 4);
    for (uint32_t i = 0; i < body->listed_joint_count; i++)
        assert_floats_in_range(&body->joints[i].load, sizeof(JointLoad));
    for (uint32_t i = 0; i < got.shortfalls.listed_count; i++) {
        const char *name = got.shortfalls.items[i].name.text;
        assert_int_equal(name[strspn(name, "abcdefghijklmnopqrstuvwxyz_0123456789")], 0);
    }
    for (uint32_t i = 0; i < got.ledger.count; i++) {
        const LedgerEntry *entry = &got.ledger.entries[i];
        assert_floats_in_range(&entry->kinetic_energy, offsetof(LedgerEntry, shots) - 8);
        assert_true(entry->tick <= got.ledger.tick && (i == 0 || entry->tick > entry[-1].tick));
    }
    for (const BondedBody *each = got.bonds.bodies; each < got.bonds.bodies + got.bonds.count;
         each++)
        assert_true(slot_is_body(each->slot) && each->slot < MAX_SLOTS
                    && each->count <= MAX_BOND_MARKS && each->pressure <= MAX_PRESSURE_CODE);
    for (uint32_t i = 0; i < got.survey.count; i++) {
        const Sighting *sighting = &got.survey.sightings[i];
        assert_true(sighting->slot < MAX_SLOTS);
        if (sighting->shows == SHOW_JOINTS) {
            assert_floats_in_range(&sighting->joint.load, sizeof(JointLoad));
            continue;
        }
        if (sighting->shows != SHOW_CONTACTS) {
            assert_floats_in_range(&sighting->body, sizeof(SightedBody));
            continue;
        }
        assert_floats_in_range(sighting->contact.points, sizeof sighting->contact.points);
        assert_near(vec3_length(sighting->contact.normal), 1, 1e-5);
    }
}

static void what_is_not_finite_is_sent_as_something_that_is(void **state) {
    (void)state;
    const float values[] = {NAN, INFINITY, -INFINITY, 3e38f};
    for (size_t i = 0; i < 4; i++) {
        float bad = values[i];
        Vec3 worse = vec3(bad, -bad, 1);
        fill(&(Random){3});
        sent.inspection.pose = (Pose){worse, {bad, 0, 0, 0}};
        sent.ledger.entries[0].kinetic_energy = sent.ledger.entries[0].allowance = bad;
        sent.survey.sightings[0] =
            (Sighting){5, SHOW_CONTACTS, .contact = {NO_SLOT, worse, 1, {{worse, bad, bad}}}};
        sent.survey.sightings[1] = (Sighting){
            5, SHOW_SWEEPS, .body = {.from = worse, .to = vec3_negate(worse), .allowed = bad}};
        Page page;
        page_write(&sent, FULL, &page);
        assert_true(page_read(&page, &got));
        assert_true(got.ledger.count == 3 && got.survey.count > 2);
        assert_got_is_sound();
    }
}

static void a_page_that_is_cut_short_or_runs_on_is_refused(void **state) {
    (void)state;
    Page page = {0};
    fill(&(Random){4});
    page_write(&sent, 800, &page);
    uint32_t whole = page.size;
    for (page.size = 0; page.size <= FULL + 9; page.size++)
        assert_int_equal(page_read(&page, &got), page.size == whole);
}

static void a_damaged_or_random_page_is_refused_or_sound(void **state) {
    (void)state;
    Random random = {5};
    int accepted = 0;
    for (int round = 0; round < 4000; round++) {
        Page page;
        fill(&random);
        page_write(&sent, FULL, &page);
        for (int i = 0; i <= round % 4; i++)
            page.bytes[random_below(&random, page.size)] = (uint8_t)random_bits(&random);
        for (uint32_t i = 0; round % 8 == 0 && i < page.size; i++)
            page.bytes[i] = (uint8_t)random_bits(&random);
        if (!page_read(&page, &got)) continue;
        accepted++;
        assert_got_is_sound();
    }
    assert_between(accepted, 100, 3500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_page_arrives_as_exactly_as_the_format_says),
        cmocka_unit_test(a_page_of_the_time_has_these_bytes),
        cmocka_unit_test(a_page_keeps_to_every_size_and_says_what_it_left_out),
        cmocka_unit_test(what_is_not_finite_is_sent_as_something_that_is),
        cmocka_unit_test(a_page_that_is_cut_short_or_runs_on_is_refused),
        cmocka_unit_test(a_damaged_or_random_page_is_refused_or_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
