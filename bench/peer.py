"""Times one peer on the case that `neckline bench --save` wrote.

It prints a line of JSON when it is ready, with its errors against float64, and then one of rates for each line
that it reads. So a peer compiles once, and is still timed turn about with the others.
"""

import argparse
import json
import os
import resource
import statistics
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
from neckline.torch import SiameseUNet, load_weights

SINGLES = 8

Infer = Callable[[Tensor], Tensor]
Work = Callable[[], object]
# By measure: how many frames or pairs a round holds, and the ways to do one. The fastest way counts.
Rounds = dict[str, tuple[int, list[Work]]]
Results = dict[str, Tensor]


def median_seconds(work: Work, rounds: int) -> float:
    work()
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def peak_mib() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


class Segmenter(torch.nn.Module):
    """Inference as one module, for the tools that need one: from [n, 72, 72, 3] to probabilities [n, 72, 72, 2]."""

    def __init__(self, network: SiameseUNet) -> None:
        super().__init__()
        self.network = network

    def forward(self, images: Tensor) -> Tensor:
        images = images.to(next(self.parameters()).dtype)
        logits = self.network.decode(*self.network.encode(images.permute(0, 3, 1, 2)))
        return logits.float().softmax(1).permute(0, 2, 3, 1)


def as_cuda_graph(work: Callable[[], Tensor]) -> Callable[[], Tensor]:
    """Records the launches of `work` once, and replays them."""
    aside = torch.cuda.Stream()  # type: ignore[no-untyped-call, unused-ignore]
    aside.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(aside):
        for _ in range(3):
            work()
    torch.cuda.current_stream().wait_stream(aside)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = work()

    def replay() -> Tensor:
        graph.replay()
        return result

    return replay


def as_onnx(segmenter: Segmenter, images: Tensor, options: argparse.Namespace) -> str:
    """With a fixed batch size, for which both runtimes optimise best."""
    file = options.case.with_name(f"batch{len(images)}.onnx")
    if not file.exists():
        warnings.simplefilter("ignore", DeprecationWarning)  # The newer exporter needs two more packages.
        torch.onnx.export(segmenter, (images,), file, input_names=["images"], dynamo=False)
    return str(file)


def calibration_frames(batch: int, options: argparse.Namespace) -> list[dict[str, object]]:
    """Other frames of the test than those that are timed and compared."""
    return [
        {"images": part.numpy()} for part in safe_open(options.case, "pt").get_tensor("other_images").split(batch)
    ]


def onnx_in_8_bits(file: str, batch: int, options: argparse.Namespace) -> str:
    from onnxruntime import quantization

    frames = iter(calibration_frames(batch, options))
    reader = SimpleNamespace(get_next=lambda: next(frames, None))
    # Without VNNI, sums of 8-bit weights can overflow, and ONNX Runtime's manual advises 7 bits.
    has_vnni = "vnni" in Path("/proc/cpuinfo").read_text()
    quantization.quantize_static(
        file,
        f"{file}.int8",
        reader,
        per_channel=True,
        reduce_range=not has_vnni,
        activation_type=quantization.QuantType.QUInt8,
    )
    return f"{file}.int8"


def with_openvino(
    segmenter: Segmenter, images: Tensor, size: int, streams: int, options: argparse.Namespace
) -> Infer:
    """The batch is cut into parts of `size` frames. Each stream takes whole parts, on its own threads."""
    import openvino

    hints = {
        "INFERENCE_PRECISION_HINT": "bf16" if options.precision == "bf16" else "f32",
        "INFERENCE_NUM_THREADS": str(options.threads),
        "NUM_STREAMS": str(streams),
    }
    core, part = openvino.Core(), images[:size]
    model = core.read_model(as_onnx(segmenter, part, options))
    if options.precision == "int8":
        import nncf

        model = nncf.quantize(model, nncf.Dataset(calibration_frames(len(part), options)))
    model = core.compile_model(model, "CPU", hints)
    requests = [model.create_infer_request() for _ in images.split(size)]

    def infer(x: Tensor) -> Tensor:
        for request, part in zip(requests, x.split(size), strict=True):
            request.start_async(part.numpy(), share_inputs=True)
        for request in requests:
            request.wait()
        return torch.cat([torch.from_numpy(request.get_output_tensor().data) for request in requests])

    return infer


