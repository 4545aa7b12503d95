#include "tests/server/lab/measurement/fixture.h"

enum { SETTLING_TICKS = 20, STEP_NANOSECONDS = 2000000 };

static uint32_t slot_of(const void *context, EntityId id) {
    (void)context;
    return slot_of_entity(id);
}

static bool entity_in(const void *context, uint32_t slot, EntityId *id) {
    (void)context;
    *id = slot - FIRST_BODY_SLOT;
    return slot_is_body(slot);
}

SlotMap fixture_slots(void) {
    return (SlotMap){NULL, slot_of, entity_in};
}

void fixture_open(ReadingsFixture *fixture, const char *json, Interest interest) {
    *fixture = (ReadingsFixture){.game = load_game(json),
                                 .instruments = instruments_create(),
                                 .reporter = reporter_create(),
                                 .readings = readings_create(),
                                 .page_size = MAX_MESSAGE_BYTES,
                                 .ticks_per_page = 1,
                                 .random = {1}};
    fixture->subscriber = (Subscriber){.camera = fixture->game.start_view, .lens = lens_default()};
    fixture_set_interest(fixture, interest);
    fixture_tick(fixture, TICK_STILL);
}

void fixture_close(ReadingsFixture *fixture) {
    game_destroy(&fixture->game);
    instruments_destroy(fixture->instruments);
    reporter_destroy(fixture->reporter);
    readings_destroy(fixture->readings);
}

void fixture_set_interest(ReadingsFixture *fixture, Interest interest) {
    fixture->subscriber.interest = interest;
    readings_set_interest(fixture->readings, interest);
}

void fixture_tick(ReadingsFixture *fixture, TickChange change) {
    if (change == TICK_STEPPED) game_step(&fixture->game, NULL);
    TickResult tick_result = tick_result_of(&fixture->game);
    tick_result.change = change;
    tick_result.speed = change == TICK_STEPPED ? 1 : 0;
    tick_result.step_time = STEP_NANOSECONDS;
    instruments_update(fixture->instruments, &tick_result, &fixture->subscriber.interest, 1,
                       fixture_slots());

    Page page;
    if (fixture->ticks++ % fixture->ticks_per_page != 0
        || !reporter_fill(fixture->reporter, fixture->instruments, &fixture->subscriber,
                          fixture->page_size, &page))
        return;
    assert_between(page.size, 1, fixture->page_size);
    fixture->bytes_sent += page.size;
    if (random_between(&fixture->random, 0, 1) >= fixture->loss)
        assert_true(readings_take(fixture->readings, &page));
}

void fixture_run(ReadingsFixture *fixture, int steps) {
    for (int i = 0; i < steps; i++) fixture_tick(fixture, TICK_STEPPED);
}

void fixture_pause(ReadingsFixture *fixture, int ticks) {
    for (int i = 0; i < ticks; i++) fixture_tick(fixture, TICK_STILL);
}

void fixture_stop_at(ReadingsFixture *fixture, uint64_t tick) {
    while (fixture->game.tick < tick) fixture_tick(fixture, TICK_STEPPED);
    fixture_pause(fixture, SETTLING_TICKS);
}

const LedgerEntry *fixture_entry(const ReadingsFixture *fixture, uint64_t tick) {
    size_t count, at = 0;
    const LedgerEntry *entries = readings_ledger(fixture->readings, &count);
    while (at < count && entries[at].tick != tick) at++;
    if (at == count) fail_msg("the ledger has no entry for tick %d", (int)tick);
    return &entries[at];
}

const Inspection *fixture_inspect(ReadingsFixture *fixture, EntityId id) {
    fixture_set_interest(fixture,
                         (Interest){fixture->subscriber.interest.shows, true, slot_of_entity(id)});
    fixture_pause(fixture, SETTLING_TICKS);
    const Inspection *inspection = readings_inspection(fixture->readings);
    assert_non_null(inspection);
    return inspection;
}

void assert_no_energy_from_nothing(const ReadingsFixture *fixture) {
    size_t count;
    const LedgerEntry *entries = readings_ledger(fixture->readings, &count);
    assert_int_equal(count, fixture->game.tick + 1);
    for (size_t i = 0; i < count; i++)
        assert_at_most(entries[i].unexplained_energy, entries[i].allowance);
}
