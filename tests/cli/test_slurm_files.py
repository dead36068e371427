"""Slurm's configuration, in a slurm.conf, in scontrol's output and in a site's folder."""
from slurm_site import ONE_NODE, SHOWN_NODE, SHOWN_PARTITION, SlurmCase, job, shown_config


class Spellings(SlurmCase):
    """Whatever Slurm accepts is read, and means what it does there."""

    def test_a_host_list_may_have_blanks(self) -> None:
        machine = self.machine('NodeName=n[1-3] CPUs=4\nPartitionName=p Nodes="n1 n3"\n')
        self.assertEqual(machine["queues"][0]["nodes"], 2)

    def test_sockets_is_the_total_over_all_boards(self) -> None:
        self.assertEqual(self.machine("NodeName=n Boards=2 Sockets=2 CoresPerSocket=4")["cores"], 8)
        per_board = self.machine("NodeName=n Boards=2 SocketsPerBoard=2 CoresPerSocket=4")
        self.assertEqual(per_board["cores"], 16)

    def test_what_the_system_keeps_is_not_offered(self) -> None:
        node = "NodeName=n Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=3072 "
        machine = self.machine(node + "CoreSpecCount=2 MemSpecLimit=1024")
        self.assertEqual((machine["cores"], machine["memory"]), (12, 2 * 2**30))
        self.assertEqual(self.machine(node + "CpuSpecList=0-2,15")["cores"], 10)

    def test_a_node_that_is_down_runs_nothing(self) -> None:
        for down in ("NodeName=n1 CPUs=4 State=DOWN\nNodeName=n2 CPUs=4\n",
                     "NodeName=n[1-2] CPUs=4\nDownNodes=n1 Reason=fan\n"):
            self.assertEqual(self.waits(down, [job(0, 600, 4), job(10, 60, 4)]), [0, 590])
            self.assertIn("1 node down or drained (n1)", self.notes)

    def test_a_partition_may_give_out_whole_nodes(self) -> None:
        jobs = [job(0, 600, 1), job(10, 60, 1)]
        for keys, wait in (("Exclusive=NODE OverSubscribe=NO", 590), ("Shared=EXCLUSIVE", 590),
                           ("OverSubscribe=NO", 0)):
            self.assertEqual(self.waits(f"{ONE_NODE} {keys}", jobs), [0, wait])

    def test_a_partition_may_have_part_of_each_node(self) -> None:
        conf = "NodeName=n Sockets=2 CoresPerSocket=4\nPartitionName=p Nodes=ALL "
        jobs = [job(0, 600, 4), job(0, 600, 2), job(0, 60, 1)]
        for keys in ("MaxCPUsPerNode=6", "MaxCPUsPerSocket=3"):
            self.assertEqual(self.waits(conf + keys, jobs), [0, 0, 600])

    def test_memory_that_is_not_consumed_must_still_be_there(self) -> None:
        conf = ("SelectTypeParameters=CR_Core\nNodeName=n1 CPUs=4 RealMemory=1024\n"
                "NodeName=n2 CPUs=4 RealMemory=8192\nPartitionName=p Nodes=ALL")
        large = job(0, 600, 2, "mem=6G", SubmitLine="sbatch -c 2 --mem=6G job.sh")
        self.assertEqual(self.waits(conf, [large] * 3), [0, 0, 600])

    def test_much_memory_brings_cpus_with_it(self) -> None:
        conf = "MaxMemPerCPU=1024\nNodeName=n CPUs=4 RealMemory=8192\nPartitionName=p Nodes=ALL"
        raised = job(0, 600, 1, "mem=3G", AllocTRES="cpu=3,mem=3G,node=1")
        self.assertEqual(self.waits(conf, [raised, job(0, 600, 2)]), [0, 600])
        self.assertNotIn("more CPUs than the request accounts for", self.notes)

    def test_a_job_needs_a_node_with_the_disk_that_it_asks_for(self) -> None:
        conf = ("NodeName=n1 CPUs=4\nNodeName=n2 CPUs=4 TmpDisk=1024\n"
                "NodeName=n3 CPUs=4 TmpDisk=4096\nPartitionName=p Nodes=ALL")
        jobs = [job(0, 600, 2, SubmitLine=f"sbatch {option} job.sh")
                for option in ("--tmp=4G", "--tmp=4G", "--tmp=1025", "--tmp=1G", "")]
        self.assertEqual(self.waits(conf, jobs, "--policy", "easy"), [0, 0, 600, 0, 0])
        self.assertEqual([row["hosts"] for row in self.rows("jobs.csv")],
                         ["n3", "n3", "n3", "n2", "n1"])
        self.assertIn("only if its SubmitLine has --tmp", self.notes)
        self.assertEqual(self.waits(ONE_NODE, jobs[:1]), [0])

    def test_a_job_may_ask_for_only_so_much_memory_on_a_node(self) -> None:
        conf = ("MaxMemPerNode=2048\nNodeName=n[1-2] CPUs=4 RealMemory=8192\n"
                "PartitionName=p Nodes=ALL\nPartitionName=fat Nodes=ALL MaxMemPerNode=4096")
        for memory, cells, queue in [
                ("2G", {}, "p"), ("3G", {}, None), ("3G", {"Partition": "fat"}, "fat"),
                ("3G", {"SubmitLine": "sbatch -p p,fat --mem=3G x"}, "fat"),
                ("4G", {"SubmitLine": "sbatch -n 2 --mem-per-cpu=2G x"}, "p"),
                ("4G", {"SubmitLine": "sbatch -c 2 --mem-per-cpu=2G x"}, None)]:
            waits = self.waits(conf, [job(0, 60, 1), job(0, 60, 2, f"mem={memory}", **cells)])
            self.assertEqual(self.rows("jobs.csv")[1]["queue"] if len(waits) == 2 else None, queue)

    def test_tasks_may_have_a_core_each(self) -> None:
        conf = ("SelectTypeParameters=CR_Core,CR_ONE_TASK_PER_CORE\n"
                "NodeName=n[1-2] CoresPerSocket=4 ThreadsPerCore=2\nPartitionName=p Nodes=ALL")
        for options, asked, given, hosts in [("-n 6", 6, 12, "n[1-2]"), ("-n 2 -c 3", 6, 8, "n1"),
                                             ("-n 3 -c 2", 6, 6, "n1"), ("", 4, 8, "n1")]:
            tres = f"cpu={given},node={1 + given // 9}"
            self.waits(conf, [job(0, 60, asked, AllocTRES=tres, SubmitLine=f"sbatch {options} x")])
            row = self.rows("jobs.csv")[0]
            self.assertEqual((int(row["requested_number_of_resources"]), row["hosts"]),
                             (given, hosts))
            self.assertNotRegex(self.notes, "The log shows|ignored")
        self.waits(conf, [job(0, 60, 8, SubmitLine="sbatch -n 8 x")])
        self.assertIn("1 job given too few CPUs for CR_ONE_TASK_PER_CORE", self.notes)

    def test_defaults_are_said_not_to_reach_other_logs(self) -> None:
        self.on_site(f"DefMemPerCPU=100\n{ONE_NODE}", "run", str(self.swf([(0, 60, 1)])))
        self.assertIn("defaults for jobs, such as their memory, apply only", self.notes)

    def test_an_include_may_name_the_cluster(self) -> None:
        self.write("site/lab.nodes", "NodeName=n[1-3]\n")
        self.assertEqual(self.machine("ClusterName=Lab\nInclude %c.nodes\n")["nodes"], 3)

    def test_an_absolute_include_is_found_in_a_copy_of_the_folder(self) -> None:
        self.write("site/conf.d/nodes.conf", "NodeName=n[1-3]\n")
        self.assertEqual(self.machine("Include /no/such/slurm/conf.d/nodes.conf\n")["nodes"], 3)

    def test_a_number_may_end_in_k(self) -> None:
        self.assertEqual(self.machine("NodeName=n RealMemory=128k")["memory"], 128 * 2**30)

    def test_a_node_may_have_a_suspend_time(self) -> None:
        self.assertEqual(self.machine("NodeName=n CPUs=4 SuspendTime=600")["cores"], 4)
        self.assertIn("SuspendTime", self.notes)

    def test_a_value_out_of_range_gives_way_to_the_default(self) -> None:
        conf = f"SchedulerParameters=bf_window=50400\n{ONE_NODE}"
        self.assertEqual(self.waits(conf, [job(0, 60, 1)]), [0])
        self.assertIn("slurm.conf:1: bf_window=50400 is out of range", self.notes)

    def test_a_repeated_line_replaces_the_earlier(self) -> None:
        jobs = [job(0, 600, 3), job(5, 600, 4), job(10, 60, 1)]
        lines = ["SchedulerParameters=bf_interval=-1", "SchedulerParameters=bf_window=60"]
        self.assertLess(self.waits("\n".join([*lines, ONE_NODE]), jobs)[2], 60)
        self.assertEqual(self.waits("\n".join([*lines[::-1], ONE_NODE]), jobs)[2], 1190)

    def test_times_have_many_spellings(self) -> None:
        conf = ("PriorityMaxAge=1-0:30\nPriorityDecayHalfLife=30:00\nPriorityCalcPeriod=0:30\n"
                f"{ONE_NODE} MaxTime=2-12\nPartitionName=q Nodes=ALL MaxTime=10:01\n")
        self.assertEqual(self.waits(conf, [job(0, 60, 1)]), [0])
        self.assertEqual([queue["max_walltime"] for queue in self.machine(conf)["queues"]],
                         [60 * 3600, 11 * 60])

    def test_preemption_has_old_and_bare_words(self) -> None:
        conf = (f"PreemptType=preempt/partition_prio\n{ONE_NODE}\n"
                "PartitionName=hi Nodes=ALL PriorityTier=2\nPreemptMode=")
        jobs = [job(0, 600, 4), job(100, 60, 4, Partition="hi")]
        for mode, wait in ("ON,GANG", 0), ("WITHIN", 500), ("cluster", 500), ("CHECKPOINT", 0):
            self.assertEqual(self.waits(conf + mode, jobs)[1], wait, mode)
        self.assertIn("are ignored: CHECKPOINT.", self.notes)

    def test_a_partition_that_the_site_no_longer_has_is_no_choice(self) -> None:
        conf = "NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=n1"
        self.assertEqual(self.waits(conf, [job(0, 60, 4, SubmitLine="sbatch -p old,p x")] * 2),
                         [0, 60])

    def test_weights_of_what_is_not_counted_are_named(self) -> None:
        self.machine(f"PriorityWeightTRES=CPU=1,BB/cray=2,Energy=0\n{ONE_NODE} "
                     "TRESBillingWeights=CPU=1,GRES/shard=2")
        self.assertIn("are ignored: the weight of BB/cray, the weight of GRES/shard.", self.notes)

    def test_a_parameter_that_cannot_change_the_machine_says_so(self) -> None:
        self.log([job(0, 60, 1)])
        conf = f"SelectType=select/linear\nSelectTypeParameters=CR_Memory\n{ONE_NODE}"
        for setting, warning in [("SelectType=select/cons_tres", "only with --sharing shared"),
                                 ("SelectTypeParameters=CR_Core", "CR_Core has no effect"),
                                 ("PreemptParameters=youngest", "youngest has no effect"),
                                 ("SelectTypeParameters='CR_Memory,CR_LLN'", "instead of")]:
            result = self.on_site(conf, "run", "sacct.txt", "--policy", f"slurm:{setting}")
            self.assertIn(warning, result["runs"][0]["slurm_changes"][-1])

    def test_settings_without_effect_are_named(self) -> None:
        self.machine("SlurmctldPort=6817\nJobSubmitPlugins=lua\nMadeUpLater=1\nCompleteWait=0\n"
                     "SchedulerParameters=bf_max_time=9,bf_window=60\n"
                     "SelectTypeParameters=CR_Memory,LL_SHARED_GRES\nPreemptMode=GANG\n"
                     f"{ONE_NODE} OverSubscribe=FORCE:4 Hidden=YES\n")
        named = self.notes.split("are ignored: ")[1].rstrip(".").split(", ")
        self.assertCountEqual(named, [
            "OverSubscribe=FORCE:4 under GANG", "JobSubmitPlugins", "MadeUpLater", "LL_SHARED_GRES",
            "bf_max_time", "that CR_Memory does not consume CPUs"])


