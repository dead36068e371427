/* A setting is named unless it is known to be modelled or to be harmless. So one that a later Slurm
 * adds is named too, and so is one that is misspelt. The lists cover releases 14.11 to 26.05. */
#include "app/prepare/slurm/unmodelled.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/prepare/slurm/parameters.h"
#include "sim/tres.h"
#include "workloads/machine/slurm/job_defaults.h"

#define NAMED_MAX 60

/* The starts of keys that concern daemons, accounting, security, or what happens within a job,
 * and of those for saving power, which are read with the machine. */
static const char harmless_starts[] =
    "AccountingStor,AcctGather,Auth,Backup,Bcast,Cert,Control,CpuFreq,DefaultStorage,ExtSensors,"
    "GroupUpdate,HealthCheck,JobAcctGather,JobCheckpoint,JobComp,JobCredential,Launch,Mail,Metrics,"
    "Mpi,PrEp,Propagate,Resume,Slurm,Srun,Suspend,Switch,Task,TLS,Unkillable";

static const char harmless_keys[] =
    "BatchStartTimeout,BOOT_TIME,BurstBufferParameters,CacheGroups,CheckpointType,ChosLoc,"
    "CliFilterParameters,ClusterName,CommunicationParameters,CoreSpecPlugin,CredType,CryptoType,"
    "DataParserParameters,DebugFlags,DisableRootJobs,DynAllocPort,EioTimeout,EpilogMsgTime,"
    "EpilogTimeout,FirstJobId,GetEnvTimeout,GpuFreqDef,GresTypes,HASH_VAL,HashPlugin,"
    "HttpParserType,"
    "InactiveLimit,InteractiveStepOptions,JobContainerType,JobFileAppend,KeepAliveTime,"
    "KillOnBadExit,"
    "Layouts,LicensesUsed,LogTimeFormat,MaxArraySize,MaxDBDMsgs,MaxJobId,MaxNodeCount,MaxStepCount,"
    "MCSParameters,MemLimitEnforce,MinJobAge,MsgAggregationParams,MULTIPLE_SLURMD,NamespaceType,"
    "NEXT_JOB_ID,PluginDir,PlugStackConfig,PowerParameters,PrioritySiteFactorParameters,"
    "PrivateData,"
    "ProctrackType,PrologEpilogTimeout,PrologFlags,PrologTimeout,RebootProgram,ReconfigFlags,"
    "ResvEpilog,ResvProlog,ReturnToService,RoutePlugin,SallocDefaultCommand,SbcastParameters,"
    "SchedulerAuth,SchedulerPort,SchedulerRootFilter,SchedulerTimeSlice,ScronParameters,"
    "StateSaveLocation,TCPTimeout,TmpFS,TrackWCKey,"
    "TreeWidth,UrlParserType,UsePAM,VSizeFactor,WaitTime,X11Parameters,"
    /* Items of SchedulerParameters. */
    "default_gbytes,disable_hetero_steps,disable_hetjob_steps,disable_job_shrink,enable_hetero_"
    "steps,"
    "enable_hetjob_steps,ignore_constraint_validation,ignore_prefer_validation,inventory_interval,"
    "max_array_tasks,max_depend_depth,max_script_size,max_submit_line_size,no_backup_scheduling,"
    "no_env_cache,nohold_on_prolog_fail,requeue_setup_env_fail,salloc_wait_nodes,sbatch_wait_nodes,"
    "spec_cores_first,step_retry_count,step_retry_time,whole_hetjob,whole_pack";

/* Values at which a key changes nothing, or is modelled. For any key, so are 0, NO and NONE. */
static const struct {
    const char *key, *values;
} usual_values[] = {
    {"FastSchedule", "1,2"},
    {"MaxBatchRequeue", "5"},
    {"MaxJobCount", "10000"},
    {"MaxTasksPerNode", "512,128"},
    {"TopologyPlugin", "topology/tree,tree,topology/default,topology/flat"},
};

/* Keys whose values are lists, and the items that are modelled or harmless. */
static const struct {
    const char *key, *items;
} lists[] = {
    {"SelectTypeParameters",
     "CR_CPU,CR_CPU_Memory,CR_Core,CR_Core_Memory,CR_Socket,CR_Socket_Memory,CR_Memory,CR_LLN,"
     "CR_ONE_TASK_PER_CORE,CR_CORE_DEFAULT_DIST_BLOCK,CR_Pack_Nodes,CR_NO_DIST_TOPO_BLOCK,NONE"},
    {"PreemptParameters", "reorder_count,strict_order,youngest_first,send_user_signal"},
    {"TopologyParam", "TopoOptional,RoutePart,RouteTree,NoInAddrAny,NoCtldInAddrAny"},
    {"DependencyParameters", "disable_remote_singleton,kill_invalid_depend,max_depend_depth"},
};

