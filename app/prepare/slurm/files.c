#include "app/prepare/slurm/files.h"

#include <string.h>
#include <sys/stat.h>

#include "workloads/machine/slurm/files.h"

#define END BL_NOT_SLURMS

/* A use for a folder's files. Unless it takes many, it goes to the first of its kinds that is
 * there, and among several such to the one with the usual name. */
typedef struct role {
    const char *option, *noun, *usual_name;
    bl_slurm_file_kind kinds[4];
    bool takes_many;
} role;

enum {
    CONF,
    SHOWN,
    TOPOLOGY,
    GRES
};

static const role roles[] = {
    [CONF] = {"machine", "a slurm.conf", "slurm.conf", {BL_SLURM_CONF, BL_SLURM_CONF_PART}, false},
    [SHOWN] = {"machine", .kinds = {BL_SLURM_SHOWN}, .takes_many = true},
    [TOPOLOGY] = {"topology", "a topology", "topology.conf", {BL_SLURM_TOPOLOGY}, false},
    [GRES] = {"gres", "a gres.conf", "gres.conf", {BL_SLURM_GRES}, false},
    {"shares", "a list of associations",
     .kinds = {BL_SLURM_DUMP, BL_SLURM_ASSOCIATIONS, BL_SLURM_SSHARE}},
    {"qos", "a table of QOSs", .kinds = {BL_SLURM_QOS}},
    {"outages", .kinds = {BL_SLURM_SHOWN_RESERVATIONS, BL_SLURM_RESERVATIONS, BL_SLURM_EVENTS},
     .takes_many = true},
};

typedef struct gathering {
    const bl_names *folder;
    bl_slurm_file_kind *kinds; /* by the folder's paths */
    bl_site_files *files;
} gathering;

static const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool add(bl_site_files *files, const char *path, bl_slurm_file_kind kind, const role *use,
                bl_error *error)
{
    bl_site_file file = {.kind = (int)kind, .option = use->option};
    return bl_vec_reserve(&files->list, files->list.count + 1, error) &&
           (file.path = bl_strdup(path, error)) && bl_vec_push(&files->list, file, error);
}

static const char *path_of(const bl_site_files *files, bl_slurm_file_kind kind)
{
    for (size_t i = 0; i < files->list.count; i++)
        if (files->list.items[i].kind == (int)kind)
            return files->list.items[i].path;
    return NULL;
}

/* Slurm looks for its other files beside the slurm.conf. */
static bool add_neighbour(bl_site_files *files, const char *conf, const role *use, bl_error *error)
{
    char *path = bl_slurm_path_beside(conf, use->usual_name, error);
    bl_slurm_file_kind kind;
    bool ok = path && bl_slurm_file_recognise(path, &kind, error) &&
              (kind != use->kinds[0] || add(files, path, kind, use, error));
    free(path);
    return ok;
}

/* Where there is one, Slurm reads neither TopologyPlugin nor topology.conf. */
static bool note_topology_yaml(bl_site_files *files, bl_error *error)
{
    const char *conf = path_of(files, BL_SLURM_CONF);
    char *path = conf ? bl_slurm_path_beside(conf, "topology.yaml", error) : NULL;
    struct stat status;
    bool ok =
        !conf ||
        (path &&
         (stat(path, &status) != 0 ||
          bl_note(&files->notes, error,
                  "%s is not read, so nodes may be chosen otherwise than at the site.", path)));
    free(path);
    return ok;
}

static bool claim_machine(bl_site_files *files, const char *path, bl_error *error)
{
    bl_slurm_file_kind kind;
    if (!bl_slurm_file_recognise(path, &kind, error))
        return false;
    if (kind == BL_NOT_SLURMS)
        return true;
    if (kind != BL_SLURM_SHOWN && kind != BL_SLURM_CONF && kind != BL_SLURM_CONF_PART &&
        kind != BL_SLURM_OTHER_SETTINGS)
        return bl_fail(
            error,
            "--machine: %s describes no nodes; give slurm.conf, or the folder that holds "
            "them all as --site",
            path);
    files->claims_machine = true;
    return add(files, path, kind == BL_SLURM_SHOWN ? kind : BL_SLURM_CONF, &roles[CONF], error) &&
           add_neighbour(files, path, &roles[TOPOLOGY], error) &&
           add_neighbour(files, path, &roles[GRES], error);
}

static bool take_all(const gathering *self, const role *use, bl_error *error)
{
    for (const bl_slurm_file_kind *kind = use->kinds; *kind != END; kind++)
        for (bl_name f = 1; f < bl_names_count(self->folder); f++)
            if (self->kinds[f] == *kind &&
                !add(self->files, bl_names_text(self->folder, f), *kind, use, error))
                return false;
    return true;
}

static bool has_usual_name(const char *path, const role *use)
{
    return use->usual_name && strcmp(base_name(path), use->usual_name) == 0;
}

