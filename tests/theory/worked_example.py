"""Prints the numbers that worked_example_test.cc expects.

It shares no code with wavecert: derivatives are symbolic, and suprema come from dense grids.
Needs numpy and sympy.
"""

from itertools import combinations_with_replacement
from math import ceil, comb, e, factorial, log, log10, pi, sqrt

import numpy as np
import sympy as sp

x, y, t = sp.symbols("x y t")
ENDS = {x: 2.0, y: 1.5, t: 0.5}
GRID = {x: 8, y: 5, t: 3}
T, PERIMETER = 0.5, 7.0

a = 1 + x / 2
u = sp.cos(t) * (x * y + 1) / 4
v = 0.5 * sp.tanh(0.6 * x + 0.4 * y - 1.5 * t - 0.2) - 0.3 * sp.tanh(-0.5 * x + 0.8 * y + 0.7 * t + 0.1) + 0.4


def operator(w):
    return w.diff(t, 2) - w.diff(x, 2) - w.diff(y, 2) + a * w.diff(t) + 2 * w**3


def on_grid(w, axes):
    grids = np.meshgrid(*axes.values(), indexing="ij")
    return sp.lambdify(list(axes), w, "numpy", cse=True)(*grids) + 0 * grids[0]


def sup(w, free=(x, y, t)):
    return np.abs(on_grid(w, {s: np.linspace(0, ENDS[s], 61) for s in free})).max()


def c2_norm(w, free):
    orders = [index for n in (1, 2) for index in combinations_with_replacement(free, n)]
    return max(sup(each, free) for each in [w] + [w.diff(*index) for index in orders])


def integral(w, free):
    nodes, weights = np.polynomial.legendre.leggauss(24)
    values = on_grid(w, {s: (nodes + 1) * ENDS[s] / 2 for s in free})
    for s in reversed(free):
        values = values @ weights * ENDS[s] / 2
    return values


def midpoint(w, free):
    values = on_grid(w, {s: (np.arange(GRID[s]) + 0.5) * ENDS[s] / GRID[s] for s in free})
    return values.mean() * np.prod([ENDS[s] for s in free])


def rule_error(free):
    return np.prod([ENDS[s] for s in free]) / 24 * sum((ENDS[s] / GRID[s]) ** 2 for s in free)


def show(title, values):
    print(
        title,
        ", ".join(f'{{"{key}", {value:.6g}}}' for key, value in values.items()),
        sep="\n",
    )


error = v - u
squares = {
    "initial_velocity": [(error.diff(t).subs(t, 0) ** 2, (x, y))],
    "pde": [((operator(v) - operator(u)) ** 2, (x, y, t))],
    "initial_gradient": [((error.diff(x) ** 2 + error.diff(y) ** 2).subs(t, 0), (x, y))],
    "boundary_velocity": [
        (error.diff(t).subs(s, end) ** 2, (other, t)) for s, other in ((x, y), (y, x)) for end in (0, ENDS[s])
    ],
    "initial": [(error.subs(t, 0) ** 2, (x, y))],
}
power = {name: 0.5 if name == "boundary_velocity" else 1 for name in squares}


def gradient_sup(w):
    return sqrt(sup(w.diff(x) ** 2 + w.diff(y) ** 2))


def c1_norm(w):
    return max(sup(w), sup(w.diff(t)), gradient_sup(w))


c_pw = 2.5 / pi
k = 2 * c_pw**2
c_hat = 2 * 6 * (sup(u) ** 2 + sup(error) ** 2 / 3)
amplification = T * np.exp(T * k * (1 + c_hat + 2 * sqrt(T) / c_pw**2))


def finish(title, sizes, c1, constants):
    weights = {"boundary": 2 * sqrt(T * PERIMETER) * c1, "initial": 2 / c_pw**2}
    stems = {name: name.removesuffix("_quadrature").replace("boundary_velocity", "boundary") for name in sizes}
    terms = {name: weights.get(stems[name], 1) * size for name, size in sizes.items()}
    total = sum(terms.values())
    print(title, "log10 of the bound:", (log10(k * total) + log10(amplification)) / 2)
    show("constants", constants | {"log10_C": log10(k * total)})
    show("shares", {name: term / total for name, term in terms.items()})


finish(
    "Theorem 4.6",
    {name: sum(integral(*part) for part in parts) ** power[name] for name, parts in squares.items()},
    c1_norm(error),
    {
        "C_pw": c_pw,
        "K": k,
        "C_hat": c_hat,
        "sup_u": sup(u),
        "sup_e": sup(error),
        "error_C1": c1_norm(error),
    }
    | {"log10_amplification": log10(amplification)},
)

