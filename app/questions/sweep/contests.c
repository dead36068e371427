#include "app/questions/sweep/contests.h"

#include <math.h>
#include <string.h>

#include "app/measure/metrics.h"

/* Whether the option describes the world that a site finds itself in, which it cannot choose. */
static bool is_circumstance(const bl_option *option)
{
    return option->group & (BL_OPTIONS_LOG | BL_OPTIONS_SEED) ||
           bl_is_one_of(option->param.name,
                        BL_CHOICES("arrival-scale", "load", "resample", "feedback", "estimates",
                                   "utility", "exaggerate", "interference", "apps", "app-mix",
                                   "opt-out", "opting", "electricity-price", "carbon", "failures",
                                   "outages", "warmup", "cooldown", "slowdown-bound"));
}

static bool can_be_chosen(const bl_axis *axis)
{
    if (axis->knob.parameter)
        return !is_circumstance(axis->knob.option);
    for (size_t l = 0; l < axis->levels.count; l++) {
        const bl_scenario *settings = &axis->levels.items[l].settings;
        for (size_t i = 0; i < settings->count; i++)
            if (!is_circumstance(settings->items[i].option))
                return true;
    }
    return false;
}

/* The axes that rank highest are the choices. */
static int rank_of(const bl_axis *axis)
{
    if (axis->levels.count < 2)
        return 0;
    return axis->is_listed_choice ? 5
                                  : 1 + 2 * can_be_chosen(axis) + (axis->baseline != BL_NO_CELL);
}

typedef struct entrant {
    size_t cell;
    double merit; /* its mean, or minus that if less is better */
} entrant;

typedef struct judge {
    const bl_study *study;
    const bl_run_table *table;
    int rank_of_choices;
    BL_VEC(entrant) entrants;
} judge;

typedef struct goal {
    const char *path;
    bool is_low;
} goal;

static bool is_choice(const judge *self, size_t axis)
{
    return rank_of(&self->study->axes.items[axis]) == self->rank_of_choices;
}

/* The next cell with the same conditions, or BL_NO_CELL. */
static size_t next_choice(const judge *self, size_t cell)
{
    const bl_study *study = self->study;
    for (size_t a = study->axes.count; a-- > 0;) {
        if (!is_choice(self, a))
            continue;
        size_t level = bl_study_level(study, cell, a) + 1;
        if (level < study->axes.items[a].levels.count)
            return bl_study_moved(study, cell, a, level);
        cell = bl_study_moved(study, cell, a, 0);
    }
    return BL_NO_CELL;
}

static bool opens_contest(const judge *self, size_t cell)
{
    for (size_t a = 0; a < self->study->axes.count; a++)
        if (is_choice(self, a) && bl_study_level(self->study, cell, a) > 0)
            return false;
    return true;
}

/* The baseline under the cell's own conditions; BL_NO_CELL unless every choice has one. */
static size_t baseline_of(const judge *self, size_t cell)
{
    for (size_t a = 0; cell != BL_NO_CELL && a < self->study->axes.count; a++) {
        size_t level = self->study->axes.items[a].baseline;
        if (is_choice(self, a))
            cell = level == BL_NO_CELL ? level : bl_study_moved(self->study, cell, a, level);
    }
    return cell;
}

/* Past the last column, where every value is NaN, if no run has the metric. */
static size_t column_of(const judge *self, const char *path)
{
    return (size_t)bl_names_find(&self->table->columns, path) - 1;
}

static int best_first(const void *left, const void *right)
{
    const entrant *a = left, *b = right;
    return a->merit != b->merit ? BL_COMPARE(b->merit, a->merit) : BL_COMPARE(a->cell, b->cell);
}

/* Returns how many choices have no value of the goal. */
static size_t rank_entrants(judge *self, size_t first, goal wanted)
{
    size_t absent = 0, column = column_of(self, wanted.path);
    self->entrants.count = 0;
    for (size_t cell = first; cell != BL_NO_CELL; cell = next_choice(self, cell)) {
        bl_sample sample = bl_sample_cell(self->table, column, cell);
        absent += sample.count == 0;
        if (sample.count > 0)
            self->entrants.items[self->entrants.count++] =
                (entrant){cell, wanted.is_low ? -sample.mean : sample.mean};
    }
    bl_sort(self->entrants.items, self->entrants.count, sizeof(entrant), best_first);
    return absent;
}

/* A few jobs that are cancelled or killed are no cause for doubt: this is of those that finish. */
static const double NOTABLE_LOSS = 0.001;

/* The word for a way in which `cell` loses more jobs than `other`, or NULL. That can better any
 * goal but utility, which counts their value as lost. */
static const char *greater_loss(const judge *self, goal wanted, size_t cell, size_t other)
{
    if (strncmp(wanted.path, "utility.", strlen("utility.")) == 0)
        return NULL;
    double finished =
        bl_sample_cell(self->table, column_of(self, bl_metrics[BL_METRIC_FINISHED].path), other)
            .mean;
    for (size_t i = 0; i < BL_WAYS_TO_LOSE; i++) {
        const bl_metric *way = &bl_metrics[bl_ways_to_lose[i]];
        bl_sample more = bl_sample_difference(self->table, column_of(self, way->path), cell, other);
        if (way->id == BL_METRIC_REJECTED
                ? more.mean > 0
                : more.mean > fmax(NOTABLE_LOSS * finished, bl_sample_margin(&more)))
            return way->title;
    }
    return NULL;
}

