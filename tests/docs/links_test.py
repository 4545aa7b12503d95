"""links_test.py FOLDER

In the Markdown of FOLDER and FOLDER/docs, each relative link leads to a file inside FOLDER and to
a heading of that file, and the README links to every page.
"""

import re
import sys
from pathlib import Path


def prose_of(page):
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def links_of(page):
    """Each relative link, with the file that it leads to and its anchor."""
    for link in re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        if not re.match(r"[a-z]+:", link):
            path, _, anchor = link.partition("#")
            yield link, (page.parent / path).resolve() if path else page, anchor


def anchors_of(page):
    """As GitHub makes them: a heading that comes again gets -1, then -2."""
    anchors = set()
    for heading in re.findall(r"(?m)^#+ +(.*?) *$", prose_of(page)):
        anchor = first = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
        repeats = 0
        while anchor in anchors:
            repeats += 1
            anchor = f"{first}-{repeats}"
        anchors.add(anchor)
    return anchors


def problems_in(folder):
    index = folder / "README.md"
    indexed = {index} | {target for _, target, _ in links_of(index)}
    for page in sorted([*folder.glob("*.md"), *folder.glob("docs/*.md")]):
        if page not in indexed:
            yield f"{index}: has no link to {page.name}"
        for link, target, anchor in links_of(page):
            if not target.exists() or not target.is_relative_to(folder):
                yield f"{page}: {link}: there is no such file"
            elif anchor and (target.suffix != ".md" or anchor not in anchors_of(target)):
                yield f"{page}: {link}: there is no such heading"


sys.exit("\n".join(problems_in(Path(sys.argv[1]).resolve())) or None)
