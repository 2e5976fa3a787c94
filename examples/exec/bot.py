#!/usr/bin/env python3
"""A bot for any game. Try: pitboss play casino --agent "exec:python3 examples/exec/bot.py" """

import json
import sys


def play(spot, legal):
    if "stand" not in legal:  # a game's own options
        return legal[0]
    dealer_is_weak = spot["upcard"] is not None and spot["upcard"] <= 6
    if spot["total"] == 11 and "double" in legal:
        return "double"
    stand_on = 18 if spot["soft"] else 13 if dealer_is_weak else 17
    return "hit" if spot["total"] < stand_on and "hit" in legal else "stand"


def answer(question, value):
    print(json.dumps({"number": question["number"], "value": value}), flush=True)


for line in sys.stdin:  # notes go to sys.stderr
    message = json.loads(line)
    if message["type"] == "turn":
        answer(message, play(message["spot"], message["legal"]))
    elif message["type"] == "bet_request":
        answer(message, min(message["least"] or 1, message["most"]))
    elif message["type"] == "insurance_request":
        answer(message, False)
    elif message["type"] == "speech_request":
        answer(message, "")
