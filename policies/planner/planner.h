/* The frame of the value-driven policies. Each pass plans from nothing, reserving in this order:
 *  1. jobs that have waited `max_wait`, oldest first;
 *  2. jobs that are still worth something, called bids, in the order that a search finds;
 *  3. the oldest job that is worth nothing, with the others like it backfilling in arrival order.
 * Jobs whose slot is now start, and the reservations are dropped again. Jobs that a limit holds are
 * passed over in all three.
 *
 * An order is scored by giving each bid in turn its earliest slot. Say the machine is idle, and A
 * and B each need all of it for an hour. A is worth 10 if it ends within an hour and nothing later,
 * and B is worth 12 within three hours. The order (B, A) earns 12 and (A, B) earns 22, so A starts
 * although B is worth more. B's reservation only serves to keep later jobs of this pass out of its
 * way: the next pass may order things differently, which is why nothing is guaranteed. */
#ifndef BL_POLICIES_PLANNER_PLANNER_H
#define BL_POLICIES_PLANNER_PLANNER_H

#include "policies/planner/genetic.h"

#define BL_BURST_JOBS 64 /* how many of the oldest jobs are looked at for a burst */

typedef struct bl_planner_settings {
    bl_genetic_settings search;
    int64_t window; /* how many jobs the search orders; less dense ones follow them */
    bl_time max_wait;
    /* The fraction of max_wait by which worthless jobs may be overdue early: one at a time, or if
     * `shares_drains`, while another is overdue or a burst is about to be. */
    double lead;
    bool shares_drains;
    double wariness; /* see bl_ordering_problem */
    /* A bid gets no reservation if less than this fraction of its worth would be left by then. */
    double least_left;
} bl_planner_settings;

/* The parameters of a `config` that has these settings as its member `planner`. */
#define BL_PLANNER_PARAMS(config)                                                                  \
    {BL_PARAM(config, planner.search.population, "population", INTEGER, "12", "orderings kept"),   \
     .min = 1, .max = BL_POPULATION_MAX},                                                          \
        {BL_PARAM(config, planner.search.generations, "generations", INTEGER, "10",                \
                  "most generations in one pass"),                                                 \
         .min = 0, .max = 10000},                                                                  \
        {BL_PARAM(config, planner.search.patience, "patience", INTEGER, "2",                       \
                  "generations without progress that end a search"),                               \
         .min = 1, .max = 10000},                                                                  \
        {BL_PARAM(config, planner.search.mutation, "mutation", REAL, "0.8",                        \
                  "chance that a child has two jobs swapped"),                                     \
         .min = 0, .max = 1},                                                                      \
        {BL_PARAM(config, planner.window, "window", INTEGER, "32",                                 \
                  "jobs in the search, taken by value density"),                                   \
         .min = 1, .max = BL_ORDERING_MAX},                                                        \
    {                                                                                              \
        BL_PARAM(config, planner.max_wait, "max-wait", DURATION, "none",                           \
                 "jobs that have waited this long are reserved first")                             \
    }

typedef struct bl_planner bl_planner;

bl_planner *bl_planner_create(const bl_planner_settings *settings, bl_view *view,
                              bl_appraiser *worth, bl_error *error);
void bl_planner_destroy(bl_planner *planner);

/* `forecast` may be NULL. */
bool bl_planner_add(bl_planner *planner, const bl_request *job, const bl_forecast *forecast,
                    bl_error *error);
void bl_planner_remove(bl_planner *planner, const bl_request *job); /* one that is cancelled */
bool bl_planner_pass(bl_planner *planner, bl_error *error);

#endif
