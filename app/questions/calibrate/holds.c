#include "app/questions/calibrate/holds.h"

#include <glib.h>
#include <math.h>

enum {
    USERS_MAX = 4,
    QUEUES_MAX = 4,
    HELD_LEAST = 10, /* jobs of a class */
    HOLDS_MAX = 12,
    CUTS = 24, /* the places at which a class may be cut */
    CUTS_IN_A_ROW = 2,
    SIDE_LEAST = 50, /* jobs on each side of a cut */
    TIMES = 8,       /* that stand for the lengths of its holds */
};

/* Shorter idling may be the scheduler's own slowness, and a longer delay is no launch. */
static const bl_time SHORTEST_HOLD = 10 * BL_MINUTE, LONGEST_LAUNCH = 5 * BL_MINUTE;
static const double SHORTEST_LAUNCH_SECONDS = 2;

/* Of all waiting, what the holds must explain: of any class, of one user, and of a class that is
 * cut in two. One side of a cut must be held so many times as much as the other. */
static const double CLASS_LEAST = 0.01, USER_LEAST = 0.03, CUT_LEAST = 0.1, CONTRAST_LEAST = 2;

/* A job that had plain room for this much of the time until it last had was held all along. */
static const double IDLE_LEAST = 0.1;

static int rising(const void *left, const void *right)
{
    return BL_COMPARE(*(const double *)left, *(const double *)right);
}

/* In the largest unit that is exact, or right to a tenth. */
static bl_label rounded(double seconds)
{
    return seconds >= 5 * 3600 || fmod(seconds, 3600) == 0 ? bl_labelf("%.0fh", seconds / 3600)
           : seconds >= 5 * 60                             ? bl_labelf("%.0fm", seconds / 60)
                                                           : bl_labelf("%.0fs", seconds);
}

bool bl_add_launch_rule(bl_rulebook *rules, const bl_site_record *record, bl_error *error)
{
    double *waits = bl_alloc(record->count, sizeof *waits, error);
    if (!waits)
        return false;
    size_t count = 0, quick = 0;
    for (const bl_past_job *past = record->jobs; past < record->jobs + record->count; past++) {
        count += bl_past_job_is_seen(past);
        if (bl_past_job_is_seen(past) && past->start - past->arrival <= LONGEST_LAUNCH)
            waits[quick++] = bl_seconds(past->start - past->arrival);
    }
    bl_sort(waits, quick, sizeof *waits, rising);
    double least = quick >= HELD_LEAST ? waits[quick / 4] : 0, usual = quick ? waits[quick / 2] : 0;
    free(waits);
    return least < SHORTEST_LAUNCH_SECONDS || quick * 20 < count ||
           bl_rulebook_add_fact(
               rules, BL_RULE_LAUNCH, "hold", bl_format(error, "for=%s", rounded(usual).text),
               bl_format(error,
                         "Jobs did not start at once: of the %s that waited under %s, the middle "
                         "one took %s and three in four at least %s.",
                         bl_human_count((double)quick).text,
                         bl_human_duration(bl_seconds(LONGEST_LAUNCH)).text,
                         bl_human_duration(usual).text, bl_human_duration(least).text),
               NULL, error);
}

static double hold_of(const bl_past_job *past, const bl_survey *survey, bl_idling idling)
{
    bl_time idle = idling.glances * survey->step,
            span = bl_survey_time(survey, idling.last) - past->arrival;
    if (idling.glances < 2 || idle < SHORTEST_HOLD)
        return 0;
    span = BL_MIN(span + survey->step / 2, past->start - past->arrival);
    return bl_seconds((double)idle >= IDLE_LEAST * (double)span ? span : idle);
}

typedef struct reader {
    bl_rulebook *rules;
    const bl_site_record *record;
    double *holds; /* in seconds, by job; 0 once a rule stands for it */
    const double *illusions;
    double *lengths; /* scratch */
    size_t rule_count;
} reader;

enum {
    CORES,
    TIME,
    MEASURES
};

/* The jobs of a user or a queue or, if `name` is 0, of all, whose measures are in (over, most]. */
typedef struct job_class {
    bl_per per;
    bl_name name;
    int64_t over[MEASURES], most[MEASURES];
} job_class;

static int64_t measure_of(const bl_job *job, size_t measure)
{
    return measure == CORES ? job->cores : job->limit;
}

