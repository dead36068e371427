/* Profiles from a file: applications as for --apps, or slowdowns of pairs as for `matrix`. An
 * application that the file leaves out is believed neither to hurt nor to suffer. */
#include "models/interference/model.h"
#include "models/interference/pairs.h"
#include "models/interference/profiles.h"

typedef struct settings {
    const char *apps, *pairs, *pool;
    bool fit;
} settings;

static size_t count_of(const bl_known_terms *terms)
{
    return bl_names_count(terms->apps) - 1;
}

/* The number among the declared of one of the run's applications, or BL_NO_APP. */
static uint32_t declared_as(const bl_apps *declared, const bl_known_terms *terms, size_t app)
{
    return bl_apps_find(declared, bl_names_text(terms->apps, (bl_name)app + 1));
}

static bool check_names(const bl_apps *declared, const bl_known_terms *terms, const char *path,
                        bl_notes *notes, bl_error *error)
{
    const char *stranger = NULL;
    size_t strangers = 0;
    for (bl_name name = 1; name <= declared->list.count; name++)
        if (!bl_names_find(terms->apps, bl_names_text(&declared->names, name)) && strangers++ == 0)
            stranger = bl_names_text(&declared->names, name);
    if (strangers == declared->list.count)
        return bl_fail(error,
                       "%s: it names none of the run's applications, such as '%s'; use the names "
                       "that the model of --interference has",
                       path, bl_names_text(terms->apps, 1));
    return !stranger ||
           bl_note(notes, error, "No job can run %s of the declared profiles, such as '%s'.",
                   bl_human_tally((double)strangers, "application").text, stranger);
}

static void *from_apps(const char *path, const bl_known_terms *terms, bl_notes *notes,
                       bl_error *error)
{
    bl_apps declared = {0}, renumbered = {0};
    bool ok =
        bl_apps_read(&declared, path, error) && check_names(&declared, terms, path, notes, error);
    for (size_t app = 0; ok && app < count_of(terms); app++) {
        uint32_t own = declared_as(&declared, terms, app);
        ok = bl_apps_put(&renumbered, bl_names_text(terms->apps, (bl_name)app + 1),
                         own == BL_NO_APP ? &(bl_app){.cores = 1} : &declared.list.items[own],
                         error);
    }
    bl_notes repeated = {0};
    void *model =
        ok ? bl_contention_model.create(terms->contention, &renumbered, &repeated, error) : NULL;
    bl_notes_free(&repeated);
    bl_apps_free(&declared);
    bl_apps_free(&renumbered);
    return model;
}

static bl_matrix *renumber(const bl_pairs *pairs, const bl_known_terms *terms, bl_error *error)
{
    size_t count = count_of(terms);
    bl_matrix *matrix = bl_matrix_create(count, error);
    uint32_t own[BL_APPS_MAX];
    for (size_t app = 0; app < count; app++)
        own[app] = declared_as(&pairs->apps, terms, app);
    for (size_t cell = 0; matrix && cell < count * count; cell++) {
        uint32_t app = own[cell / count], neighbour = own[cell % count];
        double declared = app == BL_NO_APP || neighbour == BL_NO_APP
                              ? 0
                              : pairs->slowdowns[app * pairs->apps.list.count + neighbour];
        matrix->slowdowns[cell] = declared > 0 ? declared : 1;
    }
    return matrix;
}

static void *from_pairs(const settings *set, const bl_known_terms *terms, bl_notes *notes,
                        bl_error *error)
{
    bl_pairs pairs;
    bool ok = bl_pairs_read(&pairs, set->pairs, set->pool, &(bl_apps){0}, error) &&
              check_names(&pairs.apps, terms, set->pairs, notes, error) &&
              (!set->fit || bl_pairs_predict(pairs.slowdowns, pairs.apps.list.count, error));
    bl_matrix *matrix = ok ? renumber(&pairs, terms, error) : NULL;
    bl_pairs_free(&pairs);
    return matrix;
}

static void *create(const void *config, const bl_known_terms *terms, bl_profiles *profiles,
                    bl_notes *notes, bl_error *error)
{
    const settings *set = config;
    void *model = set->apps ? from_apps(set->apps, terms, notes, error)
                            : from_pairs(set, terms, notes, error);
    *profiles = (bl_profiles){.model = model,
                              .assess = (set->apps ? bl_contention_model : bl_matrix_model).assess};
    return model;
}

static bool validate(const void *config, bl_error *error)
{
    const settings *set = config;
    if (!set->apps == !set->pairs)
        return bl_fail(error, "give either apps=FILE.json or pairs=FILE.csv");
    return set->pairs || (!set->pool && !set->fit) ||
           bl_fail(error, "pool and fit go with pairs=FILE.csv, and not with apps");
}

static const bl_param params[] = {
    {BL_PARAM(settings, apps, "apps", PATH, NULL, "applications as JSON, as for --apps")},
    {BL_PARAM(settings, pairs, "pairs", PATH, NULL, "a CSV of app, neighbour and slowdown")},
    {BL_PARAM(settings, pool, "pool", TEXT, NULL, "only the rows with this in the column pool")},
    {BL_PARAM(settings, fit, "fit", FLAG, "no",
              "whether a fit predicts the pairs that are left out, or they are harmless")},
    {0},
};

const bl_profile_source bl_declared_profiles = {
    .component = {"declared", "What a file says of the applications, which may be wrong", params,
                  sizeof(settings), validate},
    .create = create,
};
