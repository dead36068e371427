#include "app/questions/grade.h"

#include <string.h>

static const struct {
    const char *key, *phrase;
} grades[BL_UNGRADED] = {
    [BL_UNFIT] = {"unfit", "Not fit"},
    [BL_FIT_FOR_RANKING] = {"ranking", "Fit only for ranking options"},
    [BL_FIT_FOR_SIZING] = {"sizing", "Fit for sizing"},
};

const char *bl_grade_key(bl_grade grade)
{
    return grades[grade].key;
}

const char *bl_grade_phrase(bl_grade grade)
{
    return grades[grade].phrase;
}

static const char *verdict_in(const char *text)
{
    const char *opening = text ? strstr(text, BL_CALIBRATED) : NULL;
    return opening ? opening + strlen(BL_CALIBRATED) : "";
}

bl_grade bl_grade_in(const char *text)
{
    for (bl_grade grade = BL_UNFIT; grade < BL_UNGRADED; grade++)
        if (strncmp(verdict_in(text), grades[grade].phrase, strlen(grades[grade].phrase)) == 0)
            return grade;
    return BL_UNGRADED;
}

const char *bl_evidence_in(const char *text)
{
    const char *stop = strstr(verdict_in(text), ". ");
    return stop ? stop + strlen(". ") : "";
}
