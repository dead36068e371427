/* The charging models, and what they share. */
#ifndef BL_MODELS_CHARGING_CHARGING_H
#define BL_MODELS_CHARGING_CHARGING_H

#include "base/json.h"
#include "base/spec.h"
#include "base/units.h"
#include "sim/charging.h"

#define BL_CHARGING_PRESET(name) "models/charging/presets/" name ".json"

/* The default of --charging, which stands for the model that the machine names. */
#define BL_MACHINE_CHARGING "machine"

/* The highest rate, price or weight that input may hold. */
#define BL_RATE_MAX 1e12

extern const bl_charging_model bl_charging_machine, bl_charging_su, bl_charging_gadi,
    bl_charging_nersc, bl_charging_file, bl_charging_slurm, bl_charging_cloud;

/* Chooses a model by its name, or the model `file` by a path, which must outlast the spec. */
bool bl_charging_parse(bl_spec *spec, const char *text, bl_error *error);

/* The file at `path`, or with a NULL path the built-in `preset`. */
cJSON *bl_charging_read(const char *path, const char *preset, bl_error *error);

/* Calls `read` for each entry of the list under `key`, which must have some. Errors gain the
 * entry's name, or else its position. */
bool bl_charging_read_list(const cJSON *object, const char *key,
                           bool (*read)(void *context, const cJSON *entry, bl_error *error),
                           void *context, bl_error *error);

typedef bool bl_job_test(const void *context, const bl_job *job);

/* How many jobs pass the test, of those that the log shows to have run. Unless `first` is NULL, it
 * is set to the first of them, if there is one. */
size_t bl_count_billed(const bl_workload *log, bl_job_test *test, const void *context,
                       const bl_job **first);

/* The job's GPUs, with a MIG slice as its fraction of one. */
double bl_gpus_billed(const bl_workload *log, const bl_job *job, bl_placing where);

/* For a model in which memory has a price. It says nothing of no jobs. */
bool bl_note_no_memory(size_t jobs, bl_notes *notes, bl_error *error);

/* A charge as a bill prints it: 1,369.28, or 0.096 where cents would hide too much. */
bl_label bl_charge_label(double charge);

static inline double bl_gib(double bytes)
{
    return bytes / (double)BL_GIB;
}

static inline void bl_tariff_free(bl_tariff *tariff)
{
    free(tariff);
}

#endif
