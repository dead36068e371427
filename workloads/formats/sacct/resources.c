#include "workloads/formats/sacct/resources.h"

#include <string.h>

/* AllocGRES is a total, whereas ReqGRES is for each node, as in sbatch --gres. */
static bool read_gres(const bl_sacct_row *row, bl_sacct_resources *job, bl_error *error)
{
    if (!bl_sacct_gres(row->cells[BL_SACCT_ALLOC_GRES], &job->gpus, error))
        return bl_sacct_blame_field(BL_SACCT_ALLOC_GRES, error);
    if (job->gpus > 0)
        return true;
    if (!bl_sacct_gres(row->cells[BL_SACCT_REQ_GRES], &job->gpus, error))
        return bl_sacct_blame_field(BL_SACCT_REQ_GRES, error);
    if (job->gpus <= BL_CORES_MAX && job->nodes > 0 && job->nodes <= BL_CORES_MAX)
        job->gpus *= job->nodes;
    return true;
}

bool bl_sacct_read_resources(const bl_sacct_row *row, bl_sacct_resources *job, bl_error *error)
{
    bl_sacct_resources asked = {0};
    if (!bl_sacct_tres(row->cells[BL_SACCT_ALLOC_TRES], job, error))
        return bl_sacct_blame_field(BL_SACCT_ALLOC_TRES, error);
    bool has_allocation = job->cores > 0 && job->nodes > 0 && job->memory > 0;
    if (!has_allocation && !bl_sacct_tres(row->cells[BL_SACCT_REQ_TRES], &asked, error))
        return bl_sacct_blame_field(BL_SACCT_REQ_TRES, error);
    if (!bl_sacct_row_amount(row, BL_SACCT_CPUS, &job->cores, error) ||
        !bl_sacct_row_amount(row, BL_SACCT_REQ_CPUS, &job->cores, error) ||
        !bl_sacct_row_amount(row, BL_SACCT_NODES, &job->nodes, error) ||
        !bl_sacct_row_amount(row, BL_SACCT_ALLOC_NODES, &job->nodes, error) ||
        !bl_sacct_row_amount(row, BL_SACCT_REQ_NODES, &job->nodes, error))
        return false;
    job->cores = job->cores ? job->cores : asked.cores;
    job->nodes = job->nodes ? job->nodes : asked.nodes;
    job->gpus = job->gpus ? job->gpus : asked.gpus;
    if (!job->memory && !bl_sacct_requested_memory(row->cells[BL_SACCT_REQ_MEM], job, error))
        return bl_sacct_blame_field(BL_SACCT_REQ_MEM, error);
    job->memory = job->memory ? job->memory : asked.memory;
    return job->gpus > 0 || read_gres(row, job, error);
}

/* A field such as Licenses comes first, because the TRES have only what the site accounts for. It
 * cannot be read if it was cut short, or offers a choice such as `a|b`. */
static bool read_need(bl_builder *builder, bl_needs_text *needs, const bl_sacct_row *row, size_t n,
                      int64_t nodes, bl_error *error)
{
    const bl_resource_type *type = bl_extra_type(n);
    const char *listed = row->cells[BL_SACCT_FIRST_NEED + n];
    bool is_listed = !bl_sacct_is_blank(listed);
    if (is_listed && bl_needs_read(needs, type, listed, error))
        return true;
    if (is_listed && bl_error_is_memory(error))
        return false;
    size_t before = needs->count;
    /* A job that has whole nodes is given all that is on them. */
    bool heeds_request = type->scope == BL_ON_NODES && *row->cells[BL_SACCT_REQ_TRES];
    for (bl_sacct_field field = heeds_request ? BL_SACCT_REQ_TRES : BL_SACCT_ALLOC_TRES;
         field <= BL_SACCT_REQ_TRES && needs->count == before; field++)
        if (!bl_sacct_tres_needs(row->cells[field], type, nodes, needs, error))
            return bl_sacct_blame_field(field, error);
    return !is_listed || needs->count > before ||
           bl_builder_adjust(
               builder, "unread_resources",
               "a list such as Licenses is cut short or offers a choice, and is left out", error);
}

bool bl_sacct_read_needs(bl_builder *builder, bl_needs_text *needs, const bl_sacct_row *row,
                         bl_record *record, bl_error *error)
{
    needs->count = 0;
    bool tres_have_extras =
        strchr(row->cells[BL_SACCT_ALLOC_TRES], '/') || strchr(row->cells[BL_SACCT_REQ_TRES], '/');
    for (size_t n = 0; bl_extra_type(n); n++)
        if ((tres_have_extras || *row->cells[BL_SACCT_FIRST_NEED + n]) &&
            !read_need(builder, needs, row, n, record->nodes, error))
            return false;
    record->needs = bl_chars_text(needs);
    return true;
}
