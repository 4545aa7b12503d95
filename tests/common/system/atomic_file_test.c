// Each test runs on three kinds of file system, which this program's open and linkat stand for.
#undef _FORTIFY_SOURCE  // which would define open itself

#include "common/system/atomic_file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/folder.h"
#include "tests/support/test.h"

static bool has_unnamed_files, has_links;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    mode_t permissions = flags & O_WRONLY ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    if (has_unnamed_files || (flags & O_TMPFILE) != O_TMPFILE)
        return openat(AT_FDCWD, path, flags, permissions);
    errno = EOPNOTSUPP;
    return -1;
}

int linkat(int fromfd, const char *from, int tofd, const char *to, int flags) {
    if (has_links) return (int)syscall(SYS_linkat, fromfd, from, tofd, to, flags);
    errno = EPERM;
    return -1;
}

static bool put(FILE *stream, const void *text) {
    fputs(text, stream);
    return true;
}

static bool put_much(FILE *stream, const void *unused) {
    (void)unused;
    for (int i = 0; i < 100000; i++) fputs("much ", stream);
    return true;
}

static bool give_up(FILE *stream, const void *unused) {
    put_much(stream, unused);
    errno = ECANCELED;
    return false;
}

static bool be_killed(FILE *stream, const void *unused) {
    return put_much(stream, unused) && raise(SIGKILL) == 0;
}

static bool be_overtaken(FILE *stream, const void *path) {
    write_file(path, "theirs");
    return put(stream, "ours");
}

static void assert_holds(const char *path, const char *expected) {
    char text[64];
    read_file(path, text, sizeof text);
    assert_string_equal(text, expected);
}

static int count_files(void) {
    int count = -2;
    DIR *folder = opendir(".");
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

static mode_t permissions_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void a_new_file_never_replaces_another(void **state) {
    (void)state;
    umask(022);
    assert_true(atomic_file_write("a", ATOMIC_FILE_NEW, put, "first"));
    assert_int_equal(permissions_of("a"), S_IFREG | 0644);
    assert_false(atomic_file_write("a", ATOMIC_FILE_NEW, put, "second"));
    assert_int_equal(errno, EEXIST);
    assert_holds("a", "first");
    assert_false(atomic_file_write("b", ATOMIC_FILE_NEW, be_overtaken, "b"));
    assert_int_equal(errno, EEXIST);
    assert_holds("b", "theirs");
    assert_int_equal(count_files(), 2);
}

static void a_replaced_file_keeps_its_permissions_and_its_links(void **state) {
    (void)state;
    assert_int_equal(mkdir("in", 0700), 0);
    assert_int_equal(symlink("in/near", "far"), 0);
    assert_int_equal(symlink("real", "in/near"), 0);
    assert_true(atomic_file_write("far", ATOMIC_FILE_REPLACE, put, "first"));
    assert_int_equal(chmod("in/real", 0640), 0);
    assert_true(atomic_file_write("far", ATOMIC_FILE_REPLACE, put, "second"));
    assert_holds("in/real", "second");
    assert_int_equal(permissions_of("in/real"), S_IFREG | 0640);
    assert_true(S_ISLNK(permissions_of("far")) && S_ISLNK(permissions_of("in/near")));
}

static void only_an_ordinary_file_is_replaced(void **state) {
    (void)state;
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_false(atomic_file_write("pipe", ATOMIC_FILE_REPLACE, put, "text"));
    assert_true(S_ISFIFO(permissions_of("pipe")));
    assert_false(atomic_file_write("no/folder", ATOMIC_FILE_REPLACE, put, "text"));
    assert_int_equal(errno, ENOENT);
}

static void a_failure_leaves_the_old_file_and_gives_its_cause(void **state) {
    (void)state;
    write_file("a", "old");
    assert_false(atomic_file_write("a", ATOMIC_FILE_REPLACE, give_up, NULL));
    assert_int_equal(errno, ECANCELED);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    bool is_written = atomic_file_write("a", ATOMIC_FILE_REPLACE, put_much, NULL);
    int cause = errno;
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_false(is_written);
    assert_int_equal(cause, EFBIG);
    assert_holds("a", "old");
    assert_int_equal(count_files(), 1);
}

static void kill_a_writer(const char *path, AtomicFileMode mode) {
    pid_t writer = fork();
    if (writer == 0) _exit(atomic_file_write(path, mode, be_killed, NULL));
    int status;
    assert_int_equal(waitpid(writer, &status, 0), writer);
    assert_true(WIFSIGNALED(status));
}

static void a_kill_leaves_no_part_of_a_file(void **state) {
    (void)state;
    write_file("a", "old");
    kill_a_writer("a", ATOMIC_FILE_REPLACE);
    kill_a_writer("b", ATOMIC_FILE_NEW);
    assert_holds("a", "old");
    assert_int_equal(access("b", F_OK), -1);
    int unnamed = open(".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    assert_int_equal(count_files(), unnamed >= 0 ? 1 : 3);
    if (unnamed >= 0) close(unnamed);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, enter_folder, leave_folder)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_new_file_never_replaces_another),
        TEST(a_replaced_file_keeps_its_permissions_and_its_links),
        TEST(only_an_ordinary_file_is_replaced),
        TEST(a_failure_leaves_the_old_file_and_gives_its_cause),
        TEST(a_kill_leaves_no_part_of_a_file),
    };
    int failures = cmocka_run_group_tests_name("like FAT", tests, NULL, NULL);
    has_links = true;
    failures += cmocka_run_group_tests_name("like NFS", tests, NULL, NULL);
    has_unnamed_files = true;
    return failures + cmocka_run_group_tests_name("as it is", tests, NULL, NULL);
}
