#!/usr/bin/env python3
"""Writes a Slurm site's job log and configuration to a new folder, for batchlab to replay.

Run it on a login node, as root or as an operator. It changes nothing in Slurm: it only calls
`scontrol show`, `sacctmgr --readonly show` and `sacct`, and reads the configuration files.
"""
# This is one file, for Python 3.6 and its standard library, so that it can be copied to any site.
import argparse
import csv
import glob
import os
import pwd
import re
import secrets
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import IO, Dict, Iterable, Iterator, List, Match, Optional, Set, Tuple

Table = List[List[str]]  # the first row is the header

USUAL_DAYS = 90
INCLUDE_DEPTH_MAX = 16
CONFIGLESS_CONF = "/run/slurm/conf/slurm.conf"

# Free text comes last in each list, where a | in it does no harm.
JOB_COLUMNS = """JobID Cluster User Account Partition QOS Submit Eligible Start End ElapsedRaw
    Suspended Timelimit State NNodes NCPUS ReqMem ReqTRES AllocTRES Reservation Constraints Flags
    NodeList JobName SubmitLine"""
LIMIT_COLUMNS = """Priority GrpJobs GrpJobsAccrue GrpSubmit GrpWall GrpTRES GrpTRESMins
    GrpTRESRunMins MaxWall MaxTRES MaxTRESPerNode MaxTRESMins MinPrioThreshold"""
ASSOCIATION_COLUMNS = f"""Cluster ID Account User Partition ParentName Share {LIMIT_COLUMNS}
    MaxJobs MaxJobsAccrue MaxSubmit QOS DefaultQOS"""
QOS_COLUMNS = f"""Name {LIMIT_COLUMNS} GraceTime Preempt PreemptExemptTime PreemptMode Flags
    UsageThreshold UsageFactor LimitFactor MinTRES MaxTRESPU MaxTRESRunMinsPU MaxJobsPU
    MaxJobsAccruePU MaxSubmitPU MaxTRESPA MaxTRESRunMinsPA MaxJobsPA MaxJobsAccruePA MaxSubmitPA"""
RESERVATION_COLUMNS = "Cluster Name Start End NodeNames Flags TRES Associations"
EVENT_COLUMNS = "Cluster NodeName Start End State Reason"


class ExportError(Exception):
    """The export cannot go on."""


def note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


def open_text(path: Path, mode: str) -> IO[str]:
    return open(path, mode, encoding="utf-8", errors="replace")


# Asking Slurm

def call(*command: str) -> str:
    """What one of Slurm's commands prints, with times in UTC and no format of the user's own."""
    environment = {key: value for key, value in os.environ.items() if not re.match(
        r"SACCT|SCONTROL_|SLURM_(TIME_FORMAT|CLUSTERS|JSON|YAML)$", key)}
    environment.update(TZ="UTC", SLURM_BITSTR_LEN="0")
    if not shutil.which(command[0]):
        raise ExportError(f"{command[0]} is not on the PATH; run this on a login node")
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
                          errors="replace", check=False)
    if done.returncode != 0:
        raise ExportError(f"{command[0]} failed: {(done.stderr or done.stdout).strip()}")
    return done.stdout


def call_with_columns(command: List[str], columns: List[str]) -> str:
    """Ends the last word with the columns, and removes from them any that this Slurm lacks."""
    while True:
        try:
            return call(*command[:-1], command[-1] + ",".join(columns))
        except ExportError as error:
            unknown = re.search(r"(?:Invalid field requested:|Unknown field) .(\w+)", str(error))
            if not unknown or unknown.group(1) not in columns:
                raise
            columns.remove(unknown.group(1))
            note(f"this Slurm's {command[0]} has no column {unknown.group(1)}")


def show_table(columns: str, *what: str) -> Table:
    names = columns.split()
    text = call_with_columns(["sacctmgr", "--readonly", "-P", "show", *what, "format="], names)
    rows = (line.split("|", len(names) - 1) for line in text.split("\n"))
    return [row for row in rows if len(row) == len(names)]


