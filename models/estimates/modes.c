/* The constants are the model's published fits to the SDSC-SP2, CTC, KTH and SDSC-BLUE logs. */
#include "models/estimates/modes.h"

#include <math.h>

#include <gsl/gsl_randist.h>

#include "base/memory.h"

enum {
    HEAD = 20,
    LOGS = 4
};

/* The popularity rank of each head value in each log: the maximum, then the rest, rising. */
static const int observed_ranks[LOGS][HEAD] = {
    {3, 1, 4, 17, 13, 7, 8, 18, 2, 6, 16, 10, 5, 15, 14, 19, 11, 12, 9, 20},
    {1, 3, 4, 2, 12, 9, 8, 18, 6, 7, 11, 20, 16, 5, 14, 13, 10, 15, 17, 19},
    {1, 4, 10, 14, 20, 2, 3, 7, 12, 6, 19, 5, 18, 16, 9, 17, 15, 13, 8, 11},
    {1, 6, 5, 3, 7, 2, 18, 19, 4, 11, 20, 9, 10, 14, 13, 16, 15, 17, 8, 12},
};

static int longest_first(const void *a, const void *b)
{
    return BL_COMPARE(((const bl_mode *)b)->time, ((const bl_mode *)a)->time);
}

static int shortest_first(const void *a, const void *b)
{
    return longest_first(b, a);
}

static int commonest_first(const void *a, const void *b)
{
    int order = BL_COMPARE(((const bl_mode *)b)->fraction, ((const bl_mode *)a)->fraction);
    return order ? order : longest_first(a, b);
}

/* How many different requests a log of this many jobs has. It is between 1 and `jobs`. */
static size_t distinct_values(size_t jobs)
{
    static const struct {
        double jobs, values;
    } knots[] = {
        {0, 0}, {20, 10}, {200, 20}, {1000, 35}, {10000, 90}, {70000, 340}, {250000, BL_MODES_MAX}};

    for (size_t i = 1; i < BL_COUNT(knots); i++) {
        double along = ((double)jobs - knots[i - 1].jobs) / (knots[i].jobs - knots[i - 1].jobs);
        if (along <= 1)
            return (size_t)lround(knots[i - 1].values +
                                  along * (knots[i].values - knots[i - 1].values));
    }
    return BL_MODES_MAX;
}

/* Adds `time` if it is new and lies below the first value, the maximum. */
static bool add_time(bl_modes *modes, bl_time time)
{
    if (time <= 0 || time >= modes->items[0].time)
        return false;
    for (size_t i = 1; i < modes->count; i++)
        if (modes->items[i].time == time)
            return false;
    modes->items[modes->count++] = (bl_mode){.time = time};
    return true;
}

/* Chooses the twenty popular requests. A maximum under 100 minutes leaves room for fewer. */
static void choose_head_times(bl_modes *modes, bl_time max)
{
    static const int popular_minutes[] = {5,   10,  15,  20,  30,  60,  120, 180,
                                          240, 300, 360, 480, 600, 720, 1080};
    static const int step_minutes[] = {12000, 6000, 3000, 600, 300, 120, 60, 20, 10, 5};
    modes->items[0] = (bl_mode){.time = max};
    modes->count = 1;
    for (size_t i = 0; i < BL_COUNT(popular_minutes); i++)
        add_time(modes, popular_minutes[i] * BL_MINUTE);
    for (size_t i = 0; i < BL_COUNT(step_minutes); i++) {
        bl_time step = step_minutes[i] * BL_MINUTE;
        for (bl_time time = max - max % step; time > 0 && modes->count < HEAD; time -= step)
            add_time(modes, time);
    }
    bl_sort(modes->items + 1, modes->count - 1, sizeof *modes->items, shortest_first);
}

/* Chooses the popularity rank of the head value at `index`. An unused rank that every log has given
 * out by this index is taken at once. Otherwise it is the better of two draws from the unused ranks
 * that the logs have given out so far. Each log's ranks are distinct, so there is always one. */
static int choose_rank(size_t index, const bool *used, gsl_rng *rng)
{
    int bag[LOGS * HEAD] = {0}, sightings[HEAD + 1] = {0};
    size_t size = 0;
    for (size_t i = 0; i <= index; i++) {
        for (size_t log = 0; log < LOGS; log++) {
            int rank = observed_ranks[log][i];
            if (!used[rank]) {
                bag[size++] = rank;
                sightings[rank]++;
            }
        }
    }
    for (int rank = 1; rank <= HEAD; rank++)
        if (sightings[rank] == LOGS)
            return rank;
    int first = bag[gsl_rng_uniform_int(rng, size)], second = bag[gsl_rng_uniform_int(rng, size)];
    return BL_MIN(first, second);
}

