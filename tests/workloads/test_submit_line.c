#include "base/units.h"
#include "tests/support/test.h"
#include "workloads/formats/sacct/command.h"

static bl_workload known;

/* The texts of the answer last until the next call. */
static bl_sacct_command read_command(const char *line)
{
    bl_workload_free(&known);
    bl_sacct_commands recent = {0};
    bl_sacct_command command, again;
    CHECK_OK(bl_sacct_read_command(&recent, line, &known.names, &command, &test_error));
    CHECK_OK(bl_sacct_read_command(&recent, line, &known.names, &again, &test_error));
    CHECK(memcmp(&command.ask, &again.ask, sizeof again.ask) == 0);
    bl_sacct_commands_free(&recent);
    return command;
}

static bl_ask ask_of(const char *line)
{
    return read_command(line).ask;
}

static const char *text_of(bl_name name)
{
    return bl_names_text(&known.names.wishes.texts, name);
}

TEST(an_option_has_many_spellings)
{
    const char *const lines[] = {
        "sbatch -c 4 a.sh",
        "sbatch -c4",
        "/usr/bin/srun -lvc4 a",
        "salloc -Hc 4",
        "sbatch --cpus-per-task=4",
        "sbatch --cpus-per-t 4",
        "sbatch -c 2 -c 4 a.sh -c 8",
        "sbatch -W -c 4",
        "srun -W 10 -c 4",
        "sbatch --exclusive -c 4",
        "sbatch -J 'a b' -c \"4\"",
        "sbatch --comment=\"x -c 9\" -c4",
        "sbatch -J it's -c 4",
        "sbatch --of-a-plug-in=1 -c 4",
        "sbatch -c 4 -- -c 8",
        "sbatch -c 4 --wrap=python -c 8",
        "sbatch -c 4 --wrap srun --cpus-per-task=8 a",
        "sbatch --wrap=hostname --cpus-per-task=4",
    };
    for (size_t i = 0; i < BL_COUNT(lines); i++)
        CHECK_THAT(ask_of(lines[i]).wishes.cores_per_task == 4, "%s", lines[i]);
    CHECK_INT(ask_of("sbatch --cpus-per=4").wishes.cores_per_task, 0);
    CHECK_INT(ask_of("qsub -c 4").wishes.cores_per_task, 0);
}

TEST(layouts_and_memory)
{
    bl_ask ask = ask_of("sbatch -N 2-1k -n 9 --tasks-per-node=3 --mem-per-cpu=2G --mem 1500MB");
    CHECK_INT(ask.wishes.min_nodes, 2);
    CHECK_INT(ask.wishes.max_nodes, 1024);
    CHECK_INT(ask.tasks, 9);
    CHECK_INT(ask.wishes.tasks_per_node, 3);
    CHECK_INT(ask.wishes.memory_per_node, 1500 * BL_MIB);
    CHECK_INT(ask.wishes.memory_per_core, 0);
    CHECK_INT(ask_of("srun --mem-per-gpu=8").memory_per_gpu, 8 * BL_MIB);
    CHECK_INT(ask_of("srun --mem=0").wishes.flags, BL_WISH_ALL_MEMORY);
}

TEST(gpus_and_their_types)
{
    CHECK_INT(ask_of("sbatch --gres=gpu").wishes.gpus_per_node, 1);
    CHECK_INT(ask_of("sbatch --gres=gpu:0").wishes.gpus_per_node, 0);
    CHECK_INT(ask_of("sbatch --gpus-per-task=2").gpus_per_task, 2);
    CHECK_INT(ask_of("sbatch -G a100:8").gpus, 8);
    bl_ask ask = ask_of("sbatch --gres=scratch:10,gres/gpu:2080ti:3");
    CHECK_INT(ask.wishes.gpus_per_node, 3);
    CHECK_TEXT(text_of(ask.wishes.gpu_type), "2080ti");
    CHECK_TEXT(text_of(ask.ignored), "");
    CHECK_TEXT(text_of(ask_of("sbatch --gres=fpga:big:1").ignored), "--gres ");
}

TEST(places_and_treatment)
{
    bl_ask ask = ask_of("sbatch -w n[1-2] -x m7 -p a,b --switches=2@1:30 --nice --exclusive=user "
                        "--requeue --no-requeue --spread-job --contiguous --reservation r -L x:2");
    CHECK_TEXT(text_of(ask.wishes.required_hosts), "n1,n2");
    CHECK_TEXT(text_of(ask.wishes.excluded_hosts), "m7");
    CHECK_TEXT(text_of(ask.wishes.reservation), "r");
    CHECK_TEXT(bl_names_text(&known.names.queues, ask.wishes.queues[1]), "b");
    CHECK_TEXT(bl_names_text(&known.names.needs, ask.needs), "licenses.x=2");
    CHECK_INT(ask.wishes.max_leaves, 2);
    CHECK_INT(ask.wishes.leaves_wait, 90 * BL_SECOND);
    CHECK_INT(ask.wishes.nice, 100);
    CHECK_INT(ask.wishes.flags,
              BL_WISH_OWN_USER | BL_WISH_NO_REQUEUE | BL_WISH_SPREAD | BL_WISH_CONTIGUOUS);
    CHECK_INT(ask.flags, BL_ASK_EXPLAINS_DELAY);
    CHECK_INT(ask_of("sbatch --nice=-5").wishes.nice, -5);
    CHECK_INT(read_command("sbatch -a 0-15:4%2").throttle, 2);
}

TEST(a_time_limit_is_in_whole_minutes)
{
    CHECK_INT(ask_of("sbatch -t 90").limit, 90 * BL_MINUTE);
    CHECK_INT(ask_of("sbatch -t 1:01").limit, 2 * BL_MINUTE);
    CHECK_INT(ask_of("sbatch -t 2:00:00").limit, 2 * BL_HOUR);
    CHECK_INT(ask_of("sbatch -t 1-2:30").limit, BL_DAY + 150 * BL_MINUTE);
    CHECK(ask_of("sbatch -t 0").flags & BL_ASK_NO_LIMIT);
}

TEST(what_cannot_be_modelled_is_named_once)
{
    bl_ask ask = ask_of("sbatch -w ./hosts --exclusive=mcs -O --overcommit -n x -L a|b -o out");
    CHECK_TEXT(text_of(ask.ignored), "--nodelist --exclusive --overcommit --ntasks --licenses ");
}