def ways_to_infer(segmenter: Segmenter, images: Tensor, options: argparse.Namespace) -> list[Infer]:
    if options.peer == "onnxruntime":
        import onnxruntime

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads = options.threads
        file = as_onnx(segmenter, images, options)
        if options.precision == "int8":
            file = onnx_in_8_bits(file, len(images), options)
        session = onnxruntime.InferenceSession(file, settings)
        return [lambda x: torch.from_numpy(session.run(None, {"images": x.numpy()})[0])]
    if options.peer == "openvino":
        # Small parts stay in the cache, and large ones repay fetching the weights.
        sizes = sorted({1, 4, len(images) // options.threads}) if len(images) > 1 else []
        cuts = [(len(images), 1), *((size, options.threads) for size in sizes if size and len(images) % size == 0)]
        return [with_openvino(segmenter, images, size, streams, options) for size, streams in cuts]

    # Once, where autocast would convert the weights for each call.
    segmenter.to(torch.bfloat16 if options.precision == "bf16" else torch.float32)
    if options.peer == "torch.graph":
        held = images.clone()
        replay = as_cuda_graph(lambda: segmenter(held))

        def infer(x: Tensor) -> Tensor:
            held.copy_(x)
            return replay().cpu()

        return [infer]
    compiled = torch.compile(
        segmenter,
        dynamic=False,
        options={"freezing": True, "triton.cudagraphs": options.device == "cuda"},
        disable=options.peer != "torch.compile",
    )
    return [lambda x: compiled(x).cpu()]


def inference(network: SiameseUNet, case: safe_open, options: argparse.Namespace) -> tuple[Results, Rounds]:
    torch.set_grad_enabled(False)
    images, segmenter = case.get_tensor("images").to(options.device), Segmenter(network).eval()
    batch, single = ways_to_infer(segmenter, images, options), ways_to_infer(segmenter, images[:1], options)

    def of_batch(infer: Infer) -> Work:
        return lambda: infer(images)

    def of_singles(infer: Infer) -> Work:
        return lambda: list(map(infer, images[:SINGLES].split(1)))

    return {"probabilities": batch[0](images)}, {
        "frames_per_s": (len(images), list(map(of_batch, batch))),
        "single_frames_per_s": (SINGLES, list(map(of_singles, single))),
    }


def gradients_of(network: SiameseUNet) -> Results:
    """In Neckline's layout."""
    gradients = {name: value.grad for name, value in network.named_parameters() if value.grad is not None}
    return {f"gradient.{name}": g.permute(2, 3, 1, 0) if g.dim() == 4 else g for name, g in gradients.items()}


def training(network: SiameseUNet, case: safe_open, options: argparse.Namespace) -> tuple[Results, Rounds]:
    images, unlike, masks = (case.get_tensor(name).to(options.device) for name in ("images", "unlike", "masks"))
    on_gpu, graphed = options.device == "cuda", options.peer == "torch.graph"
    adam = torch.optim.Adam(network.parameters(), lr=1e-5, fused=True, capturable=graphed)
    pair_loss = torch.compile(
        network.pair_loss, options={"triton.cudagraphs": on_gpu}, disable=options.peer != "torch.compile"
    )

    def differentiate(dropout_factors: Tensor) -> Tensor:
        adam.zero_grad()
        with torch.autocast(options.device, torch.bfloat16, options.precision == "bf16", cache_enabled=not graphed):
            loss = pair_loss(images.permute(0, 3, 1, 2), unlike, masks, dropout_factors)
        torch.autograd.backward(loss)
        return loss.detach()

    # Dropout is an input, so that one compiled step serves the comparison too, which has none.
    ones = torch.ones(len(images), network.encoder["hidden"].out_features, device=options.device)

    def step() -> Tensor:
        loss = differentiate(torch.nn.functional.dropout(ones))
        adam.step()
        return loss

    differentiate(ones)
    gradients = gradients_of(network)
    run = as_cuda_graph(step) if graphed else step
    return gradients, {"train_pairs_per_s": (len(unlike), [lambda: float(run())])}


def truth_of(network: SiameseUNet, case: safe_open) -> Results:
    network.double().eval()
    images = case.get_tensor("images").double().permute(0, 3, 1, 2)
    network.pair_loss(images, case.get_tensor("unlike").double(), case.get_tensor("masks")).backward()
    with torch.no_grad():
        probabilities = network.decode(*network.encode(images)).softmax(1).permute(0, 2, 3, 1)
    return {name: value.contiguous() for name, value in gradients_of(network).items()} | {
        "probabilities": probabilities.contiguous()
    }


def errors_of(results: Results, truth_file: Path) -> dict[str, float]:
    """Relative L2 errors: of the neck's probability, and of all gradients as one vector."""
    errors, squares = {}, torch.zeros(2, dtype=torch.float64)
    with safe_open(truth_file, "pt") as truth:
        for name, got in results.items():
            if name == "probabilities":
                wanted = truth.get_tensor(name)[..., 1]
                errors["output_error"] = float((got[..., 1] - wanted).norm() / wanted.norm())
            elif name.startswith("gradient."):
                wanted = truth.get_tensor(name)
                squares += torch.stack([(got.cpu() - wanted).norm(), wanted.norm()]) ** 2
                errors["gradient_error"] = float((squares[0] / squares[1]).sqrt())
    return errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "peer", choices=("neckline", "torch", "torch.compile", "torch.graph", "onnxruntime", "openvino")
    )
    parser.add_argument("case", type=Path)
    parser.add_argument("--only", choices=("inference", "training"))
    parser.add_argument("--device", required=True)
    parser.add_argument("--precision", required=True)
    parser.add_argument("--width", type=int, required=True)
    parser.add_argument("--threads", type=int, required=True)
    parser.add_argument("--rounds", type=int, required=True)
    options = parser.parse_args()
    # These two libraries would otherwise report their use over the network.
    os.environ |= {"NNCF_CI": "1", "CI": "true"}
    # Whatever a library prints must not come between our lines.
    answers = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    # After each call PyTorch's idle threads spin, which would slow the other runtimes.
    torch.set_num_threads(1 if options.peer in ("onnxruntime", "openvino") else options.threads)
    torch.backends.cudnn.benchmark = True
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = options.precision != "fp32"

    network, truth_file = SiameseUNet(options.width), options.case.with_name("truth.safetensors")
    # Closed again at once, so that the file's pages do not count as the peer's memory.
    with safe_open(options.case, "pt") as weights:
        load_weights(network, weights.get_tensor)
    case = safe_open(options.case, "pt")
    if options.peer == "neckline":
        if not truth_file.exists():
            save_file(truth_of(network, case), truth_file)
        print(json.dumps(errors_of(load_file(options.case), truth_file)), file=answers)
        return

    network.to(options.device, memory_format=torch.channels_last)
    results, rounds = (inference if options.only == "inference" else training)(network, case, options)
    for _, ways in rounds.values():
        for work in ways:
            work()
    memory = {"training_mib": peak_mib()} if options.only == "training" and options.device == "cpu" else {}
    print(json.dumps(errors_of(results, truth_file) | memory), file=answers)
    del results
    for _ in sys.stdin:
        rates = {
            key: count / min(median_seconds(work, options.rounds) for work in ways)
            for key, (count, ways) in rounds.items()
        }
        print(json.dumps(rates), file=answers)


if __name__ == "__main__":
    main()
