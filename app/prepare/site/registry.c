#include "app/prepare/site/registry.h"

bool bl_registry_open(bl_registry *self, const char *shares, const char *qos,
                      const bl_job_names *names, bl_notes *notes, bl_error *error)
{
    *self = (bl_registry){.names = names};
    bool ok = bl_database_read(&self->database, shares, qos, notes, error);
    self->listed = shares ? self->database.tree.entries.count : 0;
    return ok;
}

void bl_registry_free(bl_registry *self)
{
    bl_database_free(&self->database);
    bl_names_free(&self->keys);
    free(self->known.items);
    *self = (bl_registry){0};
}

/* A user's association for one partition comes before that for any. */
static bool associate(bl_registry *self, bl_association_name name, uint32_t *association,
                      bl_error *error)
{
    bl_share_tree *tree = &self->database.tree;
    if (!*name.account)
        name.account = bl_share_tree_account_of(tree, name.user);
    *association = bl_share_tree_find(tree, name);
    name.partition = NULL;
    if (*association == BL_NO_ASSOCIATION)
        *association = bl_share_tree_find(tree, name);
    if (*association != BL_NO_ASSOCIATION)
        return true;
    if (!*self->first_added.text)
        self->first_added = bl_labelf("%.20s in %.20s", *name.user ? name.user : "(unnamed)",
                                      *name.account ? name.account : "root");
    bl_association_name account = {.account = name.account};
    uint32_t parent = bl_share_tree_find(tree, account);
    if (parent == BL_NO_ASSOCIATION) {
        parent = (uint32_t)tree->entries.count;
        if (!bl_share_tree_add(tree, 0, account, &BL_EQUAL_SHARE, error))
            return false;
    }
    *association = (uint32_t)tree->entries.count;
    return bl_share_tree_add(tree, parent, name, &BL_EQUAL_SHARE, error);
}

static bool enrol(bl_registry *self, const bl_job *job, bl_name queue, bl_error *error)
{
    const bl_job_names *names = self->names;
    const bl_share_tree *tree = &self->database.tree;
    bl_association_name name = {bl_names_text(&names->accounts, job->account),
                                bl_names_text(&names->users, job->user),
                                bl_names_text(&names->queues, queue)};
    bl_membership next = {0};
    if (!associate(self, name, &next.association, error))
        return false;
    const char *qos = job->qos ? bl_names_text(&names->qos, job->qos)
                               : bl_share_tree_default_qos(tree, next.association);
    next.qos = bl_qos_find(&self->database.qos, qos);
    next.may_use_it = !job->qos || next.association >= self->listed ||
                      bl_share_tree_allows_qos(tree, next.association, qos);
    return bl_vec_push(&self->known, next, error);
}

bool bl_registry_look_up(bl_registry *self, const bl_job *job, bl_membership *membership,
                         bl_error *error)
{
    /* Slurm takes the association from the first partition that a job names. */
    bl_name first_choice = bl_job_wishes(self->names, job)->queues[0];
    bl_name queue = first_choice ? first_choice : job->queue, number;
    const bl_name key[] = {job->account, job->user, job->qos, queue};
    if (!bl_names_intern(&self->keys, (const char *)key, sizeof key, &number, error) ||
        (number > self->known.count && !enrol(self, job, queue, error)))
        return false;
    *membership = self->known.items[number - 1];
    return true;
}

static unsigned exemptions_of(const bl_qos *qos)
{
    return (qos->lifts_time_limit ? BL_JOB_EXEMPT : 0U) |
           (qos->lifts_max_nodes ? BL_JOB_NO_MAX_NODES : 0U) |
           (qos->lifts_min_nodes ? BL_JOB_NO_MIN_NODES : 0U);
}

bool bl_lift_queue_limits(bl_job_set *jobs, bl_registry *registry, bl_error *error)
{
    const bl_qos_list *defined = &registry->database.qos;
    unsigned any = 0;
    for (size_t i = 0; i < defined->count; i++)
        any |= exemptions_of(&defined->items[i]);
    for (size_t i = 0; any && i < jobs->count; i++) {
        bl_membership found;
        if (!bl_registry_look_up(registry, &jobs->items[i], &found, error))
            return false;
        unsigned flags = found.qos == BL_NO_QOS ? 0 : exemptions_of(&defined->items[found.qos]);
        bl_jobs *edited = flags ? bl_job_set_edit(jobs, error) : NULL;
        if (flags && !edited)
            return false;
        if (edited)
            edited->items[i].flags |= (uint16_t)flags;
    }
    return true;
}
