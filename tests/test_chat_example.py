"""The chat example, against a mock of the service on loopback."""

import json
import threading
import traceback
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pitboss import ActionTaken, AgentError, play
from tests.support import ROOT

KEY = "sk-very-secret"
AT_ONCE = {"Retry-After": "0"}


def reply(text, ending="stop"):
    return 200, {}, {"choices": [{"message": {"content": text}, "finish_reason": ending}]}


@pytest.fixture
def answers(monkeypatch):
    """What the service will answer, in turn. Each is taken out as it is used."""
    due = []

    class Service(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            assert self.headers["Authorization"] == f"Bearer {KEY}"
            status, headers, body = due.pop(0)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("CHAT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("CHAT_MODEL", "any")
        monkeypatch.setenv("CHAT_KEY", f"{KEY}\n")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield due
        server.shutdown()


def one_decision():
    result = play("duel", agents=[ROOT / "examples" / "chat_bot.py"], cards="K 9 8 K")
    return next(it.action for it in result.messages if isinstance(it, ActionTaken))


def failure():
    with pytest.raises(AgentError) as caught:
        one_decision()
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_it_retries_what_may_be_retried(answers):
    long_ago = {"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}
    answers += [(429, AT_ONCE, {}), (503, long_ago, {}), reply("Never hit on 18. **Stand.**")]
    assert (one_decision(), answers) == ("stand", [])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (reply("I would never hit, because", "length"), "cut off (length)"),
        (reply("I would never hit", "max_tokens"), "cut off (max_tokens)"),
        (reply("I would never hit, because", None), "does not end with one of hit, stand"),
        (reply(None), "sent no reply"),
        ((401, {}, {"error": {"message": f"Incorrect key: {KEY}"}}), "Incorrect key: [key]"),
        ((429, AT_ONCE, {"error": {"code": "insufficient_quota"}}), "insufficient_quota"),
        ((500, {"x-should-retry": "false"}, {"error": "broken"}), "answered 500"),
    ],
)
def test_it_fails_with_the_services_words_on_the_rest(answers, answer, words):
    answers += [answer, reply("stand")]
    assert words in failure()
    assert len(answers) == 1


def test_it_does_not_retry_for_ever(answers):
    answers += [(429, AT_ONCE, {"error": "slow down"})] * 9
    assert "slow down" in failure()
    assert len(answers) == 3


def test_a_key_that_cannot_be_sent_is_not_shown(answers, monkeypatch):
    monkeypatch.setenv("CHAT_KEY", f"{KEY}\nmore")
    assert "CHAT_KEY" in failure()
