"""Writes tests/data/exported: small networks in (x, y, t) as real exporters save them, and figures.json.

The figures are ONNX Runtime's values, and derivatives by the framework's own autograd in double precision.
The tests need neither Python nor this script. To run it:

    pip install torch onnx onnxscript onnxruntime deepxde jax2onnx keras
    python tests/model_files/make_exported.py [torch] [weights] [deepxde] [jax] [keras]
"""

import json
import math
import os
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import torch
from torch import Tensor, nn

os.environ.update(DDE_BACKEND="pytorch", KERAS_BACKEND="torch", JAX_PLATFORMS="cpu")

FOLDER = Path(__file__).resolve().parent.parent / "data" / "exported"
FIGURES = FOLDER / "figures.json"
POINTS = np.random.default_rng(0).integers(1, 256, (4, 3)) / 256  # exact in single precision
Figures = dict[str, Any]


class Model(nn.Module):
    """A module with the given parts, whose forward pass is `function(self, *inputs)`."""

    def __init__(self, function: Callable[..., Tensor], **parts: nn.Module | Tensor) -> None:
        super().__init__()
        self.function = function
        for name, part in parts.items():
            if isinstance(part, nn.Module):
                self.add_module(name, part)
            else:
                self.register_parameter(name, nn.Parameter(part))

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(self, *inputs)


def layers(activation: Callable[[], nn.Module], sizes: Sequence[int] = (3, 5, 4, 1)) -> nn.Sequential:
    parts: list[nn.Module] = []
    for inputs, outputs in pairwise(sizes):
        parts += [nn.Linear(inputs, outputs), activation()]
    return nn.Sequential(*parts[:-1])


def constrained(model: Any, points: Tensor) -> Tensor:
    x, y, t = torch.split(points, 1, dim=1)
    scaled = 2 * (points - model.lower) / (model.upper - model.lower) - 1
    return torch.sin(3 * x) * torch.cos(2 * y) / (1 + t) + t**2 * x * (1 - x) * model.net(scaled)


def fourier(model: Any, points: Tensor) -> Tensor:
    phase = 2 * math.pi * points @ model.frequencies
    return model.net(torch.cat([torch.sin(phase), torch.cos(phase)], dim=-1))


def features(model: Any, points: Tensor) -> Tensor:
    phase = (points[:, :2, None] * model.frequencies).reshape(points.shape[0], -1)
    inputs = torch.cat([points, torch.ones_like(points[:, :1]), phase.sin(), phase.flip(1).cos()], dim=1)
    return model.net(inputs).squeeze(-1)


def skip(model: Any, points: Tensor) -> Tensor:
    hidden = torch.tanh(model.first(points))
    hidden = hidden + model.block(model.norm(hidden))
    return model.last(hidden)


def gated(model: Any, points: Tensor) -> Tensor:
    u, v, z = torch.tanh(model.first(points)).chunk(3, dim=1)
    return model.last((1 - z) * u + z * v).mean(dim=1, keepdim=True) * points.prod(dim=1, keepdim=True)


def radial(model: Any, points: Tensor) -> Tensor:
    distances = ((points.unsqueeze(1) - model.centres) ** 2).sum(-1)
    return model.last(torch.softmax(-distances, dim=1) + torch.atan(distances) * torch.rsqrt(1 + distances))


def adaptive(model: Any, points: Tensor) -> Tensor:
    return model.last(torch.sin(4 * model.second(torch.tanh(model.slopes * model.first(points)))))[:, 1]


def stacked(model: Any, t: Tensor, x: Tensor, y: Tensor) -> Tensor:
    return model.net(torch.stack([x.view(-1), y.view(-1), t.view(-1)]).T)


def clipped(model: Any, points: Tensor) -> Tensor:
    x, y, t = points.unbind(1)
    value = model.net(points)[:, 0]
    return torch.where(x > 0.5, value, t * y) + torch.maximum(x * x, y) + t.clamp(0.25, 0.75) * (y - 0.5).abs() ** 1.5


