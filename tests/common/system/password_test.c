#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/system/password.h"
#include "tests/support/test.h"

#define VARIABLE "TOPPLE_TEST_PASSWORD"

static bool read_from_file(const char *bytes, size_t size, Password *password, Error *error) {
    char path[] = "/tmp/topple-password-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
    bool is_read = password_read(password, path, VARIABLE, error);
    unlink(path);
    if (!is_read) assert_non_null(strstr(error->message, path));
    return is_read;
}

static void what_editors_add_is_left_out_and_blanks_are_kept(void **state) {
    (void)state;
    const char *texts[] = {" sésame ", " sésame \n", " sésame \r\n", "\xef\xbb\xbf sésame \n\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Password password;
        Error error;
        assert_true(read_from_file(texts[i], strlen(texts[i]), &password, &error));
        assert_string_equal(password.text, " sésame ");
    }
}

static void assert_refused(const char *bytes, size_t size, const char *words) {
    Password password;
    Error error;
    assert_false(read_from_file(bytes, size, &password, &error));
    assert_non_null(strstr(error.message, words));
    assert_null(strstr(error.message, "sesame"));
}

static void a_bad_file_is_named_with_its_fault_and_never_quoted(void **state) {
    (void)state;
    assert_refused("", 0, "empty");
    assert_refused("\xef\xbb\xbf\r\n", 5, "empty");
    assert_refused("sesame\nsesame\n", 14, "several lines");
    assert_refused("sesame\0!", 8, "zero byte");

    char text[2000];
    memset(text, 'x', sizeof text);
    Password password;
    Error error;
    assert_true(read_from_file(text, 256, &password, &error));
    assert_int_equal(strlen(password.text), 256);
    assert_refused(text, 257, "at most 256 bytes");
    assert_refused(text, sizeof text, "at most 256 bytes");

    assert_false(password_read(&password, "/", VARIABLE, &error));
    assert_string_equal(error.message, "/: cannot read the password: Is a directory");
    assert_false(password_read(&password, "/dev/null/file", VARIABLE, &error));
}

static void the_variable_serves_when_there_is_no_file_and_may_not_be_empty(void **state) {
    (void)state;
    Password password;
    Error error;
    setenv(VARIABLE, "barley", 1);
    assert_true(password_read(&password, NULL, VARIABLE, &error));
    assert_string_equal(password.text, "barley");
    assert_true(read_from_file("rye", 3, &password, &error));
    assert_string_equal(password.text, "rye");

    setenv(VARIABLE, "", 1);
    assert_false(password_read(&password, NULL, VARIABLE, &error));
    assert_non_null(strstr(error.message, VARIABLE ": the password is empty"));
    unsetenv(VARIABLE);
    assert_true(password_read(&password, NULL, VARIABLE, &error));
    assert_string_equal(password.text, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_editors_add_is_left_out_and_blanks_are_kept),
        cmocka_unit_test(a_bad_file_is_named_with_its_fault_and_never_quoted),
        cmocka_unit_test(the_variable_serves_when_there_is_no_file_and_may_not_be_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
