"""What the utility study replays: its logs, loads, policies and settings."""
from pathlib import Path
from typing import NamedTuple, Sequence

from study.replays import Replay, Replayer


class Log(NamedTuple):
    name: str
    path: Path
    window: tuple[str, ...] = ()


class Setting(NamedTuple):
    """Everything but the log, its load and the policy."""
    curves: str = "declared=request"
    bound: str = ""
    options: tuple[str, ...] = ()
    shown: str = ""  # curves that score the same, for the policies that read them


# By column, one replay for each log.
Results = dict[str, list[Replay]]

BLUE = "swf/SDSC-BLUE-2000-4.2-cln.swf.gz"
LOADS = {"regular": (), "heavy": ("--load=0.9",)}

EASY, BLIND, NO_SEARCH, GA, VALUE = "easy", "best blind", "ga:generations=0", "ga", "value"
# The other policies that read no curve and take a bound, with their names in tables.
BOUNDABLE = {"lifo": "lifo", "saf": "saf", "score:formula=size*request": "largest",
             "score:formula=1e10*priority+submit": "prio-lifo"}

HONEST = Setting()
EXACT = Setting("declared=runtime", options=("--estimates=exact",))
BOUNDED = Setting(bound="max-wait=7d")
LEAKING = BOUNDED._replace(shown="declared=runtime")
AT_LIMIT = BOUNDED._replace(curves="declared=request,at-limit=zero")
CONSTANTS = {
    constants or "defaults": Setting(f"declared=request,{constants}".rstrip(","),
                                     options=("--first=10000",))
    for constants in ("", "factor=0.5", "factor=8", "deadline=runtime", "deadline=fixed,decay=1d",
                      "shape=step", "shape=exponential", "spread=0", "spread=1")
}


def archive_logs(data: Path) -> list[Log]:
    return [Log("SDSC-BLUE 2002", data / BLUE, ("--from=2002-01-01",)),
            Log("SDSC-SP2", data / "swf/SDSC-SP2-1998-4.2-cln.swf.gz"),
            Log("CTC-SP2", data / "swf/CTC-SP2-1996-3.1-cln.swf.gz"),
            Log("KTH-SP2", data / "swf/KTH-SP2-1996-2.1-cln.swf.gz")]


def within(policy: str, bound: str) -> str:
    return f"{policy}{',' if ':' in policy else ':'}{bound}" if bound else policy


def results_of(replayer: Replayer, logs: Sequence[Log], load: str, setting: Setting,
               readers: Sequence[str]) -> Results:
    """EASY, the best on each log of the policies that read no curve, and then `readers`."""
    # EASY serves the oldest job first as it is, and `prio` can be given no bound.
    blind = [EASY, *(within(policy, setting.bound) for policy in BOUNDABLE)]
    blind += [] if setting.bound else ["prio"]
    bounded = [within(policy, setting.bound) for policy in readers]
    results: Results = {column: [] for column in (EASY, BLIND, *readers)}
    for log in logs:
        options = *log.window, *LOADS[load], *setting.options
        baselines, others = (
            replayer.replays(log.path, (*options, f"--utility=synthetic:{curves}"), policies)
            for curves, policies in ((setting.curves, blind),
                                     (setting.shown or setting.curves, bounded)))
        best = max(baselines, key=lambda replay: replay.share)
        for column, replay in zip(results.values(), (baselines[0], best, *others)):
            column.append(replay)
    return results
