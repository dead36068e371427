/* Measuring, on schedules that are written by hand and on the engine's. */
#include "app/measure/measure.h"
#include "app/measure/score.h"
#include "app/questions/plots/plots.h"
#include "app/report/jobs_out.h"
#include "models/charging/charging.h"
#include "tests/support/scene.h"

/* Every job is worth 1000 at once, and one less for each second of turnaround. */
static void falling_curve(const void *state, const bl_job *logged, uint64_t stream, bl_curve *curve)
{
    (void)state, (void)logged, (void)stream;
    curve->room[0] = (bl_point){0, 1000};
    curve->room[1] = (bl_point){1000 * BL_SECOND, 0};
    curve->points = curve->room;
    curve->count = 2;
}

/* A unit for each core-second, on each node if there are nodes. */
static double core_seconds(const bl_tariff *tariff, const bl_job *job, bl_placing where,
                           bl_time time)
{
    (void)tariff;
    return job->cores * BL_MAX(where.nodes, 1) * bl_seconds(time);
}

/* It must not move. */
typedef struct bench {
    scene scene;
    bl_demands demands;
    bl_billing billing;
    bl_subject subject;
    bl_run run;
    cJSON *metrics;
} bench;

static void bench_init(bench *self, int32_t cores)
{
    static const bl_charging_model charging = {.price = core_seconds};
    *self = (bench){.billing = {.model = &charging, .unit = "units"}, .run.policy.text = "by hand"};
    scene_init(&self->scene, cores);
}

/* Call it once all jobs are added. Each is then given its outcome. */
static void begin_schedule(bench *self)
{
    static const bl_utility_model falling = {.curve = falling_curve};
    scene *s = &self->scene;
    size_t count = s->log.jobs.count;
    scene_drop_utility(s);
    s->utility = (bl_utility){.model = &falling, .log = &s->log};
    s->setup.utility = &s->utility;
    bl_notes notes = {0};
    CHECK_OK(bl_demands_resolve(&self->demands, &s->machine, &s->log.names, s->setup.jobs, count,
                                &notes, &test_error));
    CHECK_INT(notes.count, 0);
    self->subject = (bl_subject){
        .setup = s->setup, .log = &s->log, .measured = {0, count}, .billing = &self->billing};
    self->run.schedule = (bl_schedule){.jobs = s->setup.jobs,
                                       .demands = &self->demands,
                                       .outcomes = bl_alloc(count, sizeof(bl_outcome), &test_error),
                                       .setbacks = bl_alloc(count, sizeof(bl_setback), &test_error),
                                       .count = count};
    CHECK_OK(self->run.schedule.outcomes && self->run.schedule.setbacks);
}

static void set_outcome(bench *self, size_t job, int64_t start, int64_t end, bl_fate fate,
                        bl_obstacle obstacle)
{
    self->run.schedule.outcomes[job] = (bl_outcome){
        self->scene.setup.jobs[job].eligible, start * BL_SECOND, end * BL_SECOND, fate, obstacle};
}

/* Adds a stint that is not the job's last. A job's stints are added in order. */
static bl_stint *add_stint(bench *self, uint32_t job, int64_t start, int64_t end, bl_fate fate)
{
    bl_schedule *schedule = &self->run.schedule;
    bl_stint stint = bl_schedule_stint(schedule, job);
    stint.fate = fate;
    stint.start = start * BL_SECOND;
    stint.end = end * BL_SECOND;
    stint.work = (double)(stint.end - stint.start);
    schedule->setbacks[job].previous = bl_schedule_stint_count(schedule);
    CHECK_OK(bl_vec_push(&schedule->interrupted, stint, &test_error));
    return &schedule->interrupted.items[schedule->interrupted.count - 1];
}

static void resume(bench *self, size_t job, int64_t at, int64_t paused, int64_t kept)
{
    bl_setback *setback = &self->run.schedule.setbacks[job];
    setback->resumed = at * BL_SECOND;
    setback->paused = paused * BL_SECOND;
    setback->kept = (double)(kept * BL_SECOND);
}

