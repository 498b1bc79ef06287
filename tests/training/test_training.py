import json
import shutil
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from conftest import TINY, write_lines
from safetensors.torch import load_file

import glossator
from glossator import GlossatorError, GlossatorWarning
from glossator.camf.model import Model
from glossator.dictionary.query import Query
from glossator.files import store
from glossator.text.target import parse_use
from glossator.training import checkpoint, runs, trainer
from glossator.training.calibration import Case, fit_weights
from glossator.training.camf import fitting as training
from glossator.writing.camf import CamfWriter


def weights(folder):
    return (folder / "decoder.safetensors").read_bytes()


def details(folder):
    return json.loads((folder / "manifest.json").read_text())["details"]


def stop_at(step):
    def progress(stage, done, total):
        if stage == "Training steps" and done == step:
            raise KeyboardInterrupt

    return progress


def arguments(toy, out, **settings):
    files = [
        toy / "train.jsonl",
        "--dev",
        toy / "dev.jsonl",
        "--vectors",
        toy / "vectors",
        "--out",
        out,
    ]
    flags = [f"--set={key}={value}" for key, value in (TINY | settings).items()]
    return ["-m", "glossator", "train", *map(str, files), *flags]


def test_a_model_answers_the_same_after_saving_and_loading(train_toy, tmp_path, monkeypatch):
    trained, save = [], Model.save
    monkeypatch.setattr(
        Model, "save", lambda self, *rest: (save(self, *rest), trained.append(self))
    )
    train_toy(tmp_path / "m", steps=20)
    queries = [Query("bank", "noun", parse_use("the river *bank*")), Query("zzz")]
    loaded = Model.load(shutil.move(tmp_path / "m", tmp_path / "moved"))
    assert list(CamfWriter([loaded]).write([[q] for q in queries])) == list(
        CamfWriter(trained).write([[q] for q in queries])
    )
    assert loaded.static.digest == trained[0].static.digest


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_a_resumed_run_ends_with_the_same_weights(train_toy, tmp_path, monkeypatch, preset):
    options = {"steps": 30, "preset": preset, "select": "loss", "warmup": 5}
    train_toy(tmp_path / "whole", **options)
    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    for step in (0, 7, 19):
        with pytest.raises(KeyboardInterrupt):
            train_toy(tmp_path / "broken", resume=True, progress=stop_at(step), **options)
    assert not (tmp_path / "broken").exists()
    train_toy(tmp_path / "broken", resume=True, **options)
    assert weights(tmp_path / "broken") == weights(tmp_path / "whole")
    assert glossator.curves(tmp_path / "broken") == glossator.curves(tmp_path / "whole")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["broken", "whole"]


def test_a_killed_process_resumes_to_the_same_weights(toy, train_toy, tmp_path):
    saved = tmp_path / "killed.checkpoint"
    with subprocess.Popen(
        [sys.executable, *arguments(toy, tmp_path / "killed", steps=150)]
    ) as process:
        while process.poll() is None and not (
            saved.exists() and checkpoint.load_checkpoint(saved)[0].step
        ):
            time.sleep(0.05)
        process.kill()
    assert not (tmp_path / "killed").exists()
    train_toy(tmp_path / "killed", steps=150, resume=True)
    train_toy(tmp_path / "whole", steps=150)
    assert weights(tmp_path / "killed") == weights(tmp_path / "whole")


def test_minutes_become_a_step_count_that_the_checkpoint_keeps(train_toy, tmp_path):
    options = {"steps": None, "minutes": 0.02}
    with pytest.raises(KeyboardInterrupt):
        train_toy(tmp_path / "m", progress=stop_at(0), **options)
    planned = checkpoint.load_checkpoint(tmp_path / "m.checkpoint")[0].steps
    with pytest.raises(GlossatorError, match=r"unfinished run.*--resume"):
        train_toy(tmp_path / "m", **options)
    with pytest.raises(GlossatorError, match="other data, vectors or settings"):
        train_toy(tmp_path / "m", resume=True, seed=5, **options)
    assert train_toy(tmp_path / "m", resume=True, **options)[0].steps == planned


@pytest.mark.parametrize("fault", ["full disk", "NaN"])
def test_a_fault_keeps_the_last_good_checkpoint(train_toy, tmp_path, monkeypatch, fault):
    def full_disk(tensors, path, notes):
        path.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    def nan_loss(*batch):
        return loss(*batch) * (torch.nan if broken else 1)

    def progress(stage, done, total):
        if stage == "Training steps" and done == 5:
            broken.append(done)
            if fault == "full disk":
                broken.clear()
                patch.setattr(checkpoint, "save_file", full_disk)

    loss, broken = training.camf_loss, []
    with monkeypatch.context() as patch:
        patch.setattr(training, "camf_loss", nan_loss)
        with pytest.raises(
            GlossatorError, match="No space.*--resume" if fault == "full disk" else "not a number"
        ):
            train_toy(tmp_path / "m", steps=10, progress=progress)
    assert [path.name for path in tmp_path.iterdir()] == ["m.checkpoint"]
    assert checkpoint.load_checkpoint(tmp_path / "m.checkpoint")[0].step == 5
    train_toy(tmp_path / "m", steps=10, resume=True)
    train_toy(tmp_path / "whole", steps=10)
    assert weights(tmp_path / "m") == weights(tmp_path / "whole")


