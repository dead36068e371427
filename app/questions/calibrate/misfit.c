#include "app/questions/calibrate/misfit.h"

#include <math.h>

enum {
    BY_SIZE,
    BY_LENGTH,
    BY_QUEUE,
    BY_USER,
    BY_TIME,
    DOUBLINGS = 64,
    WAIT_CELLS = 4 * DOUBLINGS, /* four for each doubling of the wait; these count jobs */
    TIMES_PER_BLOCK = 7,
    TIMES_IF_SHORT = 48,
};

/* The last cells, after the tables and the waits. */
enum {
    JOBS,
    WAITING,
    ROOTS,     /* the sum of the waits' square roots */
    ROOT_GAPS, /* and of how far those are from the recorded ones */
    SUMS
};

/* While rules are sought and checked the level of the waits counts for little, or any rule that
 * happened to mend it would win, and no true one could come in that upsets it. Once the rules are
 * chosen it counts for much. */
static const double LEVEL_OF_ONE_PART = 0.3, LEVEL_OF_BOTH = 2, TAIL_WEIGHT = 0.7;

/* Logs record whole seconds, so shorter waits are all alike. */
static const double RESOLUTION_SECONDS = 1;

typedef struct bl_yardstick_job {
    uint32_t index; /* in the experiment */
    uint32_t cells[BL_MISFIT_TABLES];
    bool is_checked;
    double root;
    bl_time eligible;
} bl_yardstick_job;

static size_t doublings(int64_t amount)
{
    return amount > 1 ? 64 - (size_t)__builtin_clzll((uint64_t)amount - 1) : 0;
}

static size_t wait_cell(double seconds)
{
    int exponent;
    double fraction = frexp(seconds / RESOLUTION_SECONDS + 1, &exponent);
    return BL_MIN(4 * (size_t)(exponent - 1) + (size_t)(8 * fraction) - 4, WAIT_CELLS - 1);
}

static double wait_of_cell(size_t cell)
{
    return ldexp(1 + (double)(cell % 4) / 4, (int)(cell / 4)) * RESOLUTION_SECONDS;
}

static void tally(const bl_yardstick *self, const bl_yardstick_job *job, double seconds,
                  double *both_parts)
{
    double *cells = both_parts + (job->is_checked ? self->cell_count : 0),
           *sums = cells + self->cell_count - SUMS;
    for (size_t table = 0; table < BL_MISFIT_TABLES; table++)
        cells[job->cells[table]] += seconds;
    cells[self->first_cells[BL_MISFIT_TABLES] + wait_cell(seconds)]++;
    double root = sqrt(seconds);
    sums[JOBS]++;
    sums[WAITING] += seconds + RESOLUTION_SECONDS;
    sums[ROOTS] += root + 1;
    sums[ROOT_GAPS] += fabs(root - job->root);
}

static void add_job(bl_yardstick *self, const bl_past_job *past, bl_time time_step)
{
    const bl_site_record *record = self->record;
    const bl_job *logged = past->job;
    const size_t places[] = {[BY_SIZE] = doublings(logged->cores),
                             [BY_LENGTH] = doublings(logged->limit / BL_MINUTE),
                             [BY_QUEUE] = logged->queue,
                             [BY_USER] = logged->user,
                             [BY_TIME] = (size_t)((past->arrival - record->first) / time_step)};
    bl_yardstick_job *job = &self->jobs[self->job_count++];
    *job = (bl_yardstick_job){.index = (uint32_t)(logged - record->experiment->jobs.items),
                              .is_checked = past->part == BL_CHECK,
                              .root = sqrt(bl_seconds(logged->wait)),
                              .eligible = logged->eligible};
    for (size_t table = 0; table < BL_MISFIT_TABLES; table++)
        job->cells[table] = (uint32_t)(self->first_cells[table] + places[table]);
    tally(self, job, bl_seconds(logged->wait), self->recorded);
}

bool bl_yardstick_init(bl_yardstick *self, const bl_site_record *record, bl_error *error)
{
    bl_time period = record->last - record->first + 1;
    bl_time time_step = record->block ? BL_MAX(record->block / TIMES_PER_BLOCK, BL_DAY)
                                      : period / TIMES_IF_SHORT + 1;
    const size_t sizes[] = {[BY_SIZE] = DOUBLINGS,
                            [BY_LENGTH] = DOUBLINGS,
                            [BY_QUEUE] = bl_names_count(&record->names->queues),
                            [BY_USER] = bl_names_count(&record->names->users),
                            [BY_TIME] = (size_t)(period / time_step) + 1};
    *self = (bl_yardstick){.record = record};
    for (size_t table = 0; table < BL_MISFIT_TABLES; table++)
        self->first_cells[table + 1] = self->first_cells[table] + sizes[table];
    self->cell_count = self->first_cells[BL_MISFIT_TABLES] + WAIT_CELLS + SUMS;
    if (!(self->jobs = bl_alloc(record->count, sizeof *self->jobs, error)) ||
        !(self->recorded = bl_alloc(2 * self->cell_count, sizeof(double), error)))
        return false;
    for (const bl_past_job *past = record->jobs; past < record->jobs + record->count; past++)
        if (bl_past_job_is_seen(past))
            add_job(self, past, time_step);
    return true;
}

