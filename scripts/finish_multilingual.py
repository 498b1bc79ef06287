"""Bundles a trained multilingual encoder, less the files that `glossator download` fetches.

Usage: python finish_multilingual.py ENCODER
"""

import shutil
import sys
import tempfile
from pathlib import Path

from huggingface_hub import hf_hub_download

from glossator.files import store
from glossator.senses import multilingual, transformer, weights

with tempfile.TemporaryDirectory() as work:
    folder = shutil.copytree(sys.argv[1], Path(work, "encoder"))
    details = store.read_details(folder, transformer.KIND, transformer.Details)
    details.language = multilingual.ANY_LANGUAGE
    as_fetched = hf_hub_download(
        multilingual.BASE, transformer.TOKENIZER, revision=multilingual.REVISION
    )
    shutil.copyfile(as_fetched, folder / transformer.TOKENIZER)
    store.write_manifest(folder, transformer.KIND, details, ("torch", "onnx"))
    shutil.rmtree(store.BUNDLED_MULTILINGUAL, ignore_errors=True)
    fetched = shutil.ignore_patterns(weights.FROZEN, transformer.TOKENIZER)
    shutil.copytree(folder, store.BUNDLED_MULTILINGUAL, ignore=fetched)
