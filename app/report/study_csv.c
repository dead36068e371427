#include "app/report/study_csv.h"

#include <math.h>

#include "base/csv_write.h"

static void put_number(FILE *out, double value)
{
    fputc(',', out);
    if (!isnan(value))
        fputs(bl_exact_real(value).text, out);
}

/* The axes' names, or a cell's labels; each is followed by a comma. */
static void put_texts(FILE *out, const cJSON *texts)
{
    const cJSON *text;
    cJSON_ArrayForEach (text, texts) {
        bl_csv_write_text(out, text->valuestring);
        fputc(',', out);
    }
}

void bl_write_runs_csv(FILE *out, const bl_summary *summary)
{
    const bl_run_table *table = &summary->metrics;
    size_t columns = bl_names_count(&table->columns) - 1,
           replications = summary->study->replications, run = 0;
    bool varies_seed = bl_json_at(bl_json_at(summary->result, "cells")->child, "labels.seed");
    put_texts(out, bl_json_at(summary->result, "study.axes"));
    fputs(varies_seed ? "replication,run_seed" : "replication,seed", out);
    for (size_t c = 0; c < columns; c++) {
        fputc(',', out);
        bl_csv_write_text(out, bl_names_text(&table->columns, (bl_name)c + 1));
    }
    fputs(",result\n", out);
    const cJSON *cell;
    cJSON_ArrayForEach (cell, bl_json_at(summary->result, "cells")) {
        for (size_t replication = 1; replication <= replications; replication++, run++) {
            if (!table->rows[run].values)
                continue;
            put_texts(out, bl_json_at(cell, "labels"));
            fprintf(out, "%zu", replication);
            put_number(out, summary->seeds[run]);
            for (size_t c = 0; c < columns; c++)
                put_number(out, bl_run_table_value(table, run, c));
            fprintf(out, ",%s\n", bl_store_file(summary->store, run).text);
        }
    }
}

static void write_estimates(FILE *out, const cJSON *result, const char *member, const char *title)
{
    static const char *const paths[] = {
        "n", "mean", "low", "high", "difference.mean", "difference.low", "difference.high"};
    put_texts(out, bl_json_at(result, "study.axes"));
    fprintf(out,
            "%s,n,mean,ci_low,ci_high,difference,difference_ci_low,difference_ci_high,verdict\n",
            title);
    const cJSON *cell, *estimate;
    cJSON_ArrayForEach (cell, bl_json_at(result, "cells")) {
        cJSON_ArrayForEach (estimate, bl_json_at(cell, member)) {
            put_texts(out, bl_json_at(cell, "labels"));
            bl_csv_write_text(out, estimate->string);
            for (size_t p = 0; p < BL_COUNT(paths); p++)
                put_number(out, bl_json_number(estimate, paths[p]));
            fprintf(out, ",%s\n",
                    cJSON_IsTrue(bl_json_at(cell, "is_baseline"))
                        ? "baseline"
                        : bl_json_text(estimate, "verdict"));
        }
    }
}

bool bl_print_study_csv(FILE *out, const cJSON *result, bl_error *error)
{
    (void)error;
    write_estimates(out, result, "metrics", "metric");
    return true;
}

void bl_write_summary_csv(FILE *out, const bl_summary *summary)
{
    bl_print_study_csv(out, summary->result, NULL);
}

void bl_write_groups_csv(FILE *out, const bl_summary *summary)
{
    write_estimates(out, summary->result, "groups", "mean_wait_of");
}
