#include "app/questions/explain/if_each_queue.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include <gsl/gsl_cdf.h>

#include "app/measure/statistics.h"
#include "app/questions/explain/receipt.h"
#include "app/questions/interval.h"
#include "app/questions/parallel.h"
#include "base/random.h"
#include "base/units.h"

/* Waits have so long a tail that Student's interval is too narrow for fewer jobs than this. */
enum {
    ENOUGH_JOBS = 30
};

typedef struct lot {
    bl_name queue;
    uint32_t job;
    double draw;
} lot;

typedef struct trial {
    lot drawn;
    size_t peers; /* how many jobs of its queue could have been drawn */
    bl_receipt was, now;
} trial;

typedef struct survey {
    const bl_what_if *what_if;
    const bl_progress *progress;
    BL_VEC(trial) trials; /* by queue, the busiest first */

    pthread_mutex_t lock; /* over the rest, and the call of the progress */
    size_t done, first_failed;
    bl_error error;
} survey;

static int by_queue_and_draw(const void *left, const void *right)
{
    const lot *a = left, *b = right;
    int order = BL_COMPARE(a->queue, b->queue);
    order = order ? order : BL_COMPARE(a->draw, b->draw);
    return order ? order : BL_COMPARE(a->job, b->job);
}

static int busiest_first(const void *left, const void *right)
{
    const trial *a = left, *b = right;
    int order = BL_COMPARE(b->peers, a->peers);
    return order ? order : by_queue_and_draw(&a->drawn, &b->drawn);
}

static bool can_be_drawn(const bl_what_if *what_if, size_t index)
{
    const bl_job *job = &what_if->original->jobs.items[index];
    return !(job->flags & BL_JOB_CONTINUES) &&
           bl_outcome_ran(&what_if->run->schedule.outcomes[index]) &&
           bl_amendment_alters(what_if->amendment, &what_if->original->log->names, job);
}

/* Each job has one draw, so a larger sample holds every smaller one. */
static bool draw_sample(survey *self, size_t size, bl_error *error)
{
    const bl_experiment *original = self->what_if->original;
    BL_VEC(lot) lots = {0};
    bool ok = true;
    for (size_t n = 0; ok && n < original->measured.count; n++) {
        size_t i = original->measured.first + n;
        const bl_job *job = &original->jobs.items[i];
        double draw =
            bl_random_fraction((uint64_t)original->options.seed, "what-if", bl_job_stream(job));
        ok = !can_be_drawn(self->what_if, i) ||
             bl_vec_push(&lots, ((lot){job->queue, (uint32_t)i, draw}), error);
    }
    bl_sort(lots.items, lots.count, sizeof(lot), by_queue_and_draw);
    for (size_t first = 0, end = 0; ok && first < lots.count; first = end) {
        while (end < lots.count && lots.items[end].queue == lots.items[first].queue)
            end++;
        for (size_t i = first; ok && i < end && i - first < size; i++)
            ok = bl_vec_push(&self->trials, ((trial){lots.items[i], .peers = end - first}), error);
    }
    free(lots.items);
    bl_sort(self->trials.items, self->trials.count, sizeof(trial), busiest_first);
    return ok && (self->trials.count > 0 ||
                  bl_fail(error, "--if changes no job that runs: all asked for that already"));
}

static bool try_job(const bl_what_if *what_if, trial *tried, bl_error *error)
{
    const bl_experiment *original = what_if->original;
    const bl_job *job = &original->jobs.items[tried->drawn.job];
    bl_experiment amended;
    bl_run run = {0};
    bool ok = bl_experiment_init_amended(&amended, original, tried->drawn.job, what_if->amendment,
                                         true, error);
    bl_range pieces = ok ? bl_pieces_of(&amended, job) : (bl_range){0};
    ok = ok && bl_run_simulate_for(&run, &amended, amended.options.policy,
                                   pieces.first + pieces.count - 1, error);
    if (ok) {
        tried->was = bl_receipt_of(original, &what_if->run->schedule, bl_pieces_of(original, job));
        tried->now = bl_receipt_of(&amended, &run.schedule, pieces);
    }
    bl_run_free(&run);
    bl_experiment_free(&amended);
    return ok;
}

/* The failure that is reported is that of the first trial to have one, on any number of threads. */
static void run_trial(void *context, size_t index)
{
    survey *self = context;
    pthread_mutex_lock(&self->lock);
    bool is_needed = index < self->first_failed;
    pthread_mutex_unlock(&self->lock);
    bl_error error;
    bool failed = is_needed && !try_job(self->what_if, &self->trials.items[index], &error);
    pthread_mutex_lock(&self->lock);
    if (failed && index < self->first_failed) {
        self->first_failed = index;
        self->error = error;
    }
    bl_progress_report(self->progress, (double)++self->done / (double)self->trials.count);
    pthread_mutex_unlock(&self->lock);
}