def setting(config: str, key: str) -> str:
    found = re.search(rf"^{key} *= *(.*)", config, re.MULTILINE)
    return found.group(1).strip() if found else ""


def check_access(config: str) -> None:
    """Under PrivateData, Slurm shows others only a part of the truth, and does not say so."""
    if "slurmdbd" not in setting(config, "AccountingStorageType"):
        raise ExportError("this Slurm has no accounting database; give batchlab the file of "
                          "JobCompType=jobcomp/filetxt, and slurm.conf as --machine")
    if os.getuid() == 0 or setting(config, "SlurmUser").endswith(f"({os.getuid()})"):
        return
    hidden = {kind for text in (config, call("sacctmgr", "--readonly", "show", "config"))
              for kind in setting(text, "PrivateData").split(",")} - {"", "none", "cloud", "usage"}
    levels = show_table("AdminLevel", "user", "name=" + pwd.getpwuid(os.getuid()).pw_name)
    if hidden and ["Operator"] not in levels and ["Administrator"] not in levels:
        raise ExportError(f"PrivateData hides {', '.join(sorted(hidden))} from you; "
                          "run this as root or as an operator")


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def split_jobs(text: str, delimiter: str, width: int) -> Iterator[List[str]]:
    """The rows of sacct's output, in which a line break within free text becomes a blank."""
    row: List[str] = []
    for line in text.rstrip("\n").split("\n"):
        cells = line.split(delimiter)
        if len(row) == width and len(cells) > 1:
            yield row
            row = []
        if row:
            row[-1] += " " + cells.pop(0)
        row += cells
    if len(row) == width:
        yield row
    elif any(row):
        raise ExportError("sacct's output ends within a row")


def fetch_jobs(cluster: str, start: datetime, end: datetime) -> Iterator[List[str]]:
    """The header, then each attempt of each job. A query for each day spares the database."""
    columns = JOB_COLUMNS.split()
    delimiter = f"<{secrets.token_hex(6)}>"  # which no user can have put in a job's name
    day_before: Set[int] = set()
    day = start
    while day < end:
        next_day = min(day + timedelta(days=1), end)
        text = call_with_columns(
            ["sacct", "--allusers", "--allocations", "--duplicates", "--noconvert", "--noheader",
             "--parsable2", f"--delimiter={delimiter}", f"--clusters={cluster}",
             f"--starttime={stamp(day)}", f"--endtime={stamp(next_day)}", "--format="], columns)
        if day == start:
            yield list(columns)
        rows = {hash(tuple(row)): row for row in split_jobs(text, delimiter, len(columns))}
        yield from (row for key, row in rows.items() if key not in day_before)
        day, day_before = next_day, set(rows)


def read_conf(path: Path, folder: Path, cluster: str, depth: int = 0) -> str:
    """A configuration file, with the files that it includes written out in it."""
    def include(line: Match[str]) -> str:
        pattern = os.path.join(glob.escape(str(folder)), line.group(1).replace("%c", cluster))
        paths = sorted(glob.glob(pattern))
        if depth == INCLUDE_DEPTH_MAX or not (paths or "*" in line.group(1)):
            raise OSError(f"{path}: cannot include {line.group(1)}")
        return "\n".join(read_conf(Path(each), folder, cluster, depth + 1) for each in paths)

    with open_text(path, "r") as file:
        return re.sub(r"(?im)^[ \t]*include[ \t]+([^\s#]+).*", include, file.read())


def fetch_texts(config: str, cluster: str) -> Dict[str, str]:
    """The site's files that are not tables, by name, and without passwords."""
    texts = {"scontrol-config.txt": config}
    for what in "node", "partition", "reservation":
        texts[f"scontrol-{what}.txt"] = call("scontrol", "--all", "--oneliner", "show", what)
    places = os.environ.get("SLURM_CONF", ""), setting(config, "SLURM_CONF"), CONFIGLESS_CONF
    conf = Path(next(filter(os.path.isfile, places), CONFIGLESS_CONF))
    for name, path in [("slurm.conf", conf), ("gres.conf", conf.with_name("gres.conf")),
                       ("topology.conf", conf.with_name("topology.conf"))]:
        try:
            texts[name] = read_conf(path, conf.parent, cluster)
        except OSError as error:
            if path == conf or os.path.exists(path):
                note(f"{name} is left out, and scontrol's output stands in for it ({error})")
    if "topology.conf" not in texts and re.search("tree|block", setting(config, "TopologyPlugin")):
        texts["scontrol-topology.txt"] = call("scontrol", "show", "topology")
    return {name: re.sub(r"(?i)(\wPass[ \t]*=[ \t]*|://)(?:(?<!/)\S+|[^\s/]+(?=@))", r"\1removed",
                         text) for name, text in texts.items()}


