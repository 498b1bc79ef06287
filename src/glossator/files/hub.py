"""Files from the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path

from glossator.errors import GlossatorError
from glossator.progress import Progress


def fetch_files(
    model: str, revision: str | None, names: Sequence[str], mirror: str | None, progress: Progress
) -> Path:
    """The folder in the hub's own cache that holds them."""
    from huggingface_hub import hf_hub_download

    for done, name in enumerate(names):
        progress("Downloading files", done, len(names))
        try:
            path = hf_hub_download(model, name, revision=revision, endpoint=mirror, token=False)
        except Exception as error:  # the hub's client raises its HTTP library's own
            reason = str(error).partition("\n")[0]
            raise GlossatorError(
                f"{model} could not be fetched ({reason}). Try again, or give `glossator download` "
                "a mirror with --url."
            ) from None
    return Path(path).parent
