#include "app/prepare/site/accounts.h"
#include "tests/support/test.h"
#include "workloads/accounts/database.h"

static bl_database database;

static const char dump[] = "# a comment\n"
                           "Cluster - 'c':Fairshare=1:QOS='normal'\n"
                           "Parent - 'root'\n"
                           "Account - 'sci':Description='a: b':Fairshare=60:MaxJobs=5\n"
                           "Parent - 'sci'\n"
                           "Account - 'bio':Fairshare=20:GrpTRES=cpu=100,gres/gpu=4:GrpJobs=9\n"
                           "Parent - 'bio'\n"
                           "User - 'u1':DefaultAccount='bio':Fairshare=3\n"
                           "User - 'u2':Fairshare=2147483647:MaxJobs=7\n";

static const char assoc[] = "Cluster|Account|User|Par Name|Share|GrpJobs|GrpTRES|MaxJobs\n"
                            "c|bio||sci|20|9|cpu=100,gres/gpu=4|\n"
                            "c|bio|u1||3|||\nc|bio|u2||parent|||7\n"
                            "c|root|||1|||\nc|sci||root|60|||5\n";

static const char sshare[] = "Account|User|RawShares|NormShares|FairShare\n"
                             "root|||0.0|\n sci||60|1.0|\n  bio||20|1.0|\n"
                             "   bio|u1|3|0.5|0.5\n   bio|u2|parent|0.5|1.0\n";

static const char fixed[] = "Account        User  RawShares\n"
                            "---------- -------- ----------\n"
                            "root\n"
                            " sci                        60\n"
                            "  bio                       20\n"
                            "   bio           u1          3\n"
                            "   bio           u2     parent\n";

static bool load(const char *text)
{
    bl_notes notes = {0};
    bl_database_free(&database);
    bool ok = bl_database_read(&database, test_file("shares.txt", text), NULL, &notes, &test_error);
    bl_notes_free(&notes);
    return ok;
}

TEST(every_export_gives_the_same_tree)
{
    const char *const files[] = {dump, assoc, sshare, fixed};
    const double shares[] = {1, 60, 20, 3, BL_SHARES_OF_PARENT};
    const uint32_t parents[] = {0, 0, 1, 2, 2};
    for (size_t f = 0; f < BL_COUNT(files); f++) {
        CHECK_OK(load(files[f]));
        const bl_share_tree *tree = &database.tree;
        CHECK_INT(tree->entries.count, BL_COUNT(shares));
        const bl_share_entry *all = tree->entries.items;
        for (size_t i = 0; i < BL_COUNT(shares); i++)
            CHECK(all[i].terms.shares == shares[i] && all[i].parent == parents[i] &&
                  all[i].is_user == (i >= 3));
        CHECK_INT(bl_share_tree_find(tree, (bl_association_name){"BIO", "u2", NULL}), 4);
        CHECK_INT(all[2].terms.quotas.count, files[f] == dump || files[f] == assoc ? 3 : 0);
    }
}

TEST(bad_shares_name_their_cause)
{
    CHECK_FAILS(load("hello\n"), "export with sshare -a -P");
    CHECK_FAILS(load("Account|User\na|\n"), ":1: no column is RawShares");
    CHECK_FAILS(load("Account|User|Share\na||-3\n"), ":2: Share: ");
    CHECK_FAILS(load("Account|User|Share\na|\n"), ":2: the row does not have");
    CHECK_FAILS(load("Account|User|Share\nchemist+||1\n"), "cut short");
    CHECK_FAILS(load("Account|User|Share\na|u|1\n"), ":2: the account 'a' has no row");
    CHECK_FAILS(load("Account|User|Share|ParentName\na||1|b\nb||1|a\n"), "leads up to root");
    CHECK_FAILS(load("Cluster|Account|User|Share\nx|a||1\ny|a||1\n"), "several clusters");
}

static bool load_qos(const char *text)
{
    bl_notes notes = {0};
    bl_database_free(&database);
    bool ok = bl_database_read(&database, NULL, test_file("qos.txt", text), &notes, &test_error);
    bl_notes_free(&notes);
    return ok;
}

