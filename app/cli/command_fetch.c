#include <unistd.h>

#include "app/cli/download.h"
#include "app/cli/terminal.h"
#include "workloads/archive.h"

typedef struct fetch_config {
    const char *mirror;
    bool again;
} fetch_config;

static bool list_logs(bl_error *error)
{
    for (const bl_archive_log *log = bl_archive_logs; log->name; log++) {
        char *path = bl_archive_path(log, error);
        if (!path)
            return false;
        printf("%-20s%s%s\n", log->name, log->stem, access(path, R_OK) == 0 ? "  fetched" : "");
        free(path);
    }
    return true;
}

static cli_status fetch(cli_call *call, bl_error *error)
{
    const fetch_config *config = call->config;
    if (call->operands.count == 0)
        return cli_status_of(list_logs(error));
    for (size_t i = 0; i < call->operands.count; i++) {
        char *path;
        if (!cli_download(call->operands.items[i], config->mirror, config->again, &path, error))
            return CLI_FAILED;
        puts(path);
        free(path);
    }
    cli_print_note("From Dror Feitelson's Parallel Workloads Archive. The log's header says whom "
                   "to credit, and whether its use is restricted.");
    return CLI_DONE;
}

static const cli_option options[] = {
    {{BL_PARAM(fetch_config, mirror, "mirror", TEXT, NULL,
               "download from this copy of the archive")},
     .placeholder = "URL"},
    {{BL_PARAM(fetch_config, again, "again", FLAG, NULL,
               "download even if the log is already here")},
     .placeholder = NULL},
    CLI_END_OF_OPTIONS,
};

const cli_command cli_fetch = {
    .name = "fetch",
    .operands = "[NAME...]",
    .summary = "Download a log of the Parallel Workloads Archive",
    .description = "It is checked and kept in your cache folder, where other commands find it by "
                   "the same short name. With no name, the logs are listed.",
    .examples = BL_CHOICES("fetch", "fetch sdsc-blue", "compare sdsc-blue"),
    .options = options,
    .config_size = sizeof(fetch_config),
    .run = fetch,
};
