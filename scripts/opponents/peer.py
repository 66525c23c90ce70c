"""Other people's programs as opponents for `qipan bot-benchmark`. Each is told only what its seat may know.

Usage: peer.py misty|open-spiel|gnugo
"""

import logging
import subprocess
import sys
from typing import Protocol


class Opponent(Protocol):
    def play(self, seat: int, action: str) -> None: ...

    def choose(self, seconds: float, seed: int) -> str: ...


class Misty:
    """Fog chess, on the path of misty-chess that needs no compiled extension. FOW_STOCKFISH names its Stockfish.

    That path is too slow to keep every position, and fails once none that it kept fits. It is then shown the true one.
    """

    POSITIONS = 64

    def __init__(self, seat: int) -> None:
        logging.disable(logging.WARNING)
        import chess
        from fow_chess.engine_v2 import EngineV2Strategy

        self.seat, self.colour, self.board = seat, seat == 0, chess.Board()
        self.engine = EngineV2Strategy(use_rust_tree=False, use_rust_state=False, p_max_size=self.POSITIONS)
        self.engine.reset(self.colour)

    def play(self, seat: int, action: str) -> None:
        import chess
        from fow_chess.observation import observation_from_transition
        from fow_chess.p_enum.enumerator import belief_fen

        before, move = self.board.copy(), chess.Move.from_uci(action)
        self.board.push(move)
        if self.board.king(True) is None or self.board.king(False) is None:
            return
        seen = observation_from_transition(before, self.board, self.colour)
        try:
            if seat == self.seat:
                self.engine.observe_own_move(move, seen)
            else:
                self.engine.observe_opp_move(seen)
        except RuntimeError as error:
            if "P became empty" not in str(error):
                raise
            self.engine._engine.enumerator._positions = {belief_fen(self.board)}

    def choose(self, seconds: float, seed: int) -> str:
        from fow_chess.selfplay import PerspectiveView
        from fow_chess.visibility import visible_piece_map, visible_squares

        board, colour = self.board, self.colour
        self.engine.set_time_budget(seconds)
        view = PerspectiveView(colour, list(board.pseudo_legal_moves), visible_squares(board, colour), visible_piece_map(board, colour))
        return self.engine.pick_move(view).uci()


class OpenSpiel:
    """Banqi, by MCTS with random playouts. It learns a piece when that is flipped."""

    KINDS = "KABRNCPkabrncp"
    FILES = "abcdefgh"

    def __init__(self, position: str) -> None:
        import pyspiel

        self.game = pyspiel.load_game("banqi", {"max_no_progress": 80})
        self.state = self.game.new_initial_state()
        ranks = reversed(position.split()[0].replace("~", "").split("/"))
        self.deal = [self.KINDS.index(piece) for rank in ranks for piece in rank]

    def cell(self, name: str) -> int:
        return (int(name[1]) - 1) * len(self.FILES) + self.FILES.index(name[0])

    def name(self, cell: int) -> str:
        return f"{self.FILES[cell % len(self.FILES)]}{cell // len(self.FILES) + 1}"

    def play(self, seat: int, action: str) -> None:
        if len(action) == 2:
            self.state.apply_action(self.cell(action))
            self.state.apply_action(self.deal[self.cell(action)])
        else:
            self.state.apply_action(len(self.deal) * (1 + self.cell(action[:2])) + self.cell(action[2:]))

    def choose(self, seconds: float, seed: int) -> str:
        import pyspiel

        seed %= 1 << 31
        playouts, policy = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.ChildSelectionPolicy.UCT
        bot = pyspiel.MCTSBot(self.game, playouts, 2**0.5, 10**9, 1000, True, seed, False, policy, seconds)
        origin, target = divmod(bot.step(self.state), len(self.deal))
        return (self.name(origin - 1) if origin else "") + self.name(target)


class GnuGo:
    """Go at level 10, which takes the time that it needs."""

    def __init__(self, seat: int, options: dict[str, str]) -> None:
        rules = ["--chinese-rules", "--capture-all-dead", "--boardsize", options["size"], "--komi", options["komi"]]
        command = ["gnugo", "--mode", "gtp", "--level", "10", *rules]
        self.seat, self.engine = seat, subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def ask(self, command: str) -> str:
        assert self.engine.stdin and self.engine.stdout
        print(command, file=self.engine.stdin, flush=True)
        reply, _ = self.engine.stdout.readline(), self.engine.stdout.readline()
        if not reply.startswith("="):
            raise SystemExit(f"error: GNU Go answered {command!r} with {reply!r}")
        return reply[1:].strip()

    def play(self, seat: int, action: str) -> None:
        self.ask(f"play {'bw'[seat]} {action}")

    def choose(self, seconds: float, seed: int) -> str:
        self.ask(f"set_random_seed {seed % (1 << 31)}")
        action = self.ask(f"genmove {'bw'[self.seat]}").lower()
        if action != "resign":
            self.ask("undo")
        return action


def start(name: str, line: str) -> Opponent:
    _, _, options, seat, _, position = line.rstrip("\n").split("\t")
    if name == "misty":
        return Misty(int(seat))
    if name == "open-spiel":
        return OpenSpiel(position)
    return GnuGo(int(seat), dict(option.split("=") for option in options.split(",")))


def main() -> None:
    opponent = start(sys.argv[1], sys.stdin.readline())
    print("ready", flush=True)
    for line in sys.stdin:
        word, first, second, *_ = line.rstrip("\n").split("\t")
        if word == "play":
            opponent.play(int(first), second)
        else:
            print(opponent.choose(int(first) / 1e6, int(second)), flush=True)


if __name__ == "__main__":
    main()
