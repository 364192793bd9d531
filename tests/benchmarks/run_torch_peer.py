"""Runs one of the PyTorch peers unchanged. They fix their seed, and the one with L-BFGS has no time cap."""

import argparse
import runpy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from unittest.mock import patch

import torch


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--cap", type=float, default=90, help="seconds of L-BFGS")
    parser.add_argument("script", type=Path)
    parser.add_argument("arguments", nargs="*")
    options = parser.parse_args()

    class CappedLbfgs(torch.optim.LBFGS):
        seconds = 0.0

        def step(self, closure: Callable[[], torch.Tensor]) -> torch.Tensor:
            start = time.perf_counter()
            loss = super().step(closure)
            self.seconds += time.perf_counter() - start
            if self.seconds >= options.cap:
                closure.__globals__["iterations"] = 0  # The script's loop ends, and it prints its figures.
            return loss

    sys.argv = [str(options.script), *options.arguments]
    sys.path.insert(0, str(options.script.parent))
    torch.manual_seed(options.seed)
    with patch("torch.manual_seed"), patch("torch.optim.LBFGS", CappedLbfgs):
        runpy.run_path(str(options.script), run_name="__main__")


if __name__ == "__main__":
    main()
