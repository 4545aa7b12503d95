#include <glob.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

#include "server/host/access/bans.h"
#include "tests/support/folder.h"
#include "tests/support/test.h"

static const char path[] = "bans";
static Ips ips;
static Error error;

/// It fails if a draft was left behind.
static int check_and_leave_folder(void **state) {
    array_free(&ips);
    glob_t drafts = {0};
    int found = glob("bans?*", 0, NULL, &drafts);
    globfree(&drafts);
    return leave_folder(state) == 0 && found == GLOB_NOMATCH ? 0 : -1;
}

static void a_missing_file_is_empty_and_what_is_written_reads_back(void **state) {
    (void)state;
    const uint32_t banned[] = {0x01020304, 0xfffefdfc};
    assert_true(ban_file_read(path, 2, &ips, &error));
    assert_true(ban_file_write(path, banned, 2, &error));
    assert_true(ban_file_read(path, 2, &ips, &error));
    assert_int_equal(ips.count, 2);
    assert_memory_equal(ips.items, banned, sizeof banned);
}

static void a_bad_line_or_one_too_many_is_named(void **state) {
    (void)state;
    write_file(path, " 192.0.2.7\r\n\n192.0.2.8 192.0.2.9");
    assert_false(ban_file_read(path, 9, &ips, &error));
    assert_non_null(strstr(error.message, "bans: line 3: each line must be one IPv4 address"));
    array_clear(&ips);
    write_file(path, "192.0.2.7\n192.0.2.8\n");
    assert_false(ban_file_read(path, 1, &ips, &error));
    assert_non_null(strstr(error.message, "line 2: at most 1"));
    assert_false(ban_file_read(".", 1, &ips, &error));
}

static void a_full_disk_leaves_the_old_list(void **state) {
    (void)state;
    write_file(path, "192.0.2.7\n");
    struct rlimit before;
    getrlimit(RLIMIT_FSIZE, &before);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    bool is_written = ban_file_write(path, (const uint32_t[]){1, 2}, 2, &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(is_written);
    assert_true(ban_file_read(path, 9, &ips, &error));
    assert_int_equal(ips.count, 1);
    assert_int_equal(ips.items[0], 0xc0000207);
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, enter_folder, check_and_leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_missing_file_is_empty_and_what_is_written_reads_back),
        IN_FOLDER(a_bad_line_or_one_too_many_is_named),
        IN_FOLDER(a_full_disk_leaves_the_old_list),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
