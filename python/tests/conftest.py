import os
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest
from support import after, command, played

import qipan


@dataclass
class Server:
    url: str
    token: str


@pytest.fixture(scope="session")
def collection(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Three games of chess, two of fog chess, and 205 of tic-tac-toe, which is more than a page."""
    chess, lines = qipan.Game("chess"), ["f3 e5 g4 Qh4#", "e4 e5 Nf3 Nc6", "Nf3 Nc6 e4 e5 Bb5"]
    records = [
        after(chess, line).to_record(["Ada", f"Bo {day}"], tags={"Date": f"2024.03.0{day}"})
        for day, line in enumerate(lines, 1)
    ]
    records += [played(qipan.Game("fog-chess"), 12, seed).to_record() for seed in range(2)]
    records += [played(qipan.Game("tic-tac-toe"), 9, seed).to_record([f"X {seed}"]) for seed in range(205)]
    path = tmp_path_factory.mktemp("collection") / "games.txt"
    qipan.write(path, records, "text")
    return path


@pytest.fixture(scope="session")
def server(tmp_path_factory: pytest.TempPathFactory, collection: Path) -> Iterator[Server]:
    """A server on loopback that holds the collection, and an analyst's token."""
    folder = tmp_path_factory.mktemp("server")
    log, data = folder / "log", folder / "data"
    serve = ["serve", "--listen", "127.0.0.1:0", "--data", str(data), "--unlimited-addresses", "127.0.0.1"]
    with log.open("w") as output, subprocess.Popen([os.environ["QIPAN"], *serve], stdout=output, stderr=output) as run:
        try:
            while "Qipan is running" not in log.read_text():
                assert run.poll() is None, log.read_text()
                time.sleep(0.02)
            url = log.read_text().split("listening on ")[1].split()[0]
            token = command("token", "--role", "analyst", "--data", data).strip()
            command("import", collection, "--server", url, "--token", token)
            client, deadline = qipan.Client(url, token), time.monotonic() + 60
            while client.explore(game="chess")["pending"]:
                assert time.monotonic() < deadline, "the index does not catch up"
                time.sleep(0.05)
            yield Server(url, token)
        finally:
            run.terminate()
