"""A draft must not carry an owner-only ACL out of its scratch folder."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from glossator.files import scratch


@pytest.mark.parametrize(("platform", "mode"), [("win32", 0o777), ("linux", 0o700)])
def test_a_scratch_folder_inherits_its_access_on_windows(tmp_path, monkeypatch, platform, mode):
    modes, mkdir = [], Path.mkdir
    monkeypatch.setattr(scratch, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(Path, "mkdir", lambda *a, **k: (modes.append(a[1:]), mkdir(*a, **k)))
    with scratch.scratch(tmp_path):
        assert modes[0] == (mode,)
