"""A saved game is read whole, or as far as it goes, or refused with the line and the cause."""

import gc
import json
import random

import pytest

from pitboss import InputError, RoundEnded, grade, play
from pitboss.runner.grading.saved_game import SavedGame, read_header
from pitboss.runner.grading.saved_lines import open_lines
from tests.support import DATA

RELEASED = DATA / "release" / "a0010f8" / "game.jsonl"


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "game.jsonl").write_bytes(text.encode(encoding))
        return tmp_path / "game.jsonl"

    return save


def read(file, observe=None):
    """The file's messages, and whether it is whole."""
    messages = []
    with open_lines(str(file)) as lines:
        observe = observe or (lambda message, _line: messages.append(message))
        return messages, SavedGame(lines, read_header(lines).game, observe).play()


def test_a_released_game_is_graded():
    records = [json.loads(line) for line in RELEASED.read_text().splitlines()]
    asked = [r for r in records if r["type"] in ("turn", "insurance_request") and r["seat"] == 2]
    result = grade(RELEASED, seat=2)
    assert (result.rounds, result.decisions, result.complete) == (40, len(asked), True)
    assert (result.dealer, result.best_ev, result.expected_ev) == ("house", None, None)


@pytest.mark.parametrize(
    ("game", "settings"),
    [
        ("duel", {}),  # to the last card
        ("casino", {"players": 7, "rules": "1D RSA LS", "penetration": 1, "rounds": 30}),
        ("casino", {"players": 2, "rules": "2D ENHC ES OBO 6:5", "rounds": 30}),
        ("casino", {"cards": "10 A 9 K 10 10 2 5"}),
    ],
)
def test_every_message_comes_back(cli, saved, game, settings):
    options = [word for name, value in settings.items() for word in (f"--{name}", value)]
    out = cli(f"play {game} --format jsonl --seed 5 --agent random", *options).out
    first = json.loads(out.partition("\n")[0])
    assert (first["game"], first["seed"], first["table"], first["agents"][0]) == (
        game,
        5,
        1,
        "random",
    )
    assert read(saved(out)) == (play(game, agents=["random"], seed=5, **settings).messages, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_as_windows_saves_it(saved, encoding):
    text = RELEASED.read_text().replace("\n", "\r\n") + "\r\n"
    assert read(saved(text, encoding)) == read(RELEASED)


def test_a_game_cut_anywhere_is_read_that_far(saved):
    text, (whole, _) = RELEASED.read_text(), read(RELEASED)
    for size in random.Random(1).sample(range(800, 20_000), 120):
        messages, complete = read(saved(text[:size]))
        lines = (text[:size] + text[size] * (text[size] == "\n")).count("\n")
        assert messages == whole[:lines]
        assert not complete or text[:size].splitlines()[-1].startswith('{"type": "round_ended"')


def test_a_cut_game_has_a_note(cli, saved):
    status, out, err = cli("grade", saved(RELEASED.read_text()[:5_000]))
    assert (status, "(incomplete)" in out, "cut short" in err) == (0, True, True)


def test_no_line_can_be_lost_or_repeated(saved):
    lines = RELEASED.read_text().splitlines(keepends=True)[:130]
    for place in range(1, 120):
        for changed in (lines[:place] + lines[place + 1 :], lines[: place + 1] + lines[place:]):
            with pytest.raises(InputError, match=r"line \d+: "):
                read(saved("".join(changed)))


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (
            '"total": 12',
            '"total": 13',
            'line 15: "total" is 13, but the rest of the game makes it 12',
        ),
        ('"card": "7S"', '"card": "1S"', 'line 9: "1S" is not a card'),
        ('"value": "hit"', '"value": "split"', 'line 16: seat 1 answered "split"'),
        ('"value": "hit"', '"value": "stand"', 'line 17: "action" is "hit"'),
        ('"bet": 1}', '"bet": 1', "line 5: .* is not a whole JSON object"),
        (
            '"number": 3, "value"',
            '"number": 9, "value"',
            "line 16: .* not the answer to question 3",
        ),
        ('"net": -1', '"net": 4', '"net" is 4'),
        ("6D S17", "6D X17", "line 1: .*X17"),
        ('{"type": "round_started", "round": 1}', "[]", "line 2: it is not an object"),
        ('{"type": "round_started", "round": 1}', "x" * 70_000, "line 2: it is over 64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_damage_is_named(saved, old, new, said):
    with pytest.raises(InputError, match=said):
        read(saved(RELEASED.read_text().replace(old, new, 1)))


def test_a_deck_has_one_of_each_card(cli, saved):
    out = cli("play casino --format jsonl --rules 1D --cards '10H 9S KH 8S'").out
    with pytest.raises(InputError, match="no 10H left"):
        read(saved(out.replace("KH", "10H")))


def test_other_files_are_told_what_they_are(cli, saved):
    duel = cli("play duel --format jsonl --seed 1 --rounds 2").out
    for text, said in (
        ("", "holds no game"),
        (duel * 2, "must hold one game"),
        (duel.replace('"duel"', '"poker"'), "a game of poker"),
        (cli("play duel --format jsonl --log results").out, "--log results"),
        (duel.replace('"chase"', '"evil.py:dealer"'), "give that dealer yourself"),
    ):
        with pytest.raises(InputError, match=said):
            grade(saved(text))


def test_a_dealer_who_plays_otherwise_is_refused(cli, saved):
    out = cli("play duel --format jsonl --seed 1 --rounds 20 --dealer stand-on:17").out
    with pytest.raises(InputError, match="which chase would not"):
        grade(saved(out.replace("stand-on:17", "chase")))
    old = saved(out.replace(', "dealer": "stand-on:17"', ""))
    for dealer, assumed in ((None, "chase"), ("chase-ties", "chase-ties")):
        with pytest.raises(InputError, match=f"which {assumed} would not.* with --dealer"):
            grade(old, dealer=dealer)
    assert grade(old, dealer="stand-on:17").notes == []


def test_memory_does_not_grow(cli, saved):
    objects = []

    def count_objects(message, _line):
        if isinstance(message, RoundEnded) and message.round == 20:
            gc.collect()
            objects.append(len(gc.get_objects()))

    read(saved(cli("play duel --format jsonl --seed 1 --rounds 200").out), count_objects)
    assert len(objects) == 4
    assert objects[-1] - objects[0] < 100
