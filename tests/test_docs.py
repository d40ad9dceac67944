import inspect
import re
from pathlib import Path

import pytest

from pi_controller.faults import CODES

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("wiring/**/*.md")])
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/library.md").read_text("utf-8"), re.S)


@pytest.mark.parametrize("example", EXAMPLES, ids=["engine", "hal", "simulation"])
def test_library_example_runs(example, request):
    names = {}
    exec(example, names)
    for test in (value for name, value in names.items() if name.startswith("test_")):
        test(*map(request.getfixturevalue, inspect.signature(test).parameters))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_paths_lead_somewhere(page):
    text, broken = page.read_text("utf-8"), []
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    named = re.findall(r"`((?:engine|firmware|hal|pi_controller|tests)/[\w/.-]*)`", text)
    assert broken + [path for path in named if not (ROOT / path).exists()] == []


def test_every_fault_code_has_a_cure_in_the_manual():
    listed = re.findall(r"^\| (E\d\d) ", (ROOT / "docs/exhibition.md").read_text("utf-8"), re.M)
    assert listed == list(CODES.values())


def test_the_page_on_plug_ins_quotes_the_example_as_it_is():
    page = (ROOT / "docs/plug-ins.md").read_text("utf-8")
    example = "".join(
        path.read_text("utf-8") for path in ROOT.glob("docs/examples/whack-a-mole/*.*")
    )
    quotes = re.findall(r"```(?:python|toml)\n(.*?)```", page, re.S)
    assert (len(quotes), [quote for quote in quotes if quote not in example]) == (6, [])
