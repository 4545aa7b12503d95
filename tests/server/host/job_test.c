#include "server/host/job.h"

#include <semaphore.h>

#include "tests/support/test.h"

static bool fail_when_told(void *semaphore, Error *error) {
    sem_wait(semaphore);
    return error_fail(error, "no room");
}

static void waiting_gives_up_on_a_job_at_work_and_later_has_its_outcome(void **state) {
    (void)state;
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    BackgroundJob job;
    assert_true(job_start(&job, fail_when_told, &semaphore));
    assert_false(job_wait(&job, 0));
    assert_false(job_wait(&job, MILLISECOND));
    assert_false(job_wait(&job, -SECOND));  // as when an earlier wait has used up the time

    sem_post(&semaphore);
    assert_true(job_wait(&job, JOB_NO_TIMEOUT));
    assert_true(job_wait(&job, 0));
    assert_false(job.has_succeeded);
    assert_string_equal(job.error.message, "no room");
    sem_destroy(&semaphore);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waiting_gives_up_on_a_job_at_work_and_later_has_its_outcome),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
