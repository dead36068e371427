/* The frame of the value-driven policies. Each pass reserves, in this order:
 *  1. jobs that have waited `max_wait`, oldest first;
 *  2. jobs that are still worth something, in the order that a search finds;
 *  3. the oldest job that is worth nothing, with the others like it backfilling in arrival order.
 * Jobs whose slot is now start, and the reservations are dropped again. */
#ifndef BL_POLICIES_PLANNER_H
#define BL_POLICIES_PLANNER_H

#include "policies/genetic.h"

typedef struct bl_planner_settings {
    bl_genetic_settings search;
    int64_t window; /* how many jobs the search orders; less dense ones follow them */
    bl_time max_wait;
    double lead; /* the share of max_wait by which one worthless job at a time is overdue early */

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

bl_planner *bl_planner_create(const bl_planner_settings *settings, bl_appraiser *worth,
                              bl_error *error);
void bl_planner_destroy(bl_planner *planner);

/* `forecast` may be NULL. */
bool bl_planner_add(bl_planner *planner, const bl_request *job, const bl_forecast *forecast,
                    bl_error *error);
bool bl_planner_pass(bl_planner *planner, bl_view *view, bl_error *error);

#endif