static void measure(bench *self, const char *const *wanted)
{
    cJSON_Delete(self->metrics);
    self->metrics = cJSON_CreateObject();
    CHECK_OK(bl_measure(&self->subject, &self->run.schedule, wanted, self->metrics, &test_error));
}

#define CHECK_METRIC(self, path, value)                                                            \
    CHECK_NEAR(bl_json_number((self)->metrics, path), value, 1e-9)

/* The integral over time of a column of the chart of load. */
static double area_under(const bench *self, const char *column)
{
    cJSON *tables = bl_plot_comparison(&self->subject, &self->run, 1, NULL, NULL, &test_error);
    CHECK_OK(tables);
    const cJSON *rows = bl_json_at(tables, "timeline"), *row;
    double area = 0, width = 2 * bl_json_number(rows->child, "time");
    cJSON_ArrayForEach (row, rows) {
        area += bl_json_number(row, column) * width;
    }
    cJSON_Delete(tables);
    return area;
}

static void check_jobs_file_has(const bench *self, const char *const *texts)
{
    char *file = NULL;
    size_t size;
    FILE *out = open_memstream(&file, &size);
    CHECK_OK(bl_write_jobs(out, &self->subject, &self->run, 1, &test_error));
    fclose(out);
    for (; *texts; texts++)
        CHECK_THAT(strstr(file, *texts), "no '%s' in\n%s", *texts, file);
    free(file);
}

static void bench_free(bench *self)
{
    cJSON_Delete(self->metrics);
    bl_schedule_free(&self->run.schedule);
    bl_demands_free(&self->demands);
    scene_free(&self->scene);
}

/* One job of 100 s on 2 of 4 cores. It is suspended at 20 and preempted at 40, which loses 20 s. It
 * starts again at 50, and is suspended from 80 to 130. */
static void interrupt_a_job(bench *self)
{
    bench_init(self, 4);
    scene_add(&self->scene, 0, 100, 2, 100);
    begin_schedule(self);
    add_stint(self, 0, 10, 20, BL_SUSPENDED);
    add_stint(self, 0, 30, 40, BL_PREEMPTED);
    add_stint(self, 0, 50, 80, BL_SUSPENDED);
    set_outcome(self, 0, 50, 200, BL_FINISHED, BL_OUTRANKED);
    resume(self, 0, 130, 50, 30);
}

TEST(a_suspended_job_holds_nothing_between_its_stints)
{
    bench b;
    interrupt_a_job(&b);
    measure(&b, NULL);
    CHECK_METRIC(&b, "jobs.finished", 1);
    CHECK_METRIC(&b, "wait.mean", 50);
    CHECK_METRIC(&b, "turnaround.mean", 200);
    CHECK_METRIC(&b, "bounded_slowdown.mean", 2);
    CHECK_METRIC(&b, "utility.delivered", 800);
    CHECK_METRIC(&b, "charge.total", 2 * 120);
    CHECK_METRIC(&b, "usage.cpu_hours", 2 * 100 / 3600.0);
    CHECK_METRIC(&b, "usage.wall_hours", 100 / 3600.0);
    CHECK_METRIC(&b, "utilization.cores", 2 * 120 / (4 * 200.0));
    CHECK_METRIC(&b, "preemption.lost_core_hours", 2 * 20 / 3600.0);
    CHECK_NEAR(area_under(&b, "cores"), 2 * 120, 1e-6);
    CHECK_NEAR(area_under(&b, "queue"), 10 + 10, 1e-6);
    check_jobs_file_has(&b, BL_CHOICES("\n1,0,130,200,130,70,100,2,0-1,COMPLETED_SUCCESSFULLY,",
                                       "\n1,0,50,80,50,30,100,2,0-1,SUSPENDED,",
                                       "\n1,0,30,40,30,10,100,2,0-1,COMPLETED_KILLED,"));
    bench_free(&b);
}

