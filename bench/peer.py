"""Times one peer on the case that `neckline bench --save` wrote, and prints JSON like `neckline bench --json`."""

import argparse
import json
import resource
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
from neckline.torch import SiameseUNet, load_weights

SINGLES = 8
# Relative L2 error of the neck's probability, against ours at the same precision.
TOLERANCE = {"fp32": 1e-4, "tf32": 5e-2, "bf16": 3e-1}

Infer = Callable[[Tensor], Tensor]


def median_seconds(work: Callable[[], object], rounds: int) -> float:
    work()
    work()
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def at_precision(options: argparse.Namespace) -> AbstractContextManager[object]:
    context: AbstractContextManager[object]
    context = torch.autocast(options.device, torch.bfloat16, enabled=options.precision == "bf16")
    return context


class Segmenter(torch.nn.Module):
    """Inference as one module, for the tools that need one: from [n, 72, 72, 3] to probabilities [n, 72, 72, 2]."""

    def __init__(self, network: SiameseUNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> Tensor:
        logits = self.network.decode(*self.network.encode(images.permute(0, 3, 1, 2)))
        return logits.softmax(1).permute(0, 2, 3, 1)


def as_onnx(network: SiameseUNet, images: Tensor, options: argparse.Namespace) -> str:
    """With a fixed batch size, for which both runtimes optimise best."""
    file = options.case.with_name(f"batch{len(images)}.onnx")
    if not file.exists():
        warnings.simplefilter("ignore", DeprecationWarning)  # The newer exporter needs two more packages.
        torch.onnx.export(Segmenter(network).eval(), (images,), file, input_names=["images"], dynamo=False)
    return str(file)


def runner(network: SiameseUNet, images: Tensor, options: argparse.Namespace) -> Infer:
    if options.peer == "onnxruntime":
        import onnxruntime

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = options.threads
        session = onnxruntime.InferenceSession(as_onnx(network, images, options), settings)
        return lambda x: torch.from_numpy(session.run(None, {"images": x.numpy()})[0])
    if options.peer == "openvino":
        import openvino

        # Left alone, it would compute in bfloat16 where the processor can.
        hints = {"INFERENCE_PRECISION_HINT": "f32", "PERFORMANCE_HINT": "LATENCY"}
        hints["INFERENCE_NUM_THREADS"] = str(options.threads)
        model = openvino.Core().compile_model(as_onnx(network, images, options), "CPU", hints)
        return lambda x: torch.from_numpy(model(x.numpy(), share_outputs=True)[0])

    segmenter = Segmenter(network).eval()
    compiled = torch.compile(segmenter, mode="reduce-overhead") if options.peer == "torch.compile" else segmenter

    def infer(x: Tensor) -> Tensor:
        with torch.no_grad(), at_precision(options):
            return compiled(x).cpu()

    return infer


def time_inference(network: SiameseUNet, case: safe_open, options: argparse.Namespace) -> dict[str, float]:
    images = case.get_tensor("images").to(options.device)
    batch, single = runner(network, images, options), runner(network, images[:1], options)
    ours = case.get_tensor("probabilities")[..., 1]
    for theirs in (batch(images)[..., 1], single(images[:1])[..., 1]):
        error = float((theirs - ours[: len(theirs)]).norm() / theirs.norm())
        if not error <= TOLERANCE[options.precision]:
            raise SystemExit(f"{options.peer} differs from neckline by {error:.2g}")
    singles = images[:SINGLES].split(1)
    return {
        "frames_per_s": len(images) / median_seconds(lambda: batch(images), options.rounds),
        "single_frames_per_s": SINGLES / median_seconds(lambda: list(map(single, singles)), options.rounds),
    }


def time_training(network: SiameseUNet, case: safe_open, options: argparse.Namespace) -> dict[str, float]:
    images, unlike, masks = (case.get_tensor(name).to(options.device) for name in ("images", "unlike", "masks"))
    adam = torch.optim.Adam(network.parameters(), lr=1e-5, fused=True)
    pair_loss = torch.compile(network.pair_loss) if options.peer == "torch.compile" else network.pair_loss

    def step() -> float:
        adam.zero_grad()
        with at_precision(options):
            loss = pair_loss(images.permute(0, 3, 1, 2), unlike, masks)
        torch.autograd.backward(loss)
        adam.step()
        return float(loss.detach())

    return {"train_pairs_per_s": len(unlike) / median_seconds(step, options.rounds)}


def time_sgemm(options: argparse.Namespace) -> dict[str, float]:
    side = 2048
    a, b = torch.rand(side, side), torch.rand(side, side)
    return {"sgemm_gflop_per_s": 2 * side**3 / 1e9 / median_seconds(lambda: a @ b, options.rounds)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=("torch", "torch.compile", "onnxruntime", "openvino"))
    parser.add_argument("case", type=Path)
    parser.add_argument("--only", choices=("inference", "training", "sgemm"), required=True)
    parser.add_argument("--device", required=True)
    parser.add_argument("--precision", required=True)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--rounds", type=int, required=True)
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = options.precision != "fp32"

    figures = {"idle_mib": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}
    if options.only == "sgemm":
        figures |= time_sgemm(options)
    else:
        network = SiameseUNet()
        # Closed again at once, so that the file's pages do not count as the peer's memory.
        with safe_open(options.case, "pt") as weights:
            load_weights(network, weights.get_tensor)
        network.to(options.device, memory_format=torch.channels_last)
        timer = time_inference if options.only == "inference" else time_training
        figures |= timer(network, safe_open(options.case, "pt"), options)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
