#include "tests/server/lab/measurement/desk.h"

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

SlotMap desk_slots(void) {
    return (SlotMap){NULL, slot_of, entity_in};
}

void desk_open(Desk *desk, const char *json, Interest interest) {
    *desk = (Desk){.game = load_game(json),
                   .instruments = instruments_create(),
                   .reporter = reporter_create(),
                   .readings = readings_create(),
                   .page_size = MAX_MESSAGE_BYTES,
                   .ticks_per_page = 1,
                   .random = {1}};
    desk->subscriber = (Subscriber){.camera = desk->game.start_view, .lens = lens_default()};
    desk_set_interest(desk, interest);
    desk_tick(desk, TICK_STILL);
}

void desk_close(Desk *desk) {
    game_destroy(&desk->game);
    instruments_destroy(desk->instruments);
    reporter_destroy(desk->reporter);
    readings_destroy(desk->readings);
}

void desk_set_interest(Desk *desk, Interest interest) {
    desk->subscriber.interest = interest;
    readings_set_interest(desk->readings, interest);
}

void desk_tick(Desk *desk, TickChange news) {
    if (news == TICK_STEPPED) game_step(&desk->game, NULL);
    TickResult tick_result = tick_result_of(&desk->game);
    tick_result.change = news;
    tick_result.speed = news == TICK_STEPPED ? 1 : 0;
    tick_result.step_time = STEP_NANOSECONDS;
    instruments_update(desk->instruments, &tick_result, &desk->subscriber.interest, 1,
                       desk_slots());

    Page page;
    if (desk->ticks++ % desk->ticks_per_page != 0
        || !reporter_fill(desk->reporter, desk->instruments, &desk->subscriber, desk->page_size,
                          &page))
        return;
    assert_between(page.size, 1, desk->page_size);
    desk->bytes_sent += page.size;
    if (random_between(&desk->random, 0, 1) >= desk->loss)
        assert_true(readings_take(desk->readings, &page));
}

void desk_run(Desk *desk, int steps) {
    for (int i = 0; i < steps; i++) desk_tick(desk, TICK_STEPPED);
}

void desk_pause(Desk *desk, int ticks) {
    for (int i = 0; i < ticks; i++) desk_tick(desk, TICK_STILL);
}

void desk_stop_at(Desk *desk, uint64_t tick) {
    while (desk->game.tick < tick) desk_tick(desk, TICK_STEPPED);
    desk_pause(desk, SETTLING_TICKS);
}

const LedgerEntry *desk_entry(const Desk *desk, uint64_t tick) {
    size_t count, at = 0;
    const LedgerEntry *entries = readings_ledger(desk->readings, &count);
    while (at < count && entries[at].tick != tick) at++;
    if (at == count) fail_msg("the ledger has no entry for tick %d", (int)tick);
    return &entries[at];
}

const Inspection *desk_inspect(Desk *desk, EntityId id) {
    desk_set_interest(desk, (Interest){desk->subscriber.interest.shows, true, slot_of_entity(id)});
    desk_pause(desk, SETTLING_TICKS);
    const Inspection *inspection = readings_inspection(desk->readings);
    assert_non_null(inspection);
    return inspection;
}

void assert_no_energy_from_nothing(const Desk *desk) {
    size_t count;
    const LedgerEntry *entries = readings_ledger(desk->readings, &count);
    assert_int_equal(count, desk->game.tick + 1);
    for (size_t i = 0; i < count; i++)
        assert_at_most(entries[i].unexplained_energy, entries[i].allowance);
}
