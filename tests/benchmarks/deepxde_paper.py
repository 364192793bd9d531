"""DeepXDE on the case `paper`, trained until its L²(Ω×(0,T)) error meets the target. Needs deepxde and torch."""

import argparse
import math
import os
import time

os.environ["DDE_BACKEND"] = "pytorch"

import deepxde as dde
import numpy as np
import torch
from deepxde.optimizers.config import LBFGS_options

END_TIME, DAMPING = 0.5, 2 * math.pi
ITERATIONS_BETWEEN_CHECKS = 5


def residual(points: torch.Tensor, u: torch.Tensor) -> torch.Tensor:
    u_xx, u_yy, u_tt = (dde.grad.hessian(u, points, i=axis, j=axis) for axis in range(3))
    return u_tt - u_xx - u_yy + DAMPING * dde.grad.jacobian(u, points, j=2)


def constrained(points: torch.Tensor, output: torch.Tensor) -> torch.Tensor:
    """Meets the initial and boundary data exactly. A bubble of cosines would give the solution away."""
    x, y, t = points.split(1, dim=1)
    bubble = (1 - 4 * x * x) * (1 - 4 * y * y)
    return torch.cos(math.pi * x) * torch.cos(math.pi * y) + (t / END_TIME) ** 2 * bubble * output


class Referee(dde.callbacks.Callback):
    """Stops the training at the target or the cap, and keeps its own work off the clock."""

    def __init__(self, target: float, cap: float) -> None:
        super().__init__()
        self.target, self.cap = target, cap
        self.seconds, self.error = 0.0, math.inf
        nodes, weights = (values / 2 for values in np.polynomial.legendre.leggauss(20))
        x, y, t = (axis.ravel() for axis in np.meshgrid(nodes, nodes, END_TIME * (nodes + 0.5), indexing="ij"))
        self.points = np.c_[x, y, t]
        self.weights = END_TIME * np.einsum("i,j,k", weights, weights, weights).ravel()
        amplitude = np.exp(-np.pi * t) * (np.cos(np.pi * t) + np.sin(np.pi * t))
        self.truth = amplitude * np.cos(np.pi * x) * np.cos(np.pi * y)

    def on_epoch_begin(self) -> None:
        self.start = time.perf_counter()

    def on_epoch_end(self) -> None:
        self.seconds += time.perf_counter() - self.start
        self.error = math.sqrt(self.weights @ (self.model.predict(self.points)[:, 0] - self.truth) ** 2)
        self.model.stop_training = self.error <= self.target or self.seconds >= self.cap


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--target", type=float, default=3e-4)
    parser.add_argument("--cap", type=float, default=90, help="seconds of training")
    parser.add_argument("--layers", type=int, nargs="+", default=[20, 20, 20])
    parser.add_argument("--points", type=int, default=250)
    parser.add_argument("--activation", default="silu")
    parser.add_argument("--precision", choices=["float32", "float64"], default="float32")
    options = parser.parse_args()
    dde.config.set_default_float(options.precision)
    dde.config.set_random_seed(options.seed)

    square = dde.geometry.Rectangle([-0.5, -0.5], [0.5, 0.5])
    cylinder = dde.geometry.GeometryXTime(square, dde.geometry.TimeDomain(0, END_TIME))
    # DeepXDE evaluates its test points at every check, on the clock, so they are few.
    data = dde.data.TimePDE(cylinder, residual, [], num_domain=options.points, num_test=8)
    network = dde.nn.FNN([3, *options.layers, 1], options.activation, "Glorot normal")
    centre, scale = torch.tensor([0, 0, END_TIME / 2]), torch.tensor([2, 2, 2 / END_TIME])
    network.apply_feature_transform(lambda points: (points - centre) * scale)
    network.apply_output_transform(constrained)
    model, referee = dde.Model(data, network), Referee(options.target, options.cap)

    # DeepXDE's demos start with Adam, which only costs time on this case.
    dde.optimizers.set_LBFGS_options(gtol=0, maxiter=10**6)
    # By default callbacks run every 1000 iterations, long after the target is met.
    LBFGS_options.update(iter_per_step=ITERATIONS_BETWEEN_CHECKS, fun_per_step=25 * ITERATIONS_BETWEEN_CHECKS)
    model.compile("L-BFGS", verbose=0)
    model.train(callbacks=[referee], verbose=0)
    print(f"seconds {referee.seconds:.3f} error {referee.error:.3e} iterations {model.train_state.step}")


if __name__ == "__main__":
    main()
