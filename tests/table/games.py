"""The example games, and a way to write a small one, for the tests of users' games."""

from pitboss import Game
from tests.support import ROOT

FIVE_CARD, SOFT, HIDDEN, KUHN, EASY21, PONTOON, PARTNERS = (
    str(ROOT / "examples" / "games" / f"{name}.py")
    for name in (
        "five_card",
        "soft_showdown",
        "hidden_showdown",
        "kuhn",
        "easy21",
        "pontoon",
        "partners",
    )
)


def game_file(folder, *lines, facts="default_dealer = 'stand-on:17'"):
    """`play` deals a card on line 5, and these lines follow."""
    body = "".join(f"        {line}\n" for line in ("self.deal(1)", *lines))
    text = f"from pitboss import *\nclass Mine(Game):\n    {facts}\n    def play(self):\n{body}"
    (folder / "mine.py").write_text(text)
    return str(folder / "mine.py")


def game_of(play, **facts):
    """A game for two, with stakes, that `play` deals. It wins nothing unless it says."""

    def whole(self):
        steps = play(self)
        return ((yield from steps) if steps else None) or {}

    return type("Mine", (Game,), {"stakes": True, "play": whole} | facts)