def fetch_tables(cluster: str, start: datetime, end: datetime) -> Dict[str, Table]:
    """The site's tables, by what they list."""
    here = f"cluster={cluster}"
    span = here, f"start={stamp(start)}", f"end={stamp(end)}"
    return {"association": show_table(ASSOCIATION_COLUMNS, "association", here),
            "qos": show_table(QOS_COLUMNS, "qos"),
            "reservation": show_table(RESERVATION_COLUMNS, "reservation", *span),
            "event": show_table(EVENT_COLUMNS, "event", "event=node", *span)}


# Replacing names

# The kind of name that each column, setting or option holds.
KINDS = {key: kind for kind, keys in {
    "user": "user users owner slurmuser slurmduser accountingstorageuser jobcompuser",
    "account": "account accounts parentname allowaccounts denyaccounts",
    "group": "groups allowgroups",
    "reservation": "reservation reservationname",
    "partition": "partition partitions partitionname allowedpartitions alternate suspendexcparts",
    "qos": "qos defqos allowqos denyqos preempt",
}.items() for key in keys.split()}
NOBODYS = {"", "(null)", "n/a", "all", "default", "normal", "root"}
SLURMS_REASONS = re.compile(r"Powered down|Not responding|ResumeTimeout|Node unexpectedly rebooted")

# The options of sbatch, srun and salloc, as batchlab's reader knows them. Any other is removed,
# together with its value. A letter follows the slash.
KEPT = """array/a begin/b constraint/C cpus-per-gpu cpus-per-task/c dependency/d exclude/x gpus/G
    gpus-per-node gpus-per-task gres licenses/L mem mem-per-cpu mem-per-gpu nodelist/w nodes/N
    ntasks/n ntasks-per-node partition/p qos/q reservation switches tasks-per-node time/t tmp"""
KEPT_FLAGS = """consolidate-segments contiguous exclusive hold/H immediate/I nice no-requeue
    overcommit/O oversubscribe/s reboot requeue spread-job spread-segments"""
KEPT_BUT_FOR_VALUE = """batch bb bbf core-spec/S cores-per-socket deadline extra-node-info/B
    gpus-per-socket gres-flags hint mcs-label mincpus nodefile/F ntasks-per-core ntasks-per-gpu
    ntasks-per-socket prefer priority resources segment sockets-per-node thread-spec
    threads-per-core time-min tres-per-task"""
REMOVED = """accel-bind account/A acctg-freq bcast-exclude chdir/D cluster-constraint clusters/M
    container container-id container-type context cpu-bind cpu-freq cpu_bind delay-boot
    distribution/m epilog error/e export export-file gid gpu-bind gpu-freq het-group input/i jobid
    kill-on-invalid-dep mail-type mail-user mem-bind mpi msg-timeout network open-mode output/o
    power profile prolog relative/r signal slurmd-debug task-epilog task-prolog threads/T tres-bind
    uid wait-all-nodes wckey"""
REMOVED_FLAGS = """bcast bell compress disable-status/X exact get-user-env ignore-pbs interactive
    kill-command/K kill-on-bad-exit label/l multi-prog no-allocate/Z no-bell no-kill/k no-shell
    oom-kill-step overlap parsable preserve-env/E propagate pty quiet/Q quit-on-interrupt resv-ports
    send-libs stepmgr unbuffered/u use-min-nodes verbose/v wait/W whole x11"""