TEST(a_job_that_overruns_delivers_when_it_reaches_its_limit)
{
    const struct {
        int64_t limit, delivery;
    } cases[] = {{90, 190}, {31, 131}, {30, 80}, {20, 70}};

    for (size_t i = 0; i < BL_COUNT(cases); i++) {
        bench b;
        interrupt_a_job(&b);
        b.scene.log.jobs.items[0].limit = cases[i].limit * BL_SECOND;
        b.subject.setup.grace = BL_NEVER;
        measure(&b, NULL);
        CHECK_METRIC(&b, "utility.delivered", (double)(1000 - cases[i].delivery));
        bench_free(&b);
    }
}

TEST(each_stint_is_priced_for_what_it_held)
{
    bench b;
    bench_init(&b, 8);
    scene_add(&b.scene, 0, 100, 2, 100);
    begin_schedule(&b);
    add_stint(&b, 0, 0, 10, BL_FAILED)->placed.nodes = 2;
    add_stint(&b, 0, 10, 15, BL_FAILED)->amount.cores = 8;
    set_outcome(&b, 0, 20, 120, BL_FINISHED, BL_NO_OBSTACLE);
    measure(&b, NULL);
    CHECK_METRIC(&b, "charge.total", 2 * 2 * 10 + 8 * 5 + 2 * 100);
    CHECK_METRIC(&b, "utilization.cores", (2 * 10 + 8 * 5 + 2 * 100) / (8 * 120.0));
    bench_free(&b);
}

TEST(cancelled_jobs_have_no_wait_but_pay_and_queue)
{
    bench b;
    bench_init(&b, 4);
    scene_add(&b.scene, 0, 100, 1, 100);
    scene_add(&b.scene, 0, 100, 4, 100); /* It is cancelled as it waits, */
    scene_add(&b.scene, 0, 100, 2, 100); /* after it was preempted, */
    scene_add(&b.scene, 0, 100, 1, 100)->flags = BL_JOB_NEVER_RAN; /* and as it runs. */
    scene_add(&b.scene, 0, 100, 9, 100)->flags = BL_JOB_NEVER_RAN;
    begin_schedule(&b);
    set_outcome(&b, 0, 5, 105, BL_FINISHED, BL_OUTRANKED);
    set_outcome(&b, 1, 300, 300, BL_CANCELLED, BL_LACKS_CORES);
    add_stint(&b, 2, 0, 10, BL_PREEMPTED);
    set_outcome(&b, 2, 60, 60, BL_CANCELLED, BL_NO_OBSTACLE);
    set_outcome(&b, 3, 20, 50, BL_CANCELLED, BL_LACKS_CORES);
    set_outcome(&b, 4, 0, 0, BL_REJECTED, BL_NEVER_FITS);
    measure(&b, NULL);
    CHECK_METRIC(&b, "jobs.finished", 1);
    CHECK_METRIC(&b, "jobs.killed", 0);
    CHECK_METRIC(&b, "jobs.rejected", 1);
    CHECK_METRIC(&b, "jobs.cancelled", 3);
    CHECK_METRIC(&b, "wait.max", 5);
    CHECK_METRIC(&b, "bounded_slowdown.mean", 1.05);
    CHECK_METRIC(&b, "held_up_by.policy", 1);
    CHECK_METRIC(&b, "utility.offered", 3000);
    CHECK_METRIC(&b, "utility.delivered", 895);
    CHECK_METRIC(&b, "charge.total", 100 + 2 * 10 + 30);
    CHECK_METRIC(&b, "makespan", 105);
    CHECK_METRIC(&b, "utilization.cores", 150 / (4 * 105.0));
    CHECK_NEAR(area_under(&b, "queue"), 5 + 300 + 50 + 20, 1e-6);
    CHECK_TEXT(bl_job_state(&b.subject, &b.run.schedule, 1), "cancelled");
    CHECK_TEXT(bl_job_state(&b.subject, &b.run.schedule, 4), "rejected");
    check_jobs_file_has(&b, BL_CHOICES("\n2,0,,300,,,100,4,,CANCELLED,by hand,,,0,0,",
                                       "\n3,0,,60,,,100,2,,CANCELLED,by hand,,,0,20,",
                                       "\n4,0,20,50,20,30,100,1,0,CANCELLED,by hand,,,0,30,"));
    bench_free(&b);
}

