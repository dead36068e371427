/* Numbers that a spreadsheet has changed in saving them. These tests go by the spelling alone;
 * readers of logs reach them through workloads/reader.h. */
#ifndef BL_BASE_MANGLED_H
#define BL_BASE_MANGLED_H

#include "base/error.h"

/* Whether the text is a number with its thousands set apart: 21.995, 1,234,567.5 or 12 500. */
bool bl_has_thousands_marks(const char *text);

/* Fails, saying what to do, if it is. */
bool bl_check_thousands_marks(const char *text, bl_error *error);

/* Whether the text is a number as large as a Unix time, shown with too few digits: 1.74E+09. */
bool bl_is_rounded_time(const char *text);

/* A spreadsheet's serial date counts days since 1900. This says whether the number is one from 1990
 * to 2049. */
static inline bool bl_could_be_serial_date(double number)
{
    return number >= 32874 && number < 54789;
}

typedef enum bl_serial_evidence {
    BL_NOT_SERIAL,
    BL_MAYBE_SERIAL,  /* such as 45717.5 */
    BL_SURELY_SERIAL, /* such as 45717.3368055556, whose many decimals are just 08:05:00 */
} bl_serial_evidence;

/* The decimal mark may be a point or a comma. */
bl_serial_evidence bl_serial_evidence_of(const char *text);

#endif