class Releases(SlurmCase):
    def test_nodes_were_given_whole_up_to_23_02(self) -> None:
        jobs = [job(0, 600, 1), job(10, 60, 1)]
        self.assertEqual(self.waits(ONE_NODE, jobs, "--policy", "slurm:version=23.02"), [0, 590])
        self.assertEqual(self.waits(ONE_NODE, jobs, "--policy", "slurm:version=23.11"), [0, 0])
        self.assertEqual(self.waits(ONE_NODE, jobs), [0, 0])
        self.assertIn("no SelectType, whose default changed", self.notes)

    def test_weights_needed_a_priority_type_up_to_23_02(self) -> None:
        conf = f"SelectType=select/cons_tres\nPriorityWeightJobSize=1000\n{ONE_NODE}"
        jobs = [job(0, 600, 4), job(10, 600, 3), job(20, 600, 4)]
        self.assertEqual(self.waits(conf, jobs, "--policy", "slurm:version=23.02"), [0, 590, 1180])
        self.assertEqual(self.waits(conf, jobs), [0, 1190, 580])
        self.assertIn("no PriorityType, whose default changed", self.notes)

    def test_backfill_tried_a_hundred_jobs_up_to_20_11(self) -> None:
        conf = f"SelectType=select/cons_tres\n{ONE_NODE}"
        jobs = [job(0, 3000, 3), *[job(1, 3000, 4)] * 150, job(2, 60, 1)]
        self.assertGreater(self.waits(conf, jobs, "--policy", "slurm:version=20.11")[-1], 2900)
        self.assertLess(self.waits(conf, jobs, "--policy", "slurm:version=21.08")[-1], 60)

    def test_fair_share_was_classic_up_to_18_08(self) -> None:
        conf = ("SelectType=select/cons_tres\nPriorityType=priority/multifactor\n"
                "PriorityWeightFairshare=10000\nPriorityWeightAge=4000\nPriorityMaxAge=60\n"
                f"PriorityDecayHalfLife=365-0\n{ONE_NODE}\n")
        # Fair Tree puts half the weight between two users, however little their usage differs.
        jobs = [job(0, 3600, 4, User="a"), job(1, 3540, 4, User="b"), job(3700, 60, 4, User="a"),
                job(7000, 60, 4, User="b")]

        def is_in_order(settings: str, version: str) -> bool:
            waits = self.waits(conf + settings, jobs, "--policy", f"slurm:version={version}")
            return 3700 + waits[2] < 7000 + waits[3]

        self.assertTrue(is_in_order("", "18.08"))
        self.assertFalse(is_in_order("", "19.05"))
        self.assertFalse(is_in_order("PriorityFlags=FAIR_TREE", "18.08"))

    def test_the_site_names_its_release(self) -> None:
        self.write("site/config.txt", shown_config("22.05.8"))
        jobs = [job(0, 600, 1), job(10, 60, 1)]
        self.assertEqual(self.waits(ONE_NODE, jobs), [0, 590])
        self.assertNotIn("default changed", self.notes)