static bool is_in(const job_class *class, const bl_past_job *past)
{
    bool is = bl_past_job_is_seen(past) &&
              (!class->name || bl_job_group_by(class->per, past->job) == class->name);
    for (size_t m = 0; m < MEASURES; m++)
        is = is && measure_of(past->job, m) > class->over[m] &&
             measure_of(past->job, m) <= class->most[m];
    return is;
}

/* Classes are cut at whole doublings of a processor, or of a quarter of an hour. */
static int64_t cut_at(size_t measure, size_t doublings)
{
    return (measure == CORES ? 1 : 15 * BL_MINUTE) << doublings;
}

/* Finds the cut that best parts the class's often held jobs from the others. False if no cut leaves
 * two sides that clearly differ. Roots keep a few very long holds from deciding it. */
static bool find_cut(const reader *self, const job_class *class, size_t *measure, int64_t *cut)
{
    double best = 0;
    for (size_t m = 0; m < MEASURES; m++) {
        double jobs[CUTS + 1] = {0}, roots[CUTS + 1] = {0}, all_jobs = 0, all_roots = 0,
                           low_jobs = 0, low_roots = 0;
        for (size_t i = 0; i < self->record->count; i++) {
            if (!is_in(class, &self->record->jobs[i]))
                continue;
            size_t place = 0;
            while (place < CUTS && measure_of(self->record->jobs[i].job, m) > cut_at(m, place))
                place++;
            jobs[place]++, all_jobs++;
            roots[place] += sqrt(self->holds[i]), all_roots += sqrt(self->holds[i]);
        }
        for (size_t place = 0; place < CUTS; place++) {
            low_jobs += jobs[place], low_roots += roots[place];
            double high_jobs = all_jobs - low_jobs;
            if (fmin(low_jobs, high_jobs) < SIDE_LEAST)
                continue;
            double low = low_roots / low_jobs, high = (all_roots - low_roots) / high_jobs,
                   gain = low_jobs * high_jobs * (low - high) * (low - high);
            if (gain <= best || fmax(low, high) < CONTRAST_LEAST * fmin(low, high))
                continue;
            best = gain;
            *measure = m;
            *cut = cut_at(m, place);
        }
    }
    return best > 0;
}

/* Each time is the mean of an equal share of the holds, so together they keep the mean of all. */
static void append_times(GString *value, double *lengths, size_t count)
{
    bl_sort(lengths, count, sizeof *lengths, rising);
    for (size_t t = 0; t < TIMES; t++) {
        size_t first = count * t / TIMES, end = count * (t + 1) / TIMES;
        double sum = 0;
        for (size_t i = first; i < end; i++)
            sum += lengths[i];
        g_string_append_printf(value, "%s%s",
                               t ? "/" : "for=", rounded(sum / (double)(end - first)).text);
    }
}

/* Writes the class as settings of --hold, each with a comma after it. */
static void append_class(GString *value, const job_class *class, const bl_site_record *record)
{
    if (class->name)
        g_string_append_printf(value, "%s=%s,", class->per == BL_PER_USER ? "user" : "queue",
                               bl_names_text(bl_record_names(record, class->per), class->name));
    if (class->over[CORES] > 0)
        g_string_append_printf(value, "min-cores=%s,",
                               bl_exact_integer(class->over[CORES] + 1).text);
    if (class->most[CORES] < INT64_MAX)
        g_string_append_printf(value, "max-cores=%s,", bl_exact_integer(class->most[CORES]).text);
    if (class->over[TIME] > 0)
        g_string_append_printf(value, "over-time=%s,", rounded(bl_seconds(class->over[TIME])).text);
    if (class->most[TIME] < INT64_MAX)
        g_string_append_printf(value, "max-time=%s,", rounded(bl_seconds(class->most[TIME])).text);
}

/* A hold shows only if the machine has room meanwhile, and what looks like one may have been a wait
 * for something else. So the share that was seen is only where the search begins. */
