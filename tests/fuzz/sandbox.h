/* Keeps a fuzzed input from naming anything outside a scratch folder. */
#ifndef BL_TESTS_FUZZ_SANDBOX_H
#define BL_TESTS_FUZZ_SANDBOX_H

#include <stddef.h>

/* Moves to a new folder in $TMPDIR, which is left for the caller of the program to remove. */
void sandbox_enter(void);
void sandbox_write(const char *name, const void *bytes, size_t size);

#endif
