#include "workloads/formats/sacct/ask.h"

#include "base/units.h"

static int32_t sane(int64_t count)
{
    return count <= BL_CORES_MAX ? (int32_t)count : 0;
}

static void read_totals(const bl_sacct_row *row, bl_ask *ask)
{
    bl_error unused;
    bl_sacct_resources asked = {0};
    (void)bl_sacct_tres(row->cells[BL_SACCT_REQ_TRES], &asked, &unused);
    ask->flags |= asked.cores ? BL_ASK_LISTS_ALL : 0;
    if (!asked.cores)
        (void)bl_sacct_amount(row->cells[BL_SACCT_REQ_CPUS], 1, &asked.cores, &unused);
    if (!asked.nodes)
        (void)bl_sacct_amount(row->cells[BL_SACCT_REQ_NODES], 1, &asked.nodes, &unused);
    ask->cores = sane(asked.cores);
    ask->nodes = sane(asked.nodes);
    ask->gpus = asked.gpus ? sane(asked.gpus) : ask->gpus;
    ask->memory = asked.memory;
    int64_t per_node = 0;
    if (bl_sacct_gres(row->cells[BL_SACCT_REQ_GRES], &per_node, &unused) && per_node > 0)
        ask->wishes.gpus_per_node = sane(per_node);
}

/* Up to 20.11 ReqMem says what it is for each of. Since then it is the total, as in ReqTRES. */
static void read_memory(const char *text, bl_ask *ask)
{
    bl_sacct_resources each = {.cores = 1, .nodes = 1}, on_two_cores = {.cores = 2, .nodes = 1};
    bl_error unused;
    if (bl_sacct_is_blank(text) || strchr(text, '?'))
        return;
    if (!strchr("cnCN", text[strlen(text) - 1])) {
        if (!ask->memory && bl_sacct_requested_memory(text, &each, &unused))
            ask->memory = each.memory;
        return;
    }
    if (!bl_sacct_requested_memory(text, &each, &unused) ||
        !bl_sacct_requested_memory(text, &on_two_cores, &unused))
        return;
    bool is_per_core = on_two_cores.memory > each.memory;
    ask->wishes.memory_per_core = is_per_core ? each.memory : 0;
    ask->wishes.memory_per_node = is_per_core ? 0 : each.memory;
    if (each.memory == 0 && !strpbrk(text, "cC"))
        ask->wishes.flags |= BL_WISH_ALL_MEMORY;
}

/* The type in gres/gpu:a100=2 or gpu:a100:2. A job that asks for several types may have any. */
static bool read_gpu_type(const char *list, bl_names *texts, bl_name *type, bl_error *error)
{
    const char *start = strchr(list, ':') ? strstr(list, "gpu:") : NULL;
    if (!start || strstr(start + 1, "gpu:"))
        return true;
    start += strlen("gpu:");
    size_t length = strcspn(start, ":=,(");
    return strspn(start, "0123456789") == length ||
           bl_names_intern(texts, start, length, type, error);
}

static uint32_t read_flags(const bl_sacct_row *row)
{
    const char *state = row->cells[BL_SACCT_STATE], *raw = row->cells[BL_SACCT_LIMIT_RAW];
    const char *limit = *raw ? raw : row->cells[BL_SACCT_LIMIT];
    return (bl_sacct_starts_with(limit, "UNLIMITED") ? BL_ASK_NO_LIMIT : 0U) |
           (bl_sacct_starts_with(limit, "Partition") ? BL_ASK_QUEUE_LIMIT : 0U) |
           (bl_sacct_starts_with(state, "PREEMPTED") ? BL_ASK_PREEMPTED : 0U) |
           (bl_sacct_starts_with(state, "NODE_FAIL") ? BL_ASK_NODE_FAILED : 0U) |
           (bl_sacct_starts_with(state, "REQUEUED") ? BL_ASK_REQUEUED : 0U);
}