FREE_TEXT = "comment extra job-name/J wrap"
OPTIONS = [(*entry.partition("/")[::2], group) for group in
           (KEPT, KEPT_FLAGS, KEPT_BUT_FOR_VALUE, REMOVED, REMOVED_FLAGS, FREE_TEXT)
           for entry in group.split()]
GROUPS = {name: group for name, _, group in OPTIONS}
LETTERS = {letter: name for name, letter, _ in OPTIONS if letter}
PROGRAMS = "sbatch", "srun", "salloc"


def take_options(words: List[str]) -> List[Tuple[str, Optional[str]]]:
    """The options in the first word, in full and with their values. An unknown one has no name."""
    word = words.pop(0)
    found: List[Tuple[str, Optional[str]]] = []
    if word.startswith("--"):
        start, equals, value = word[2:].partition("=")
        names = [start] if start in GROUPS else [name for name in GROUPS if name.startswith(start)]
        found.append((names[0] if len(names) == 1 else "", value if equals else None))
    else:
        for at, letter in enumerate(word[1:], 2):
            name = LETTERS.get(letter, "")
            is_bare = GROUPS.get(name) in (KEPT_FLAGS, REMOVED_FLAGS) and letter not in "IKk"
            found.append((name, None if is_bare else word[at:] or None))
            if not is_bare:
                break
    name, given = found[-1]
    if name and given is None and GROUPS[name] not in (KEPT_FLAGS, REMOVED_FLAGS) and words:
        found[-1] = name, words.pop(0)
    return found


