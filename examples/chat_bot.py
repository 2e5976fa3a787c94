"""A bot that asks a chat service, over the common "chat completions" API.

Set CHAT_URL to the service's address, CHAT_MODEL to a model, and CHAT_KEY if it needs one. Then:

    pitboss grade casino --agent examples/chat_bot.py --decisions 200 --save run.jsonl
"""

import json
import os
import re
import urllib.request

import anyio.to_thread

from pitboss import Agent, Turn

SECONDS_TO_WAIT = 60


def _complete(prompt: str) -> str:
    body = {"model": os.environ["CHAT_MODEL"], "messages": [{"role": "user", "content": prompt}]}
    headers = {"Content-Type": "application/json"}
    if key := os.environ.get("CHAT_KEY"):
        headers["Authorization"] = f"Bearer {key}"
    request = urllib.request.Request(os.environ["CHAT_URL"], json.dumps(body).encode(), headers)
    with urllib.request.urlopen(request, timeout=SECONDS_TO_WAIT) as response:
        return str(json.load(response)["choices"][0]["message"]["content"])


class ChatBot(Agent):
    async def decide(self, turn: Turn) -> str:
        choices = ", ".join(sorted(turn.legal))
        prompt = (
            f"You are playing blackjack. You hold {turn.hand}. The dealer shows {turn.upcard}. "
            f"End your reply with one of these words: {choices}."
        )
        # In a thread, so that the other rounds go on while this one waits.
        reply = await anyio.to_thread.run_sync(_complete, prompt, abandon_on_cancel=True)
        named = [word for word in re.findall(r"[a-z]+", reply.lower()) if word in turn.legal]
        # Guessing for the model would flatter or wrong it, so the table is left to object.
        return named[-1] if named else reply