/* One figure of the jobs that have it both ways. */
typedef struct paired {
    bl_sample was, now, difference;
} paired;

static void add_pair(paired *pairs, double was, double now)
{
    if (isnan(was) || isnan(now))
        return;
    bl_sample_add(&pairs->was, was);
    bl_sample_add(&pairs->now, now);
    bl_sample_add(&pairs->difference, now - was);
}

typedef struct summary {
    const char *queue;
    size_t jobs, sampled, not_run, killed, shorter, longer;
    paired wait, charge, value;
    double median_was, median_now;
} summary;

static double median_of(double *sample, size_t count)
{
    double percentiles[BL_PERCENTILES];
    bl_find_percentiles(sample, count, percentiles);
    return percentiles[0];
}

static bool summarise(summary *sum, const trial *trials, bl_error *error)
{
    double *was = bl_alloc(2 * sum->sampled, sizeof *was, error);
    if (!was)
        return false;
    double *now = was + sum->sampled;
    size_t count = 0;
    for (const trial *each = trials; each < trials + sum->sampled; each++) {
        const bl_receipt *a = &each->was, *b = &each->now;
        if (!a->ran || !b->ran) {
            sum->not_run++;
            continue;
        }
        sum->killed += b->was_killed && !a->was_killed;
        sum->shorter += b->wait < a->wait;
        sum->longer += b->wait > a->wait;
        was[count] = a->wait;
        now[count++] = b->wait;
        add_pair(&sum->wait, a->wait, b->wait);
        add_pair(&sum->charge, a->charge, b->charge);
        add_pair(&sum->value, a->value, b->value);
    }
    sum->median_was = median_of(was, count);
    sum->median_now = median_of(now, count);
    free(was);
    return true;
}

/* The mean difference, or NaN if it may be chance. Two or more that are all equal are not. */
static double beyond_noise(const paired *pairs)
{
    const bl_sample *differences = &pairs->difference;
    return differences->count < 2 || fabs(differences->mean) <= bl_sample_margin(differences)
               ? (double)NAN
               : differences->mean;
}

/* Time and money are weighed only if every job still does its work. */
static bl_difference firm_difference(const summary *sum)
{
    if (sum->killed > 0)
        return (bl_difference){(double)NAN, (double)NAN, (double)NAN};
    double value = beyond_noise(&sum->value);
    return (bl_difference){beyond_noise(&sum->wait), bl_sample_mean(&sum->charge.difference),
                           sum->not_run > 0 ? (double)NAN : value};
}

static cJSON *add_figure(cJSON *row, const char *key, const paired *pairs)
{
    cJSON *object = bl_json_add_object(row, key);
    bl_json_add_number(object, "mean", bl_sample_mean(&pairs->was));
    bl_json_add_number(object, "mean_if", bl_sample_mean(&pairs->now));
    bl_json_add_number(object, "difference", bl_sample_mean(&pairs->difference));
    bl_json_add_number(object, "margin", bl_sample_margin(&pairs->difference));
    bl_json_add_text(object, "verdict", bl_sample_verdict(&pairs->difference));
    return object;
}

static void add_row(const summary *sum, cJSON *row)
{
    double compared =
        sum->sampled > sum->not_run ? (double)(sum->sampled - sum->not_run) : (double)NAN;
    bl_json_add_text(row, "queue", sum->queue);
    bl_json_add_number(row, "jobs", (double)sum->jobs);
    bl_json_add_number(row, "sampled", (double)sum->sampled);
    bl_json_add_number(row, "not_run", (double)sum->not_run);
    bl_json_add_number(row, "killed", (double)sum->killed);
    cJSON *wait = add_figure(row, "wait", &sum->wait);
    bl_json_add_number(wait, "median", sum->median_was);
    bl_json_add_number(wait, "median_if", sum->median_now);
    bl_json_add_number(wait, "shorter", (double)sum->shorter / compared);
    bl_json_add_number(wait, "longer", (double)sum->longer / compared);
    add_figure(row, "charge", &sum->charge);
    add_figure(row, "value", &sum->value);
    bl_json_add_number(row, "charge_per_hour_saved",
                       bl_charge_per_hour_saved(firm_difference(sum)));
}

/* The sign test, at 5%. A few long waits can drown a mean whose direction is in no doubt. */
static bool has_firm_direction(const summary *sum)
{
    return gsl_cdf_binomial_P((unsigned)BL_MIN(sum->shorter, sum->longer), 0.5,
                              (unsigned)(sum->shorter + sum->longer)) < 0.025;
}

