"""Compares the full-size network with PyTorch, its layers with float64, and PCA with scikit-learn.

Usage: compare.py ORACLE_PROBE [VGG16.safetensors]
With the second file, both sides start the encoder from its ImageNet weights, each by its own import.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from sklearn.decomposition import PCA

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))
from neckline.torch import SIDE, SiameseUNet

PAIRS = 2
LEARNING_RATE = 1e-3
WARM_STEPS = 2
TOLERANCE = 1e-4
TOLERANCE_AFTER_FLIP = 1e-3
outcomes = []


def check(name, got, wanted, tolerance=TOLERANCE):
    got, wanted = torch.as_tensor(got).double(), torch.as_tensor(wanted).detach().double()
    error = ((got.reshape(wanted.shape) - wanted).norm() / wanted.norm()).item()
    outcomes.append(error <= tolerance)  # False for NaN
    print(f"{'ok  ' if outcomes[-1] else 'FAIL'} {name:40} {error:.1e}")


def probe(kind, tensors, metadata):
    with tempfile.TemporaryDirectory() as folder:
        tensors = {name: tensor.detach().float().contiguous() for name, tensor in tensors.items()}
        save_file(tensors, f"{folder}/in", {key: str(value) for key, value in metadata.items()})
        subprocess.run([sys.argv[1], kind, f"{folder}/in", f"{folder}/out"], check=True)
        return {name: tensor.clone() for name, tensor in load_file(f"{folder}/out").items()}


def our_layout(tensor):
    return tensor.permute(2, 3, 1, 0) if tensor.dim() == 4 else tensor


def random_batch():
    images = torch.rand(2 * PAIRS, 3, SIDE, SIDE)
    masks = torch.zeros(PAIRS, SIDE, SIDE)
    masks[0, 20:50, 30:36] = 1
    images[0] += 2 * masks[0]
    return images, (torch.arange(PAIRS) % 2 == 0).float(), masks


def compare_network():
    torch.manual_seed(1)
    network = SiameseUNet()
    parameters = dict(network.named_parameters())
    for parameter in parameters.values():
        if parameter.dim() > 1:
            torch.nn.init.kaiming_normal_(parameter)
    # Adam's first step is just the gradient's sign, so compare a later one. A rate of 0 fills the moments alone.
    adam = torch.optim.Adam(parameters.values(), lr=0)
    for _ in range(WARM_STEPS):
        network.pair_loss(*random_batch()).backward()
        adam.step()
        adam.zero_grad()
    adam.param_groups[0]["lr"] = LEARNING_RATE

    images, unlike, masks = random_batch()
    state = {"images": images.permute(0, 2, 3, 1), "unlike": unlike, "masks": masks}
    for name, parameter in parameters.items():
        state[name] = our_layout(parameter)
        state[f"mean.{name}"] = our_layout(adam.state[parameter]["exp_avg"])
        state[f"variance.{name}"] = our_layout(adam.state[parameter]["exp_avg_sq"])
    vgg16 = {"vgg16": sys.argv[2]} if len(sys.argv) > 2 else {}
    ours = probe("network", state, {"pairs": PAIRS, "steps": WARM_STEPS, "learning_rate": LEARNING_RATE} | vgg16)
    if vgg16:
        with safe_open(vgg16["vgg16"], "pt") as stored:
            for layer, conv in zip((0, 2, 5, 7, 10, 12, 14), network.encoder.values(), strict=False):
                conv.load_state_dict(
                    {part: stored.get_tensor(f"features.{layer}.{part}") for part in ("weight", "bias")}
                )

    network.eval()
    embedding, skips = network.encode(images)
    check("embedding", ours["embedding"], embedding)
    check("probability", ours["probability"], network.decode(embedding, skips).softmax(1).permute(0, 2, 3, 1))
    loss = network.pair_loss(images, unlike, masks, ours["dropout"])
    check("loss", ours["loss"], loss)
    loss.backward()
    for name, parameter in parameters.items():
        # A ReLU or pooling tie that rounds the other way changes the gradient of every layer before it. The last
        # layer has none after it.
        tolerance = TOLERANCE if name.startswith("decoder.conv1_1") else TOLERANCE_AFTER_FLIP
        check(f"gradient {name}", ours[f"gradient.{name}"], our_layout(parameter.grad), tolerance)
        # Adam steps from the same state on both sides, gradient included.
        our_layout(parameter.grad).copy_(ours[f"gradient.{name}"])
    before = {name: parameter.detach().clone() for name, parameter in parameters.items()}
    adam.step()
    for name, parameter in parameters.items():
        # The change, since the weights themselves would agree whatever the step was.
        check(
            f"Adam step {name}",
            ours[f"stepped.{name}"] - our_layout(before[name]),
            our_layout(parameter - before[name]),
        )


def compare_layers():
    """Each shape of layer on its own, at a batch of 32, against float64."""
    layers = {}
    for name, layer in SiameseUNet().named_modules():
        if hasattr(layer, "weight"):
            side = SIDE >> (int(name[-3]) - 1) if layer.weight.dim() == 4 else 0
            layers[side, *layer.weight.shape[:2]] = layer.double()
    for (side, outputs, inputs), layer in layers.items():
        x = torch.randn(32, inputs, *[side] * (2 if side else 0)).relu().double().requires_grad_()
        y = layer(x)
        dy = torch.randn(y.shape).double()
        y.backward(dy)
        given = {"x": x.movedim(1, -1), "weight": our_layout(layer.weight), "bias": layer.bias}
        sizes = {"items": 32, "side": side, "inputs": inputs, "outputs": outputs}
        ours = probe("layer", given | {"dy": dy.movedim(1, -1)}, sizes)
        wanted = {
            "y": y.movedim(1, -1),
            "x": x.grad.movedim(1, -1),
            "weight": our_layout(layer.weight.grad),
            "bias": layer.bias.grad,
        }
        for name, values in wanted.items():
            check(f"float64 {inputs} to {outputs}, side {side}: {name}", ours[name], values)


def compare_pca():
    rows, columns, kept = 500, 64, 8
    random = np.random.default_rng(1)
    data = (random.normal(size=(rows, columns)) * 0.8 ** np.arange(columns)) @ random.normal(
        size=(columns, columns)
    ) + 3
    data = data.astype(np.float32).astype(np.float64)
    ours = probe("pca", {"data": torch.from_numpy(data)}, {"rows": rows, "columns": columns, "kept": kept})
    theirs = PCA(kept, svd_solver="full").fit(data)
    check("PCA components", ours["components"][:kept], theirs.components_, 1e-6)
    check("PCA explained variance", ours["explained"][0, :kept], theirs.explained_variance_ratio_, 1e-6)
    check("PCA projection", ours["projected"], theirs.transform(data), 1e-6)
    check("PCA components for 95 %", ours["count_for_95"], PCA(0.95, svd_solver="full").fit(data).n_components_, 0)


if __name__ == "__main__":
    compare_network()
    compare_layers()
    compare_pca()
    print(f"oracles: {sum(outcomes)} passed, {outcomes.count(False)} failed")
    sys.exit(0 if all(outcomes) else 1)
