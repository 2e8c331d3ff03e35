"""Times whole commands on GOM CSV files, which it writes into FOLDER once (about 5 GB): whole_job.py FOLDER"""

import argparse
import json
import math
import os
import shutil
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from made_up_parts import write_dynain, write_table, write_vtk_steps

GOM_HEAD_LINES = 5


@dataclass
class Bench:
    program: str
    against: str | None
    folder: Path
    seed: int

    @property
    def out(self) -> Path:
        """Emptied before each run."""
        return self.folder / "out"

    def run_once(self, *command: object) -> tuple[float, float]:
        """Seconds and peak MiB."""
        shutil.rmtree(self.out, ignore_errors=True)
        start = time.perf_counter()
        with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise SystemExit(f"failed: {command}")
        return time.perf_counter() - start, usage.ru_maxrss / 1024

    def time(self, title: str, *arguments: object) -> float:
        """Prints and returns the median of three runs, taken alternately with the other build's."""
        programs = [self.program, *([self.against] if self.against else [])]
        turns = [[self.run_once(program, *arguments) for program in programs] for _ in range(3)]
        seconds = [statistics.median(turn[i][0] for turn in turns) for i in range(len(programs))]
        figures = [f"{seconds[i]:.2f} s, {max(turn[i][1] for turn in turns):.0f} MiB" for i in range(len(programs))]
        share = f" ({seconds[0] / seconds[1]:.2f} of its time)" if self.against else ""
        print(f"{title}: {'; the other build '.join(figures)}{share}", flush=True)
        return seconds[0]

    def simulated(self, name: str, settings: str) -> Path:
        tests = self.folder / f"{name}-{self.seed}"
        if not tests.exists():
            command = [self.program, "simulate", "-q", "-o", str(tests), "--seed", str(self.seed)]
            subprocess.run([*command, *settings.split()], check=True)
        return tests

    def csv_campaign(self) -> Path:
        return self.simulated("campaign", "--widths 50,80,100,120,245 --spacing 0.54 --stages 160 --format gom")


