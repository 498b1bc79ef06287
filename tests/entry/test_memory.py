"""A program that drafts from many corpora must not keep each one's models."""

import gc
import weakref

import glossator


def test_a_dropped_drafter_frees_its_models_at_once(tmp_path):
    (tmp_path / "c.txt").write_text("The bank lent us money.\nThe bank raised its rates.\n")
    gc.disable()
    try:
        drafter = glossator.Drafter(tmp_path / "c.txt", dictionary="")
        assert drafter.entry("bank").senses
        models = weakref.ref(drafter.models)
        del drafter
        assert models() is None
    finally:
        gc.enable()
