"""Runs wavecert and its peers on the same work, one after the other, and prints the ratios as a Markdown table."""

import argparse
import math
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
PAPER_RECIPE = [
    "Network/Hidden layers=80, 80",
    "Training/Optimizer=lbfgs",
    "Training/Constraints=soft",
    "Training/Quadrature=midpoint",
    "Training/Points per axis=25",
]
LARGE_BOX = ["Reference/Degree=8", "Reference/Cells=8", "Reference/Time steps=16", "Reference/Extrapolation levels=4"]
# One rank solves a box by another algorithm than two do, so ranks are compared on a disc.
LARGE_DISC = ["Reference/Degree=6", "Reference/Cells=16", "Reference/Time steps=16", "Reference/Extrapolation levels=3"]


class Timing(NamedTuple):
    value: float
    error_if_short: float | None = None
    """Set if the run stopped short of its target. The value is then a lower bound."""


class Row(NamedTuple):
    title: str
    other: Callable[[int], Timing]
    ours: Callable[[int], Timing]


Figures = dict[str, float]


def output(*command: object) -> str:
    words = [str(word) for word in command]
    run = subprocess.run(words, capture_output=True, text=True)
    if run.returncode:
        sys.exit(f"{run.stdout}{run.stderr}exit status {run.returncode}: {shlex.join(words)}")
    return run.stdout


def figures(*command: object) -> Figures:
    """The pairs "name value" on the last line that a command prints."""
    words = output(*command).splitlines()[-1].split()
    return dict(zip(words[::2], map(float, words[1::2]), strict=True))


def time_to(target: float, result: Figures, error: str = "error") -> Timing:
    return Timing(result["seconds"], None if result[error] <= target else result[error])


def median(runs: list[Timing]) -> Timing:
    """It is a lower bound if it could change had the runs that stopped short gone on."""
    least = statistics.median(run.value for run in runs)
    most = statistics.median(run.value if run.error_if_short is None else math.inf for run in runs)
    errors = [run.error_if_short for run in runs if run.error_if_short is not None]
    return Timing(least, statistics.median(errors) if most > least else None)