def write_strip(folder: Path, stages: int, points: int) -> Path:
    """A strip in plane strain that necks over the last quarter of its stages, with points 0.5 mm apart."""
    if folder.exists():
        return folder
    folder.mkdir(parents=True)
    rows = round(math.sqrt(points / 2))
    xs = [0.5 * (column - rows) for column in range(points // rows)]
    tails = [f";{0.5 * row:.5f};0.00000" for row in range(rows)]
    for stage in range(stages):
        late = max(80 * stage / (stages - 1) - 60, 0)
        even, band = (
            math.exp(0.32 * stage / (stages - 1) - 0.004 * late),
            math.expm1(0.004 * late + 0.0005 * late**2),
        )
        lines = [
            f"# Units: length:mm\n# Stage: S\nstage;index;relative_time\nS;{stage};{stage / 20}\n# Name : Strip"
        ]
        lines.append("id;x;y;z;displacement_x;displacement_y;displacement_z")
        for column, x in enumerate(xs):
            now = even * (x + 1.15 * band * math.erf(x / 1.3))
            place, shift = f";{now:.5f}", f";{now - x:.5f};0.00000;0.00000"
            lines += [f"{column * rows + row}{place}{tail}{shift}" for row, tail in enumerate(tails)]
        (folder / f"{stage}.csv").write_text("\n".join(lines))
    return folder


def campaign(bench: Bench) -> None:
    tests, quietly = bench.csv_campaign(), ("-q", "--device", "cpu")
    bench.time("flc, 15 specimens", "flc", tests, "-o", bench.out, *quietly)
    bench.time("onset, one of them", "onset", tests / "S100-1", "-o", bench.out, *quietly)
    for kind in ("png", "npy"):
        bench.time(f"its masks as {kind}", "export", tests / "S100-1", "--format", kind, "-o", bench.out, *quietly)


def threads(bench: Bench) -> None:
    """Many turns, since the cores of a virtual machine change their speed from second to second."""
    onset = (bench.program, "onset", bench.csv_campaign() / "S100-1", "-o", bench.out, "-q", "--threads")
    counts = sorted({1, len(os.sched_getaffinity(0))})
    turns = [[bench.run_once(*onset, count)[0] for count in counts] for _ in range(51)]
    for i, count in enumerate(counts):
        seconds, gains = statistics.median(turn[i] for turn in turns), [turn[0] / turn[i] for turn in turns]
        low, middle, high = statistics.quantiles(gains)
        print(f"onset, {count} threads: {seconds:.3f} s, gain {middle:.2f} (quartiles {low:.2f}, {high:.2f})")


def stages(bench: Bench) -> None:
    tiny = bench.simulated(
        "tiny", "--widths 30,100 --repeats 2 --mesh 1.5 --spacing 1 --frame-rate 5 --stages 45 --raters 3"
    )
    bench.time(
        "stages crossval --quick, 4 tiny specimens", "stages", "crossval", tiny, "--quick", "-q", "-o", bench.out
    )
    tests = bench.simulated("labelled", "--sheet DP800 --widths 50,60,110,125,245 --raters 5 --mesh 1")
    bench.time("stages label, 15 native specimens", "stages", "label", tests, "-q", "-o", bench.out / "label.html")


def reading(bench: Bench) -> None:
    # Only here, since each program's peak memory would start at this script's.
    import pandas

    specimen = write_strip(bench.folder / "100x50000", 100, 50_000)
    files = list(specimen.iterdir())
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        for file in files:
            pandas.read_csv(file, sep=";", skiprows=GOM_HEAD_LINES)
        seconds.append(time.perf_counter() - start)
    print(f"pandas.read_csv: {megabytes / statistics.median(seconds):.0f} MB/s")
    command = [
        str(Path(bench.program).parent / "bench/benchmarks"),
        "--benchmark_filter=reading",
        "--benchmark_format=json",
        "--benchmark_repetitions=3",
    ]
    output = subprocess.run(
        command, env=os.environ | {"NECKLINE_BENCH_FOLDER": str(specimen)}, check=True, capture_output=True
    )
    for row in json.loads(output.stdout)["benchmarks"]:
        if row["name"].endswith("median"):
            print(f"our reader, {row['name'].split('/')[1]} threads: {row['bytes_per_second'] / 1e6:.0f} MB/s")
    for threads in sorted({1, len(os.sched_getaffinity(0))}):
        rate = megabytes / bench.time(f"inspect, {threads} threads", "inspect", specimen, "--threads", threads)
        print(f"inspect, which also computes the strains and finds the crack: {rate:.0f} MB/s")


def scaling(bench: Bench) -> None:
    for count, points in ((100, 5_000), (100, 50_000), (1000, 50_000)):
        specimen = write_strip(bench.folder / f"{count}x{points}", count, points)
        flags = ("--thickness", 1, "-q", "--device", "cpu")
        bench.time(f"onset, {count} stages of {points} points", "onset", specimen, "-o", bench.out, *flags)


def part(bench: Bench) -> None:
    """Made-up parts. Each has marginal places, and none that is over the limit."""
    bench.folder.mkdir(parents=True, exist_ok=True)
    curve = bench.folder / "curve.csv"
    curve.write_text("minor (true),major (true)\n-0.2,0.45\n0,0.25\n0.1,0.3\n0.3,0.35\n")

    def time_check(title: str, source: Path) -> None:
        bench.time(f"check, {title}", "check", source, "--curve", curve, "-q", "-o", bench.out)
        print(f"its page: {(bench.out / 'check.html').stat().st_size / 1e6:.2f} MB")

    time_check("a table of a million points", write_table(bench.folder / "part.csv", 1000))
    bench.against = None
    time_check("a table of 900 points", write_table(bench.folder / "small.csv", 30))
    time_check("a dynain file of a million elements", write_dynain(bench.folder / "dynain", 1000))
    for steps in (2, 20):
        time_check(
            f"a table of a million points at {steps} times", write_table(bench.folder / f"{steps}.csv", 1000, steps)
        )
    for steps in (3, 30):
        time_check(
            f"{steps} VTK files of 250,000 elements", write_vtk_steps(bench.folder / f"vtk-{steps}", 500, steps)
        )


def main() -> None:
    jobs = {job.__name__: job for job in (campaign, threads, stages, reading, scaling, part)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--program", default="build/neckline")
    parser.add_argument("--against", help="another build's program, to run alternately")
    parser.add_argument("--seed", type=int, default=1, help="of the simulated campaigns")
    parser.add_argument("--only", choices=jobs)
    options = parser.parse_args()
    bench = Bench(options.program, options.against, options.folder, options.seed)
    for name in [options.only] if options.only else jobs:
        jobs[name](bench)


if __name__ == "__main__":
    main()
