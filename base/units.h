/* Numbers, durations and sizes as people write them. Nothing here depends on the locale. */
#ifndef BL_BASE_UNITS_H
#define BL_BASE_UNITS_H

#include <stddef.h>

#include "base/error.h"
#include "batchlab/time.h"

#define BL_KIB INT64_C(1024)
#define BL_MIB (1024 * BL_KIB)
#define BL_GIB (1024 * BL_MIB)

/* The largest size that input may hold: 64 PiB. */
#define BL_SIZE_MAX (INT64_C(1) << 56)

/* A number in input that is nearer to 0 is taken as 0, as dividing by it could overflow. */
#define BL_REAL_MIN 1e-100

/* Reads a finite decimal such as -1.5e3 from the front of `text`. Returns where it ends, or NULL
 * if there is none. Zero has no sign, so that it is never written back as -0. */
const char *bl_scan_real(const char *text, double *value);

/* Each takes the whole of `text`, ignoring blanks around it. The error quotes the text and gives
 * the accepted forms; the caller adds the place. */
bool bl_parse_real(const char *text, double *value, bl_error *error);
bool bl_parse_integer(const char *text, int64_t *value, bl_error *error);

/* More than 0% and at most 100%, such as 12.5%. */
bool bl_parse_percentage(const char *text, double *fraction, bl_error *error);

/* That much of a whole amount, to the nearest. A half goes up, even from a fraction such as 0.35
 * that is stored a little low. */
int64_t bl_fraction_of(double fraction, double whole);

/* 90, 90s, 15m, 1.5h, 2d, 1w, "2h 11m", MM:SS, HH:MM:SS, D-HH, D-HH:MM or D-HH:MM:SS. */
bool bl_parse_duration(const char *text, bl_time *value, bl_error *error);

/* A number with an optional W, kW, MW or GW. */
bool bl_parse_watts(const char *text, double *watts, bl_error *error);

/* Bytes, or a number and K, M, G, T or P with an optional B or iB; all are powers of 1024. */
bool bl_parse_size(const char *text, int64_t *bytes, bl_error *error);

/* A short text returned by value. `bl_human_size(n).text` lasts until the end of the statement. */
typedef struct bl_label {
    char text[48];
} bl_label;

/* The same for a whole line. */
typedef struct bl_title {
    char text[320];
} bl_title;

/* As much of the text as a label holds. */
bl_label bl_in_lower_case(const char *text);

/* These format like printf, and put an ellipsis in the place of what does not fit. */
bl_label bl_labelf(const char *format, ...) BL_PRINTF(1, 2);
bl_title bl_titlef(const char *format, ...) BL_PRINTF(1, 2);

/* Cuts likewise. */
void bl_title_append(bl_title *title, const char *before, const char *text);

/* What stands before the item at `position`, from 0, in a list of `count`: "a, b and c". */
const char *bl_list_joint(size_t position, size_t count);

/* For people. An undefined (NaN) value is "-". */
bl_label bl_human_duration(double seconds);              /* 2h 11m */
bl_label bl_human_size(double bytes);                    /* 1.5 GiB */
bl_label bl_human_count(double count);                   /* 232,536 */
bl_label bl_human_amount(double amount);                 /* 37.4, 1,250, 20.3M */
bl_label bl_human_percent(double fraction);              /* 76.7% */
bl_label bl_human_tally(double count, const char *noun); /* 1 job, 2 jobs */

/* For files: these read back to the same value. */
bl_label bl_exact_seconds(bl_time time);  /* 12 or 12.05 */
bl_label bl_exact_duration(bl_time time); /* 36h, in the largest unit that leaves it whole */
bl_label bl_exact_size(int64_t bytes);    /* 1536MiB, likewise */
bl_label bl_exact_integer(int64_t value);
bl_label bl_exact_real(double value);

/* As printf's %.10g, in a fraction of its time. */
bl_label bl_ten_digits(double value);

#endif
