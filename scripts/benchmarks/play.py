"""Throughput, latency and size, each on a fresh stack."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import peers
from report import costs, latency, row, spread
from stack import Run, started

GAMES = 1000
PACED_GAMES = 200
SERVICES = ["gateway", "rules", "projection", "clocks", "matchmaking", "archive", "bots"]


@dataclass(frozen=True)
class Variant:
    """One of several loads that are run in turn, so that the machine's changes of speed fall on all alike."""

    name: str
    game: str = "gomoku"
    args: tuple[str, ...] = ("--multiplex",)
    binary: Path | None = None

    def run(self, games: int, seconds: int, *args: str) -> Run:
        with started(binary=self.binary) as stack:
            return stack.load(self.game, games, seconds, *self.args, *args)


GOMOKU = Variant("gomoku")
FOG = Variant("fog xiangqi", "fog-xiangqi")
SEPARATE = Variant("gomoku by separate calls", args=())


def earlier(binaries: list[Path]) -> list[Variant]:
    return [Variant(f"gomoku on {binary.name}", args=(), binary=binary) for binary in binaries]


def middle(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.rate)[len(runs) // 2]


def throughput(seconds: int, rounds: int, harness: Path | None, before: list[Path]) -> None:
    runs: dict[Variant, list[Run]] = {variant: [] for variant in [GOMOKU, FOG, SEPARATE, *earlier(before)]}
    theirs = []
    with tempfile.TemporaryDirectory() as folder:
        if harness:
            peers.install_boardgame_io(harness, Path(folder))
        for _ in range(rounds):
            for variant, made in runs.items():
                made.append(variant.run(GAMES, seconds))
            if harness:
                theirs.append(peers.boardgame_io(Path(folder)))
    for variant, made in runs.items():
        row(f"{variant.name}, closed loop", f"{spread([run.rate for run in made])} a second; {latency(middle(made).figures)}")
        costs(variant.name, middle(made))
    gomoku = middle(runs[GOMOKU]).rate
    share = middle(runs[FOG]).rate / gomoku
    row("fog xiangqi against gomoku", f"{share:.0%}", "85%", share >= 0.85)
    measure = "gomoku against boardgame.io in memory"
    if theirs:
        ratio = gomoku / median(theirs)
        row(measure, f"{ratio:.1f}x its {spread(theirs)} a second", "7x", ratio >= 7)
    else:
        row(measure, "not measured: --peer names its harness", "7x")


def tails(variants: list[Variant], rounds: int, figure: str, games: int, seconds: int, *args: str) -> list[tuple[Run, str]]:
    """For each, the round whose figure is the median, and that figure of every round: tails are too noisy for one run."""

    def tail(run: Run) -> float:
        return (run.figures.get("spectators") or run.figures)[figure]

    made = [[variant.run(games, seconds, *args) for variant in variants] for _ in range(rounds)]
    ordered = (sorted(runs, key=tail) for runs in zip(*made, strict=True))
    return [(runs[rounds // 2], f"({figure} of each round: {', '.join(f'{tail(run):.1f}' for run in runs)})") for runs in ordered]


def open_loop(seconds: int, rounds: int, before: list[Path]) -> None:
    variants = [GOMOKU, SEPARATE, *earlier(before)]
    results = tails(variants, rounds, "p99_ms", PACED_GAMES, seconds, "--rate", "2000")
    for variant, (run, each) in zip(variants, results, strict=True):
        row(f"{variant.name} at 2,000 actions a second", f"{latency(run.figures)} {each}")
        costs(f"{variant.name} at that rate", run)
    if before:
        share = results[0][0].figures["p99_ms"] / results[2][0].figures["p99_ms"]
        row(f"that p99 against {before[0].name}'s", f"{share:.0%}", "50%", share <= 0.5)
    [(run, each)] = tails([GOMOKU], rounds, "p99_ms", PACED_GAMES, seconds, "--rate", "100")
    row("gomoku at 100 actions a second, where none waits for another", f"{latency(run.figures)} {each}")


def many_games(variant: Variant, games: int, seconds: int, rate: int, target_kb: int | None = None) -> Run:
    with started() as stack:
        args = ["--rate", str(rate), "--clock", "6h", "--without-guests", *variant.args]
        # The first games load what all of them share.
        stack.load(variant.game, 10, 1, *args)
        idle = stack.memory()
        run = stack.load(variant.game, games, seconds, *args)
    kilobytes = {name: (run.after.memory[name] - idle[name]) / games / 1000 for name in SERVICES}
    each = sum(kilobytes.values())
    parts = ", ".join(f"{name} {size:.1f}" for name, size in kilobytes.items() if size >= 0.05)
    played = f"{run.count / games:.0f} actions at each table, of which {run.figures['games_finished']:,} began a new game"
    target = (f"{target_kb} KB", each <= target_kb) if target_kb else ("", None)
    row(f"{games:,} live games of {variant.name}", f"{each:.1f} KB a game ({parts}) after {played}", *target)
    row(f"{games:,} live games at {run.rate:,.0f} actions a second", latency(run.figures))
    costs(f"among {games:,} games", run)
    return run


def long_games() -> None:
    """A game's memory grows with its history. Random games of go all last for 200 actions."""
    many_games(Variant("go", "go"), 10_000, 320, 6250, target_kb=32)


def live_games(seconds: int) -> None:
    runs = [many_games(FOG, games, seconds * 3, 2000) for games in [10_000, 100_000]]
    spent = [run.cpu()["all"] - run.cpu()["client"] for run in runs]
    ratio = spent[1] / spent[0]
    row("ten times the live games", f"an action costs the servers {ratio:.2f}x", "1.5x", ratio <= 1.5)


def deadlines(rounds: int) -> None:
    [(run, each)] = tails([GOMOKU], rounds, "max_ms", 10_000, 60, "--flags", "--without-guests")
    figures = run.figures
    measure = f"{run.count:,} deadlines in {figures['spread_ms']} ms"
    is_met = figures["max_ms"] <= 250 and not figures["early"]
    row(measure, f"flags seen after {latency(figures)} {each}; {figures['early']} early", "250 ms, none early", is_met)
    costs("those flags", run)


def spectators(seconds: int, rounds: int) -> None:
    variants = [GOMOKU, SEPARATE]
    results = tails(variants, rounds, "p99_ms", 1, seconds, "--rate", "2", "--spectators", "5000", "--connections", "5000")
    for variant, (run, each) in zip(variants, results, strict=True):
        measure, figures = f"{variant.name}, with 5,000 spectators on their own connections", run.figures["spectators"]
        row(measure, f"{latency(figures)} {each}", "p99 50 ms", figures["p99_ms"] <= 50)
        each_action = ", ".join(f"{name} {run.cpu()[name] / 1000:.0f} ({run.kernel_cpu(name) / 1000:.0f})" for name in ["gateway", "client"])
        row("one action for that audience costs", f"ms of CPU (of which in the kernel): {each_action}")


def far_database(seconds: int) -> None:
    for name, games, args in [("closed loop", GAMES, []), ("at 2,000 a second", PACED_GAMES, ["--rate", "2000"])]:
        with started("--database-delay", "5") as stack:
            run = stack.load("gomoku", games, seconds, "--multiplex", *args)
        row(f"database 5 ms away, {name}", f"{run.rate:,.0f} actions a second; {latency(run.figures)}")
