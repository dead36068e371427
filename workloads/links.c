#include "workloads/links.h"

#include <string.h>

#define SEPARATORS "&,; \t"

bool bl_links_add(bl_workload *workload, bl_name job, const char *after, bl_time think,
                  bl_error *error)
{
    while (*(after += strspn(after, SEPARATORS))) {
        size_t length = strcspn(after, SEPARATORS);
        bl_link link = {.job = job, .think = think};
        if (!bl_names_intern(&workload->predecessors, after, length, &link.after, error) ||
            !bl_vec_push(&workload->links, link, error))
            return false;
        after += length;
    }
    return true;
}

const bl_link *bl_links_of(const bl_workload *workload, const bl_job *job, size_t *count)
{
    const bl_link *links = workload->links.items;
    size_t first = 0, total = workload->links.count;
    for (size_t end = total; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (links[middle].job < job->id)
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    while (first + *count < total && links[first + *count].job == job->id)
        ++*count;
    return *count ? links + first : NULL;
}

bool bl_links_resolve(const bl_workload *workload, const bl_job *jobs, size_t count,
                      bl_dependencies *dependencies, size_t *unresolved, bl_error *error)
{
    *unresolved = 0;
    if (workload->links.count == 0)
        return true;
    /* By predecessor: one more than the position of the latest job with that id. */
    uint32_t *seen = bl_alloc(bl_names_count(&workload->predecessors), sizeof *seen, error);
    bool ok = seen != NULL;
    for (uint32_t i = 0; ok && i < count; i++) {
        size_t link_count;
        const bl_link *links = bl_links_of(workload, &jobs[i], &link_count);
        for (size_t n = 0; ok && n < link_count; n++) {
            uint32_t place = seen[links[n].after];
            if (place)
                ok =
                    bl_vec_push(dependencies,
                                ((bl_dependency){i, place - 1, links[n].think, BL_ITS_END}), error);
            else
                ++*unresolved;
        }
        const char *id = bl_names_text(&workload->names.ids, jobs[i].id);
        seen[bl_names_find(&workload->predecessors, id)] = i + 1;
    }
    free(seen);
    return ok;
}
