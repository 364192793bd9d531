"""Trains a PINN for string.prm with DeepXDE's PyTorch backend, and saves it as NAME.onnx and NAME-STEP.pt."""

import argparse

import deepxde as dde
import numpy as np
import torch
from numpy.typing import NDArray


def equation(points: torch.Tensor, u: torch.Tensor) -> torch.Tensor:
    """The columns of the points are x and t."""
    u_xx: torch.Tensor = dde.grad.hessian(u, points, i=0, j=0)
    u_tt: torch.Tensor = dde.grad.hessian(u, points, i=1, j=1)
    return u_tt - u_xx + u**3


def velocity_mismatch(points: torch.Tensor, u: torch.Tensor, _: NDArray[np.float64]) -> torch.Tensor:
    u_t: torch.Tensor = dde.grad.jacobian(u, points, i=0, j=1)
    return u_t - 2 * torch.sin(torch.pi * points[:, :1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("--forget-velocity", action="store_true", help="leave out the condition on u_t at t = 0")
    arguments = parser.parse_args()
    dde.config.set_default_float("float64")
    dde.config.set_random_seed(0)

    domain = dde.geometry.GeometryXTime(dde.geometry.Interval(0, 1), dde.geometry.TimeDomain(0, 1))
    conditions = [
        dde.icbc.DirichletBC(domain, lambda _: 0, lambda _, on_boundary: on_boundary),
        dde.icbc.IC(domain, lambda points: np.sin(np.pi * points[:, :1]), lambda _, on_initial: on_initial),
    ]
    if not arguments.forget_velocity:
        conditions.append(dde.icbc.OperatorBC(domain, velocity_mismatch, lambda point, _: np.isclose(point[1], 0)))
    data = dde.data.TimePDE(domain, equation, conditions, num_domain=400, num_boundary=80, num_initial=40)
    net = dde.nn.FNN([2, 24, 24, 1], "tanh", "Glorot normal")

    model = dde.Model(data, net)
    dde.optimizers.set_LBFGS_options(maxiter=2000)
    model.compile("L-BFGS")
    model.train()

    model.save(arguments.name)
    example = torch.zeros(1, 2, dtype=torch.float64)
    torch.onnx.export(net.eval(), (example,), f"{arguments.name}.onnx", external_data=False)


if __name__ == "__main__":
    main()
