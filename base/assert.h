/* Invariants: what is always true unless batchlab itself is wrong. Input and plug-ins are never
 * judged by these; they get errors. The test builds define BL_ASSERTIONS, and in other builds a
 * condition is compiled but not evaluated. */
#ifndef BL_BASE_ASSERT_H
#define BL_BASE_ASSERT_H

#ifdef BL_ASSERTIONS
#include <assert.h>
#define BL_ASSERT(condition) assert(condition)
#else
#define BL_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
