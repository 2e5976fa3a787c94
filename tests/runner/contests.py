"""What the tests of contests share."""

from html.parser import HTMLParser
from pathlib import Path


def function(total=17, start="", step="pass"):
    return (
        f"import os, random, time\n{start}\ndef bot(spot):\n    {step}\n"
        f"    return 'hit' if spot.total < {total} else 'stand'"
    )


def agent(start="pass", step="pass"):
    return (
        f"import pitboss, time\nclass Bot(pitboss.Agent):\n    def __init__(self): {start}\n"
        f"    async def decide(self, turn):\n        {step}\n"
        "        return 'hit' if turn.hand.total < 17 else 'stand'"
    )


def scores(result):
    return {standing.agent: standing.score for standing in result.standings}


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.commands, self._tag = [], None
        self.feed(Path(file).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self._tag = tag
        self.links += [value for name, value in attrs if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data
        if self._tag == "pre" and data.strip():
            self.commands.append(data)


def page_of(name, site="site"):
    (file,) = Path(site).glob(f"[0-9]*-{name}.html")
    page = Page(file)
    page.text = " ".join(page.text.split())
    return page