static bl_judgement word_wait(const summary *sum)
{
    size_t count = sum->wait.difference.count;
    double mean = beyond_noise(&sum->wait);
    bl_judgement said = {""};
    if (sum->shorter + sum->longer == 0)
        return said;
    size_t used = (size_t)snprintf(said.text, sizeof said.text,
                                   " The change shortens %zu of %s and lengthens %zu", sum->shorter,
                                   bl_human_tally((double)count, "wait").text, sum->longer);
    if (!isnan(mean))
        snprintf(said.text + used, sizeof said.text - used, "; the mean wait is %s %s.",
                 bl_human_duration(fabs(mean)).text, mean > 0 ? "longer" : "shorter");
    else
        snprintf(said.text + used, sizeof said.text - used, "%s",
                 has_firm_direction(sum)
                     ? ". That is beyond chance, but the mean difference is within noise; a "
                       "larger --sample may settle it."
                     : ", which is within noise.");
    return said;
}

static bl_judgement word_losses(const summary *sum)
{
    bl_judgement said = {""};
    if (sum->not_run > 0)
        snprintf(said.text, sizeof said.text,
                 " The change gets %zu of %zu rejected or cancelled; the figures leave those out.",
                 sum->not_run, sum->sampled);
    size_t used = strlen(said.text);
    if (sum->killed > 0)
        snprintf(said.text + used, sizeof said.text - used,
                 " It gets %zu of %zu killed with work undone, which lowers their charges.",
                 sum->killed, sum->sampled);
    return said;
}

static const char *word_value(const summary *sum)
{
    if (strcmp(bl_sample_verdict(&sum->value.difference), "within noise") != 0)
        return "";
    return sum->charge.difference.mean == 0 ? " The difference in value is within noise."
                                            : " Whether that is worth the price is open, as the "
                                              "difference in value is within noise.";
}

static bool say_verdict(bl_what_if_notes *findings, const summary *sum, const char *unit,
                        bl_examples *untouched, bl_error *error)
{
    const char *name = *sum->queue ? sum->queue : "(no queue)";
    if (sum->shorter + sum->longer + sum->not_run + sum->killed == 0) {
        bl_examples_add(untouched, name);
        return true;
    }
    bool is_judged = findings->can_judge && sum->killed == 0;
    return bl_note(&findings->verdict, error, "%s:%s%s%s%s", name, word_losses(sum).text,
                   word_wait(sum).text, is_judged ? bl_judge(firm_difference(sum), unit).text : "",
                   is_judged ? word_value(sum) : "") &&
           (sum->sampled - sum->not_run >= ENOUGH_JOBS ||
            bl_note(&findings->assumptions, error,
                    "An interval from fewer than %d jobs is likely too narrow, as a few long "
                    "waits make the mean.",
                    ENOUGH_JOBS));
}

static bool add_queues(const survey *self, cJSON *result, bl_error *error)
{
    const bl_experiment *original = self->what_if->original;
    cJSON *rows = bl_json_add_array(result, "queues");
    bl_what_if_notes findings;
    bl_examples untouched = {0};
    bool ok = bl_findings_open(&findings, self->what_if, result, error) &&
              bl_note(&findings.assumptions, error,
                      "Each job is changed alone, in a replay of its own. If many users changed, "
                      "each would gain or lose otherwise.");
    for (size_t first = 0; ok && first < self->trials.count;) {
        const trial *trials = &self->trials.items[first];
        summary sum = {.queue = bl_names_text(&original->log->names.queues, trials->drawn.queue),
                       .jobs = trials->peers};
        while (first + sum.sampled < self->trials.count &&
               trials[sum.sampled].drawn.queue == trials->drawn.queue)
            sum.sampled++;
        first += sum.sampled;
        ok = summarise(&sum, trials, error) &&
             say_verdict(&findings, &sum, original->billing.unit, &untouched, error);
        add_row(&sum, bl_json_add_object(rows, NULL));
    }
    ok = ok && (untouched.count == 0 || findings.is_moot ||
                bl_note(&findings.verdict, error, "No sampled job's wait changes in %s (%s).",
                        bl_human_tally((double)untouched.count, "queue").text, untouched.text));
    bl_findings_close(&findings, result);
    return ok;
}

bool bl_add_if_each_queue(const bl_what_if *what_if, size_t sample, const bl_progress *progress,
                          cJSON *result, bl_error *error)
{
    survey self = {.what_if = what_if,
                   .progress = progress,
                   .lock = PTHREAD_MUTEX_INITIALIZER,
                   .first_failed = SIZE_MAX};
    bool ok = draw_sample(&self, sample, error);
    if (ok)
        bl_parallel_for(self.trials.count, (size_t)what_if->original->options.threads, run_trial,
                        &self);
    if (self.first_failed != SIZE_MAX) {
        *error = self.error;
        ok = false;
    }
    ok = ok && add_queues(&self, result, error);
    pthread_mutex_destroy(&self.lock);
    free(self.trials.items);
    return ok;
}
