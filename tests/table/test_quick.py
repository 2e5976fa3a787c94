import dataclasses
import pickle

import pytest

from pitboss import play


@pytest.mark.parametrize("game", ["showdown", "duel", "casino"])
def test_messages_are_plain_frozen_dataclasses_however_they_were_made(game):
    for message in play(game, seed=1, rounds=5).messages:
        made_slowly = dataclasses.replace(message)
        assert type(message).__name__ != "Draft"
        assert (message, hash(message), repr(message)) == (
            made_slowly,
            hash(made_slowly),
            repr(made_slowly),
        )
        assert pickle.loads(pickle.dumps(message)) == message
        for frozen in (message, getattr(message, "hand", message)):
            with pytest.raises(dataclasses.FrozenInstanceError):
                setattr(frozen, dataclasses.fields(frozen)[0].name, None)
