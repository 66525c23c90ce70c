#!/usr/bin/env python3
"""Checks the boundaries that docs/architecture.md draws: which crate may link what, and which may name each table."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATABASE_AND_BUS = {"sqlx", "async-nats"}
NO_DATABASE_OR_BUS = "auth bots cli client engines export gateway load positions python records review server terminal"
IMPURE = {"tokio", "prost"} | DATABASE_AND_BUS
# What each crate must not link, directly or through another.
FORBIDDEN = {
    "qipan-games": IMPURE,
    "qipan-pairings": IMPURE,
    "qipan-table": IMPURE,
    "qipan-search": {"tokio"} | DATABASE_AND_BUS,
    "qipan-db": {"qipan-games", "qipan-table", "qipan-wire"},
    **{f"qipan-{name}": DATABASE_AND_BUS for name in NO_DATABASE_OR_BUS.split()},
}
# The binary stands above the services. No other crate may import a service.
MAY_IMPORT_SERVICES = {"crates/qipan", "integration-tests"}
# `qipan bot` runs the bots, which are only clients of the gateway.
ALLOWED_IMPORTS = {("crates/cli", "services/bots")}
# The tables of crates/log, which any service may read. Every other table has one owner among the services.
SHARED_TABLES = {
    "detached_months", "endings", "game_log", "games", "gateways", "heartbeats", "live_players", "outages", "outbox",
    "matchmaking_heartbeat", "partition_heartbeats", "restarts", "sealed_seats",
}
# Services write those through crates/log, except that these two each work off a queue.
QUEUE_CONSUMERS = {("services/results", "endings"), ("services/matchmaking", "restarts")}
WRITTEN_TABLE = re.compile(r"\b(?:INSERT INTO|UPDATE|DELETE FROM)\s+(\w+)")
# A table follows one of these words, perhaps in a list, as in a grant.
TABLE_LIST = re.compile(r"\b(?:FROM|JOIN|INTO|UPDATE|TABLE|ON)[\s\\]+(\w+(?:\s*,\s*\w+)*)")
TABLE_AND_COLUMN = re.compile(r'\("(\w+)", "(?:game_)?id"\)')


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def folder(path: str | Path) -> str:
    """The folder of the crate that holds a path, such as services/rules."""
    parts = Path(path).relative_to(ROOT).parts
    return "/".join(parts[:2]) if parts[0] in ("crates", "services") else parts[0]


def wrong_imports() -> Iterator[str]:
    for package in json.loads(cargo("metadata", "--no-deps", "--format-version", "1"))["packages"]:
        importer = folder(package["manifest_path"])
        for path in (dependency.get("path") for dependency in package["dependencies"]):
            is_service = path and folder(path).startswith("services/")
            if is_service and importer not in MAY_IMPORT_SERVICES and (importer, folder(path)) not in ALLOWED_IMPORTS:
                yield f"{importer} imports {folder(path)}: ask through a trait in crates/interfaces"
    for name, forbidden in FORBIDDEN.items():
        tree = cargo("tree", "--package", name, "--edges", "normal", "--prefix", "none")
        for linked in sorted(forbidden & {line.split()[0] for line in tree.splitlines()}):
            yield f"{name} links {linked}: see `cargo tree -p {name} -i {linked}`"


def wrong_tables() -> Iterator[str]:
    schema = "".join(path.read_text() for path in ROOT.glob("migrations/postgres/*.sql"))
    tables = set(re.findall(r"^CREATE TABLE (\w+)", schema, re.MULTILINE))
    users: dict[str, dict[str, Path]] = defaultdict(dict)
    for path in [*ROOT.glob("crates/*/src/**/*.rs"), *ROOT.glob("services/*/src/**/*.rs")]:
        code = re.sub(r"^\s*//.*$", "", path.read_text(), flags=re.MULTILINE)
        for names in TABLE_LIST.findall(code) + TABLE_AND_COLUMN.findall(code):
            for table in tables.intersection(re.findall(r"\w+", names)):
                users[table][folder(path)] = path.relative_to(ROOT)
        for table in SHARED_TABLES.intersection(WRITTEN_TABLE.findall(code)):
            if folder(path) != "crates/log" and (folder(path), table) not in QUEUE_CONSUMERS:
                yield f"{path.relative_to(ROOT)} writes the shared table {table}: do that in crates/log"
    for table in sorted(tables):
        services = [crate for crate in users[table] if crate.startswith("services/")]
        others = set(users[table]) - set(services)
        files = ", ".join(str(path) for path in users[table].values()) or "no file"
        if table in SHARED_TABLES:
            if others != {"crates/log"}:
                yield f"the table {table} belongs to crates/log and is open to services, but is named in {files}"
        elif others or len(services) != 1:
            yield f"exactly one service must own the table {table}, but it is named in {files}"


def main() -> int:
    faults = [*wrong_imports(), *wrong_tables()]
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
