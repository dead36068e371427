#include "workloads/formats/pbs/queue.h"

#include <string.h>

bool bl_pbs_queue_follow(bl_pbs_queue *queue, const bl_pbs_event *event, bool *is_first_deletion,
                         bl_error *error)
{
    *is_first_deletion = false;
    if (!*event->id || !strchr("QSREDA", event->type))
        return true;
    bl_name id;
    if (!bl_names_intern(&queue->ids, event->id, strlen(event->id), &id, error) ||
        !bl_vec_extend(&queue->jobs, id, error))
        return false;
    bl_pbs_history *job = &queue->jobs.items[id - 1];
    if (event->type == 'D' || event->type == 'A') {
        *is_first_deletion = job->line == 0;
        if (*is_first_deletion || event->stamp < job->deleted) {
            job->deleted = event->stamp;
            job->line = event->line;
        }
        return true;
    }
    job->is_settled |= event->type != 'Q';
    if (!job->is_settled && event->stamp < job->queued)
        return true;
    free(job->request);
    job->queued = event->stamp;
    job->request = job->is_settled ? NULL : bl_strdup(event->message, error);
    return job->is_settled || job->request;
}

void bl_pbs_queue_free(bl_pbs_queue *queue)
{
    for (size_t i = 0; i < queue->jobs.count; i++)
        free(queue->jobs.items[i].request);
    free(queue->jobs.items);
    bl_names_free(&queue->ids);
}