void bl_yardstick_free(bl_yardstick *self)
{
    free(self->jobs);
    free(self->recorded);
}

/* The cells of one part, or the sums of those of both. */
typedef struct sheet {
    const double *first, *second;
} sheet;

static double cell_of(sheet cells, size_t cell)
{
    return cells.first[cell] + (cells.second ? cells.second[cell] : 0);
}

/* The triangular distance (Topsoe, IEEE Trans. Inf. Theory 46(4), 2000), doubled so that it is
 * about the relative error. Unlike the sum of absolute errors, it does not favour a model that is
 * too low where it cannot tell the peaks. */
static double table_gap(sheet simulated, sheet recorded, size_t first, size_t end, double total)
{
    double sum = 0;
    for (size_t cell = first; cell < end; cell++) {
        double a = cell_of(simulated, cell), b = cell_of(recorded, cell);
        sum += a + b > 0 ? (a - b) * (a - b) / (a + b) : 0;
    }
    return 2 * sqrt(sum / total);
}

/* The areas between the two distribution functions: over a linear scale of waits, on which the long
 * ones count, and over a logarithmic one, on which the short ones do. */
static void distribution_gaps(sheet simulated, sheet recorded, size_t first, double *linear,
                              double *logarithmic)
{
    double ahead = 0;
    *linear = *logarithmic = 0;
    for (size_t cell = 0; cell + 1 < WAIT_CELLS; cell++) {
        ahead += cell_of(simulated, first + cell) - cell_of(recorded, first + cell);
        *linear += fabs(ahead) * (wait_of_cell(cell + 1) - wait_of_cell(cell));
        *logarithmic += fabs(ahead) * M_LN2 / 4;
    }
}

/* The wait that so many of the jobs do not exceed. */
static double percentile(sheet cells, size_t first, double jobs)
{
    size_t cell = 0;
    for (; cell + 2 < WAIT_CELLS && jobs > cell_of(cells, first + cell); cell++)
        jobs -= cell_of(cells, first + cell);
    return wait_of_cell(cell) + (wait_of_cell(cell + 1) - wait_of_cell(cell)) * jobs /
                                    fmax(cell_of(cells, first + cell), 1);
}

/* An error of a few per cent in one figure is luck, and costs next to nothing. */
static double ratio_gap(double simulated, double recorded)
{
    static const double LUCK = 0.05;
    return hypot(log(simulated / recorded), LUCK) - LUCK;
}

/* Every term is about a relative error. `level` weighs those of the mean and the 95th percentile.
 */
static double misfit_of(const bl_yardstick *self, sheet simulated, sheet recorded, double level)
{
    size_t sums = self->cell_count - SUMS, waits = self->first_cells[BL_MISFIT_TABLES];
    double jobs = cell_of(recorded, sums + JOBS), ours = cell_of(simulated, sums + WAITING),
           theirs = cell_of(recorded, sums + WAITING);
    if (jobs == 0)
        return 0;
    double gaps[BL_MISFIT_TABLES], linear, logarithmic;
    for (size_t table = 0; table < BL_MISFIT_TABLES; table++)
        gaps[table] = table_gap(simulated, recorded, self->first_cells[table],
                                self->first_cells[table + 1], ours + theirs);
    double groups = (gaps[BY_SIZE] + gaps[BY_LENGTH] + gaps[BY_QUEUE] + gaps[BY_USER]) / 4;
    distribution_gaps(simulated, recorded, waits, &linear, &logarithmic);
    double distribution = linear / (ours + theirs) + logarithmic / jobs / 10;
    double each = 2 * cell_of(simulated, sums + ROOT_GAPS) /
                  (cell_of(simulated, sums + ROOTS) + cell_of(recorded, sums + ROOTS));
    double slack = theirs / jobs / 4; /* in case few jobs waited at all */
    double tail = ratio_gap(percentile(simulated, waits, 0.95 * jobs) + slack,
                            percentile(recorded, waits, 0.95 * jobs) + slack);
    return (level * (ratio_gap(ours, theirs) + TAIL_WEIGHT * tail) + distribution + groups +
            gaps[BY_TIME] + each) /
           4;
}

bool bl_measure_misfit(const bl_yardstick *self, const bl_schedule *schedule, bl_misfit *misfit,
                       bl_error *error)
{
    size_t count = self->cell_count;
    double *cells = bl_alloc(2 * count, sizeof *cells, error);
    if (!cells)
        return false;
    for (const bl_yardstick_job *job = self->jobs; job < self->jobs + self->job_count; job++) {
        const bl_outcome *outcome = &schedule->outcomes[job->index];
        tally(self, job, bl_outcome_ran(outcome) ? bl_seconds(outcome->start - job->eligible) : 0,
              cells);
    }
    const double *recorded = self->recorded;
    *misfit = (bl_misfit){
        misfit_of(self, (sheet){cells, NULL}, (sheet){recorded, NULL}, LEVEL_OF_ONE_PART),
        misfit_of(self, (sheet){cells + count, NULL}, (sheet){recorded + count, NULL},
                  LEVEL_OF_ONE_PART),
        misfit_of(self, (sheet){cells, cells + count}, (sheet){recorded, recorded + count},
                  LEVEL_OF_BOTH)};
    misfit->check = self->record->block ? misfit->check : misfit->fit;
    free(cells);
    return true;
}