sums = {name: sum(midpoint(*part) for part in parts) for name, parts in squares.items()}
errors = {name: sum(rule_error(free) for _, free in parts) for name, parts in squares.items()}
c_omega, c_q, c_sigma = (
    errors["initial"] * 40,
    errors["pde"] * 120 ** (2 / 3),
    errors["boundary_velocity"] * 78,
)
show(
    "grid",
    {"C_Omega": c_omega, "C_Q": c_q, "C_Sigma": c_sigma} | {f"E_T_{n}": sqrt(s) for n, s in sums.items()},
)


def theorem_4_8(title, c, c1, constants):
    decays = [1 / 40, 120 ** (-2 / 3), 1 / 40, 78**-0.5, c_pw**2 / 2 / 40]
    sizes = {name: sums[name] ** power[name] for name in squares}
    sizes |= {f"{name}_quadrature": c[i] * decays[i] for i, name in enumerate(squares)}
    finish(title, sizes, c1, constants | {f"log10_C{i + 1}": log10(c[i]) for i in range(5)})


n1, n2, n3, n4, n5 = (max(c2_norm(*part) for part in parts) for parts in squares.values())
measured = [
    c_omega * n1,
    c_q * n2,
    c_omega * n3,
    sqrt(c_sigma * n4),
    2 * c_omega / c_pw**2 * n5,
]
theorem_4_8(
    "Theorem 4.8, measured",
    measured,
    gradient_sup(error),
    {"sup_grad_e": gradient_sup(error)},
)

# L = 2, W = 3, R = 1.5. The norms of the data are at most a few hundred, and vanish beside these.
tanh_norms = {1: 1, 2: 1, 3: 2, 4: 4.0859}
lemma = {n: 16**2 * 3 ** (2 * n) * (e**2 * n**4 * 27 * 1.5**n * s) ** (2 * n) for n, s in tanh_norms.items()}
f_norm = max(6 * (sup(u) + sup(error)) ** 2, 12 * (sup(u) + sup(error)))
stated = [
    8 * c_omega * lemma[3] ** 2,
    4 * c_q * (3 * lemma[4] + 4 * 2 * lemma[3] + f_norm * ((1 + lemma[1]) ** 2 + lemma[2])) ** 2,
    16 * c_omega * lemma[3] ** 2,
    2 * sqrt(c_sigma) * lemma[3],
    16 * c_omega / c_pw**2 * lemma[2] ** 2,
]
extra = {"F": f_norm, "solution_C1": c1_norm(u)} | {f"log10_U{n}": log10(value) for n, value in lemma.items()}
theorem_4_8("Theorem 4.8, as stated", stated, lemma[1] + c1_norm(u), extra)

# Theorem 4.1 on the same problem: k = 4, N = 10, n = 2, delta = 1, and the box [-1,3] x [-1,2] x [0,1].
# The user gives the norms 1 (L2), 3 (H2), 5 (the seminorm of order 5) and 4 (W2,inf), and the constant 1.5.
c = [
    max(
        sqrt(comb(2 + i, i) * factorial(5 - i)) / factorial(ceil((5 - i) / 3)) ** 1.5 * (3**1.5 / pi) ** (5 - i) * 5
        for i in range(n + 1)
    )
    for n in range(3)
]
beta = [8**n * 5 * 12 * 4 / 27 for n in range(3)]
lam = [2**n * 27 * 2 * log(beta[n] * 1e10) ** n for n in range(3)]
h0, h1, h2 = (c[n] * lam[n] * 10.0 ** (n - 5) for n in range(3))
c_tilde = 6 * 2**1.5 * 1.5**3 * sqrt(3**2 + (h2 * h0) ** 2 / 9)
trace = sqrt(2 * 2 * sqrt(2.5**2 + T**2) / 0.25)
bounds = {
    "pde": (1 + sqrt(2)) * h2 + 2 * h1 + c_tilde * sqrt(h2 * h0),
    "boundary": trace * h1,
    "initial": trace * h1,
}
bounds |= {
    "boundary_velocity": trace * h2,
    "initial_velocity": trace * h2,
    "initial_gradient": sqrt(2) * trace * h2,
}
named = {f"{name}{n}": each[n] for name, each in (("C", c), ("beta", beta), ("lambda", lam)) for n in range(3)}
show("Theorem 4.1", named | {"C_tilde": c_tilde, "C_trace": trace} | bounds)
print("Corollary 4.2:", sum(bounds.values()))
