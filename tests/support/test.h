/* Unit tests over CUnit. `TEST(name) { ... }` registers itself; its file is its suite. */
#ifndef BL_TESTS_SUPPORT_TEST_H
#define BL_TESTS_SUPPORT_TEST_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(__FILE__, #name, name);                                                      \
    }                                                                                              \
    static void name(void)

/* A failed check shows its values and ends the test. A test that checks nothing fails. */
#define CHECK_THAT(holds, ...) ((holds) ? test_pass() : test_fail(__FILE__, __LINE__, __VA_ARGS__))
#define CHECK(holds) CHECK_THAT(holds, "%s", #holds)
#define CHECK_INT(actual, expected)                                                                \
    test_int(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_NEAR(actual, expected, tolerance)                                                    \
    test_near(__FILE__, __LINE__, #actual, actual, expected, tolerance)
#define CHECK_TEXT(actual, expected) test_text(__FILE__, __LINE__, #actual, actual, expected)

/* For calls that take &test_error. */
extern bl_error test_error;
#define CHECK_OK(call) CHECK_THAT(call, "%s: %s", #call, test_error.message)
#define CHECK_FAILS(call, words)                                                                   \
    CHECK_THAT(!(call) && strstr(test_error.message, words), "%s should fail with '%s', not '%s'", \
               #call, words, test_error.message)

/* The path of a file under $BATCHLAB_DATA, valid until the next call. Without that folder the test
 * ends here as skipped. */
const char *test_data(const char *name);

/* Writes a scratch file, removed when the test ends, and returns its path. */
const char *test_file(const char *name, const char *text);
const char *test_binary_file(const char *name, const void *bytes, size_t size);

/* Behind the macros. */
void test_register(const char *file, const char *name, void (*body)(void));
void test_pass(void);
_Noreturn void test_fail(const char *file, int line, const char *format, ...) BL_PRINTF(3, 4);
void test_int(const char *file, int line, const char *what, int64_t actual, int64_t expected);
void test_near(const char *file, int line, const char *what, double actual, double expected,
               double tolerance);
void test_text(const char *file, int line, const char *what, const char *actual,
               const char *expected);

#endif
