"""ScimBa's energy natural gradient on the case `cubic_2d`, until its H¹(0,T;L²) error meets the target.

Needs scimba and scipy. Its JAX backend works in double precision by default.
"""

import argparse
import importlib
import math
import sys
import time
from collections.abc import Callable
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from scimba_jax.domains.meshless_domains.domains_2d import Square2D
from scimba_jax.nonlinear_approximation.approximation_spaces.approximation_spaces import ApproximationSpace
from scimba_jax.nonlinear_approximation.integration.monte_carlo import DomainSampler, TensorizedSampler
from scimba_jax.nonlinear_approximation.integration.monte_carlo_time import UniformTimeSampler
from scimba_jax.nonlinear_approximation.model_class.funcparam_scalar import ParamScalarFunction
from scimba_jax.nonlinear_approximation.networks.mlp import MLP
from scimba_jax.nonlinear_approximation.numerical_solvers.projectors import Projector
from scimba_jax.physical_models.temporal_pde.wave_equations import WaveND, WaveResidual
from scimba_jax.utils.scimba_pytree import strip_weak_types

TIMES = (0.0, 1.0)
ITERATIONS_BETWEEN_CHECKS = 5


class CubicResidual(WaveResidual):
    def construct_residual(self, *variables: ParamScalarFunction) -> ParamScalarFunction:
        u = variables[0]
        return super().construct_residual(u) + u.d_t() + u**3


def centred(t: jax.Array, x: jax.Array) -> tuple[jax.Array]:
    return (jnp.concatenate([2 * t - 1, 2 * x]),)


def constrained(output: jax.Array, t: jax.Array, x: jax.Array) -> jax.Array:
    """Meets the initial and boundary data exactly."""
    bubble = (1 - 4 * x[0] ** 2) * (1 - 4 * x[1] ** 2)
    return 3 * (jnp.cos(jnp.pi * x[0]) * jnp.cos(jnp.pi * x[1]) + t * t * bubble * output)


def error_measure(peers: Path) -> Callable[[ApproximationSpace], jax.Array]:
    sys.path.insert(0, str(peers))
    spectral = importlib.import_module("spectral")
    case = spectral.Case(
        lower=[-0.5, -0.5],
        upper=[0.5, 0.5],
        end_time=TIMES[1],
        damping=lambda *_: 1,
        nonlinearity=lambda u, *_: u**3,
        displacement=lambda x, y: 3 * np.cos(np.pi * x) * np.cos(np.pi * y),
    )
    nodes, line_weights = (values / 2 for values in np.polynomial.legendre.leggauss(26))
    true_u, true_u_t = spectral.solve(case, 32, [nodes, nodes], nodes + 0.5).reshape(2, -1)
    points = np.stack(np.meshgrid(nodes + 0.5, nodes, nodes, indexing="ij"), axis=-1).reshape(-1, 3)
    weights = np.einsum("i,j,k", line_weights, line_weights, line_weights).ravel()

    def error(space: ApproximationSpace) -> jax.Array:
        field = space.create_variables()[0]
        u, u_t = (jax.vmap(f, (None, 0, 0))(space, points[:, :1], points[:, 1:]).ravel() for f in (field, field.d_t()))
        return jnp.sqrt(weights @ ((u - true_u) ** 2 + (u_t - true_u_t) ** 2))

    return jax.jit(error)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True, help="the folder with spectral.py")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--target", type=float, default=1e-3)
    parser.add_argument("--cap", type=float, default=90, help="seconds of training")
    parser.add_argument("--layers", type=int, nargs="+", default=[16, 16, 16])
    parser.add_argument("--points", type=int, default=1000, help="drawn anew at each iteration")
    parser.add_argument("--activation", default="tanh")
    options = parser.parse_args()

    square = Square2D([(-0.5, 0.5), (-0.5, 0.5)], is_main_domain=True)
    model = WaveND(square, TIMES, bc="strong", ic="strong")
    model.physical_residuals = {square.get_label(): CubicResidual(square, TIMES)}
    sampler = TensorizedSampler([UniformTimeSampler(TIMES), DomainSampler(square)], "t_x", bc=False, ic=False)
    key, network_key = jax.random.split(jax.random.PRNGKey(options.seed))
    network = MLP(3, 1, options.layers, options.activation, key=network_key)
    space = ApproximationSpace({"x": 2}, [(network, "scalar", None)], "t_x", centred, constrained)
    projector = Projector(model, space, sampler, "ENG")

    # Compiled ahead, so that the clock cannot include any compilation.
    state = strip_weak_types((space, key, projector.optimizer))
    step = projector.build_one_step_optim(options.points).lower(*state).compile()
    error_of = error_measure(options.peers)
    seconds, error, iterations = 0.0, math.inf, 0
    while error > options.target and seconds < options.cap:
        start = time.perf_counter()
        for _ in range(ITERATIONS_BETWEEN_CHECKS):
            _, *state = step(*state)
        jax.block_until_ready(state)
        seconds += time.perf_counter() - start
        iterations += ITERATIONS_BETWEEN_CHECKS
        error = float(error_of(state[0]))
    print(f"seconds {seconds:.3f} error {error:.3e} iterations {iterations}")


if __name__ == "__main__":
    main()