static bool take_best(const gathering *self, const role *use, bl_error *error)
{
    const char *best = NULL, *rival = NULL;
    const bl_slurm_file_kind *kind = use->kinds;
    for (; *kind != END && !best; kind++)
        for (bl_name f = 1; f < bl_names_count(self->folder); f++) {
            const char *path = bl_names_text(self->folder, f);
            if (self->kinds[f] == *kind && has_usual_name(path, use))
                return add(self->files, path, *kind, use, error);
            if (self->kinds[f] == *kind)
                *(best ? &rival : &best) = path;
        }
    if (rival)
        return bl_fail(error, "--site: %s and %s are both %s; keep only one there", best, rival,
                       use->noun);
    return !best ||
           add(self->files, best, use == &roles[CONF] ? BL_SLURM_CONF : kind[-1], use, error);
}

/* A slurm.conf may show little of what it is, as when it is all Include lines. */
static bool recognise_all(const gathering *self, bl_error *error)
{
    for (bl_name f = 1; f < bl_names_count(self->folder); f++) {
        const char *path = bl_names_text(self->folder, f);
        if (!bl_slurm_file_recognise(path, &self->kinds[f], error))
            return false;
        if (has_usual_name(path, &roles[CONF]) &&
            (self->kinds[f] == BL_SLURM_CONF_PART || self->kinds[f] == BL_SLURM_OTHER_SETTINGS))
            self->kinds[f] = BL_SLURM_CONF;
    }
    return true;
}

static bool note_strangers(const gathering *self, bl_error *error)
{
    bl_examples strangers = {0}, empty = {0};
    for (bl_name f = 1; f < bl_names_count(self->folder); f++) {
        const char *path = bl_names_text(self->folder, f), *ending = strrchr(path, '.');
        struct stat status;
        bool is_other_conf = ending && strcmp(ending, ".conf") == 0;
        /* scontrol prints nothing of a network that is not described. */
        bool may_be_empty = is_other_conf || strstr(base_name(path), "topology");
        if ((self->kinds[f] == BL_NOT_SLURMS ||
             (self->kinds[f] == BL_SLURM_OTHER_SETTINGS && !is_other_conf)) &&
            stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
            (status.st_size > 0 || !may_be_empty))
            bl_examples_add(status.st_size > 0 ? &strangers : &empty, base_name(path));
    }
    if (empty.count && !bl_note(&self->files->notes, error,
                                "The site's folder has %s, as a failed export leaves (%s).",
                                bl_human_tally((double)empty.count, "empty file").text, empty.text))
        return false;
    return !strangers.count ||
           bl_note(&self->files->notes, error,
                   "The site's folder has %s of no known kind, which %s not used (%s).",
                   bl_human_tally((double)strangers.count, "file").text,
                   strangers.count == 1 ? "is" : "are", strangers.text);
}

bool bl_slurm_gather(const char *machine, const bl_names *folder, bl_site_files *files,
                     bl_error *error)
{
    gathering self = {folder, bl_alloc(bl_names_count(folder), sizeof *self.kinds, error), files};
    bool ok = self.kinds && (!machine || claim_machine(files, machine, error)) &&
              recognise_all(&self, error) && note_strangers(&self, error);
    for (const role *use = roles; ok && use < roles + BL_COUNT(roles); use++) {
        bool is_given =
            path_of(files, use->kinds[0]) || (use == &roles[CONF] && files->claims_machine);
        ok = is_given ||
             (use->takes_many ? take_all(&self, use, error) : take_best(&self, use, error));
    }
    free(self.kinds);
    return ok && note_topology_yaml(files, error);
}

/* What is wrong with a file is for its reader to say. */
bool bl_slurm_list_includes(const bl_site_file *file, bl_names *paths, bl_error *error)
{
    if (file->kind != BL_SLURM_CONF && file->kind != BL_SLURM_TOPOLOGY &&
        file->kind != BL_SLURM_GRES)
        return true;
    bl_slurm_lines lines = {0};
    bool ok = bl_slurm_lines_read(&lines, file->path, NULL, error) || !bl_error_is_memory(error);
    for (size_t i = 0; ok && i < lines.count; i++) {
        const char *place = lines.items[i].place;
        ok = bl_names_intern(paths, place, (size_t)(strrchr(place, ':') - place), &(bl_name){0},
                             error);
    }
    bl_slurm_lines_free(&lines);
    return ok;
}

bool bl_slurm_read_machine(const bl_site_files *files, bl_slurm_conf *conf, bl_machine *machine,
                           bl_error *error)
{
    bl_slurm_paths paths = {
        .conf = path_of(files, BL_SLURM_CONF),
        .topology = path_of(files, BL_SLURM_TOPOLOGY),
        .gres = path_of(files, BL_SLURM_GRES),
        .is_what_if = files->claims_machine,
        .has_events = path_of(files, BL_SLURM_EVENTS) != NULL,
    };
    bool ok = true;
    for (size_t i = 0; ok && i < files->list.count; i++)
        if (files->list.items[i].kind == BL_SLURM_SHOWN)
            ok = bl_vec_push(&paths.shown, files->list.items[i].path, error);
    ok = ok && bl_slurm_conf_read(conf, machine, &paths, error);
    free((void *)paths.shown.items);
    return ok;
}
