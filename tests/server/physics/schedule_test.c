// How islands become tasks, and which of those the threads share.

#include "server/physics/solver/schedule.h"

#include "common/base/memory.h"
#include "tests/support/test.h"

enum { MOST_ISLANDS = 400, SMALL = 700 };

/// `count` islands, each of `size` bodies and contacts.
typedef struct {
    uint32_t count, size;
    int substeps;
} Run;

/// The runs end with {0}. Only an island's first body is listed, which is all that is read.
static Schedule schedule_of(size_t threads, const Run *runs) {
    Islands islands = {0};
    BodyHistory history[MOST_ISLANDS];
    for (; runs->count > 0; runs++) {
        for (uint32_t i = 0; i < runs->count; i++) {
            uint32_t body = (uint32_t)islands.list.count, contacts = runs->size / 2;
            history[body] = (BodyHistory){.substeps = runs->substeps};
            array_push(&islands.bodies, body);
            array_push(&islands.list,
                       (Island){body, runs->size - contacts, .contact_count = contacts});
        }
    }
    Schedule schedule = {0};
    schedule_make(&schedule, &islands, history, threads);
    islands_free(&islands);
    return schedule;
}

#define RUNS(...) ((const Run[]){__VA_ARGS__, {0}})

static size_t shared(size_t threads, const Run *runs) {
    Schedule schedule = schedule_of(threads, runs);
    size_t count = schedule.shared_count;
    schedule_free(&schedule);
    return count;
}

static void an_island_is_shared_only_when_a_thread_would_be_idle(void **state) {
    (void)state;
    assert_int_equal(shared(2, RUNS({1, 10000, 8})), 1);
    assert_int_equal(shared(2, RUNS({1, 10000, 8}, {2, SMALL, 8})), 1);
    assert_int_equal(shared(2, RUNS({1, 10000, 8}, {14, SMALL, 8})), 0);
    assert_int_equal(shared(2, RUNS({2, 10000, 8})), 0);
    assert_int_equal(shared(8, RUNS({5, 10000, 8})), 0);
    assert_int_equal(shared(8, RUNS({1, 100000, 8}, {5, 10000, 8})), 1);
    assert_int_equal(shared(2, RUNS({1, 10000, 64}, {14, SMALL, 8})), 1);
}

static void a_small_island_or_a_lone_thread_shares_nothing(void **state) {
    (void)state;
    assert_int_equal(shared(2, RUNS({1, SMALL, 1024})), 0);
    assert_int_equal(shared(1, RUNS({1, 10000, 8})), 0);
    assert_int_equal(shared(2, (const Run[]){{0}}), 0);
}

static void the_long_tasks_go_first_and_the_longest_leads(void **state) {
    (void)state;
    Schedule schedule =
        schedule_of(2, RUNS({10, SMALL, 8}, {1, 5000, 8}, {10, SMALL, 8}, {1, SMALL, 128}));
    assert_int_equal(schedule.early.count, 2);
    assert_int_equal(schedule.early.items[0]->first_island, 21);
    assert_int_equal(schedule.early.items[1]->first_island, 10);
    for (size_t i = 0; i < schedule.tasks.count; i++) {
        const Task *task = &schedule.tasks.items[i];
        assert_int_equal(task->is_early, task->first_island == 10 || task->first_island == 21);
    }
    schedule_free(&schedule);
}

// A task is one batch, whose bits depend on what is in it.
static void tasks_hold_each_island_once_on_any_number_of_threads(void **state) {
    (void)state;
    const Run *runs = RUNS({300, 8, 8}, {1, 5000, 8}, {3, 8, 16});
    Schedule alone = schedule_of(1, runs);
    for (size_t threads = 1; threads <= TP_MAX_THREADS; threads++) {
        Schedule schedule = schedule_of(threads, runs);
        assert_int_equal(schedule.tasks.count, alone.tasks.count);
        size_t next_island = 0;
        for (size_t i = 0; i < schedule.tasks.count; i++) {
            Task task = schedule.tasks.items[i];
            assert_int_equal(task.first_island, next_island);
            assert_int_equal(task.island_count, alone.tasks.items[i].island_count);
            next_island += task.island_count;
        }
        assert_int_equal(next_island, 304);
        schedule_free(&schedule);
    }
    schedule_free(&alone);
}

static void small_islands_share_tasks_and_a_large_one_has_its_own(void **state) {
    (void)state;
    Schedule schedule = schedule_of(2, RUNS({300, 8, 8}, {1, 5000, 8}));
    assert_at_most(schedule.tasks.count, 30);
    assert_int_equal(schedule.tasks.items[schedule.tasks.count - 1].first_island, 300);
    schedule_free(&schedule);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_island_is_shared_only_when_a_thread_would_be_idle),
        cmocka_unit_test(a_small_island_or_a_lone_thread_shares_nothing),
        cmocka_unit_test(the_long_tasks_go_first_and_the_longest_leads),
        cmocka_unit_test(tasks_hold_each_island_once_on_any_number_of_threads),
        cmocka_unit_test(small_islands_share_tasks_and_a_large_one_has_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
