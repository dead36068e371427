#include "app/report/html/vocabulary.h"

#include <ctype.h>
#include <string.h>

#include "app/report/heading.h"

const bl_word bl_words[] = {
    {"backfilling", "backfill",
     "Starting a job ahead of its turn, in a gap that would otherwise stay idle"},
    {"fair-share", "fair-share|fairshare",
     "Putting the jobs of those who have lately used less than their share first"},
    {"queue", "queue",
     "The jobs that are waiting; or, with a name, one of the lanes that a site offers, with its "
     "own rules and price"},
    {"QOS", "QOS", "Quality of service: a class of jobs with its own priority and limits"},
    {"preemption", "preempt", "Stopping a running job to make room for a more urgent one"},
    {"checkpoint", "checkpoint",
     "A job's saved state, from which it can go on after an interruption"},
    {"neighbour", "neighbour", "Another job on the same node, which may slow a job down"},
    {"plain replay", "plain replay's|plain replay submits",
     "One in which users submit when the log says, however long their earlier jobs take"},
    {"outage", "outage", "A time when some or all of the machine is down"},
    {"offered load", "offered load|a load of", BL_LOAD_MEANING},
    {"utilisation", "utilisation", "The part of the machine's cores that jobs hold"},
    {"Jain's index", "Jain's",
     "A measure of evenness, which is 1 if all fare alike and nears 0 if one has everything"},
    {"value",
     "jobs' value|job is worth|value offered|value delivered|be worth|utility curve|true value",
     "What a job's result is worth to its owner. It falls as the result comes later, along the "
     "job's utility curve, and reaches 0 at its deadline"},
    {"turnaround", "turnaround", "The time from a job's submission to its end"},
    {"stint", "stint", "One unbroken time of a job on the machine"},
    {"attempt", "attempt",
     "One try at running a job. A job has several only if it is interrupted and starts again"},
    {"misfit", "misfit", "How far a replay's waits are from the recorded ones, in one number"},
    {"knee", "knee", "The purchase beyond which more money brings much less"},
    {"evolution strategy", "evolution strategy",
     "A search that tries variations of the best that it has found so far"},
    {"held out", "held out|held-out",
     "Time in the log that was kept from the search, and so is a fair test of what that found"},
    {"scenario", "scenario", "One set of choices and conditions to replay"},
    {"baseline", "baseline", "The choice that the others are measured against"},
    {"replication", "replication",
     "A replay with other random draws, or with jobs resampled from the log. Several show how much "
     "of a result is luck"},
    {"noise", "noise",
     "The differences that luck alone makes. One that is within noise may be no real difference"},
    {"95% interval", "interval:|95% interval|95% confidence",
     "A range around a figure that allows for luck. Such ranges hold the true figure 19 times in "
     "20, if the model is right"},
    {"points", "# points", "The plain difference of two percentages: from 50% to 53% is 3 points"},
    {"replay", "replay",
     "A simulation in which jobs arrive as they did in a log, and a policy decides when each "
     "starts"},
    {"log", "log |log's|log,|log.", "A site's record of the jobs that were submitted and run"},
    {"median", "median", "The middle figure: half of the jobs are at or below it"},
    {"p95", "p95|95th percentile", "The 95th percentile: 95 of every 100 jobs are at or below it"},
    {"p99", "p99|99th percentile", "The 99th percentile: 99 of every 100 jobs are at or below it"},
    {"SU", "SU.|SU ",
     "Service unit, in which a site charges for use. Unless its rates say otherwise, one is a core "
     "for an hour"},
    {"core-hour", "core-hour|CPU-hour|GPU-hour|node-hour",
     "One core for one hour, also called a CPU-hour. GPU-hours and node-hours are counted "
     "likewise"},
    {"GPU", "GPU", "An accelerator in a node, which some jobs need beside cores"},
    {"core", "core|processor",
     "One processor of the machine. A job holds some for as long as it runs"},
    {"node", "node", "One computer of the machine"},
    {"kW, kWh", "kW", "A kilowatt of power, and the energy of a kilowatt for an hour"},
    {"GiB", "GiB|MiB|TiB|GB-hour",
     "A gibibyte, which is about a thousand million bytes. It is 1,024 MiB, and a TiB is 1,024 of "
     "it"},
    {"s, m, h, d", "#s|#m|#h|#d", "Seconds, minutes, hours and days"},
    {"M, G", "#M|#G", "After a number, millions and thousands of millions"},
    {"x", "#x", "Times: 1.25x is a quarter more"},
    {0},
};

_Static_assert(BL_COUNT(bl_words) <= 8 * sizeof(bl_word_set), "each word has a bit");

/* A word's first letter may be a capital. */
static bool shows_sign(const char *text, const char *at, const char *sign, size_t length)
{
    unsigned char before = at > text ? (unsigned char)at[-1] : ' ';
    if (*sign == '#')
        return isdigit(before) && strncmp(at, sign + 1, length - 1) == 0 &&
               !isalnum((unsigned char)at[length - 1]);
    return !isalnum(before) && (*at == *sign || tolower((unsigned char)*at) == *sign) &&
           strncmp(at + 1, sign + 1, length - 1) == 0;
}

static bool uses(const char *text, const bl_word *word)
{
    for (const char *sign = word->signs; *sign; sign += *sign == '|') {
        size_t length = strcspn(sign, "|");
        for (const char *at = text; *at; at++)
            if (shows_sign(text, at, sign, length))
                return true;
        sign += length;
    }
    return false;
}

void bl_find_words(bl_word_set *set, const char *text)
{
    for (size_t w = 0; text && bl_words[w].term; w++)
        if (!(*set >> w & 1) && uses(text, &bl_words[w]))
            *set |= UINT64_C(1) << w;
}