def torch_models() -> dict[str, nn.Module]:
    torch.manual_seed(0)
    norm = nn.BatchNorm1d(5)
    norm(torch.randn(8, 5))
    return {
        "activations": nn.Sequential(
            *(nn.Linear(3, 4), nn.SiLU(), nn.Linear(4, 4), nn.GELU(), nn.Linear(4, 4), nn.Sigmoid()),
            *(nn.Linear(4, 4), nn.Softplus(), nn.Linear(4, 1, bias=False)),
        ),
        "rare_activations": nn.Sequential(
            *(nn.Linear(3, 4), nn.Mish(), nn.Linear(4, 4), nn.GELU("tanh"), nn.Linear(4, 4), nn.Tanhshrink()),
            nn.Linear(4, 1),
        ),
        "batch_norm": nn.Sequential(nn.Linear(3, 5), norm, nn.Tanh(), nn.Dropout(0.1), nn.Linear(5, 1)),
        "constrained": Model(constrained, net=layers(nn.Tanh), lower=-torch.rand(3), upper=1 + torch.rand(3)),
        "fourier": Model(fourier, frequencies=torch.randn(3, 2), net=layers(nn.Tanh, (4, 5, 1))),
        "features": Model(features, frequencies=torch.randn(2), net=layers(nn.Tanh, (12, 5, 1))),
        "skip": Model(
            skip, first=nn.Linear(3, 4), norm=nn.LayerNorm(4), block=layers(nn.SiLU, (4, 5, 4)), last=nn.Linear(4, 1)
        ),
        "gated": Model(gated, first=nn.Linear(3, 9), last=nn.Linear(3, 2)),
        "radial": Model(radial, centres=torch.rand(4, 3), last=nn.Linear(4, 1)),
        "adaptive": Model(
            adaptive, first=nn.Linear(3, 4), slopes=1 + torch.rand(4), second=nn.Linear(4, 4), last=nn.Linear(4, 2)
        ),
        "relu": layers(nn.ReLU),
        "elu": nn.Sequential(nn.Linear(3, 5), nn.ELU(0.5), nn.Linear(5, 5), nn.LeakyReLU(0.25), nn.Linear(5, 1)),
        "clipped": Model(clipped, net=layers(nn.Tanh)),
    }


def jet_columns(value: Any, gradient: Any, hessian: Any) -> list[float]:
    """v, v_t, v_x, v_y, v_tt, v_xx, v_yy, v_xt, v_yt."""
    second = [hessian[i][j] for i, j in [(2, 2), (0, 0), (1, 1), (0, 2), (1, 2)]]
    return [float(entry) for entry in (value, gradient[2], gradient[0], gradient[1], *second)]


def torch_jets(function: Callable[[Tensor], Tensor]) -> list[list[float]]:
    def scalar(point: Tensor) -> Tensor:
        return function(point[None]).sum()

    calculus = torch.autograd.functional
    return [
        jet_columns(scalar(point).detach(), calculus.jacobian(scalar, point), calculus.hessian(scalar, point))
        for point in torch.tensor(POINTS)
    ]


