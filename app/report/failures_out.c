#include "app/report/failures_out.h"

#include <glib.h>
#include <math.h>

#include "app/measure/attempts.h"
#include "base/csv_write.h"
#include "base/units.h"

static void put_place(FILE *out, const bl_machine *machine, const bl_crash *crash)
{
    if (bl_machine_is_pool(machine)) {
        fputs(",,", out);
        return;
    }
    fprintf(out, "%d,%d,", crash->first_node, crash->node_count);
    const char *host = bl_machine_host_of(machine, crash->first_node);
    bl_csv_write_text(out, host ? host : "");
}

static void put_job_ids(FILE *out, const bl_setup *setup, const bl_schedule *schedule,
                        const bl_crash *crash)
{
    GString *ids = g_string_new("");
    for (size_t i = 0; i < crash->casualty_count; i++) {
        size_t stint = schedule->casualties.items[crash->first_casualty + i];
        const bl_job *job = &setup->jobs[bl_schedule_stint(schedule, stint).job];
        g_string_append_printf(ids, "%s%s", i ? " " : "",
                               bl_names_text(&setup->names->ids, job->id));
    }
    bl_csv_write_text(out, ids->str);
    g_string_free(ids, true);
}

static void write_crash(FILE *out, const bl_setup *setup, const bl_run *run, const bl_crash *crash)
{
    bl_loss loss = bl_crash_loss(setup, &run->schedule, crash);
    bl_csv_write_text(out, bl_spec_name(&run->policy));
    fprintf(out, ",%s,", bl_exact_seconds(crash->time).text);
    put_place(out, setup->machine, crash);
    fprintf(out, ",%zu,%s,%s,", crash->casualty_count,
            isnan(loss.node_hours) ? "" : bl_ten_digits(loss.node_hours).text,
            bl_ten_digits(loss.core_hours).text);
    put_job_ids(out, setup, &run->schedule, crash);
    fputc('\n', out);
}

void bl_write_failures(FILE *out, const bl_subject *subject, const bl_run *runs, size_t count)
{
    fputs("policy,time,node,nodes,host,jobs,lost_node_hours,lost_core_hours,job_ids\n", out);
    for (const bl_run *run = runs; run < runs + count; run++)
        for (size_t i = 0; i < run->schedule.crashes.count && !ferror(out); i++)
            write_crash(out, &subject->setup, run, &run->schedule.crashes.items[i]);
}