static bl_name needs(scene *self, const char *text)
{
    bl_name name;
    CHECK_OK(bl_names_intern(&self->log.names.needs, text, strlen(text), &name, &test_error));
    return name;
}

static void use_licences(bench *self)
{
    bench_init(self, 4);
    scene *s = &self->scene;
    const bl_resource_type *type = bl_resource_type_of("licenses.any");
    CHECK_OK(bl_machine_stock(&s->machine, NULL, type, "matlab", 2, &test_error));
    CHECK_OK(bl_machine_stock(&s->machine, NULL, type, "v1.2", 5, &test_error));
    scene_add(s, 0, 30, 1, 30)->needs = needs(s, "licenses.matlab=2,licenses.v1.2=1");
    scene_add(s, 0, 70, 1, 70)->needs = needs(s, "licenses.matlab=1");
    scene_add(s, 0, 10, 1, 10);
    begin_schedule(self);
    set_outcome(self, 0, 0, 30, BL_FINISHED, BL_NO_OBSTACLE);
    set_outcome(self, 1, 30, 100, BL_FINISHED, BL_LACKS + BL_FIRST_EXTRA);
    set_outcome(self, 2, 10, 20, BL_FINISHED, BL_LIMITED);
}

TEST(every_resource_of_the_machine_is_measured)
{
    bench b;
    use_licences(&b);
    measure(&b, NULL);
    CHECK_METRIC(&b, "utilization.licenses.matlab", (2 * 30 + 70) / (2 * 100.0));
    CHECK_METRIC(&b, "utilization.licenses.v1.2", 30 / (5 * 100.0));
    CHECK_INT(cJSON_GetArraySize(bl_json_at(b.metrics, "utilization.licenses")), 2);
    CHECK(!bl_json_at(b.metrics, "utilization.licenses.v1"));
    CHECK_METRIC(&b, "held_up_by.licenses.matlab", 0.75);
    CHECK_METRIC(&b, "held_up_by.licenses.v1.2", 0);
    CHECK_METRIC(&b, "held_up_by.limit", 0.25);
    CHECK_METRIC(&b, "held_up_by.cores", 0);
    check_jobs_file_has(&b, BL_CHOICES(",workload_name,licenses\n", ",w0,\"matlab:2,v1.2:1\"\n2,",
                                       ",w0,matlab:1\n3,"));
    bench_free(&b);
}

/* Some jobs need a licence, and some give up. Of those, some never ran at their site. */
static void make_restless(scene *s, uint64_t seed)
{
    CHECK_OK(bl_machine_stock(&s->machine, NULL, bl_resource_type_of("licenses.a"), "a", 2,
                              &test_error));
    bl_random random;
    gsl_rng *rng = bl_random_open(&random, seed, "restless", 0);
    for (bl_job *job = s->log.jobs.items; job < s->log.jobs.items + s->log.jobs.count; job++) {
        job->needs = test_draw(rng, 0, 2) ? 0 : needs(s, "licenses.a=1");
        int64_t kind = test_draw(rng, 0, 5);
        job->patience = job->eligible - job->submit + test_draw(rng, 0, 60) * BL_SECOND;
        job->flags |= kind == 0   ? BL_JOB_IMPATIENT
                      : kind == 1 ? BL_JOB_IMPATIENT | BL_JOB_NEVER_RAN
                                  : 0;
        job->runtime = kind == 1 ? job->limit : job->runtime;
    }
}