@pytest.mark.parametrize(("losses", "epochs"), [([1] * 7, 4), ([5, 4, 3, 2, 2, 3, 1], 6)])
def test_patience_waits_for_loss_and_merit_and_the_best_epoch_is_kept(
    train_toy, tmp_path, monkeypatch, losses, epochs
):
    merits, losses, seen = iter([1, 3, 2, 2, 2, 2, 9]), iter(losses), []

    def judge(decoder, *_):
        seen.append(decoder.token_bias.clone())
        return {"loss": next(losses), "merit": next(merits)}

    monkeypatch.setattr(training, "_judge", judge)
    (result,) = train_toy(tmp_path / "m", steps=None, patience=2)
    assert (len(seen), result.steps) == (epochs, epochs // 2 * result.best_step)
    assert torch.equal(load_file(tmp_path / "m/decoder.safetensors")["token_bias"], seen[1].half())


def test_two_processes_train_as_one_does(toy, train_toy, tmp_path):
    settings = {
        "steps": 6,
        "dropout": 0.0,
        "source_dropout": 0.0,
        "select": "last",
        "epsilon": 1e-4,
        "precision": "float32",
    }
    torchrun = ["-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1"]
    done = subprocess.run(
        [sys.executable, *torchrun, *arguments(toy, tmp_path / "two", **settings), "--json"],
        stdout=subprocess.PIPE,
        check=True,
        timeout=300,
    )
    assert json.loads(done.stdout)["steps"] == 6
    train_toy(tmp_path / "one", **settings)
    both = (load_file(tmp_path / name / "decoder.safetensors") for name in ("one", "two"))
    torch.testing.assert_close(*both, atol=2e-4, rtol=2e-3)


def test_bfloat16_trains_as_float32_does(train_toy, tmp_path):
    half, full = (train_toy(tmp_path / p, steps=8, precision=p)[0] for p in ("bfloat16", "float32"))
    assert half.dev["loss"] == pytest.approx(full.dev["loss"], rel=0.02)
    assert half.dev["loss"] != full.dev["loss"]


def test_flags_override_the_file_which_overrides_the_preset(train_toy, tmp_path):
    (tmp_path / "s.toml").write_text('clip = 0.5\nlayers = 7\nminutes = 9\nselect = "loss"\n')
    train_toy(tmp_path / "m", preset="paper", config=tmp_path / "s.toml")
    saved = details(tmp_path / "m")["settings"]
    assert (saved["clip"], saved["layers"], saved["warmup"], saved["steps"]) == (0.5, 1, 4000, 4)
    for text, message in (
        ("layer = 2", "s.toml.*no setting 'layer'"),
        ("dropout = 2", "dropout"),
        ("=", "s.toml"),
    ):
        (tmp_path / "s.toml").write_text(text)
        with pytest.raises(GlossatorError, match=message):
            train_toy(tmp_path / "other", config=tmp_path / "s.toml")


def test_an_ensemble_trains_in_one_call_and_refuses_strangers(toy, train_toy, tmp_path):
    first, second = train_toy(tmp_path / "e", seeds=2, steps=12)
    assert first.dev != second.dev
    members = [tmp_path / "e/seed-0", tmp_path / "e/seed-1"]
    answers = [glossator.Definer(m).define("bank") for m in (tmp_path / "e", members, members[0])]
    assert answers[0] == answers[1] != answers[2]
    train_toy(tmp_path / "stranger", sources=["word"])
    with pytest.raises(GlossatorError, match="different sources"):
        glossator.generate(toy / "dev.jsonl", model=[members[0], tmp_path / "stranger"])


def test_headwords_in_both_splits_are_warned_of_and_dev_can_be_held_out(toy, train_toy, tmp_path):
    with pytest.warns(GlossatorWarning, match="headwords are in both"):
        train_toy(tmp_path / "m", dev=toy / "train.jsonl")
    entries, held = runs.read_splits(toy / "train.jsonl", None, "utf-8")
    assert held
    assert not {entry.word for entry in entries} & {entry.word for entry in held}


def test_an_imported_vector_file_is_a_source_and_travels_with_the_model(train_toy, tmp_path):
    (tmp_path / "own.txt").write_text("river 1 0 2\nemu 0 1 1\n")
    train_toy(tmp_path / "m", extra_vectors={"own": tmp_path / "own.txt"}, sources=["own"])
    (tmp_path / "own.txt").unlink()
    assert details(tmp_path / "m")["slots"] == [["own.headword", 3], ["own.form", 3]]
    assert glossator.Definer(tmp_path / "m").define("emu").known


def test_entries_with_embeddings_train_on_those_alone(tmp_path):
    random = np.random.default_rng(0)
    entries = [
        {"id": f"en.defmod.{n + 1}", "gloss": ["cold", "très chaud"][n % 2]}
        | {"sgns": (random.normal(0, 0.1, 4) + np.eye(4)[n % 2]).tolist(), "char": [1, 2]}
        for n in range(20)
    ]
    path = write_lines(tmp_path / "train.json", entries)
    glossator.train(path, tmp_path / "m", dev=path, steps=80, learning_rate=1e-2, **TINY)
    assert [name for name, _ in details(tmp_path / "m")["slots"]] == ["char", "sgns"]
    test = write_lines(tmp_path / "test.json", [e | {"gloss": None} for e in entries])
    glossator.generate(test, tmp_path / "out.zip", model=tmp_path / "m")
    (scores,) = glossator.score(tmp_path / "out.zip", path, encoders=False).values()
    assert (scores.scores["rouge_l"], scores.scores["lemma_bleu"]) == (1, None)
    with pytest.raises(GlossatorError, match="lacks the embeddings that the model reads: char"):
        glossator.generate(write_lines(test, [{"sgns": [1, 2, 3, 4]}]), model=tmp_path / "m")
    with pytest.raises(GlossatorError, match="reads only the embeddings"):
        glossator.Definer(tmp_path / "m")


def test_an_example_without_its_word_is_warned_of(toy_model, tmp_path):
    path = write_lines(tmp_path / "in.jsonl", [{"word": "bank", "example": "only a river"}])
    with pytest.warns(GlossatorWarning, match="not found in its example.*for bank"):
        assert len(glossator.generate(path, model=toy_model)) == 1


@pytest.mark.filterwarnings("error::glossator.GlossatorWarning")
@pytest.mark.parametrize("language", ["en", "es", "fr", "it", "ru"])
def test_the_real_codwoe_trial_files(data, tmp_path, language):
    path = data / "codwoe-trial" / f"{language}.trial.complete.json"
    sources = ["sgns"] if language == "es" else []
    glossator.train(path, tmp_path / "m", steps=5, sources=sources, max_tokens=8, **TINY)
    expected = sources or (["char", "sgns"] if language == "it" else ["char", "electra", "sgns"])
    assert details(tmp_path / "m")["slots"] == [[name, 256] for name in expected]
    glossator.generate(path, tmp_path / "out.json", model=tmp_path / "m")
    written = json.loads((tmp_path / "out.json").read_bytes())
    assert [entry["id"] for entry in written] == [e["id"] for e in json.loads(path.read_bytes())]


def test_training_goes_on_from_another_model(toy, toy_model, tmp_path):
    options = {"start": toy_model, "steps": 1, "learning_rate": 1e-6, "ranker": False}
    glossator.train(toy / "train.jsonl", tmp_path / "m", **options)
    assert glossator.generate(toy / "dev.jsonl", model=tmp_path / "m") == ["a thing of music"] * 3
    with pytest.raises(glossator.GlossatorError, match=f"fixes width at {TINY['width']}"):
        glossator.train(toy / "train.jsonl", tmp_path / "n", width=64, **options)


def test_calibration_recovers_the_true_weights():
    random, truth = np.random.default_rng(0), np.array([1.5, -0.7])
    features = random.normal(size=(3000, 4, 2))
    chosen = (features @ truth + random.gumbel(size=(3000, 4))).argmax(1)
    cases = [Case(f, np.arange(4) == at) for f, at in zip(features, chosen, strict=True)]
    assert list(fit_weights(cases, {"a": 0, "b": 0}).values()) == pytest.approx(truth, abs=0.1)


def test_a_model_that_reads_the_sense_encoder_keeps_its_own_copy(toy, toy_model, tmp_path):
    options = {"dev": toy / "dev.jsonl", "steps": 2, "ranker": False, "overwrite": True}
    for _ in range(2):  # and can replace it
        glossator.train(
            toy / "train.jsonl", tmp_path / "m", start=toy_model, encoder="bundled", **options
        )
    moved = (tmp_path / "m").rename(tmp_path / "moved")
    model = Model.load(moved)
    assert (model.slots["encoder"], model.sources[-1].folder) == (768, str(moved / "encoder"))
    assert str(store.BUNDLED_ENCODER) not in (moved / store.MANIFEST).read_text()
    assert glossator.Definer(moved).define("a *harp* and a song").glosses[0].text.startswith("a ")
    with pytest.raises(GlossatorError, match="reads an encoder already"):
        glossator.train(
            toy / "train.jsonl", tmp_path / "n", start=moved, encoder="bundled", **options
        )