static void add_loss(cJSON *object, const char *loss)
{
    if (loss)
        bl_json_add_text(object, "has_more", loss);
}

static const char *add_comparison(const judge *self, goal wanted, size_t cell, size_t other,
                                  cJSON *parent, const char *key)
{
    bl_sample differences =
        bl_sample_difference(self->table, column_of(self, wanted.path), cell, other);
    const char *verdict = bl_sample_verdict(&differences);
    cJSON *object = bl_json_add_object(parent, key);
    bl_add_interval(object, &differences);
    bl_json_add_text(object, "verdict", verdict);
    add_loss(object, greater_loss(self, wanted, cell, other));
    return verdict;
}

static void add_ranking(const judge *self, goal wanted, cJSON *contest)
{
    size_t leader = self->entrants.items[0].cell, baseline = baseline_of(self, leader), tied = 0,
           unsure = 0, same = 0;
    const char *loss = NULL;
    cJSON *ranking = bl_json_add_array(contest, "ranking");
    for (size_t i = 0; i < self->entrants.count; i++) {
        size_t cell = self->entrants.items[i].cell;
        cJSON *row = bl_json_add_object(ranking, NULL);
        bl_json_add_number(row, "cell", (double)cell);
        if (baseline != BL_NO_CELL && cell != baseline)
            add_comparison(self, wanted, cell, baseline, row, "against_baseline");
        if (cell == leader)
            continue;
        const char *verdict = add_comparison(self, wanted, cell, leader, row, "against_leader");
        same += strcmp(verdict, "same") == 0;
        unsure += strcmp(verdict, "unreplicated") == 0;
        /* Where runs are missing, the pairs that are left may even favour the other. */
        bool is_beaten = strcmp(verdict, wanted.is_low ? "higher" : "lower") == 0,
             is_tied = !is_beaten && strcmp(verdict, "unreplicated") != 0;
        bl_json_add_flag(row, "is_tied", is_tied);
        tied += is_tied;
        loss = loss ? loss : greater_loss(self, wanted, leader, cell);
    }
    add_loss(contest, loss);
    bl_json_add_number(contest, "baseline",
                       baseline == BL_NO_CELL ? (double)NAN : (double)baseline);
    bl_json_add_text(contest, "verdict",
                     same + 1 == self->entrants.count ? "same"
                     : loss                           ? "incomparable"
                     : tied > 0                       ? "tie"
                     : unsure > 0                     ? "unreplicated"
                                                      : "winner");
}

/* Returns the contest, or NULL if it is left out. */
static cJSON *add_contest(judge *self, size_t first, goal wanted, cJSON *parent, const char *key)
{
    size_t absent = rank_entrants(self, first, wanted);
    if (self->entrants.count < 2)
        return NULL;
    cJSON *contest = bl_json_add_object(parent, key);
    add_ranking(self, wanted, contest);
    bl_json_add_number(contest, "absent", (double)absent);
    return contest;
}

bool bl_add_contests(const bl_study *study, const bl_run_table *metrics, cJSON *result,
                     bl_error *error)
{
    judge self = {study, metrics, .rank_of_choices = 1};
    const goal waits = {bl_metrics[BL_METRIC_WAIT_MEAN].path, true},
               wanted = study->goal ? (goal){study->goal, study->goal_is_low}
                                    : (goal){bl_metrics[BL_METRIC_UTILITY].path, false};
    for (size_t a = 0; a < study->axes.count; a++)
        self.rank_of_choices = BL_MAX(self.rank_of_choices, rank_of(&study->axes.items[a]));
    cJSON *described = bl_json_at(result, "study"),
          *choices = bl_json_add_array(described, "choices"),
          *contests = bl_json_add_array(result, "contests");
    bool can_choose = false;
    for (size_t a = 0; a < study->axes.count; a++) {
        const bl_axis *axis = &study->axes.items[a];
        if (!is_choice(&self, a))
            continue;
        bl_json_add_text(choices, NULL, axis->name);
        can_choose |= axis->is_listed_choice || can_be_chosen(axis);
    }
    bl_json_add_flag(described, "can_choose", can_choose);
    bl_json_add_text(described, "goal", wanted.path);
    bl_json_add_flag(described, "goal_is_low", wanted.is_low);
    if (!bl_vec_reserve(&self.entrants, study->cells, error))
        return false;
    for (size_t cell = 0; cell < study->cells; cell++) {
        cJSON *contest =
            opens_contest(&self, cell) ? add_contest(&self, cell, wanted, contests, NULL) : NULL;
        if (contest && strcmp(wanted.path, waits.path) != 0)
            add_contest(&self, cell, waits, contest, "by_mean_wait");
    }
    free(self.entrants.items);
    return true;
}