static double head_fraction(int rank)
{
    return (14.0491 * exp(-0.177531 * rank) + 0.462513) / 100;
}

static double fraction_of_maximum(void)
{
    double fraction = BL_HEAD_FRACTION;
    for (int rank = 2; rank <= HEAD; rank++)
        fraction -= head_fraction(rank);
    return fraction;
}

static void scale_fractions(bl_mode *modes, size_t count, double total)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += modes[i].fraction;
    for (size_t i = 0; i < count; i++)
        modes[i].fraction *= total / sum;
}

/* Keeps the `wanted` most popular values. The maximum has rank 1 and stays first. */
static void rank_head(bl_modes *modes, size_t wanted, gsl_rng *rng)
{
    bool used[HEAD + 1] = {[1] = true};
    for (size_t i = 1; i < modes->count; i++) {
        int rank = choose_rank(i, used, rng);
        used[rank] = true;
        modes->items[i].fraction = head_fraction(rank);
    }
    bl_sort(modes->items + 1, modes->count - 1, sizeof *modes->items, commonest_first);
    modes->count = BL_MIN(modes->count, wanted);
}

static void add_tail(bl_modes *modes, size_t distinct, gsl_rng *rng)
{
    static const int offset_seconds[] = {0, 30, -30, 20, -20, 10, -10};
    size_t head = modes->count;
    double max_minutes = bl_seconds(modes->items[0].time) / 60;
    double a = 1 + 12.1039 * pow((double)distinct, -0.6026);
    for (size_t i = 1; i + HEAD <= distinct; i++) {
        double x = (double)i / (double)(distinct - HEAD);
        bl_time time = llround(max_minutes * (a - 1) * x / (a - x)) * BL_MINUTE;
        for (size_t k = 0; k < BL_COUNT(offset_seconds); k++)
            if (add_time(modes, time + offset_seconds[k] * BL_SECOND))
                break;
    }
    bl_mode *tail = modes->items + head;
    size_t count = modes->count - head;
    if (count > 1)
        gsl_ran_shuffle(rng, tail, count, sizeof *tail);
    for (size_t i = 0; i < count; i++)
        tail[i].fraction = pow((double)(HEAD + 1 + i), -2.267);
    scale_fractions(tail, count, 1 - BL_HEAD_FRACTION);
}

/* Rounding leaves the total off. The largest bins absorb that, in proportion and then by one job
 * each. No bin need be emptied, as there are no more values than jobs. */
static void count_jobs(bl_modes *modes, size_t jobs)
{
    bl_sort(modes->items, modes->count, sizeof *modes->items, commonest_first);
    size_t total = 0;
    for (size_t i = 0; i < modes->count; i++) {
        modes->items[i].jobs = (size_t)fmax(1, round(modes->items[i].fraction * (double)jobs));
        total += modes->items[i].jobs;
    }
    bool grow = total < jobs;
    size_t gap = grow ? jobs - total : total - jobs;
    double proportion = (double)gap / (double)total;
    for (bool first_pass = true; gap > 0; first_pass = false) {
        for (size_t i = 0; i < modes->count; i++) {
            bl_mode *mode = &modes->items[i];
            size_t change = first_pass ? (size_t)(proportion * (double)mode->jobs) : 1;
            change = BL_MIN(change, grow ? gap : BL_MIN(gap, mode->jobs - 1));
            mode->jobs = grow ? mode->jobs + change : mode->jobs - change;
            gap -= change;
        }
    }
}

void bl_modes_draw(bl_modes *modes, size_t jobs, bl_time max, double max_fraction, gsl_rng *rng)
{
    size_t distinct = distinct_values(jobs);
    choose_head_times(modes, max);
    rank_head(modes, distinct, rng);
    size_t head = modes->count;
    add_tail(modes, distinct, rng);
    modes->items[0].fraction = max_fraction > 0 ? max_fraction : fraction_of_maximum();
    double head_total = modes->count > head ? BL_HEAD_FRACTION : 1;
    scale_fractions(modes->items + 1, head - 1, head_total - modes->items[0].fraction);
    scale_fractions(modes->items, modes->count, 1);
    count_jobs(modes, jobs);
    bl_sort(modes->items, modes->count, sizeof *modes->items, longest_first);
}