/* A column shows what a script or the site did too, so the command only stands in for one. */
static void prefer_columns(const bl_sacct_row *row, bl_ask *ask)
{
    const char *raw = row->cells[BL_SACCT_LIMIT_RAW];
    if (*raw || *row->cells[BL_SACCT_LIMIT]) {
        ask->limit = 0;
        ask->flags &= ~(uint32_t)BL_ASK_NO_LIMIT;
    }
    ask->flags |= read_flags(row);
}

/* The line is passed over if a fixed width has cut it, or if it is for all the components of a
 * heterogeneous job. */
static const char *line_of(const bl_sacct_row *row)
{
    const char *line = row->cells[BL_SACCT_SUBMIT_LINE];
    return !*line || line[strlen(line) - 1] == '+' || strchr(bl_sacct_row_id(row), '+') ? "" : line;
}

/* The throttle that Slurm shows is the one in force, which an update may have changed. */
static int32_t throttle_of(const bl_sacct_row *row, const bl_sacct_command *command)
{
    const char *mark = strchr(bl_sacct_row_id(row), '%');
    long shown = strtol(mark ? mark + 1 : row->cells[BL_SACCT_THROTTLE], NULL, 10);
    return shown > 0 ? sane(shown) : command->throttle;
}

/* Slurm fills in Reservation only for a job that starts inside one, so the command comes first. */
static bool read_texts(const bl_sacct_row *row, bl_names *texts, bl_wishes *wishes, bl_error *error)
{
    const char *reservation = row->cells[BL_SACCT_RESERVATION];
    bool is_only_shown = !wishes->reservation && !bl_sacct_is_blank(reservation);
    wishes->flags |= is_only_shown ? BL_WISH_PERHAPS_DRAWN : 0;
    return read_gpu_type(row->cells[BL_SACCT_REQ_GRES], texts, &wishes->gpu_type, error) &&
           read_gpu_type(row->cells[BL_SACCT_REQ_TRES], texts, &wishes->gpu_type, error) &&
           (!is_only_shown ||
            bl_names_intern(texts, reservation, strlen(reservation), &wishes->reservation, error));
}

bool bl_sacct_add_ask(bl_workload *workload, size_t first, const bl_sacct_row *row,
                      bl_sacct_commands *recent, bl_error *error)
{
    bl_job_names *names = &workload->names;
    bl_sacct_command command;
    bl_ask *ask = &command.ask;
    if (first == workload->jobs.count)
        return true;
    if (!bl_sacct_read_command(recent, line_of(row), names, &command, error) ||
        !read_texts(row, &names->wishes.texts, &ask->wishes, error) ||
        !read_gpu_type(row->cells[BL_SACCT_ALLOC_TRES], &names->wishes.texts, &ask->billed_gpu_type,
                       error))
        return false;
    read_totals(row, ask);
    read_memory(row->cells[BL_SACCT_REQ_MEM], ask);
    prefer_columns(row, ask);
    /* An array that its script made may have a throttle there too. */
    bl_name array = workload->jobs.items[first].array;
    if (command.makes_array != (array != 0))
        ask->flags &= ~(uint32_t)BL_ASK_EXPLAINS_DELAY;
    int32_t throttle = array ? throttle_of(row, &command) : 0;
    /* These bind a job under any scheduler. */
    bl_wishes binding = {.gpu_type = ask->wishes.gpu_type, .reservation = ask->wishes.reservation};
    bl_name wishes = 0;
    bool ok = (!throttle || bl_set_throttle(names, array, throttle, error)) &&
              (!(binding.gpu_type || binding.reservation) ||
               bl_wishes_intern(&names->wishes, &binding, &wishes, error));
    for (bl_job *job = &workload->jobs.items[first];
         ok && job < workload->jobs.items + workload->jobs.count; job++) {
        job->wishes = wishes;
        ok = !job->id || bl_asks_set(&workload->asks, job->id, ask, error);
    }
    return ok;
}
