"""FEniCSx on the case `cubic_3d`: Q_p elements, Newmark with a frozen Jacobian, and extrapolation in the step.

The error is the largest in u and u_t at the case's probe points. Needs conda-forge's fenics-dolfinx and scipy.
"""

import argparse
import math
import time
from pathlib import Path

import basix
import basix.ufl
import numpy as np
import scipy.sparse
import ufl
from dolfinx import fem, geometry, mesh
from mpi4py import MPI
from petsc4py import PETSc

END_TIME, DAMPING = 0.5, 2
TRUE_VALUES = np.loadtxt(
    Path(__file__).resolve().parents[1] / "data/true_values/cubic_3d.csv", delimiter=",", skiprows=1
)
PROBE_TIMES = len(np.unique(TRUE_VALUES[:, 3]))  # equally spaced, up to END_TIME
PROBE_POINTS = TRUE_VALUES[: len(TRUE_VALUES) // PROBE_TIMES, :3].copy()
HEXAHEDRON = basix.CellType.hexahedron


def lagrange(degree: int) -> basix.finite_element.FiniteElement:
    """Sum factorisation needs the tensor-product ordering, in the mesh too."""
    return basix.create_tp_element(basix.ElementFamily.P, HEXAHEDRON, degree, basix.LagrangeVariant.gll_warped)


def unit_cube(cells: int) -> mesh.Mesh:
    linear, shape = lagrange(1), (cells + 1,) * 3
    corners = np.array(list(np.ndindex(cells, cells, cells)))[:, None] + linear.points.round().astype(int)
    topology = np.ravel_multi_index(tuple(np.moveaxis(corners, -1, 0)), shape)
    domain = ufl.Mesh(basix.ufl.blocked_element(basix.ufl.wrap_element(linear), shape=(3,)))
    return mesh.create_mesh(MPI.COMM_SELF, topology, domain, np.array(list(np.ndindex(shape))) / cells)


class Discretisation:
    """The space, the compiled form and the probes' cells, none of which is timed."""

    def __init__(self, degree: int, cells: int) -> None:
        self.element, self.width, self.quadrature_degree = lagrange(degree), 1 / cells, 2 * degree + 1
        cube = unit_cube(cells)
        self.space = fem.functionspace(cube, basix.ufl.wrap_element(self.element))
        self.u = fem.Function(self.space)
        self.cubic_form = fem.form(
            self.u**3 * ufl.TestFunction(self.space) * ufl.dx(degree=self.quadrature_degree),
            form_compiler_options={"sum_factorization": True},
            jit_options={"cffi_extra_compile_args": ["-O3", "-march=native", "-ffast-math"]},
        )
        candidates = geometry.compute_collisions_points(geometry.bb_tree(cube, 3), PROBE_POINTS)
        containing = geometry.compute_colliding_cells(cube, candidates, PROBE_POINTS)
        self.probe_cells = containing.array[containing.offsets[:-1]]
        nodes = self.space.tabulate_dof_coordinates()
        self.free = np.flatnonzero(np.all((nodes > 1e-12) & (nodes < 1 - 1e-12), axis=1))
        self.displacement = 3 * np.sin(np.pi * nodes[self.free]).prod(axis=1)

    def matrices(self) -> tuple[scipy.sparse.csr_array, scipy.sparse.csr_array]:
        """The mass matrix and that of 1 − Δ, on the free nodes and with one pattern.

        All cells are alike, so one is integrated. At these degrees `assemble_matrix` would take many times as long as
        all the rest.
        """
        points, weights = basix.make_quadrature(HEXAHEDRON, self.quadrature_degree)
        values, *slopes = self.element.tabulate(1, points)[..., 0] * np.sqrt(weights)[:, None]
        mass = self.width**3 * (values.T @ values)
        stiffness = mass + self.width * sum(slope.T @ slope for slope in slopes)
        cell_nodes = self.space.dofmap.list
        gather = scipy.sparse.eye_array(len(self.u.x.array), format="csr")[cell_nodes.ravel()][:, self.free]
        blocks = scipy.sparse.kron(scipy.sparse.eye_array(len(cell_nodes)), mass + 1j * stiffness, format="csr")
        both = (gather.T.tocsr() @ blocks @ gather).sorted_indices()
        return both.real.copy(), both.imag.copy()

    def cubic_term(self, values: np.ndarray) -> np.ndarray:
        self.u.x.array[self.free] = values
        return fem.assemble_vector(self.cubic_form).array[self.free]

    def at_probes(self, values: np.ndarray) -> np.ndarray:
        self.u.x.array[self.free] = values
        return self.u.eval(PROBE_POINTS, self.probe_cells)[:, 0]


class Cholesky:
    """MUMPS's factor of the matrix with the given pattern and entries."""

    def __init__(self, pattern: scipy.sparse.csr_array, entries: np.ndarray) -> None:
        indices = (array.astype(PETSc.IntType, copy=False) for array in (pattern.indptr, pattern.indices))
        matrix = PETSc.Mat().createAIJWithArrays(pattern.shape, (*indices, entries), comm=MPI.COMM_SELF)
        matrix.setOption(PETSc.Mat.Option.SPD, True)
        self.factor = PETSc.PC().create(MPI.COMM_SELF)
        self.factor.setOperators(matrix)
        self.factor.setType("cholesky")
        self.factor.setFactorSolverType("mumps")
        self.right, self.solution = matrix.createVecs()

    def solve(self, right: np.ndarray) -> np.ndarray:
        self.right.array[:] = right
        self.factor.apply(self.right, self.solution)
        return self.solution.array.copy()


def solve(problem: Discretisation, steps: int, levels: int, deadline: float) -> np.ndarray:
    """u and u_t at the probes. No level starts after the deadline, so the result may come from fewer."""
    mass, stiffness = problem.matrices()
    u0 = problem.displacement
    a0 = -Cholesky(mass, mass.data).solve(stiffness @ u0 + problem.cubic_term(u0))

    def newmark(count: int) -> np.ndarray:
        dt = END_TIME / count
        jacobian = Cholesky(mass, (1 + DAMPING * dt / 2) * mass.data + dt**2 / 4 * stiffness.data)
        u, v, a, probed = u0, np.zeros_like(u0), a0, []
        for step in range(1, count + 1):
            u, v = u + dt * v + dt**2 / 4 * a, v + dt / 2 * a
            # The Jacobian is exact for the linear terms, so they need no update inside the iteration.
            linear = mass @ (DAMPING * v) + stiffness @ u
            for _ in range(30):
                previous, a = a, -jacobian.solve(linear + problem.cubic_term(u + dt**2 / 4 * a))
                if np.abs(a - previous).max() < 1e-4:
                    break
            u, v = u + dt**2 / 4 * a, v + dt / 2 * a
            if step * PROBE_TIMES % count == 0:
                probed.append(np.column_stack([problem.at_probes(u), problem.at_probes(v)]))
        return np.vstack(probed)

    runs = {1: newmark(steps)}
    while len(runs) < levels and time.perf_counter() < deadline:
        level = len(runs) + 1
        runs[level] = newmark(level * steps)
    return np.sum([math.prod(k * k / (k * k - j * j) for j in runs if j != k) * runs[k] for k in runs], axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--degree", type=int, default=11)
    parser.add_argument("--cells", type=int, default=2, help="along each axis")
    parser.add_argument("--steps", type=int, default=12, help="of the coarsest run")
    parser.add_argument("--levels", type=int, default=4)
    parser.add_argument("--cap", type=float, default=90, help="seconds after which no further level starts")
    options = parser.parse_args()
    if options.steps % PROBE_TIMES:
        parser.error(f"--steps must be a multiple of {PROBE_TIMES}, so that steps end at the probes' times")

    problem = Discretisation(options.degree, options.cells)
    start = time.perf_counter()
    result = solve(problem, options.steps, options.levels, start + options.cap)
    seconds = time.perf_counter() - start
    print(f"seconds {seconds:.3f} error {np.abs(result - TRUE_VALUES[:, 4:]).max():.3e}")


if __name__ == "__main__":
    main()
