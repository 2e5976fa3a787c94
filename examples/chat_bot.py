"""A bot that asks a chat service, over the common "chat completions" API.

Set CHAT_URL to the service's address, CHAT_MODEL to a model, and CHAT_KEY if it needs one. Then:

    pitboss grade casino --agent examples/chat_bot.py --timeout 120 --decisions 200 --save run.jsonl
"""

import json
import os
import re
import time
import urllib.error
import urllib.request
from email.message import Message
from email.utils import parsedate_to_datetime

import anyio
import anyio.to_thread

from pitboss import Agent, Turn

SECONDS_TO_WAIT = 60
PAUSES = (1, 2, 4, 8, 16)  # seconds before each new try, unless the service names its own
FINISHED = (None, "stop", "eos", "end_turn", "stop_sequence")  # any other reason cuts a reply off
MAY_BE_RETRIED = {408, 429, 500, 502, 503, 504, 529}


class ChatError(Exception):
    """The service gave no usable reply. Its text never holds the key."""

    def __init__(self, text: str) -> None:
        text = text.replace("\\/", "/")  # as JSON may write a slash
        super().__init__((text.replace(_key(), "[key]") if _key() else text)[:1000])


def _key() -> str:
    return os.environ.get("CHAT_KEY", "").strip()


def _post(prompt: str) -> tuple[int, Message, str]:
    """The service's status, headers and text."""
    body = {"model": os.environ["CHAT_MODEL"], "messages": [{"role": "user", "content": prompt}]}
    headers = {"Content-Type": "application/json"}
    request = urllib.request.Request(os.environ["CHAT_URL"], json.dumps(body).encode(), headers)
    if not (_key().isascii() and _key().isprintable()):  # Python's own complaint would show it
        raise ChatError("CHAT_KEY has a character that no key has.")
    if _key():  # which must not follow a redirect to another host
        request.add_unredirected_header("Authorization", f"Bearer {_key()}")
    try:
        response = urllib.request.urlopen(request, timeout=SECONDS_TO_WAIT)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.headers, response.read().decode(errors="replace")


def _may_retry(status: int, headers: Message, text: str) -> bool:
    if said := headers.get("x-should-retry"):
        return said == "true"
    return status in MAY_BE_RETRIED and "insufficient_quota" not in text  # waiting pays no bill


def _seconds_asked(headers: Message) -> float | None:
    """Retry-After gives either seconds or a date."""
    asked = headers.get("Retry-After", "")
    try:
        return float(asked) if asked[:1].isdigit() else _seconds_until(asked)
    except ValueError:
        return None


def _seconds_until(date: str) -> float:
    return max(0.0, parsedate_to_datetime(date).timestamp() - time.time())


def _reply_in(text: str) -> str:
    try:
        choice = json.loads(text)["choices"][0]
        reply, ending = choice["message"]["content"], choice.get("finish_reason")
    except (ValueError, LookupError, TypeError):
        reply = ending = None
    if not isinstance(reply, str):
        raise ChatError(f"The service sent no reply: {text}")
    if ending not in FINISHED:
        raise ChatError(f"The reply was cut off ({ending}): {reply}")
    return reply


async def _complete(prompt: str) -> str:
    for pause in (*PAUSES, None):
        # In a thread, so that the other rounds go on while this one waits.
        status, headers, text = await anyio.to_thread.run_sync(
            _post, prompt, abandon_on_cancel=True
        )
        if status == 200:
            return _reply_in(text)
        if pause is None or not _may_retry(status, headers, text):
            break
        asked = _seconds_asked(headers)
        await anyio.sleep(pause if asked is None else asked)
    raise ChatError(f"The service answered {status}: {text}")


class ChatBot(Agent):
    async def decide(self, turn: Turn) -> str:
        choices = ", ".join(sorted(turn.legal))
        reply = await _complete(
            f"You are playing blackjack. You hold {turn.hand}. The dealer shows {turn.upcard}. "
            f"End your reply with one of these words: {choices}."
        )
        # Only the last word counts. Guessing for the model would flatter it or wrong it.
        last_word = "".join(re.findall(r"[a-z]+", reply.lower())[-1:])
        if last_word not in turn.legal:
            raise ChatError(f"The reply does not end with one of {choices}: {reply}")
        return last_word