def finish(name: str, jets: list[list[float]], inputs: Sequence[Any] = (POINTS,)) -> Figures:
    """Drops the exporter's notes, which hold paths of this machine, and runs the file in ONNX Runtime."""
    path = FOLDER / name
    model = onnx.load(path, load_external_data=False)
    graph = model.graph
    nodes = [*graph.node, *(node for function in model.functions for node in function.node)]
    for part in (graph, *nodes, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")
        part.ClearField("doc_string")
    path.write_bytes(model.SerializeToString())
    figures: Figures = {"jets": jets}
    try:
        session = onnxruntime.InferenceSession(path)
    except onnxruntime.capi.onnxruntime_pybind11_state.NotImplemented:
        return {name: figures}  # some operators have no kernel for doubles
    feed = {
        slot.name: values.astype(np.float64 if "double" in slot.type else np.float32)
        for slot, values in zip(session.get_inputs(), inputs, strict=True)
    }
    return {name: figures | {"runtime": session.run(None, feed)[0].ravel().tolist()}}


def export(name: str, model: nn.Module, inputs: Sequence[Any], names: Sequence[str], **options: Any) -> None:
    dtype = next(model.parameters()).dtype
    arguments = tuple(torch.tensor(values, dtype=dtype) for values in inputs)
    options.setdefault("external_data", False)
    torch.onnx.export(model, arguments, FOLDER / name, input_names=names, verbose=False, **options)


def from_torch() -> Figures:
    figures: Figures = {}
    script = {"dynamo": False, "dynamic_axes": {"points": {0: "n"}}}
    dynamo = {"dynamo": True, "dynamic_shapes": [({0: torch.export.Dim("n")},)]}
    for name, model in torch_models().items():
        model = Model(lambda self, points: self.inner(points), inner=model).eval()
        jets = torch_jets(model.double())
        variants: dict[str, dict[str, Any]] = {"script_f64": script, "dynamo_f32": dynamo}
        if name in ("features", "skip"):
            variants |= {"fixed_opset11_f32": {"dynamo": False, "opset_version": 11}, "fixed_f64": {"dynamo": True}}
        for variant, options in variants.items():
            file = f"{name}_{variant}.onnx"
            export(file, model.double() if "f64" in variant else model.float(), [POINTS], ["points"], **options)
            figures |= finish(file, jets)

    wide = layers(nn.Tanh, (3, 20, 20, 1)).double().eval()
    export("side_file_f64.onnx", wide, [POINTS], ["points"], dynamo=True, external_data=True)
    figures |= finish("side_file_f64.onnx", torch_jets(wide))

    separate = Model(stacked, net=layers(nn.Tanh)).double().eval()
    columns = [POINTS[:, [column]] for column in (2, 0, 1)]
    axes = {name: {0: "n"} for name in "txy"}
    export("named_inputs_f64.onnx", separate, columns, list(axes), dynamo=False, dynamic_axes=axes)
    figures |= finish("named_inputs_f64.onnx", torch_jets(separate.get_submodule("net")), columns)
    return figures


def weight_files() -> Figures:
    torch.manual_seed(0)
    plain = layers(nn.SiLU)
    torch.save(plain.state_dict(), FOLDER / "state_dict_silu.pt")
    torch.save(nn.Sequential(*plain, nn.SiLU()).state_dict(), FOLDER / "final_activation.pt")
    torch.save(nn.Sequential(plain[0], *plain[2:]).state_dict(), FOLDER / "uneven.pt")
    torch.save(plain.state_dict() | {"2.bias": torch.full([4], math.nan)}, FOLDER / "diverged.pt")
    torch.save(plain, FOLDER / "whole_module.pt")
    torch.save(plain.state_dict(), FOLDER / "legacy.pt", _use_new_zipfile_serialization=False)
    torch.save({"model": plain.state_dict(), "average": layers(nn.SiLU).state_dict()}, FOLDER / "two_networks.pt")
    torch.save(torch_models()["fourier"].state_dict(), FOLDER / "extra_tensor.pt")
    torch.save(
        nn.ModuleDict({"a": nn.Linear(3, 3), "b": nn.Linear(3, 3), "c": nn.Linear(3, 1)}).state_dict(),
        FOLDER / "unordered.pt",
    )
    figures = {"state_dict_silu.pt": {"jets": torch_jets(plain.double())}}

    # Layers registered out of order, a transposed weight, half precision, and an optimiser and objects beside them.
    named = Model(
        lambda self, points: self.head(self.hidden[1](self.hidden[0](self.stem(points).tanh()).tanh()).tanh()),
        head=nn.Linear(4, 1, bias=False),
        stem=nn.Linear(3, 4),
        hidden=nn.ModuleList([nn.Linear(4, 4), nn.Linear(4, 4)]),
    )
    optimizer = torch.optim.Adam(named.parameters())
    named(torch.rand(2, 3)).sum().backward()
    optimizer.step()
    state = dict(named.half().named_parameters())
    state["stem.weight"] = nn.Parameter(state["stem.weight"].T.contiguous().T)
    checkpoint = {"epoch": 2**40, "loss": np.float64(0.5), "tags": {"a"}, "optimizer": optimizer.state_dict()}
    torch.save(checkpoint | {"model": state}, FOLDER / "checkpoint_tanh.pt", pickle_protocol=4)
    return figures | {"checkpoint_tanh.pt": {"jets": torch_jets(named.double())}}


def from_deepxde() -> Figures:
    import deepxde

    torch.manual_seed(0)
    net = deepxde.nn.FNN([5, 5, 4, 1], "swish", "Glorot normal")
    net.apply_feature_transform(lambda p: torch.cat([p, torch.sin(2 * p[:, :2])], dim=1))
    net.apply_output_transform(lambda p, u: torch.sin(p[:, 0:1]) + p[:, 2:3] ** 2 * u)
    export("deepxde_f32.onnx", net.eval(), [POINTS], ["points"], dynamo=True)
    return finish("deepxde_f32.onnx", torch_jets(net.double()))


def from_jax() -> Figures:
    import jax
    import jax.numpy as jnp
    from jax2onnx import to_onnx

    random = np.random.default_rng(0)
    first, second, last = (random.normal(size=size).astype(np.float32) for size in [(3, 5), (5, 4), (4,)])

    def scalar(point: Any) -> Any:
        x, y, t = point
        hidden = jax.nn.silu(jnp.tanh(jnp.array([2 * x - 1, y, t]) @ first + 0.25) @ second)
        return jnp.sin(3 * x) + t**2 * jnp.dot(hidden, last)

    onnx.save(to_onnx(scalar, [(3,)]), FOLDER / "jax_one_point_f32.onnx")
    onnx.save(to_onnx(jax.vmap(scalar), [("n", 3)]), FOLDER / "jax_vmap_f32.onnx")
    with jax.enable_x64():
        jets = [jet_columns(scalar(p), jax.grad(scalar)(p), jax.hessian(scalar)(p)) for p in jnp.array(POINTS)]
    return finish("jax_one_point_f32.onnx", jets, [POINTS[0]]) | finish("jax_vmap_f32.onnx", jets)


def from_keras() -> Figures:
    import keras

    keras.utils.set_random_seed(0)
    dense = [keras.layers.Dense(width, "tanh" if width > 1 else None, bias_initializer="ones") for width in (5, 4, 1)]
    model = keras.Sequential([keras.Input((3,)), keras.layers.Rescaling(2.0, -1.0), *dense])
    model(POINTS)
    model.export(str(FOLDER / "keras_f32.onnx"), format="onnx")
    w = [torch.tensor(weights, dtype=torch.float64) for weights in model.get_weights()]
    jets = torch_jets(lambda p: (((2 * p - 1) @ w[0] + w[1]).tanh() @ w[2] + w[3]).tanh() @ w[4] + w[5])
    return finish("keras_f32.onnx", jets)


def main() -> None:
    sources = {
        "torch": from_torch,
        "weights": weight_files,
        "deepxde": from_deepxde,
        "jax": from_jax,
        "keras": from_keras,
    }
    for source in sys.argv[1:] or sources:
        figures = json.loads(FIGURES.read_text()) if FIGURES.exists() else {}
        figures |= {"points": POINTS.tolist()} | sources[source]()
        lines = [f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in sorted(figures.items())]
        FIGURES.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