class Folders(SlurmCase):
    def test_scontrols_output_stands_in_for_the_slurm_conf(self) -> None:
        self.write("all.txt", shown_config("24.05.1", SelectType="select/cons_tres",
                                           SelectTypeParameters="CR_CORE_MEMORY")
                   + SHOWN_NODE + SHOWN_PARTITION)
        result = self.json("inspect", "--machine", "all.txt")
        machine = result["machine"]
        self.assertEqual((machine["cores"], machine["gpus"], machine["memory"]), (6, 2, 2**32))
        self.assertEqual((machine["default_queue"], machine["queues"][0]["max_walltime"]),
                         ("p", 86400))
        self.assertIn("1 node down or drained (n1), but not since when", " ".join(result["notes"]))

    def test_files_are_known_by_content_and_a_result_reruns(self) -> None:
        self.write("site/a", f"ClusterName=lab\nTopologyPlugin=topology/tree\n{ONE_NODE}")
        self.write("site/b", "SwitchName=s Nodes=n1\n")
        self.write("site/c", "Remember the milk.\n")
        self.write("site/d", "")
        self.log([job(0, 600, 4), job(10, 60, 4)])
        first = self.json("run", "sacct.txt", "--site", "site")
        notes = " ".join(first["notes"])
        self.assertIn("1 file of no known kind, which is not used (c)", notes)
        self.assertIn("1 empty file, as a failed export leaves (d)", notes)
        self.assertNotIn("topology.conf is missing", notes)
        self.write("result.json", first)
        self.assertEqual(self.json("run", "--scenario", "result.json")["runs"], first["runs"])

    def test_a_slurm_conf_that_the_controller_did_not_read_is_noted(self) -> None:
        self.write("site/partitions.txt", SHOWN_PARTITION)
        self.machine(f"{ONE_NODE} MaxTime=60")
        self.assertIn("the controller ran with other settings", self.notes)

    def test_a_topology_in_yaml_is_noted(self) -> None:
        self.write("site/topology.yaml", "- topology: flat\n")
        self.machine(ONE_NODE)
        self.assertIn("topology.yaml is not read", self.notes)

    def test_rival_files_are_refused(self) -> None:
        for name in "ab":
            self.write(f"site/{name}", f"ClusterName=lab\n{ONE_NODE}")
        self.fails("inspect", "--site", "site", saying="are both a slurm.conf")


class RealSites(SlurmCase):
    def test_production_files(self) -> None:
        for name, totals, queue, nodes in (("cirrus", (407, 14880, 152), "standard", 368),
                                           ("ubhpc", (974, 18736, 68), "debug", 11)):
            conf = self.data(f"slurm-sites/{name}/slurm.conf")
            machine = self.json("inspect", "--machine", conf)["machine"]
            self.assertEqual((machine["nodes"], machine["cores"], machine["gpus"]), totals)
            self.assertEqual({q["name"]: q["nodes"] for q in machine["queues"]}[queue], nodes)

    def test_scontrol_and_the_slurm_conf_give_the_same_replay(self) -> None:
        run = self.data("slurm-live/everything")
        for path in (run / "site").iterdir():
            if path.name != "slurm.conf":
                self.write(f"site/{path.name}", path.read_bytes())
        replays = [self.batchlab("run", run / "sacct.txt", "--site", site, "--jobs-out", "-").stdout
                   for site in ("site", run / "site")]
        self.assertEqual(*replays)
