/* What a calibrated model is fit for. A scenario carries that as a sentence in its first --caveat,
 * which every result repeats as a note. */
#ifndef BL_APP_QUESTIONS_GRADE_H
#define BL_APP_QUESTIONS_GRADE_H

/* How that caveat begins. The grade's phrase follows, and then a sentence of evidence. */
#define BL_CALIBRATED "This scenario was calibrated. "

/* From worst to best. A text that names no grade holds nothing against a model. */
typedef enum bl_grade {
    BL_UNFIT,
    BL_FIT_FOR_RANKING,
    BL_FIT_FOR_SIZING,
    BL_UNGRADED
} bl_grade;

const char *bl_grade_key(bl_grade grade);    /* in results: "ranking" */
const char *bl_grade_phrase(bl_grade grade); /* "Fit only for ranking options" */

/* Of a text that holds such a caveat, and may be NULL. The evidence is the end of the text, and
 * may be empty. */
bl_grade bl_grade_in(const char *text);
const char *bl_evidence_in(const char *text);

#endif