TEST(metrics_of_the_engines_schedules_agree_with_a_count_of_each_second)
{
    double cancelled = 0, held_by_licence = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        bench b;
        bench_init(&b, 1);
        scene_free(&b.scene);
        scene_random(&b.scene, seed, 60);
        make_restless(&b.scene, seed);
        begin_schedule(&b);
        b.scene.setup.demands = &b.demands;
        CHECK_OK(scene_run(&b.scene, seed % 2 ? "easy" : "cons"));
        bl_schedule_free(&b.run.schedule);
        b.run.schedule = b.scene.schedule;
        b.scene.schedule = (bl_schedule){0};
        measure(&b, NULL);

        double cores = 0, licences = 0, queued = 0;
        for (size_t i = 0; i < b.run.schedule.count; i++) {
            const bl_outcome *outcome = &b.run.schedule.outcomes[i];
            for (bl_time t = outcome->arrival; outcome->fate != BL_REJECTED && t < outcome->end;
                 t += BL_SECOND) {
                queued += t < outcome->start;
                cores += t < outcome->start ? 0 : b.scene.setup.jobs[i].cores;
                licences += t >= outcome->start && b.scene.setup.jobs[i].needs;
            }
        }
        double makespan = bl_metric_value(b.metrics, BL_METRIC_MAKESPAN);
        CHECK_METRIC(&b, "charge.total", cores);
        CHECK_METRIC(&b, "usage.cpu_hours", cores / 3600);
        CHECK_METRIC(&b, "utilization.cores", cores / b.scene.machine.cores / makespan);
        CHECK_METRIC(&b, "utilization.licenses.a", licences / 2 / makespan);
        CHECK_NEAR(area_under(&b, "queue"), queued, 1e-6);
        cancelled += bl_metric_value(b.metrics, BL_METRIC_CANCELLED);
        held_by_licence += bl_json_number(b.metrics, "held_up_by.licenses.a") > 0;
        bench_free(&b);
    }
    CHECK(cancelled > 100 && held_by_licence > 3);
}

TEST(slurm_bills_licences_on_top_in_every_mode)
{
    bench b;
    use_licences(&b);
    const bl_job *jobs = b.scene.setup.jobs;
    bl_spec spec;
    CHECK_OK(bl_charging_parse(
        &spec, "slurm:mode=max_tres,weights='CPU=3,Node=2,License/MATLAB=10'", &test_error));
    const bl_charging_model *model = (const bl_charging_model *)spec.component;
    bl_notes notes = {0};
    bl_tariff *tariff = model->create(
        spec.config, &(bl_charging_scope){.log = &b.scene.log, .queues = b.scene.queues}, &notes,
        &test_error);
    CHECK_OK(tariff);
    CHECK_INT(notes.count, 0);
    CHECK_NEAR(model->price(tariff, &jobs[0], BL_UNPLACED, BL_HOUR), 3 + 2 * 10, 0);
    CHECK_NEAR(model->price(tariff, &jobs[2], BL_UNPLACED, BL_HOUR), 3, 0);
    model->destroy(tariff);
    bl_spec_free(&spec);
    bench_free(&b);
}

static double never_priced(const bl_tariff *tariff, const bl_job *job, bl_placing where,
                           bl_time time)
{
    (void)tariff, (void)job, (void)where, (void)time;
    test_fail(__FILE__, __LINE__, "a job was priced");
}

TEST(what_is_not_wanted_is_not_worked_out)
{
    bench b;
    use_licences(&b);
    b.billing.model = &(bl_charging_model){.price = never_priced};
    b.scene.utility.model = NULL;
    measure(&b, BL_CHOICES("wait.p50", "held_up_by.limit"));
    char *text = cJSON_PrintUnformatted(b.metrics);
    CHECK_TEXT(text, "{\"wait\":{\"p50\":10},\"held_up_by\":{\"limit\":0.25}}");
    free(text);
    CHECK_FAILS(
        bl_measure(&b.subject, &b.run.schedule, BL_CHOICES("wait.p59"), b.metrics, &test_error),
        "did you mean 'wait.p");
    bench_free(&b);
}
