/* What jobs are planned to draw under a power cap, before their nodes are known.
 *
 * A job's rating is what it would draw on the hungriest nodes that it may use. If the cap would not
 * always have a time for that, the job is kept to its most frugal nodes and rated for those.
 *
 * Under a cap the `kind` of a shape is the number of a rating, which names the true kind. So equal
 * shapes still fit alike, while the kinds, which are large, stay as few as without a cap. */
#ifndef BL_SIM_PLAN_RATINGS_H
#define BL_SIM_PLAN_RATINGS_H

#include "sim/plan/kinds.h"
#include "sim/plan/plan_type.h"

typedef struct bl_rating {
    uint32_t kind;
    int32_t amount; /* in the cap's units */
    uint32_t job;   /* the first to get it; the others draw the same wherever they are placed */
    bool is_firm;   /* no placement draws more; otherwise one may, by how its cores are rounded */
} bl_rating;

/* A group of nodes, as one job would use it. */
typedef struct bl_rated_group {
    uint32_t group;
    double watts;    /* if all of the job were there */
    double of_gpus;  /* the part of that which its GPUs draw */
    double fraction; /* of the job, which it has room for */
} bl_rated_group;

/* Start with only `kinds` set, whose setup has a cap. */
typedef struct bl_ratings {
    bl_kinds *kinds;
    bl_names keys;
    BL_VEC(bl_rating) ratings;
    BL_VEC(bl_rated_group) groups; /* scratch, like the next */
    BL_VEC(uint32_t) chosen;
    bool spreads_evenly; /* the job at hand has equal parts of everything on each of its nodes */
    double most_cores_per_unit; /* of any job so far; infinite if one draws nothing */
    bl_plan *empty;             /* the machine with nothing on it; NULL until it is needed */
} bl_ratings;

/* Puts the number of a rating in place of the shape's kind. The job is one of the setup's. */
bool bl_rate(bl_ratings *ratings, const bl_job *job, bl_shape *shape, bl_error *error);

/* What a job of that rating draws on these nodes, in the cap's units. */
int32_t bl_rating_on(const bl_ratings *ratings, const bl_rating *rating, const bl_parcels *parcels);

void bl_ratings_free(bl_ratings *ratings);

#endif