def rounded(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def time_text(timing: Timing) -> str:
    if timing.error_if_short is None:
        return rounded(timing.value)
    return f"> {rounded(timing.value)} (error {timing.error_if_short:.2e})"


def ratio_text(other: Timing, ours: Timing) -> str:
    if ours.error_if_short is not None:
        return "target missed"
    return f"{'' if other.error_if_short is None else '> '}{rounded(other.value / ours.value)}×"


def rows(options: argparse.Namespace, scratch: Path) -> dict[str, Row]:
    benchmark = options.programs / "benchmark"

    def reach(work: str, case: str, target: float) -> Callable[[int], Timing]:
        return lambda seed: time_to(target, figures(benchmark, work, case, target, 0, f"Training/Seed={seed}"))

    def recipe(seed: int, threads: int) -> Timing:
        settings = [*PAPER_RECIPE, "Training/Iterations=100", f"Training/Seed={seed}"]
        return Timing(figures(benchmark, "training", "paper", 0, threads, *settings)["ms_per_evaluation"])

    def box(threads: int) -> Timing:
        return Timing(figures(benchmark, "solving", "cubic_3d", 0, threads, *LARGE_BOX)["seconds"])

    def disc(ranks: int) -> Timing:
        return Timing(figures(options.mpirun, "-n", ranks, benchmark, "solving", "disc", 0, 1, *LARGE_DISC)["seconds"])

    def verify(*arguments: object) -> Timing:
        start = time.perf_counter()
        output(options.programs / "wavecert", "verify", ROOT / "params/cases/cubic_2d.prm", "-q", *arguments)
        return Timing(time.perf_counter() - start)

    def trainer(script: str, seed: int, *arguments: object) -> Figures:
        return figures(options.torch_python, HERE / script, "--seed", seed, "--cap", options.cap, *arguments)

    def torch_peer(script: str, seed: int, *arguments: object) -> Figures:
        return trainer("run_torch_peer.py", seed, options.peers / script, *arguments)

    def fenics(script: Path, *arguments: object) -> Figures:
        return figures(options.fenics_python, script, *arguments)

    def gate(seed: int) -> Timing:
        trained = scratch / f"trained-{seed}"
        stored = ["--model", trained / "model.onnx", "--reference", trained / "reference.h5"]
        return verify("-o", scratch / f"gate-{seed}", *stored)

    return {
        "paper": Row(
            "`paper` to an L² error of 3e-4, against `pytorch_lbfgs.py` (s)",
            lambda seed: time_to(3e-4, torch_peer("pytorch_lbfgs.py", seed, *options.lbfgs.split(), 10**6), "l2"),
            reach("l2", "paper", 3e-4),
        ),
        "deepxde": Row(
            "`paper` to an L² error of 3e-4, against DeepXDE (s)",
            lambda seed: time_to(3e-4, trainer("deepxde_paper.py", seed, "--target", 3e-4)),
            reach("l2", "paper", 3e-4),
        ),
        "gradient": Row(
            "One loss and gradient, 2 × 80, 18750 points, against `pytorch_lbfgs.py` (ms)",
            lambda seed: Timing(torch_peer("pytorch_lbfgs.py", seed, 25, "float64", 25)["ms_per_evaluation"]),
            lambda seed: recipe(seed, 0),
        ),
        "cubic": Row(
            "`cubic_2d` to an H¹ error of 1e-3, against `pytorch_gauss_newton.py` (s)",
            lambda seed: time_to(1e-3, torch_peer("pytorch_gauss_newton.py", seed, 1e-3, options.cap), "h1_l2"),
            reach("h1_l2", "cubic_2d", 1e-3),
        ),
        "scimba": Row(
            "`cubic_2d` to an H¹ error of 1e-3, against ScimBa (s)",
            lambda seed: time_to(1e-3, trainer("scimba_cubic_2d.py", seed, "--target", 1e-3, "--peers", options.peers)),
            reach("h1_l2", "cubic_2d", 1e-3),
        ),
        "reference": Row(
            "Reference for `cubic_2d` to 1e-8, against `fenicsx_newmark.py` (s)",
            lambda _: time_to(1e-8, fenics(options.peers / "fenicsx_newmark.py", 8, 5, 24, 5), "max_error"),
            reach("reference", "cubic_2d", 1e-8),
        ),
        "reference_3d": Row(
            "Reference for `cubic_3d` to 1e-7, against FEniCSx (s)",
            lambda _: time_to(1e-7, fenics(HERE / "fenicsx_cubic_3d.py", "--cap", options.cap)),
            reach("reference", "cubic_3d", 1e-7),
        ),
        "threads": Row(
            "One loss and gradient, 2 × 80, 18750 points, on two threads, against one (ms)",
            lambda seed: recipe(seed, 1),
            lambda seed: recipe(seed, 2),
        ),
        "reference_threads": Row(
            "Large reference for `cubic_3d` on two threads, against one (s)", lambda _: box(1), lambda _: box(2)
        ),
        "reference_ranks": Row(
            "Large reference for `disc` on two MPI ranks, against one (s)", lambda _: disc(1), lambda _: disc(2)
        ),
        "gate": Row(
            "`verify --model` with a stored reference on `cubic_2d`, against the default `verify` (s)",
            lambda seed: verify("-o", scratch / f"trained-{seed}", "--set", f"Training/Seed={seed}"),
            gate,
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with the peers' scripts")
    parser.add_argument("--torch-python", default=sys.executable, help="a Python with torch, scipy, deepxde and scimba")
    parser.add_argument("--fenics-python", default=sys.executable, help="a Python with dolfinx and scipy")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/release/bin")
    parser.add_argument("--mpirun", default="mpirun", help="the launcher of the MPI that wavecert links")
    parser.add_argument("--lbfgs", default="7 float32", help="points per axis and precision for pytorch_lbfgs.py")
    parser.add_argument("--cap", type=float, default=90, help="seconds after which a peer stops short of its target")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("rows", nargs="*", help="by default all; an unknown name lists them")
    options = parser.parse_args()
    if options.seeds < 1:
        parser.error("--seeds must be at least 1")
    # Open MPI refuses root, the usual user in a container.
    os.environ.update(PYTHONDONTWRITEBYTECODE="1", OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")

    with tempfile.TemporaryDirectory() as scratch:
        table = rows(options, Path(scratch))
        if unknown := set(options.rows) - set(table):
            parser.error(f"no row {', '.join(sorted(unknown))}; the rows are {', '.join(table)}")
        print("| work | the other side | wavecert | ratio |\n|---|---|---|---|", flush=True)
        for name in options.rows or table:
            row, pairs = table[name], []
            for seed in range(options.seeds):
                other, ours = row.other(seed), row.ours(seed)
                print(f"{name}, seed {seed}: {time_text(other)} against {time_text(ours)}", file=sys.stderr)
                pairs.append((other, ours))
            other, ours = (median(list(runs)) for runs in zip(*pairs, strict=True))
            print(f"| {row.title} | {time_text(other)} | {time_text(ours)} | {ratio_text(other, ours)} |", flush=True)


if __name__ == "__main__":
    main()