class Aliases:
    """Made-up names for real ones. They are random, so only their table can undo them."""

    def __init__(self, table: Optional[Path]) -> None:
        self.table = table
        self.given: Dict[Tuple[str, str], str] = {}
        if table and table.exists():
            with open_text(table, "r") as file:
                rows = list(filter(None, csv.reader(file)))
            if rows[:1] != [["kind", "name", "alias"]] or {len(row) for row in rows} != {3}:
                raise ExportError(f"{table} is not a table that --names wrote; name a new file")
            self.given = {(kind, name): alias for kind, name, alias in rows[1:]}
        self.taken = set(self.given.values())
        self.users: Set[str] = set()

    def save(self) -> None:
        if self.table:
            with open_text(self.table, "w") as file:
                csv.writer(file, lineterminator="\n").writerows([("kind", "name", "alias"), *sorted(
                    (*key, alias) for key, alias in self.given.items() if key[0] != "job")])

    def learn_users(self, names: Iterable[str]) -> None:
        self.users.update({name.lower() for name in names} - NOBODYS)

    def alias(self, kind: str, name: str) -> str:
        key = kind, name.lower() if kind in ("user", "account") else name
        while key not in self.given:
            alias = f"{kind}-{secrets.token_hex(4)}"
            if alias not in self.taken:
                self.given[key] = alias
                self.taken.add(alias)
        return self.given[key]

    def without_users(self, text: str) -> str:
        """Replaces users' names within a text: those of under four letters only as whole words."""
        for start in range(len(text)):
            for end in range(len(text), start, -1):
                if text[start:end].lower() in self.users and (end - start > 3 or not (
                        text[:start][-1:].isalpha() or text[end:end + 1].isalpha())):
                    return (text[:start] + self.alias("user", text[start:end])
                            + self.without_users(text[end:]))
        return text

    def names(self, kind: str, text: str) -> str:
        """Replaces a list of names, each perhaps with a sign before it and a (uid) after it."""
        def replace(item: Match[str]) -> str:
            sign, name = item.groups()
            if name.lower() in NOBODYS:
                return item.group()
            if kind in ("partition", "qos") and (kind, name) not in self.given:
                self.given[kind, name] = self.without_users(name)
            return sign + self.alias(kind, name)

        return re.sub(r'([-+]?)([^,"]+?)(?:\(\d+\))?(?=[,"]|$)', replace, text)

    def command(self, line: str) -> str:
        """A SubmitLine that has only the options that bear on scheduling."""
        words = [re.sub(r"""^([^'"]*=|)(['"])(.*)\2$""", r"\1\3", word) for word in
                 re.findall(r"""(?:[^\s'"]*=)?(?:'[^']*'|"[^"]*")|\S+""", line)]
        kept = [os.path.basename(words.pop(0))] if words else []
        if not kept or kept[0] not in PROGRAMS:
            return ""
        follows_text = is_in_doubt = False
        while words and re.match("--." if "--wrap" in kept else "-[^-]|--.", words[0]):
            for name, value in take_options(words):
                group = GROUPS.get(name, FREE_TEXT)
                follows_text = group == FREE_TEXT
                if name == "wrap":
                    kept.append("--wrap")
                    is_in_doubt |= any(word.startswith("-") for word in words)
                    words = [] if os.path.basename(value or "") in PROGRAMS else words
                elif name == "wait" and kept[0] == "srun" and value is None:
                    del words[:1]
                elif group in (KEPT, KEPT_FLAGS, KEPT_BUT_FOR_VALUE):
                    kept.append(self.option(name, value))
        is_in_doubt |= follows_text and any(word.startswith("-") for word in words[1:])
        # The reader must still see that lost quotes may have hidden an option.
        ending = "--comment=lost quotes --here" if is_in_doubt else "command"
        return " ".join([*(word for word in kept if word != "--wrap"), ending])

    def option(self, name: str, value: Optional[str]) -> str:
        if value is None:
            return f"--{name}"
        if name in KINDS:
            value = self.names(KINDS[name], value)
        elif GROUPS[name] == KEPT_BUT_FOR_VALUE or "/" in value.replace("gres/", ""):
            value = "/removed"
        return f"--{name}='{value}'" if " " in value else f"--{name}={value}"

    def row(self, header: List[str], row: List[str], subject: str) -> List[str]:
        """A table's row. Its `subject` is the kind of name in the column Name."""
        def replace(column: str, text: str) -> str:
            key = subject if column == "Name" else column.lower().replace(" ", "")
            if key in KINDS:
                return self.names(KINDS[key], text)
            if key == "reason":
                found = SLURMS_REASONS.match(text)
                return found.group() if found else "removed"
            if key == "state":
                return text.partition(" by ")[0]
            if key == "jobname":
                return text and self.alias("job", text)
            return self.command(text) if key == "submitline" else text

        return list(map(replace, header, row))

    def settings(self, text: str) -> str:
        """A configuration file or scontrol's output, without its comments and free text."""
        def replace_path(path: Match[str]) -> str:
            return self.without_users(path.group())

        def replace(pair: Match[str]) -> str:
            key, equals, value = pair.groups()
            if key.lower() in KINDS:
                return key + equals + self.names(KINDS[key.lower()], value)
            if key.lower() in ("reason", "comment", "extra", "mcs_label") and value != "N/A":
                return key + equals + "removed"
            return key + equals + re.sub(r'(?:^|(?<=[=,:"]))/[^,\s]*', replace_path, value)

        text = re.sub(r"(?<!\\)#.*", "", text)
        return re.sub(r'(\w+)([ \t]*=[ \t]*(?![ \t]*\w+=)|=)("[^"\n]*"|\S*)', replace, text)

    def records(self, text: str) -> str:
        """The output of `scontrol --oneliner`, where free text is last and has no quotes."""
        lines = re.findall(r"(?m)^(?:(?:Node|Partition|Reservation)Name=|No res).*\n", text)
        return self.settings(re.sub(r" (?:Reason|Comment|Extra)=.*", "", "".join(lines)))

    def survivors(self, text: str) -> Set[str]:
        """The users' names that are words of the text."""
        text = re.sub(r"\w+-[0-9a-f]{8}", "", text.lower())
        return self.users & {*re.findall(r"[a-z]+", text), *re.findall(r"[\w.-]+", text)}


# Writing the folder

def write_table(path: Path, rows: Iterable[List[str]], subject: str,
                aliases: Optional[Aliases]) -> None:
    header: List[str] = []
    with open_text(path, "w") as file:
        for row in rows:
            cells = aliases.row(header, row, subject) if aliases and header else row
            header = header or row
            print(*(cell.replace("|", "/") if column == "JobName" else cell
                    for column, cell in zip(header, cells)), sep="|", file=file)


