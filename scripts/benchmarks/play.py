"""Throughput, latency and size, each on a fresh stack."""

import tempfile
from pathlib import Path
from statistics import median

import peers
from report import costs, latency, row
from stack import Run, started

GAMES = 200
SERVICES = ["gateway", "rules", "projection", "clocks", "matchmaking", "archive", "bots"]


def closed_loop(game: str, seconds: int, *stack_args: str) -> Run:
    with started(*stack_args) as stack:
        return stack.load(game, GAMES, seconds)


def middle(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda run: run.rate)[len(runs) // 2]


def spread(rates: list[float]) -> str:
    return f"{median(rates):,.0f} a second ({min(rates):,.0f} to {max(rates):,.0f})"


def throughput(seconds: int, rounds: int, harness: Path | None) -> None:
    runs: dict[str, list[Run]] = {"gomoku": [], "fog-xiangqi": []}
    on_postgres, in_memory = [], []
    with tempfile.TemporaryDirectory() as folder:
        if harness:
            peers.install_boardgame_io(harness, Path(folder))
        for _ in range(rounds):
            for game, made in runs.items():
                made.append(closed_loop(game, seconds))
            if harness:
                in_memory.append(peers.boardgame_io(Path(folder), None))
                with started() as stack:
                    on_postgres.append(peers.boardgame_io(Path(folder), stack))
    rates = {game: [run.rate for run in made] for game, made in runs.items()}
    for game, made in runs.items():
        row(f"{game}, closed loop", f"{spread(rates[game])}; {latency(middle(made).figures)}")
        costs(game, middle(made))
    gomoku = median(rates["gomoku"])
    share = median(rates["fog-xiangqi"]) / gomoku
    row("fog xiangqi against gomoku", f"{share:.0%}", "80%", share >= 0.8)
    for store, theirs, target in [("on Postgres", on_postgres, 30), ("in memory", in_memory, 4)]:
        measure = f"gomoku against boardgame.io {store}"
        if theirs:
            ratio = gomoku / median(theirs)
            row(measure, f"{ratio:.1f}x its {spread(theirs)}", f"{target}x", ratio >= target)
        else:
            row(measure, "not measured: --peer names its harness", f"{target}x")


def middle_tail(rounds: int, figure: str, game: str, games: int, seconds: int, *args: str) -> tuple[Run, str]:
    """The round whose figure is the median, and that figure of every round: tails are too noisy for one run."""

    def tail(run: Run) -> float:
        return (run.figures.get("spectators") or run.figures)[figure]

    runs = []
    for _ in range(rounds):
        with started() as stack:
            runs.append(stack.load(game, games, seconds, *args))
    runs.sort(key=tail)
    return runs[len(runs) // 2], f"({figure} of each round: {', '.join(f'{tail(run):.1f}' for run in runs)})"


def open_loop(seconds: int, rounds: int) -> None:
    for game in ["gomoku", "fog-xiangqi"]:
        run, tails = middle_tail(rounds, "p99_ms", game, GAMES, seconds, "--rate", "2000")
        result = f"{latency(run.figures)} {tails}"
        row(f"{game} at 2,000 actions a second", result, "p99 15 ms", run.figures["p99_ms"] < 15)
        costs(f"{game} at that rate", run)


def many_games(games: int, seconds: int, rate: int) -> Run:
    with started() as stack:
        idle = stack.memory()
        run = stack.load("fog-xiangqi", games, seconds, "--rate", str(rate), "--clock", "6h", "--without-guests")
    kilobytes = {name: (run.after.memory[name] - idle[name]) / games / 1000 for name in SERVICES}
    each = sum(kilobytes.values())
    parts = ", ".join(f"{name} {size:.1f}" for name, size in kilobytes.items() if size >= 0.05)
    memory = f"{each:.1f} KB a game ({parts}) after {run.count / games:.0f} actions at each table"
    row(f"{games:,} live games", memory, "64 KB", each < 64)
    row(f"{games:,} live games at {run.rate:,.0f} actions a second", latency(run.figures))
    costs(f"among {games:,} games", run)
    return run


def long_games(seconds: int) -> None:
    """A game's memory grows with its history."""
    many_games(10_000, seconds * 36, 3500)


def live_games(seconds: int) -> None:
    runs = [many_games(games, seconds * 6, 2000) for games in [10_000, 100_000]]
    spent = [run.cpu()["all"] - run.cpu()["client"] for run in runs]
    ratio = spent[1] / spent[0]
    row("ten times the live games", f"an action costs the servers {ratio:.2f}x", "1.5x", ratio <= 1.5)


def deadlines(rounds: int) -> None:
    run, tails = middle_tail(rounds, "max_ms", "gomoku", 10_000, 60, "--flags", "--without-guests")
    figures = run.figures
    measure = f"{run.count:,} deadlines in {figures['spread_ms']} ms"
    is_met = figures["max_ms"] <= 250 and not figures["early"]
    row(measure, f"flags seen after {latency(figures)} {tails}; {figures['early']} early", "250 ms, none early", is_met)
    costs("those flags", run)


def spectators(seconds: int, rounds: int) -> None:
    for connections in [50, 5000]:
        spectators_arguments = ["--spectators", "5000", "--connections", str(connections)]
        run, tails = middle_tail(rounds, "p99_ms", "gomoku", 1, seconds, "--rate", "2", *spectators_arguments)
        measure, figures = f"5,000 spectators on {connections:,} connections", run.figures["spectators"]
        row(measure, f"{latency(figures)} {tails}", "p99 100 ms", figures["p99_ms"] < 100)


def variation(measure: str, seconds: int, *stack_args: str) -> None:
    run = closed_loop("gomoku", seconds, *stack_args)
    row(measure, f"{run.rate:,.0f} actions a second; {latency(run.figures)}")
    costs(measure, run)


def far_database(seconds: int) -> None:
    variation("database 5 ms away", seconds, "--database-delay", "5")
    with started("--database-delay", "5") as stack:
        run = stack.load("gomoku", GAMES, seconds, "--rate", "2000")
    row("database 5 ms away, at 2,000 a second", latency(run.figures))


def replicas(seconds: int) -> None:
    for count in ["1", "2", "4"]:
        variation(f"rules replicas: {count}", seconds, "--rules", count)