/* The few items that bear on scheduling in lists that otherwise do not. */
static const char potent_items[] = "enable_expedited_requeue,max_powered_nodes";

static bool starts_harmlessly(const char *key)
{
    for (const char *start = harmless_starts; *(start += *start == ',');
         start += strcspn(start, ","))
        if (strncasecmp(key, start, strcspn(start, ",")) == 0)
            return true;
    return false;
}

static bool is_usual(const bl_slurm_setting *setting)
{
    const char *value = setting->value, *slash = strchr(value, '/');
    if (bl_slurm_list_has("0,NO,NONE,(null)", value) || (slash && strcasecmp(slash, "/none") == 0))
        return true;
    for (size_t i = 0; i < BL_COUNT(usual_values); i++)
        if (strcasecmp(setting->key, usual_values[i].key) == 0)
            return bl_slurm_list_has(usual_values[i].values, value);
    return false;
}

/* Names the items of the list that are among `items` or, if those are the `known` ones, are not. */
static bool check_items(const char *list, const char *items, bool known, bl_slurm_remarks *remarks,
                        bl_error *error)
{
    for (; *(list += strspn(list, ", ")); list += strcspn(list, ", ")) {
        bl_label item = bl_labelf("%.*s", (int)strcspn(list, "=, "), list);
        if (bl_slurm_list_has(items, item.text) != known &&
            !bl_slurm_ignore(remarks, item.text, NULL, error))
            return false;
    }
    return true;
}

/* What is wrong with the list is for those who use it to say. */
static bool check_weights(const char *list, bl_slurm_remarks *remarks, bl_error *error)
{
    bl_tres_weights weights = {0};
    bool ok = !list || bl_tres_weights_parse(&weights, list, -HUGE_VAL, error) ||
              !bl_error_is_memory(error);
    for (size_t i = 0; ok && i < weights.count; i++) {
        const bl_tres_weight *each = &weights.items[i];
        ok = each->tres.kind != BL_TRES_UNCOUNTED || each->weight == 0 ||
             bl_slurm_ignore(remarks, bl_labelf("the weight of %s", each->tres.member).text, NULL,
                             error);
    }
    free(weights.items);
    return ok;
}

static bool check_setting(const bl_slurm_setting *setting, bl_slurm_remarks *remarks,
                          bl_error *error)
{
    const char *key = setting->key;
    for (size_t i = 0; i < BL_COUNT(lists); i++)
        if (strcasecmp(key, lists[i].key) == 0)
            return check_items(setting->value, lists[i].items, true, remarks, error);
    if (strcasecmp(key, "SlurmctldParameters") == 0)
        return check_items(setting->value, potent_items, false, remarks, error);
    if (strcasecmp(key, "PreemptMode") == 0)
        return check_items(setting->value, "CHECKPOINT", false, remarks, error);
    if (strcasecmp(key, "PriorityWeightTRES") == 0)
        return check_weights(setting->value, remarks, error);
    bool is_modelled = bl_slurm_is_parameter(key) || bl_slurm_is_job_default(key) ||
                       strcasecmp(key, "Licenses") == 0;
    return is_modelled || starts_harmlessly(key) || bl_slurm_list_has(harmless_keys, key) ||
           is_usual(setting) ||
           bl_slurm_ignore(remarks, key,
                           strcasecmp(key, "TopologyPlugin") == 0 ? setting->value : NULL, error);
}

bool bl_slurm_find_unmodelled(bl_slurm_conf *conf, const bl_machine *machine, bl_error *error)
{
    for (size_t i = 0; i < conf->settings.all.count; i++) {
        const bl_slurm_setting *setting = &conf->settings.all.items[i];
        if (*setting->value && !check_setting(setting, &conf->remarks, error))
            return false;
    }
    for (size_t q = 0; q < machine->queues.count; q++)
        if (!check_weights(machine->queues.items[q].billing_weights, &conf->remarks, error))
            return false;
    return true;
}

bool bl_slurm_note_remarks(const bl_slurm_remarks *remarks, bl_notes *notes, bl_error *error)
{
    size_t count = bl_names_count(&remarks->ignored) - 1;
    char *list = bl_alloc(remarks->ignored.bytes.count + count + 1, 1, error), *end = list;
    for (bl_name name = 1; list && name <= BL_MIN(count, NAMED_MAX); name++)
        end = stpcpy(stpcpy(end, name > 1 ? ", " : ""), bl_names_text(&remarks->ignored, name));
    bool ok = list && bl_notes_add_all(notes, &remarks->notes, error) &&
              (count == 0 ||
               bl_note(notes, error, "These scheduling settings of the site are ignored: %s%s.",
                       list, count > NAMED_MAX ? ", ..." : ""));
    free(list);
    return ok;
}
