"""Runs wavecert and its peers on the same work, one after the other, and prints the ratios as a Markdown table."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAPER_RECIPE = [
    "Network/Hidden layers=80, 80",
    "Training/Optimizer=lbfgs",
    "Training/Constraints=soft",
    "Training/Quadrature=midpoint",
    "Training/Points per axis=25",
]
# The peer scripts fix their seed, so it is replaced on the way in.
WITH_SEED = """
import os, runpy, sys, torch
seed, set_seed = int(sys.argv[1]), torch.manual_seed
torch.manual_seed = lambda _: set_seed(seed)
sys.argv = sys.argv[2:]
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""

Figures = dict[str, float]
Side = Callable[[int], float]


def figures(*command: object) -> Figures:
    """The pairs "name value" on the last line that a command prints."""
    run = subprocess.run([str(word) for word in command], check=True, stdout=subprocess.PIPE, text=True)
    words = run.stdout.splitlines()[-1].split()
    return dict(zip(words[::2], map(float, words[1::2]), strict=True))


def seconds_to(result: Figures, key: str, target: float) -> float:
    """A side that stops short of the target has no time."""
    return result["seconds"] if result[key] <= target else float("inf")


def rows(options: argparse.Namespace, scratch: Path) -> dict[str, tuple[str, Side, Side]]:
    def ours(work: str, case: str, target: float, seed: int, *overrides: str, threads: int = 0) -> Figures:
        return figures(options.programs / "benchmark", work, case, target, threads, f"Training/Seed={seed}", *overrides)

    def reach(work: str, case: str, target: float) -> Side:
        return lambda seed: seconds_to(ours(work, case, target, seed), "error", target)

    def peer(script: str, seed: int, *arguments: object) -> Figures:
        return figures(options.torch_python, "-c", WITH_SEED, seed, options.peers / script, *arguments)

    def recipe(seed: int, threads: int) -> float:
        return ours("training", "paper", 0, seed, *PAPER_RECIPE, "Training/Iterations=100", threads=threads)[
            "ms_per_evaluation"
        ]

    def command(*arguments: object) -> float:
        start = time.perf_counter()
        words = [options.programs / "wavecert", "verify", ROOT / "params/cases/cubic_2d.prm", "-q", *arguments]
        subprocess.run([str(word) for word in words], check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    def fenics(_: int) -> float:
        result = figures(options.fenics_python, options.peers / "fenicsx_newmark.py", 8, 5, 24, 5)
        return seconds_to(result, "max_error", 1e-8)

    trained = scratch / "trained"
    return {
        "paper": (
            "`paper` to an L² error of 3e-4, against `pytorch_lbfgs.py` (s)",
            lambda seed: seconds_to(peer("pytorch_lbfgs.py", seed, *options.lbfgs.split(), 20000), "l2", 3e-4),
            reach("l2", "paper", 3e-4),
        ),
        "gradient": (
            "One loss and gradient, 2 × 80, 18750 points, against `pytorch_lbfgs.py` (ms)",
            lambda seed: peer("pytorch_lbfgs.py", seed, 25, "float64", 25)["ms_per_evaluation"],
            lambda seed: recipe(seed, 0),
        ),
        "cubic": (
            "`cubic_2d` to an H¹ error of 1e-3, against `pytorch_gauss_newton.py` (s)",
            lambda seed: seconds_to(peer("pytorch_gauss_newton.py", seed, 1e-3, 120), "h1_l2", 1e-3),
            reach("h1_l2", "cubic_2d", 1e-3),
        ),
        "reference": (
            "Reference for `cubic_2d` to 1e-8, against `fenicsx_newmark.py` (s)",
            fenics,
            reach("reference", "cubic_2d", 1e-8),
        ),
        "threads": (
            "That loss and gradient on two threads, against one (ms)",
            lambda seed: recipe(seed, 1),
            lambda seed: recipe(seed, 2),
        ),
        "gate": (
            "`verify --model` with a stored reference on `cubic_2d`, against the default `verify` (s)",
            lambda seed: command("-o", trained, "--set", f"Training/Seed={seed}"),
            lambda _: command(
                "-o", scratch / "gate", "--model", trained / "model.onnx", "--reference", trained / "reference.h5"
            ),
        ),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with the peers' scripts")
    parser.add_argument("--torch-python", default=sys.executable, help="a Python with torch and scipy")
    parser.add_argument("--fenics-python", default=sys.executable, help="a Python with dolfinx and scipy")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/release/bin")
    parser.add_argument("--lbfgs", default="10 float32", help="points per axis and precision for pytorch_lbfgs.py")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("rows", nargs="*", help="paper, gradient, cubic, reference, threads, gate; by default all")
    options = parser.parse_args()
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"

    print("| work | the other side | wavecert | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        table = rows(options, Path(scratch))
        for name in options.rows or table:
            title, other, ours = table[name]
            pairs = [(other(seed), ours(seed)) for seed in range(options.seeds)]
            slow, fast = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"| {title} | {slow:.3g} | {fast:.3g} | {slow / fast:.3g}× |", flush=True)


if __name__ == "__main__":
    main()
