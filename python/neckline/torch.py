"""Neckline's network in PyTorch, for research of your own. Neckline itself never uses it.

network = neckline.torch.load("paper")
images = torch.from_numpy(neckline.frames(specimen).image).permute(0, 3, 1, 2)
embedding, probability = network(images)
"""

from collections.abc import Callable
from pathlib import Path

import torch
import torch.nn.functional as F
from safetensors import safe_open
from safetensors.torch import save as to_bytes
from torch import Tensor, nn

from neckline._errors import UsageError
from neckline._files import FilePath, model_file

SIDE = 72
CONVS_PER_BLOCK = (2, 2, 3)


class SiameseUNet(nn.Module):
    """Its parameters have the names of Neckline's. Images are [n, 3, side, side]. The defaults are the paper's."""

    def __init__(self, width: int = 64, side: int = SIDE) -> None:
        super().__init__()
        self.width, self.side = width, side
        self.encoder = nn.ModuleDict()
        self.decoder = nn.ModuleDict()
        channels = 3
        for block, count in enumerate(CONVS_PER_BLOCK):
            for index in range(count):
                name, outputs = f"conv{block + 1}_{index + 1}", width << block
                self.encoder[name] = nn.Conv2d(channels, outputs, 3, padding=1)
                self.decoder[name] = nn.Conv2d(outputs, 2 if name == "conv1_1" else channels, 3, padding=1)
                channels = outputs
        flat = (side // 8) ** 2 * channels
        self.encoder["hidden"] = nn.Linear(flat, 8 * width)
        self.encoder["bottleneck"] = nn.Linear(8 * width, 4 * width)
        self.decoder["hidden"] = nn.Linear(4 * width, 8 * width)
        self.decoder["map"] = nn.Linear(8 * width, flat)

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """The embeddings [n, 4 * width], and the probability of a neck [n, side, side]."""
        embedding, skips = self.encode(images)
        return embedding, self.decode(embedding, skips).softmax(1)[:, 1]

    def encode(self, x: Tensor, dropout_factors: Tensor | None = None) -> tuple[Tensor, list[Tensor]]:
        """The embeddings, and each block's last map. `dropout_factors` stand in for the random ones."""
        skips = []
        for block, count in enumerate(CONVS_PER_BLOCK):
            for index in range(count):
                x = F.relu(self.encoder[f"conv{block + 1}_{index + 1}"](x), inplace=True)
            skips.append(x)
            x = F.max_pool2d(x, 2)
        x = F.relu(self.encoder["hidden"](x.permute(0, 2, 3, 1).flatten(1)))
        x = F.dropout(x, 0.5, self.training) if dropout_factors is None else x * dropout_factors
        return F.normalize(self.encoder["bottleneck"](x)), skips

    def decode(self, embedding: Tensor, skips: list[Tensor]) -> Tensor:
        """Logits [n, 2, side, side], of background and neck."""
        x = F.relu(self.decoder["map"](F.relu(self.decoder["hidden"](embedding))))
        cells = skips[0].shape[-1] // 8
        x = x.view(len(x), cells, cells, -1).permute(0, 3, 1, 2)
        for block in reversed(range(len(CONVS_PER_BLOCK))):
            x = F.interpolate(x, scale_factor=2) + skips[block]
            for index in reversed(range(CONVS_PER_BLOCK[block])):
                x = self.decoder[f"conv{block + 1}_{index + 1}"](x)
                if (block, index) != (0, 0):
                    x = F.relu(x, inplace=True)
        return x

    def pair_loss(
        self,
        images: Tensor,
        unlike: Tensor,
        masks: Tensor,
        dropout_factors: Tensor | None = None,
        pixel_share: float = 0.5,
    ) -> Tensor:
        """The paper's equation 5. `images` are all first ones, then all second ones; `masks` are of the first.

        The pixels' loss has the share `pixel_share`, and the contrastive loss has the rest.
        """
        pairs = len(unlike)
        embedding, skips = self.encode(images, dropout_factors)
        distance = (embedding[:pairs] - embedding[pairs:]).norm(dim=1)
        contrastive = ((1 - unlike) * distance**2 + unlike * F.relu(1 - distance) ** 2).mean() / 2
        logits = self.decode(embedding[:pairs], [skip[:pairs] for skip in skips])
        return torch.lerp(contrastive, F.cross_entropy(logits, masks.long()), pixel_share)


def load_weights(network: SiameseUNet, read: Callable[[str], Tensor]) -> None:
    """From Neckline's layout, in which filters are [3, 3, in, out]."""
    for name, parameter in network.named_parameters():
        values = read(name)
        parameter.data.copy_(values.permute(3, 2, 0, 1) if values.dim() == 4 else values)


def load(model: FilePath = "paper") -> SiameseUNet:
    """A shipped model by name, or one that `neckline train` wrote, ready to evaluate."""
    with safe_open(model_file(model), "pt") as stored:
        network = SiameseUNet(int(stored.metadata()["width"]), int(stored.metadata()["side"]))
        load_weights(network, stored.get_tensor)
    network.eval()
    return network


def save(network: SiameseUNet, file: FilePath, before: Tensor, after: Tensor) -> Path:
    """Writes a model for the method `paper`, which `model=FILE` and `--model FILE` load.

    `before` and `after` are some images without a neck and some with one. Grad-CAM needs their mean embeddings.
    """
    if network.side != SIDE:
        raise UsageError(f"`paper` takes images of side {SIDE}, not {network.side}")
    arrays = {
        name: values.permute(2, 3, 1, 0) if values.dim() == 4 else values
        for name, values in network.named_parameters()
    }
    was_training = network.training
    with torch.no_grad():
        arrays["centre.before"], arrays["centre.after"] = (
            network.eval().encode(images)[0].mean(0) for images in (before, after)
        )
    network.train(was_training)
    metadata = {
        "format": "neckline-model",
        "version": "1",
        "network": "siamese-unet-vgg16",
        "recipe": "stage-differences-1",
        "width": str(network.width),
        "side": str(network.side),
        "training.program": f"PyTorch {torch.__version__}",
    }
    # So that a failed write leaves an earlier model whole.
    unfinished = Path(f"{file}.part")
    unfinished.write_bytes(
        to_bytes({name: values.detach().float().cpu().contiguous() for name, values in arrays.items()}, metadata)
    )
    return unfinished.replace(file)
