"""What `train` can be told. Imports no torch."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=1)]
Rate = Annotated[float, Meta(ge=0, lt=1)]
Positive = Annotated[float, Meta(gt=0, le=1e6)]


class TrainSettings(Struct, frozen=True):
    # What the decoder reads. No names means every source that the data has.
    sources: tuple[str, ...] = ()
    attention: str = "heads"
    # The network
    layers: Annotated[int, Meta(ge=1, le=48)] = 3
    heads: Count = 4
    width: Annotated[int, Meta(ge=2, le=4096, multiple_of=2)] = 256
    feed_forward: Annotated[int, Meta(ge=1, le=16384)] = 1024
    vocabulary: Annotated[int, Meta(ge=300, le=200_000)] = 6000
    max_tokens: Annotated[int, Meta(ge=2, le=512)] = 50
    norm: Literal["pre", "post"] = "pre"
    project: bool = True
    add_sources: bool = True
    warm_start: bool = True
    # The objectives
    dropout: Rate = 0.1
    source_dropout: Rate = 0.15
    smoothing: Rate = 0.1
    reconstruction: Annotated[float, Meta(ge=0, le=100)] = 0.0
    corruption: Rate = 0.2
    # The optimiser
    batch: Annotated[int, Meta(ge=1, le=65536)] = 128
    optimizer: Literal["adam", "muon"] = "muon"
    schedule: Literal["linear", "noam"] = "linear"
    learning_rate: Positive = 4e-3
    initial_rate: Rate = 1e-7
    minimum_rate: Rate = 1e-9
    warmup: Count = 50
    beta1: Rate = 0.9
    beta2: Rate = 0.98
    epsilon: Positive = 1e-9
    weight_decay: Rate = 0.05
    clip: Positive = 1.0
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    # When to stop, and which weights to keep
    steps: Count | None = None
    minutes: Positive | None = None
    epochs: Count | None = None
    patience: Count | None = None
    select: Literal["loss", "bleu+moverscore", "last"] = "loss"
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0
    ranker: bool = True
    # Search
    beam: Annotated[int, Meta(ge=1, le=100)] = 5
    samples: Annotated[int, Meta(ge=0, le=256)] = 64
    block_repeats: bool = True
    block_headword: bool = True

    def __post_init__(self) -> None:
        if self.width % self.heads:
            raise ValueError(f"width ({self.width}) must be a multiple of heads ({self.heads})")
        if self.steps and self.minutes:
            raise ValueError("give steps or minutes, not both")


PRESETS = {
    "default": TrainSettings(),
    "paper": TrainSettings(
        attention="syn-sum-3",
        layers=3,
        heads=8,
        vocabulary=10_000,
        norm="post",
        project=False,
        add_sources=False,
        warm_start=False,
        dropout=0.3,
        source_dropout=0.0,
        smoothing=0.1,
        reconstruction=1.0,
        corruption=0.2,
        batch=128,
        optimizer="adam",
        schedule="noam",
        learning_rate=1e-3,
        warmup=4000,
        weight_decay=0.0,
        clip=0.1,
        epochs=500,
        patience=5,
        select="bleu+moverscore",
        ranker=False,
        samples=0,
        block_repeats=False,
        block_headword=False,
    ),
}
ARCHITECTURE = (
    "sources", "attention", "layers", "heads", "width", "feed_forward", "vocabulary", "norm",
    "project", "add_sources",
)  # fmt: skip
"""What a model that goes on from another cannot change."""
MATCHING = TrainSettings(batch=1024, optimizer="adam", learning_rate=3e-3, weight_decay=0.1)
"""For the networks that read glosses. Only the optimiser's and the budget's settings apply."""
PROBING = TrainSettings(
    layers=2,
    width=128,
    feed_forward=512,
    vocabulary=4000,
    max_tokens=32,
    source_dropout=0.0,
    select="last",
    steps=500,
)
TUNING = TrainSettings(
    batch=98,
    optimizer="adam",
    learning_rate=2.5e-4,
    warmup=200,
    epsilon=1e-8,
    weight_decay=0.01,
)
"""For the sense encoder. Only the optimiser's and the budget's settings apply."""
WRITING = TrainSettings(
    batch=8, optimizer="adam", learning_rate=1e-3, warmup=10, epsilon=1e-8, weight_decay=0.01
)
"""For the local writer's adapters. Only the optimiser's and the budget's settings apply."""
