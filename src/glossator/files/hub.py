"""Files from the Hugging Face hub."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from glossator.errors import GlossatorError
from glossator.progress import Progress


def _on_disk(model: str, revision: str | None, names: Sequence[str], mirror: str) -> Path:
    """The folder that holds them: in a `file:` mirror, or else in the hub's cache."""
    from urllib.request import url2pathname

    from huggingface_hub import try_to_load_from_cache

    root = Path(url2pathname(urlsplit(mirror).path))
    folders = [root / model / "resolve" / (revision or "main"), root / model, root]
    if isinstance(cached := try_to_load_from_cache(model, names[0], revision=revision), str):
        folders.append(Path(cached).parent)
    for folder in folders:
        if all((folder / name).is_file() for name in names):
            return folder
    raise GlossatorError(f"{mirror} lacks {model}. Put its {', '.join(names)} in {root / model}.")


def fetch_files(
    model: str, revision: str | None, names: Sequence[str], mirror: str | None, progress: Progress
) -> Path:
    """The folder that holds them. The hub's client cannot read a `file:` mirror."""
    from huggingface_hub import hf_hub_download

    if mirror and urlsplit(mirror).scheme == "file":
        return _on_disk(model, revision, names, mirror)
    for done, name in enumerate(names):
        progress("Downloading files", done, len(names))
        try:
            path = hf_hub_download(model, name, revision=revision, endpoint=mirror, token=False)
        except Exception as error:  # the hub's client raises its HTTP library's own
            reason = str(error).partition("\n")[0]
            raise GlossatorError(
                f"{model} could not be fetched ({reason}). Check its name and try again. "
                "`glossator download` also takes a mirror, with --url."
            ) from None
    return Path(path).parent


def model_folder(name: str, files: Sequence[str], progress: Progress) -> Path:
    """Of a model that a user names: a folder, or a name in the hub with or without `@commit`."""
    if not (folder := Path(name)).is_dir():
        model, _, revision = name.partition("@")
        folder = fetch_files(model, revision or None, files, None, progress)
    if lacking := [file for file in files if not (folder / file).exists()]:
        raise GlossatorError(f"The model {name} has no {lacking[0]}.")
    return folder
