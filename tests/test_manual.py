"""The examples in the README and the manual run, and print what the pages say."""

import doctest
import os
import re
import runpy
import subprocess
import sys
import sysconfig

import pytest

from tests.support import IS_WINDOWS, IS_WINE, PATIENCE, ROOT, run_program

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
QUICK = ("README",)
EXAMPLE = re.compile(r"^```(python|console|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def comparable(output):
    """Without times, spaces at the ends of lines, and the note of a first compilation."""
    return re.sub(r"\d+\.\d+ s\b| +$|^Compiling the engine.*\n", "", output, flags=re.MULTILINE)


def check_python(code, folder):
    """A block that starts with a file's name is saved as that file."""
    name = re.match(r"# (\w+\.py)\n", code)
    file = folder / (name[1] if name else "example.py")
    file.write_text(code, encoding="utf-8")
    runner = ["-m", "pytest"] if file.name.startswith("test_") else []
    status, out, err = run_program(sys.executable, *runner, file, cwd=folder)
    assert status == 0, out + err


def save_toml(text, folder):
    """Its first line names the file, for the examples that follow."""
    (folder / text.split()[1]).write_text(text, encoding="utf-8")


def check_console(session, folder):
    if IS_WINDOWS:
        pytest.skip("the page's commands are written for a POSIX shell")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    for step in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = step.partition("\n")
        printed = subprocess.run(
            f"({command}) 2>&1",
            shell=True,
            cwd=folder,
            env=os.environ | {"PATH": path},
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        ).stdout
        texts = (comparable(shown), comparable(printed))
        assert doctest.OutputChecker().check_output(*texts, doctest.ELLIPSIS), printed


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.name, marks=[] if page.stem in QUICK else pytest.mark.long)
        for page in PAGES
        if EXAMPLE.search(read(page))
    ],
)
def test_examples(page, tmp_path):
    if IS_WINE and "pytest.mark.anyio" in read(page):
        pytest.skip("the page's tests also run on trio, which does not run under Wine")
    steps = {"python": check_python, "console": check_console, "toml": save_toml}
    for language, code in EXAMPLE.findall(read(page)):
        steps[language](code, tmp_path)


def test_links_lead_somewhere():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            headings = re.findall(r"^#+ (.*)", read(target), re.M) if anchor else []
            anchors = [title.lower().replace("'", "").replace(" ", "-") for title in headings]
            assert not anchor or anchor in anchors, (page.name, file, anchor)


def test_the_picture_shows_todays_output():
    def words(svg):
        return "".join(re.findall(r"<text.*?>(.*?)</text>", svg)).replace("&#160;", "")

    script = runpy.run_path(str(ROOT / "docs" / "make_picture.py"))
    assert words(read(script["PICTURE"])) == words(script["picture"]())


@pytest.mark.long
def test_the_learning_example_learns():
    status, out, _ = run_program(sys.executable, ROOT / "examples" / "learn.py", "40000")
    learned, basic = map(float, re.findall(r"(\S+)% a round", out))
    assert status == 0
    assert -6 < learned < basic == -0.406
