"""The runs of one program. Each is made once, however many sections use it."""

import json
import shlex
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from pathlib import Path
from typing import Callable, Hashable, Optional

from programs import Executable, Program, Tools, Variant
from timing import Cost, Failure, best, best_of, measure, on_cores

CACHE_LEVELS = ("--level", "32K:8:64", "--level", "2M:16:64")
CACHEGRIND = ("valgrind", "--tool=cachegrind", "--cache-sim=yes", "--fair-sched=yes",
              "--I1=32768,8,64", "--D1=32768,8,64", "--LL=2097152,16,64")
LEAST_NATIVE_RUNS = 3  # they are cheap, and every ratio rests on them


class Mode(Enum):
    TRACE = "trace"
    STATS = "stats"
    BOTH = "both"
    STOPPED = "stopped"

    def settings(self, trace: Path) -> dict[str, str]:
        settings = {} if self is Mode.STATS else {"MEMPROF_OUT": str(trace)}
        if self is Mode.TRACE:
            settings["MEMPROF_STATS"] = "0"
        if self is Mode.STOPPED:
            settings["MEMPROF_START"] = "0"
        return settings


@dataclass(frozen=True)
class Cachegrind:
    cost: Cost
    events: dict[str, int]


@dataclass(frozen=True)
class Recording:
    arguments: str = ""
    limit: int = 0  # on the accesses; 0 for none


@dataclass(frozen=True)
class Pinned:
    """A traced run that is held to so many cores."""

    mode: Mode
    cores: int
    arguments: str = ""
    spare_cores: str = ""