TEST(a_table_and_a_dump_give_the_same_qos)
{
    static const char *const files[] = {
        "Name|GraceTime|Preempt|PreemptExemptTime|PreemptMode|Flags|MaxWall|MaxTRESPU|Priority\n"
        "high|00:02:00|low|00:10:00|cancel|NoReserve|1-00:00:00|gres/gpu:a100=2,mem=500G|100\n"
        "low|00:00:00|||cluster||||0\n",
        "QOS - 'high':GraceTime=120:Preempt='low':PreemptExemptTime=600:PreemptMode='cancel':"
        "Flags='NoReserve':MaxWallDurationPerJob=1440:MaxTRESPerUser=gres/gpu:a100=2,mem=500G:"
        "Priority=100\nQOS - 'low':Description='a: b'\nCluster - 'c':Fairshare=1\n",
    };
    for (size_t f = 0; f < BL_COUNT(files); f++) {
        CHECK_OK(load_qos(files[f]));
        CHECK_INT(database.qos.count, 2);
        const bl_qos *high = &database.qos.items[0], *low = &database.qos.items[1];
        CHECK(high->priority == 100 && high->never_reserves &&
              high->preempt_mode == BL_PREEMPT_CANCEL);
        CHECK(high->preempt_grace == 2 * BL_MINUTE && high->preempt_exempt == 10 * BL_MINUTE);
        CHECK(high->preempts.count == 1 && high->preempts.items[0] == 1);
        CHECK(low->preempt_exempt == -1 && low->usage_factor == 1 && low->quotas.count == 0);
        CHECK_INT(high->quotas.count, 3);
        const bl_quota *quotas = database.quotas.all.items;
        CHECK(quotas[0].measure == BL_MINUTES_ASKED && quotas[0].value == 1440);
        CHECK(quotas[1].scope == BL_FOR_EACH_USER && strcmp(quotas[1].tres.member, "a100") == 0);
        CHECK(quotas[1].value == 2 && quotas[2].value == 500 * 1024);
    }
}

TEST(a_bad_qos_names_its_cause)
{
    CHECK_FAILS(load_qos("hello\n"), "export with sacctmgr show qos -P");
    CHECK_FAILS(load_qos("Name|Priority\na|1\nA|2\n"), ":3: the QOS A is defined twice");
    CHECK_FAILS(load_qos("Name|GrpTRES\na|cpus=1\n"), ":2: GrpTRES: unknown TRES 'cpus'");
    CHECK_FAILS(load_qos("Name|GrpTRES\na|cpu=1.5\n"), "'1.5' is not an amount");
    CHECK_FAILS(load_qos("Name|GrpTRES\na|cpu=64,m+\n"), "cut short");
    CHECK_FAILS(load_qos("Name|UsageFactor\na|-2\n"), "-2 is not between 0 and");
}

static void add_job(bl_workload *log, const char *account, const char *user, bl_time wait)
{
    bl_job job = {.runtime = 100, .wait = wait, .cores = 8, .gpus = 2};
    CHECK_OK(
        bl_names_intern(&log->names.accounts, account, strlen(account), &job.account, &test_error));
    CHECK_OK(bl_names_intern(&log->names.users, user, strlen(user), &job.user, &test_error));
    CHECK_OK(bl_vec_push(&log->jobs, job, &test_error));
}

TEST(jobs_get_associations_billing_and_history)
{
    bl_workload log = {0};
    add_job(&log, "bio", "u2", 0);
    add_job(&log, "", "u1", 80);
    add_job(&log, "art", "u1", 150);
    add_job(&log, "art", "u1", -1);
    bl_scenario scenario = {0};
    const char *conf = test_file("slurm.conf", "NodeName=n CPUs=8\nPriorityFlags=MAX_TRES\n"
                                               "PartitionName=p Nodes=n Default=YES "
                                               "TRESBillingWeights=\"CPU=1,GRES/gpu=16\"\n");
    CHECK_OK(bl_scenario_set(&scenario, "machine", conf, &test_error));
    bl_job_set jobs = {.log = &log, .items = log.jobs.items, .count = log.jobs.count, .begin = 150};
    bl_site site;
    bl_accounts accounts;
    bl_notes notes = {0};
    CHECK_OK(bl_site_init(&site, &scenario, &log, &test_error));
    bl_registry registry;
    CHECK_OK(bl_registry_open(&registry, test_file("shares.txt", dump), NULL, &log.names, &notes,
                              &test_error) &&
             bl_accounts_init(&accounts, &registry, &site, &jobs, &notes, &test_error));
    bl_registry_free(&registry);
    const bl_association *all = accounts.associations.items;
    CHECK(all[2].limits.cores == 100 && all[2].limits.gpus == 4 && all[2].limits.jobs == 9);
    CHECK(all[1].limits.jobs == 0 && all[3].limits.jobs == 5 && all[4].limits.jobs == 7);
    CHECK(memcmp(accounts.association_of, (uint32_t[]){4, 3, 6, 6}, 4 * sizeof(uint32_t)) == 0);
    CHECK_INT(accounts.associations.items[6].parent, 5);
    CHECK(strstr(notes.items[0], "lacks 2 associations of the log (such as u1 in art)"));
    CHECK_NEAR(accounts.billing[0], 32, 0);
    CHECK_INT(accounts.history.count, 2);
    const bl_past_use *past = accounts.history.items;
    CHECK(past[0].end == 100 && past[1].start == 80 && past[1].end == 150);
    CHECK(past[1].association == 3 && past[1].billing == 32);
    bl_accounts_free(&accounts);
    bl_notes_free(&notes);
    bl_site_free(&site);
    bl_scenario_free(&scenario);
    bl_workload_free(&log);
}
