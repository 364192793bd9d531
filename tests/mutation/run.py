#!/usr/bin/env python3
"""Breaks the numerics on purpose, one term at a time, and checks that a test fails each time.

The libraries are built once, from a copy in which each term has a factor that an environment variable switches on.
The test programs of `./dev test` then run against those libraries.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
COPY = ROOT / "build/mutation"


class Fault(NamedTuple):
    """Multiplies what follows the @ in `code` by `factor`. The first of `tests` that fails is reported."""

    name: str
    file: str
    code: str
    factor: float
    tests: str


NEWTON, NEWMARK = "fem/source/equation/wave_system.cc", "fem/source/time/newmark.cc"
LOSS, RULES = "pinn/source/training/loss.cc", "params/source/geometry/quadrature.cc"
GRONWALL, THEOREMS = "compare/source/theory/gronwall.cc", "compare/source/theory/theorems.cc"
GROWTH, SAMPLER = "compare/source/energy/growth.cc", "compare/source/energy/sampler.cc"
NORMS, JUDGEMENT = "compare/source/norms/", "compare/source/verdict/judgement.cc"
TERMS = "bounds:Terms.* bounds"
FAULTS = [
    Fault("sign of f_u in Newton's Jacobian", NEWTON, "slope = @weight * mass[k]", -1, "fem"),
    Fault("Newmark's velocity weight", NEWMARK, "v[k] += @step / 2 * a[k]", 1.001, "fem"),
    Fault("sign of f_u in the network's Jacobian", LOSS, "result.slopes += @part(", -1, "pinn"),
    Fault("f in the loss", LOSS, "result.residuals += @part(", 0, "pinn"),
    Fault("weight of the midpoint rule", RULES, "Array::Constant(count, @step)", 1.01, "params theory"),
    Fault("weight of the Gauss rule", RULES, "@half * rule.weights", 1.01, "params"),
    Fault("velocity in the error", NORMS + "error.cc", "std::sqrt(total[0] + @total[1])", 0, "compare"),
    Fault("damping in the residual", NORMS + "residuals.cc", "+ @data.col(1) * jets.time", 0, "compare"),
    Fault("uncertainty in the enclosure", JUDGEMENT, "margin = @results.uncertainty->value", 0, "compare"),
    Fault("4.6: equation and initial velocity", GRONWALL, "weights[pde] = @1", 0, "theory"),
    Fault("4.6: initial gradient", GRONWALL, "weights[initial_gradient] = @", 0, "theory"),
    Fault("4.6: initial value", GRONWALL, "weights[initial] = @", 0, "theory"),
    Fault("4.6: boundary velocity", GRONWALL, "weights[boundary_velocity] = @", 0, "theory"),
    Fault("4.6: boundary flux", GRONWALL, "weights[boundary_flux] = @", 0, "theory"),
    Fault("4.6: nonlinearity in the exponent", GRONWALL, "(1 + @c_hat_ +", 0, "theory"),
    Fault("4.8: quadrature remainder", THEOREMS, "constant = @rules_[residual].constant", 0, "theory"),
    Fault("4.8: training loss", THEOREMS, "Magnitude(@sums_[residual])", 0, "theory"),
    Fault("4.8 as stated: f", "compare/source/theory/stated_norms.cc", "@nonlinearity * ((1 +", 0, "theory"),
    Fault("energy: residual", GROWTH, "upper_hypot(@step.residual,", 0, TERMS),
    Fault("energy: rate of the flux gap", GROWTH, " @step.gap_rate)", 0, TERMS),
    Fault("energy: flux gap", GROWTH, "coupling * @step.gap", 0, TERMS),
    Fault("energy: initial energy", GROWTH, "upper_hypot(@history.initial_energy", 0, TERMS),
    Fault("energy: initial value", GROWTH, "drift = @history.initial_value", 0, TERMS),
    Fault("energy: linear growth", GROWTH, "coupling = Interval(@slope)", 0, TERMS),
    Fault("energy: nonlinear growth", GROWTH, "(Interval(@coefficient) * constants.moment", 0, TERMS),
    Fault("energy: explicit part", GROWTH, "Interval(@step.distance)", 0, TERMS),
    Fault("energy: f in the residual", SAMPLER, "+ friction + @pointwise.col(0)", 0, TERMS),
]


def build_faulty_libraries() -> None:
    shutil.rmtree(COPY, ignore_errors=True)
    for folder in ("cmake", "params", "fem", "pinn", "compare", "cli"):
        shutil.copytree(ROOT / folder, COPY / folder)
    shutil.copy(ROOT / "CMakeLists.txt", COPY)
    for number, fault in enumerate(FAULTS):
        text, code = (COPY / fault.file).read_text(), fault.code.replace("@", "")
        if text.count(code) != 1:
            sys.exit(f"{fault.file} must hold `{code}` once. Update the fault '{fault.name}'.")
        switch = f'[] {{ static const double by = std::getenv("FAULT_{number}") ? {fault.factor} : 1; return by; }}()'
        (COPY / fault.file).write_text(text.replace(code, fault.code.replace("@", switch + " * ")))
    subprocess.run(["cmake", "-S", COPY, "-B", COPY / "build", "-GNinja", "-DWAVECERT_BUILD_TESTS=OFF"], check=True)
    subprocess.run(
        ["cmake", "--build", COPY / "build", "-j", str(os.cpu_count()), "-t", "wavecert_compare"], check=True
    )


def failing_test(tests: str, switches: dict[str, str]) -> str | None:
    for program, _, pattern in (each.partition(":") for each in tests.split()):
        run = subprocess.run(
            [ROOT / f"build/release/bin/test_{program}", "--gtest_fail_fast", f"--gtest_filter={pattern or '*'}"],
            env=os.environ | switches | {"LD_LIBRARY_PATH": str(COPY / "build/lib")},
            capture_output=True,
            text=True,
            check=False,
        )
        if run.returncode != 0:
            failed = re.search(r"\[  FAILED  \] ([\w./]+)", run.stdout)
            return failed[1] if failed else f"test_{program} crashed"
    return None


def main() -> None:
    subprocess.run([ROOT / "dev", "build", "all"], check=True)
    build_faulty_libraries()
    # The test that a fault fails must pass without it.
    missed = 0
    for number, fault in enumerate(FAULTS):
        test = failing_test(fault.tests, {f"FAULT_{number}": "on"})
        programs = {each.partition(":")[0] for each in fault.tests.split()}
        is_caught = test is not None and not failing_test(" ".join(f"{each}:{test}" for each in programs), {})
        missed += not is_caught
        print(f"{fault.name:42} {test if is_caught else 'NOT CAUGHT'}", flush=True)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
