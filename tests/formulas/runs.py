"""Builds a program, runs its parts, and holds what they give against the reference."""

import os
import re
import shutil
import struct
import subprocess
from collections import Counter
from pathlib import Path

from arithmetic import CODES, rounded
from generator import LONGEST_INPUT, contents, length_in, sizes_in
from terms import components

LAUNCH_RANKS = Path(__file__).resolve().parents[2] / "scripts/launch-ranks"
LONGEST_RUN_SECONDS = 300
REFUSAL = re.compile("cannot be cut to fit|streams only if each slice")
# The first look of a compare-and-exchange loop, which the exchange then checks.
HARMLESS_RACE = re.compile(r"Read-write data race.*(load volatile.*cmpxchg|cmpxchg.*load volatile)",
                           re.DOTALL)


def flattened(elements):
    return [number for element in elements for number in components(element, 1)]


def difference(variable, expected, found):
    if len(expected) != len(found):
        return f"{variable.name} has {len(found)} numbers, and not {len(expected)}"
    wrong = [place for place, (a, b) in enumerate(zip(expected, found))
             if a != b and (a == a or b == b)]
    return (f"{len(wrong)} of {len(found)} numbers of {variable.name} differ; number {wrong[0]} is "
            f"{found[wrong[0]]}, and not {expected[wrong[0]]}" if wrong else "")


class Runner:
    def __init__(self, program, folder, shim):
        self.program = program
        self.folder = folder
        self.shim = shim
        self.lines = program.lines()
        self.counts: Counter[str] = Counter()
        self.source = folder / "formulas.defg"
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        self.source.write_text("\n".join(self.lines) + "\n")

    def executable(self, options):
        return self.folder / "".join(["formulas", *options])

    def build(self, defgc, options):
        """Returns the errors."""
        command = [defgc, "build", self.source, "--verify-plan", "-o", self.executable(options)]
        flags = {**os.environ, "CXXFLAGS": os.environ.get("CXXFLAGS", "") + " -O0"}
        result = subprocess.run([*command, *options], env=flags, capture_output=True, text=True,
                                check=False)
        return f"status {result.returncode}: {result.stderr}" if result.returncode else ""

    def flags(self, case):
        """Writes the inputs, unless they are there."""
        flags = [f"--{name.lower()}={size}" for name, size in sizes_in(case).items()]
        (self.folder / case).mkdir(exist_ok=True)
        for buffer in self.program.inputs():
            if length_in(case, buffer) > LONGEST_INPUT:
                continue
            path = self.folder / case / f"{buffer.name}.raw"
            flags.append(f"--{buffer.name}={path.name}")
            if not path.exists():
                numbers = flattened(contents(buffer, case))
                path.write_bytes(struct.pack(f"{len(numbers)}{CODES[buffer.type.base]}", *numbers))
        return flags

    def launch(self, configuration, case, numbers):
        """Returns the output, and the error if the run failed."""
        command = [self.executable(configuration.flags), *self.flags(case),
                   f"--chosen={sum(1 << number for number in numbers)}"]
        for path in (self.folder / case).glob("p*.raw"):
            path.unlink()
        log = self.folder / "oclgrind.log"
        log.unlink(missing_ok=True)
        if configuration.uses_oclgrind:  # It lacks some intrinsics that its optimiser makes.
            command = ["oclgrind", "--check-api", "--data-races", "--max-errors", "1000000",
                       "--local-mem-size", "49152", "--build-options", "-cl-opt-disable",
                       "--log", log, *command]
        if configuration.ranks:
            command = [LAUNCH_RANKS, str(configuration.ranks), *command]
        try:
            result = subprocess.run(command, env=configuration.environment(self.shim), check=False,
                                    cwd=self.folder / case, capture_output=True, text=True,
                                    timeout=LONGEST_RUN_SECONDS)
        except subprocess.TimeoutExpired:
            return "", "it did not finish"
        # Oclgrind exits with 0 whatever it finds.
        for report in log.read_text().split("\n\n") if configuration.uses_oclgrind else []:
            if report.strip() and not HARMLESS_RACE.search(report):
                return result.stdout, f"Oclgrind reports: {report}"
        status = result.returncode
        return result.stdout, f"status {status}: {result.stderr}" if status else ""

    def found(self, variable, case, output):
        base = variable.type.base
        if variable.sizes:
            data = (self.folder / case / f"{variable.name}.raw").read_bytes()
            return [number for number, in struct.iter_unpack(CODES[base], data)]
        words = re.findall(rf"^{variable.name} (.*)", output, re.MULTILINE)[0].split(",")
        return [rounded(float(word), base) if variable.type.is_real else int(word)
                for word in words]

    def wrong_results(self, number, case, output):
        state = self.program.outcomes[number][case]
        self.counts["results"] += 1
        return "; ".join(filter(None, (
            difference(each, flattened(state.elements[each.name]), self.found(each, case, output))
            for each in self.program.parts[number].shown)))

    def wrong_stop(self, number, case, error):
        faults = self.program.outcomes[number][case].faults
        self.counts["stops"] += 1
        named = re.match(r"status 1: .*\.defg:(\d+): error: (.*)", error)
        if named and any(self.lines[int(named[1]) - 1].strip() == formula and kind in named[2]
                         for formula, kind in faults):
            return ""
        return f"it must stop with {sorted({kind for _, kind in faults})}, but: {error or 'it ran'}"

    def problems(self, configuration, case):
        """Yields each part that ran, with what was wrong. After one that fails, the rest run."""
        states = {number: outcomes[case] for number, outcomes in enumerate(self.program.outcomes)
                  if case in outcomes}
        waiting = [number for number, state in states.items() if not state.faults]
        while waiting:
            output, error = self.launch(configuration, case, waiting)
            started = waiting[:max(1, output.count("part "))] if error else waiting
            waiting = waiting[len(started):]
            for number in started[:-1] if error else started:
                yield number, self.wrong_results(number, case, output)
            if error and REFUSAL.search(error) and not self.program.parts[started[-1]].streams:
                self.counts["excused refusals"] += 1
            elif error:
                yield started[-1], error

    def stop_problems(self, configuration):
        """Tries each part that must stop at the first sizes where it must."""
        for number, outcomes in enumerate(self.program.outcomes):
            for case in [case for case, state in outcomes.items() if state.faults][:1]:
                _, error = self.launch(configuration, case, [number])
                yield number, case, self.wrong_stop(number, case, error)
