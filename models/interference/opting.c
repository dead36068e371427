/* A user keeps two records of their jobs: those that accepted neighbours, and those that did not.
 * The cost of each is (time billed + time-value x (time waited + time run)) / time alone.
 *
 * A job of 1 h that takes 1.2 h, with no wait and a time-value of 0.5, costs 1.8 if it pays for
 * the elapsed time, and 1.43 with a refund. Until they have tried it, the user expects whole nodes
 * to bring the list price, no slowdown and the same waits: 1.5. */
#include "models/interference/opting.h"

#include "base/random.h"
#include "models/models.h"

enum {
    ALL_JOBS,
    CPU_JOBS,
    GPU_JOBS
};

/* Sums over jobs, in which each job counts for less as later ones are added. */
typedef struct record {
    double billed, waited, elapsed, work;
} record;

typedef struct experience {
    record sharing, alone;
} experience;

typedef struct population {
    const bl_choosy_users *model;
    experience by_user[];
} population;

static void *create(const void *state, bl_error *error)
{
    const bl_choosy_users *model = state;
    population *self = bl_alloc(1, sizeof *self + model->users * sizeof(experience), error);
    if (self)
        self->model = model;
    return self;
}

static void remember(const bl_choosy_users *model, record *own, const bl_ending *job)
{
    double kept = 1 - 1 / (double)model->habits.memory, elapsed = (double)job->elapsed;
    own->billed = kept * own->billed + bl_billed_time(model->terms, elapsed, job->work) *
                                           bl_billed_factor(model->terms, job->had_whole_nodes);
    own->waited = kept * own->waited + (double)job->waited;
    own->elapsed = kept * own->elapsed + elapsed;
    own->work = kept * own->work + job->work;
}

static double cost_of(const bl_choosy_users *model, record of)
{
    return (of.billed + model->habits.time_value * (of.waited + of.elapsed)) / of.work;
}

static bool reconsider(void *state, const bl_job *job, const bl_ending *ending, bool is_out)
{
    static const double ROUNDING = 1e-9;
    population *self = state;
    const bl_choosy_users *model = self->model;
    experience *own = &self->by_user[job->user];
    remember(model, ending->had_whole_nodes ? &own->alone : &own->sharing, ending);
    if (own->sharing.work <= 0 ||
        bl_random_fraction(model->seed, "review", bl_job_stream(job)) >= model->habits.review)
        return is_out;
    double work = own->sharing.work;
    record alone =
        own->alone.work > 0 ? own->alone : (record){work, own->sharing.waited, work, work};
    double gain_alone = cost_of(model, own->sharing) - cost_of(model, alone);
    double tolerance =
        2 * model->habits.tolerance * bl_random_fraction(model->seed, "tolerance", job->user);
    return (is_out ? -gain_alone : gain_alone) > tolerance + ROUNDING ? !is_out : is_out;
}

static const bl_param params[] = {
    {BL_PARAM(bl_user_habits, time_value, "time-value", REAL, "0.5",
              "what an hour's delay costs a user, over the price of an hour of the job"),
     .max = 1000},
    {BL_PARAM(bl_user_habits, tolerance, "tolerance", REAL, "0.05",
              "the mean gain, over the list price, that it takes to make a user switch"),
     .max = 1000},
    {BL_PARAM(bl_user_habits, review, "review", REAL, "0.2",
              "the chance that a user thinks again when a job ends"),
     .max = 1},
    {BL_PARAM(bl_user_habits, memory, "memory", INTEGER, "20",
              "about how many jobs of each choice a user remembers"),
     .min = 1, .max = 1e9},
    {BL_PARAM(bl_user_habits, jobs, "jobs", CHOICE, "all", "which jobs may refuse neighbours"),
     .choices = BL_CHOICES("all", "cpu-jobs", "gpu-jobs")},
    {0},
};

static const bl_component fixed = {.name = "fixed", .summary = "Users never change their minds"};

static const bl_component adaptive = {
    "adaptive", "Users take whole nodes when sharing has not paid them; assumed", params,
    sizeof(bl_user_habits), NULL};

static const bl_component *const components[] = {&fixed, &adaptive, NULL};

const bl_catalog bl_opting_catalog = {.kind = "model of opting out", .components = components};

void bl_choosy_users_init(bl_choosy_users *self, const bl_spec *spec)
{
    if (spec->component != &adaptive)
        return;
    self->habits = *(const bl_user_habits *)spec->config;
    self->opting =
        (bl_opting){self, create, reconsider, .spares_cpu_jobs = self->habits.jobs == GPU_JOBS,
                    .spares_gpu_jobs = self->habits.jobs == CPU_JOBS};
}