def write_site(site: Path, texts: Dict[str, str], tables: Dict[str, Table],
               aliases: Optional[Aliases]) -> None:
    site.mkdir()
    for subject, table in tables.items():
        write_table(site / f"sacctmgr-{subject}.txt", table, subject, aliases)
    for name, text in texts.items():
        if aliases:
            is_records = re.match("scontrol-(node|partition|reservation)", name)
            text = aliases.records(text) if is_records else aliases.settings(text)
            survivors = ", ".join(sorted(aliases.survivors(text)))
            if survivors:
                note(f"{name} still has {survivors}, which may name a node, a feature or the like")
        with open_text(site / name, "w") as file:
            file.write(text)


def export(folder: Path, start: datetime, end: datetime, aliases: Optional[Aliases]) -> int:
    """Fills the empty folder, and returns the number of rows in the log."""
    config = call("scontrol", "show", "config")
    cluster = setting(config, "ClusterName")
    check_access(config)
    texts, tables = fetch_texts(config, cluster), fetch_tables(cluster, start, end)
    users = {row[tables["association"][0].index("User")] for row in tables["association"][1:]}
    # A partition may be named after a user whom only the log shows, so the log is read first.
    with tempfile.TemporaryFile("w+", encoding="utf-8", dir=str(folder)) as spool:
        count = 0
        for count, row in enumerate(fetch_jobs(cluster, start, end)):
            users.update([row[JOB_COLUMNS.split().index("User")]] if count else [])
            print(*row, sep="\0", file=spool)
        if count == 0:
            raise ExportError(f"sacct shows no job from {stamp(start)} to {stamp(end)}; "
                              "give other dates with --from and --until")
        if aliases:
            aliases.learn_users(users)
        spool.seek(0)
        write_table(folder / "sacct.txt", (line[:-1].split("\0") for line in spool), "", aliases)
    write_site(folder / "site", texts, tables, aliases)
    if aliases:
        aliases.save()
    return count


def moment_of(text: str) -> datetime:
    for form in "%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S":
        try:
            return datetime.strptime(text, form)
        except ValueError:
            pass
    raise argparse.ArgumentTypeError(f"'{text}' is not like 2025-01-31 or 2025-01-31T08:00")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="the folder to make")
    parser.add_argument("--from", dest="start", metavar="DATE", type=moment_of,
                        help=f"the log's start, in UTC (default: {USUAL_DAYS} days before its end)")
    parser.add_argument("--until", dest="end", metavar="DATE", type=moment_of,
                        help="the log's end, in UTC (default: now)")
    parser.add_argument("--anonymize", action="store_true",
                        help="replace the names of users, accounts and jobs, and remove free text")
    parser.add_argument("--names", metavar="FILE", type=Path,
                        help="anonymize, and keep the table of names in this file for next time")
    options = parser.parse_args()
    now = datetime.now(timezone.utc).replace(tzinfo=None)
    options.end = min(options.end or now, now)
    options.start = options.start or options.end - timedelta(days=USUAL_DAYS)
    if options.start >= options.end:
        parser.error("--from must be in the past, and before --until")
    if options.names and options.folder.resolve() in options.names.resolve().parents:
        parser.error("--names would put the real names in the folder; name a file outside it")
    return options


def main() -> int:
    options = parse_options()
    folder = options.folder
    os.umask(0o077)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        aliases = Aliases(options.names) if options.anonymize or options.names else None
        if os.path.lexists(folder):
            raise ExportError(f"{folder} is already there; name a new folder")
        folder.mkdir(parents=True)
        try:
            count = export(folder, options.start, options.end, aliases)
        except BaseException:
            shutil.rmtree(folder)
            raise
    except (ExportError, OSError) as error:
        print(f"{os.path.basename(sys.argv[0])}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    log, site = (shlex.quote(str(folder.absolute() / name)) for name in ("sacct.txt", "site"))
    print(f"Wrote the site, and a log of {count:,} {'row' if count == 1 else 'rows'}. "
          f"To see how well a replay matches it:\n  batchlab validate {log} --site {site}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
