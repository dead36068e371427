#include "app/questions/calibrate/hosts.h"

#include "app/questions/calibrate/hosts/file.h"
#include "app/questions/calibrate/hosts/room.h"
#include "app/questions/calibrate/hosts/sharing.h"

#define NO_MACHINE "No machine is read off the log's hosts, as "

typedef struct survey {
    bl_placements placements;
    bl_marks marks;
    bl_host *hosts;
    bool *is_exclusive;
    size_t changed; /* jobs for which hosts were enlarged or marked */
    bl_notes *evidence;
} survey;

static bool describe_partition(const survey *self, uint32_t partition, bl_error *error)
{
    const bl_host_mark *mark = &self->marks.list.items[partition];
    size_t seen = 0, added = 0;
    int32_t fewest = INT32_MAX, most = 0, gpus = 0;
    for (uint32_t h = 0; h < self->placements.host_count; h++) {
        bl_marking marking = bl_marks_on(&self->marks, h)[partition];
        const bl_resources *size = &self->hosts[h].size;
        added += marking.holds && !marking.jobs && size->cores > 0;
        if (!marking.jobs)
            continue;
        seen++;
        fewest = BL_MIN(fewest, size->cores);
        most = BL_MAX(most, size->cores);
        gpus = BL_MAX(gpus, size->gpus);
    }
    return bl_note(
        self->evidence, error, "%.60s ran %s on %s of %s%s%s%s%s%s%s.",
        partition ? mark->name : "The unnamed partition",
        bl_human_tally((double)mark->jobs, "job").text, bl_human_tally((double)seen, "node").text,
        fewest < most ? bl_labelf("%d to ", fewest).text : "", bl_human_tally(most, "core").text,
        gpus ? " and up to " : "", gpus ? bl_human_tally(gpus, "GPU").text : "",
        added ? bl_labelf(", and is given %s more", bl_human_count((double)added).text).text : "",
        self->is_exclusive[partition] ? "; its jobs never shared a node" : "",
        self->is_exclusive[partition] ? ", though they would have fitted" : "");
}

static bool describe(const survey *self, bl_error *error)
{
    for (uint32_t p = 0; p < self->marks.partition_count; p++)
        if (self->marks.list.items[p].jobs > 0 && !describe_partition(self, p, error))
            return false;
    size_t unplaced = self->placements.jobs.count - self->placements.placed;
    return bl_note(self->evidence, error,
                   "Nodes that never ran a job cannot be seen, and a node's size is the most that "
                   "was in use at once on it or its like.") &&
           (!unplaced || bl_note(self->evidence, error, "The log does not show where %s ran.",
                                 bl_human_tally((double)unplaced, "job").text)) &&
           (!self->changed ||
            bl_note(self->evidence, error,
                    "Some nodes are made larger, or opened to more jobs, so that %s can run when "
                    "split evenly.",
                    bl_human_tally((double)self->changed, "job").text));
}

/* Partitions that overlap, and each ran on only some of their nodes, make many groups. So marks are
 * widened until the file is small enough. */
static bool write_small(survey *self, char **text, bl_error *error)
{
    static const double fractions[] = {1, 0.9, 0.75, 0.5, 0.25, 0.1, 0};
    for (size_t i = 0; !*text && i < BL_COUNT(fractions); i++)
        if (!bl_marks_widen(&self->marks, self->hosts, fractions[i], error) ||
            !bl_write_hosts(&self->marks, self->hosts, self->is_exclusive, BL_HOSTS_FILE_MAX, text,
                            error))
            return false;
    return *text ? describe(self, error)
                 : bl_note(self->evidence, error,
                           NO_MACHINE "they differ in too many ways for a small file; give "
                                      "--site or --machine.");
}

static bool read_machine(survey *self, char **text, bl_error *error)
{
    const bl_placements *all = &self->placements;
    if (!all->is_too_large && (all->placed == 0 || all->placed < all->jobs.count - all->placed))
        return bl_note(self->evidence, error, NO_MACHINE "it shows where only %s of %s ran.",
                       bl_human_count((double)all->placed).text,
                       bl_human_tally((double)all->jobs.count, "job").text);
    if (!all->is_too_large && !bl_marks_init(&self->marks, all, error))
        return false;
    if (!self->marks.table)
        return bl_note(self->evidence, error,
                       NO_MACHINE "there are too many; give a shorter log, --site or --machine.");
    const bl_job *misfit;
    if (!(self->hosts = bl_size_hosts(all, error)) ||
        !(self->is_exclusive = bl_find_exclusive_partitions(&self->marks, self->hosts, error)) ||
        !bl_make_room_for_all(&self->marks, self->hosts, &self->changed, &misfit, error))
        return false;
    if (misfit)
        return bl_note(self->evidence, error, NO_MACHINE "job %.60s needs more than it names.",
                       bl_names_text(&all->log->names.ids, misfit->id));
    return bl_sort_hosts_into_kinds(self->hosts, all->host_count, error) &&
           write_small(self, text, error);
}

bool bl_machine_from_hosts(const bl_workload *log, char **machine_json, bl_notes *evidence,
                           bl_error *error)
{
    *machine_json = NULL;
    if (log->hosts.by_job.count == 0)
        return true;
    survey self = {.evidence = evidence};
    bool ok = bl_placements_init(&self.placements, log, error) &&
              read_machine(&self, machine_json, error);
    if (!ok) {
        free(*machine_json);
        *machine_json = NULL;
    }
    free(self.is_exclusive);
    free(self.hosts);
    bl_marks_free(&self.marks);
    bl_placements_free(&self.placements);
    return ok;
}
