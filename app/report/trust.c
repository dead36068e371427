#include "app/report/trust.h"

#include <string.h>

#include "app/report/heading.h"

#define FAR_OFF "Far from what happened"

static const struct {
    const char *subject, *meaning;
} shortfalls[] = {
    [BL_UNFIT] = {"The model is not fit",
                  "Its calibration left it too far from this site's waits to base a decision on"},
    [BL_FIT_FOR_RANKING] = {"The model is not fit for sizing",
                            "Its calibration shows that it can rank options, but do not rely on it "
                            "for a size, or for whether a target is met"},
};

static const char *worst_graded(const cJSON *texts, const char *worst)
{
    const cJSON *text;
    cJSON_ArrayForEach (text, texts)
        worst = bl_grade_in(text->valuestring) < bl_grade_in(worst) ? text->valuestring : worst;
    return worst;
}

/* A study's axis may bring a calibration of its own, which only the notes then show. */
static const char *worst_calibration(const cJSON *result)
{
    return worst_graded(bl_json_at(result, "notes"),
                        worst_graded(bl_json_at(result, "scenario.caveat"), NULL));
}

static bool is_far_off(const cJSON *result)
{
    return cJSON_IsTrue(bl_json_at(result, "fidelity.is_off"));
}

static void say_verdict(bl_outline *outline, bl_block_role role)
{
    const char *verdict = bl_json_text(outline->result, "fidelity.verdict"),
               *advice = bl_json_text(outline->result, "fidelity.advice");
    size_t length = strlen(verdict) - strlen(advice);
    length -= length > 0 && verdict[length - 1] == ' ';
    bl_say_under(outline, role, is_far_off(outline->result) ? FAR_OFF : "Checked against the log",
                 "%.*s", (int)length, verdict);
    bl_say(outline, BL_NOTE, "%s", advice);
}

void bl_warn_unless_fit(bl_outline *outline, bl_grade needed)
{
    const char *calibration = worst_calibration(outline->result);
    bl_grade grade = bl_grade_in(calibration);
    if (grade < needed)
        bl_say_under(outline, BL_WARNING, shortfalls[grade].subject, "%s. %s",
                     shortfalls[grade].meaning, bl_evidence_in(calibration));
    if (needed == BL_FIT_FOR_SIZING && is_far_off(outline->result))
        say_verdict(outline, BL_WARNING);
    bl_outline_gap(outline);
}

static bool has_warned_of(const bl_outline *outline, bl_grade grade)
{
    return grade < BL_COUNT(shortfalls) &&
           bl_outline_has(outline, BL_WARNING, shortfalls[grade].subject);
}

static void say_unchecked(bl_outline *outline, bool has_recorded_waits)
{
    bl_say_under(outline, BL_CAVEAT, "Not checked against the log",
                 "%s, so nothing here shows how true the replay is to the site.%s",
                 has_recorded_waits ? "The waits that it recorded are not those of this scenario"
                                    : "There are no recorded waits to set beside these",
                 has_recorded_waits
                     ? " It may be far off: `batchlab validate`, on the same log and "
                       "machine with nothing changed, shows how far."
                     : "");
}

void bl_say_fidelity(bl_outline *outline)
{
    const cJSON *result = outline->result;
    if (bl_json_at(result, "fidelity")) {
        if (!bl_outline_has(outline, BL_WARNING, FAR_OFF))
            say_verdict(outline, BL_CAVEAT);
        if (!is_far_off(result) && has_warned_of(outline, bl_grade_in(worst_calibration(result))))
            bl_say_more(outline, " That alone does not make the model fit.");
        return;
    }
    if (bl_has_synthetic_jobs(result))
        return;
    double recorded = bl_json_number(result, "recorded.wait.mean");
    if (outline->is_page && !bl_is_only_recorded(bl_json_at(result, "runs")))
        say_unchecked(outline, recorded > 0);
    if (recorded > 0)
        bl_say(outline, BL_NOTE, "The log itself recorded a mean wait of %s.",
               bl_human_duration(recorded).text);
}

bool bl_trust_covers(const bl_outline *outline, const char *note)
{
    return has_warned_of(outline, bl_grade_in(note)) ||
           strcmp(note, bl_json_text(outline->result, "fidelity.verdict")) == 0;
}