class Subject:
    """A program with one MemProf. Rivals take turns at every run, so that a slow spell of the
    machine falls on all, and they share the runs that need no MemProf."""

    def __init__(self, program: Program, tools: Tools, scratch: Path, repeat: int) -> None:
        self.program = program
        self.tools = tools
        self.scratch = scratch
        self.repeat = repeat
        self._costs: dict[Hashable, list[Cost]] = {}
        self._traces: dict[Recording, Path] = {}
        self._rivals = [self]

    def compete_with(self, other: "Subject") -> None:
        self._rivals.append(other)
        other._rivals = self._rivals

    def executable(self, variant: Variant) -> Executable:
        executable = self.program.executable(variant)
        if not executable:
            raise Failure(f"there is no {variant.value} build")
        return executable

    def native(self, arguments: str = "") -> Cost:
        return self._sample(None, arguments, max(self.repeat, LEAST_NATIVE_RUNS))

    def traced(self, mode: Mode, arguments: str = "") -> Cost:
        return self._sample(mode, arguments, self.repeat)

    def run_modes_in_turns(self) -> None:
        """So that a slow spell of the machine does not fall on all the runs of one mode."""
        self.executable(Variant.MEMPROF)
        for runs in range(1, self.repeat + 1):
            for mode in None, *Mode:
                self._sample(mode, "", runs)

    def pinned(self, *runs: Pinned) -> list[Cost]:
        """The best cost of each. They too take turns."""
        for count in range(1, self.repeat + 1):
            costs = [self._in_turns(run, count, partial(Subject._run_pinned, run=run))
                     for run in runs]
        return costs

    @cached_property
    def trace(self) -> Path:
        self.traced(Mode.TRACE)
        return self.scratch / "trace"

    def report(self, *words: str, recording: Recording = Recording(), cores: int = 0) -> Cost:
        """Runs memprof-report, on all cores unless told how many."""
        return self._in_turns((words, recording, cores), self.repeat,
                              lambda subject: subject._read(words, recording, cores))

    def discard_recordings(self) -> None:
        """But for the usual one. They can be large."""
        for subject in self._rivals:
            while subject._traces:
                subject._traces.popitem()[1].unlink()

    @cached_property
    def summary(self) -> Cost:
        cost = self.report("summary", "--json")
        if not json.loads(cost.output)["complete"]:
            raise Failure("the trace is not complete")
        return cost

    @cached_property
    def accesses(self) -> int:
        accesses = int(json.loads(self.summary.output)["accesses"])
        if not accesses:
            raise Failure("the trace holds no access")
        return accesses

    @cached_property
    def cache(self) -> Cost:
        return self.report("cache", "--json", *CACHE_LEVELS)

    @cached_property
    def cachegrind(self) -> Cachegrind:
        """Run only once: it is slow, and so hardly noisy."""
        if self is not self._rivals[0]:
            return self._rivals[0].cachegrind
        profile = self.scratch / "cachegrind"
        cost = self._run(Variant.NATIVE, {},
                         prefix=shlex.join([*CACHEGRIND, f"--cachegrind-out-file={profile}"]))
        fields = {line.split()[0]: line.split()[1:]
                  for line in profile.read_text(errors="replace").splitlines()
                  if line.startswith(("events:", "summary:"))}
        return Cachegrind(cost, dict(zip(fields["events:"], map(int, fields["summary:"]))))

    @cached_property
    def memory_profile(self) -> Optional[Cost]:
        if self is not self._rivals[0]:
            return self._rivals[0].memory_profile
        if not self.program.executable(Variant.MEMORY_PROFILE):
            return None
        settings = {"MEMPROF_OPTIONS": f"log_path='{self.scratch}/heap-profile'"}
        return best_of(self.repeat, lambda: self._run(Variant.MEMORY_PROFILE, settings))

    def _in_turns(self, key: Hashable, runs: int, run: Callable[["Subject"], Cost]) -> Cost:
        """The best of at least `runs` runs."""
        for done in range(runs):
            for subject in self._rivals:
                costs = subject._costs.setdefault(key, [])
                if len(costs) == done:
                    costs.append(run(subject))
        return best(self._costs[key])

    def _sample(self, mode: Optional[Mode], arguments: str, runs: int) -> Cost:
        """Native runs if there is no mode."""
        if mode:
            settings = mode.settings
            name = "trace" if mode is Mode.TRACE and not arguments else "discarded"
            return self._in_turns((mode, arguments), runs, lambda subject: subject._record(
                subject.scratch / name, settings(subject.scratch / name), arguments))
        first = self._rivals[0]
        native, costs = first.executable(Variant.NATIVE), first._costs.setdefault(arguments, [])
        while len(costs) < runs:
            costs.append(measure(f"{native.command} {arguments}", native.directory))
        return best(costs)

    def trace_of(self, recording: Recording) -> Path:
        if recording == Recording():
            return self.trace
        if recording not in self._traces:
            trace = self.scratch / f"recording-{len(self._traces)}"
            limit = {"MEMPROF_LIMIT": str(recording.limit)} if recording.limit else {}
            self._record(trace, {**Mode.TRACE.settings(trace), **limit}, recording.arguments)
            self._traces[recording] = trace
        return self._traces[recording]

    def _read(self, words: tuple[str, ...], recording: Recording, cores: int) -> Cost:
        command = [str(self.tools.report), *words, str(self.trace_of(recording))]
        if cores:
            command = [*on_cores(cores), *command]
            command += ["--jobs", str(cores)] if self.tools.has_jobs else []
        return measure(shlex.join(command), self.scratch)

    def _run_pinned(self, run: Pinned) -> Cost:
        trace = self.scratch / "discarded"
        settings = {**run.mode.settings(trace), "MEMPROF_SPARE_CORES": run.spare_cores}
        return self._record(trace, settings, run.arguments, run.cores)

    def _record(self, trace: Path, settings: dict[str, str], arguments: str = "",
                cores: int = 0) -> Cost:
        trace.unlink(missing_ok=True)
        prefix = shlex.join(on_cores(cores)) if cores else ""
        cost = self._run(Variant.MEMPROF, settings, arguments, prefix, directly=bool(cores))
        if "MEMPROF_OUT" in settings and not trace.exists():
            raise Failure("it left no trace: was it built with the plugin?")
        return cost

    def _run(self, variant: Variant, settings: dict[str, str], arguments: str = "",
             prefix: str = "", directly: bool = False) -> Cost:
        executable = self.executable(variant)
        cost = measure(f"{prefix} {executable.command} {arguments}", executable.directory, settings,
                       directly)
        if self.program.is_workload:
            expected = self._sample(None, arguments, 1).output
            if cost.output != expected:
                raise Failure(f"printed {cost.output!r}, but {expected!r} natively")
        return cost