static bool add_shares(reader *self, const job_class *class, size_t held, size_t jobs,
                       const char *evidence, bl_error *error)
{
    static const double factors[] = {0.35, 0.5, 0.7, 0.85, 1, 1.2, 1.4, 2};
    GString *stem = g_string_new("");
    append_class(stem, class, self->record);
    append_times(stem, self->lengths, held);
    char *values[BL_COUNT(factors) + 2] = {g_strdup("")};
    size_t count = 1, as_read = 0;
    for (size_t f = 0; f < BL_COUNT(factors) && factors[f] * (double)held <= (double)jobs; f++) {
        as_read = factors[f] == 1 ? count : as_read;
        values[count++] = g_strdup_printf(
            "%s,share=%s", stem->str,
            bl_exact_real(ceil(1e4 * factors[f] * (double)held / (double)jobs) / 1e4).text);
    }
    bl_site_rule rule = {.kind = BL_RULE_HOLD, .option = "hold", .as_read = as_read};
    bool ok = bl_rulebook_add(self->rules, rule, (const char *const *)values, evidence, error);
    while (count > 0)
        g_free(values[--count]);
    g_string_free(stem, TRUE);
    self->rule_count++;
    return ok;
}

/* Adds a rule for the class, or for its parts after up to so many cuts. */
static bool add_rules(reader *self, job_class class, int cuts, bl_error *error)
{
    const bl_site_record *record = self->record;
    size_t jobs = 0, held = 0, measure = 0;
    double sum = 0, illusion = 0;
    unsigned parts = 0;
    for (size_t i = 0; i < record->count; i++) {
        if (!is_in(&class, &record->jobs[i]))
            continue;
        jobs++;
        sum += self->lengths[held] = self->holds[i];
        illusion += self->illusions ? self->illusions[i] : 0;
        held += self->holds[i] > 0;
        parts |= self->holds[i] > 0 ? 1U << record->jobs[i].part : 0;
    }
    if (held < HELD_LEAST || sum < CLASS_LEAST * record->waiting ||
        sum < CONTRAST_LEAST * illusion || (record->block && parts != BL_SEEN_PARTS) ||
        self->rule_count == HOLDS_MAX)
        return true;
    job_class upper = class;
    int64_t cut = 0;
    if (cuts > 0 && sum >= CUT_LEAST * record->waiting && find_cut(self, &class, &measure, &cut)) {
        class.most[measure] = upper.over[measure] = cut;
        return add_rules(self, class, cuts - 1, error) && add_rules(self, upper, cuts - 1, error);
    }
    for (size_t i = 0; i < record->count; i++)
        self->holds[i] *= !is_in(&class, &record->jobs[i]);
    char *evidence =
        bl_format(error,
                  "%s of %s went on waiting when they had room and could have delayed no other, "
                  "for %s on average.",
                  bl_human_count((double)held).text, bl_human_tally((double)jobs, "such job").text,
                  bl_human_duration(sum / (double)held).text);
    bool ok = evidence && add_shares(self, &class, held, jobs, evidence, error);
    free(evidence);
    return ok;
}

static job_class class_of(bl_per per, bl_name name)
{
    return (job_class){per, name, {0, 0}, {INT64_MAX, INT64_MAX}};
}

double *bl_measure_holds(const bl_site_record *record, const bl_survey *survey, bl_error *error)
{
    double *holds = bl_alloc(record->count, sizeof *holds, error);
    for (size_t i = 0; holds && i < record->count; i++)
        holds[i] = hold_of(&record->jobs[i], survey, survey->idling[i]);
    return holds;
}

bool bl_add_hold_rules(bl_rulebook *rules, const bl_site_record *record, double *holds,
                       const double *illusions, bl_error *error)
{
    reader self = {rules, record, holds, illusions, bl_alloc(record->count, sizeof(double), error),
                   0};
    if (!self.lengths)
        return false;
    bl_name users[USERS_MAX], queues[QUEUES_MAX];
    size_t user_count = USERS_MAX, queue_count = QUEUES_MAX;
    bool ok = bl_record_heaviest(record, BL_PER_USER, self.holds, USER_LEAST * record->waiting,
                                 users, &user_count, error);
    for (size_t i = 0; ok && i < user_count; i++)
        ok = add_rules(&self, class_of(BL_PER_USER, users[i]), 0, error);
    ok = ok && bl_record_heaviest(record, BL_PER_QUEUE, self.holds, CLASS_LEAST * record->waiting,
                                  queues, &queue_count, error);
    for (size_t i = 0; ok && i < queue_count; i++)
        ok = add_rules(&self, class_of(BL_PER_QUEUE, queues[i]), CUTS_IN_A_ROW, error);
    ok = ok && add_rules(&self, class_of(BL_PER_QUEUE, 0), CUTS_IN_A_ROW, error);
    free(self.lengths);
    return ok;
}
