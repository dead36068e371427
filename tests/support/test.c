/* Runs the tests whose file or name contains the first argument, or all of them. */
#include "tests/support/test.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include <CUnit/Basic.h>

#include "base/memory.h"
#include "base/random.h"

typedef struct test_case {
    const char *file, *name;
    void (*body)(void);
} test_case;

typedef enum verdict {
    PASSED,
    FAILED,
    SKIPPED
} verdict;

bl_error test_error;
static BL_VEC(test_case) cases;
static BL_VEC(char *) scratch_files;
static char scratch_folder[] = "/tmp/batchlab-test-XXXXXX";
static const test_case *current;
static jmp_buf leave_test;
static verdict outcome;
static size_t checks, totals[3];

void test_register(const char *file, const char *name, void (*body)(void))
{
    if (!bl_vec_push(&cases, ((test_case){file, name, body}), &test_error))
        abort();
}

void test_pass(void)
{
    checks++;
}

void test_fail(const char *file, int line, const char *format, ...)
{
    printf("FAILED %s (%s:%d): ", current->name, file, line);
    va_list arguments;
    va_start(arguments, format);
    vprintf(format, arguments);
    va_end(arguments);
    putchar('\n');
    outcome = FAILED;
    longjmp(leave_test, 1);
}

void test_int(const char *file, int line, const char *what, int64_t actual, int64_t expected)
{
    if (actual != expected)
        test_fail(file, line, "%s is %lld, not %lld", what, (long long)actual, (long long)expected);
    test_pass();
}

void test_near(const char *file, int line, const char *what, double actual, double expected,
               double tolerance)
{
    if (!(fabs(actual - expected) <= tolerance))
        test_fail(file, line, "%s is %.10g, not %.10g +- %g", what, actual, expected, tolerance);
    test_pass();
}

void test_text(const char *file, int line, const char *what, const char *actual,
               const char *expected)
{
    if (!actual || strcmp(actual, expected) != 0)
        test_fail(file, line, "%s is '%s', not '%s'", what, actual ? actual : "NULL", expected);
    test_pass();
}

const char *test_data(const char *name)
{
    static char path[4096];
    const char *folder = getenv("BATCHLAB_DATA");
    folder = folder ? folder : "../shared/data";
    if (access(folder, F_OK) != 0) {
        printf("skipped %s: no folder %s\n", current->name, folder);
        outcome = SKIPPED;
        longjmp(leave_test, 1);
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

const char *test_binary_file(const char *name, const void *bytes, size_t size)
{
    char *path = bl_format(&test_error, "%s/%s", scratch_folder, name);
    FILE *file = path && bl_vec_push(&scratch_files, path, &test_error) ? fopen(path, "wb") : NULL;
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        test_fail(__FILE__, __LINE__, "cannot write %s", name);
    return path;
}

const char *test_file(const char *name, const char *text)
{
    return test_binary_file(name, text, strlen(text));
}

static void run_current_test(void)
{
    const char *file = CU_get_current_suite()->pName, *name = CU_get_current_test()->pName;
    for (current = cases.items;
         strcmp(current->name, name) != 0 || strcmp(current->file, file) != 0;)
        current++;
    outcome = PASSED;
    checks = 0;
    test_error.message[0] = '\0';
    if (setjmp(leave_test) == 0) {
        current->body();
        if (checks == 0)
            test_fail(current->file, 0, "the test checks nothing");
    }
    for (; scratch_files.count > 0; scratch_files.count--) {
        remove(scratch_files.items[scratch_files.count - 1]);
        free(scratch_files.items[scratch_files.count - 1]);
    }
    CU_ASSERT(outcome != FAILED);
    totals[outcome]++;
}

static bool add_tests(const char *filter)
{
    for (size_t i = 0; i < cases.count; i++) {
        const test_case *test = &cases.items[i];
        if (!strstr(test->file, filter) && !strstr(test->name, filter))
            continue;
        CU_pSuite suite = CU_get_suite(test->file);
        suite = suite ? suite : CU_add_suite(test->file, NULL, NULL);
        if (!CU_add_test(suite, test->name, run_current_test))
            return false;
    }
    return true;
}

int main(int argc, char **argv)
{
    bl_gsl_init();
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (!mkdtemp(scratch_folder) || CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    bool ran = add_tests(argc > 1 ? argv[1] : "") && CU_run_all_tests() == CUE_SUCCESS;
    /* CUnit's own status ignores failed tests, and cleaning up resets its count. */
    bool passed = ran && CU_get_number_of_failures() == 0 && CU_get_number_of_tests_run() > 0;
    CU_cleanup_registry();
    rmdir(scratch_folder);
    printf("unit: %zu passed, %zu failed, %zu skipped\n", totals[PASSED], totals[FAILED],
           totals[SKIPPED]);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
