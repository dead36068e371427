#include "workloads/host_lists.h"

#include <string.h>

#include "batchlab/component.h"

/* Turns n1/0*32+n2/0-3,8 into n1,n2. */
static bool intern_exec_host(bl_names *texts, const char *text, bl_name *list, bl_error *error)
{
    char *names = bl_alloc(strlen(text) + 2, 1, error), *end = names;
    if (!names)
        return false;
    while (*text) {
        end = mempcpy(end, text, strcspn(text, "/+"));
        *end++ = ',';
        text += strcspn(text, "+");
        text += *text == '+';
    }
    bool ok = bl_names_intern(texts, names, (size_t)(end - names) - 1, list, error);
    free(names);
    return ok;
}

bool bl_keep_hosts(bl_host_lists *lists, bl_name id, const char *text, bl_error *error)
{
    if (!id || !text || bl_is_one_of(text, BL_CHOICES("", "None assigned", "None", "(null)")) ||
        text[strlen(text) - 1] == '+')
        return true;
    if (!bl_vec_extend(&lists->by_job, (size_t)id + 1, error))
        return false;
    bl_name *list = &lists->by_job.items[id];
    return strchr(text, '/') ? intern_exec_host(&lists->texts, text, list, error)
                             : bl_names_intern(&lists->texts, text, strlen(text), list, error);
}
