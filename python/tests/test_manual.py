import re
from pathlib import Path
from typing import Any

import pytest
from conftest import Server


def test_the_manuals_examples_run(server: Server, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    examples = re.findall(r"```python\n(.*?)```", Path("python.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("QIPAN_SERVER", server.url)
    monkeypatch.setenv("QIPAN_TOKEN", server.token)
    names: dict[str, Any] = {}
    for example in examples:
        exec(example, names)  # noqa: S102
    assert len(names["rows"]) == 24
