"""`verify paper` on real documents: what it finds, reads and decides, and at what cost.

    python benchmarks/manuscripts.py PAPER... [--labels FILE.jsonl] [--plant] [--jobs N] [--reading-only]

With no paper it takes those in benchmarks/manuscripts, where a comment "%: A G" has the classes of its line's links.
Each line of the labels has `file` (from the labels' folder), `line`, `class`, and `link` ("2 of 6 in its display").
"""

import argparse
import json
import os
import random
import re
import resource
import shutil
import sys
import tempfile
import time
from collections import Counter, defaultdict
from functools import cache
from itertools import groupby
from pathlib import Path

import psutil

from verify.manuscript.reading import read_document

PROVED = ("follows", "conditional")
HIDDEN = re.compile(
    r"\\\\|\\%|(?:%|\\def\b|\\newcommand\b)[^\n]*|\\iffalse\b.*?\\fi\b"
    r"|\\begin\{(comment|verbatim|lstlisting)\}.*?\\end\{\1\}",
    re.DOTALL,
)
DISPLAY = re.compile(
    r"\\\[|\$\$.*?\$\$|(?<!\\)\$[^$]+\$"
    r"|\\begin\{(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath)\*?\}",
    re.DOTALL,
)


def counted_displays(main):
    """The file and line of each display, by patterns that share no code with the reader and expand no macro."""
    found, waiting, seen = [], [main], set()
    while waiting:
        if (file := waiting.pop()) in seen or not file.is_file():
            continue
        seen.add(file)
        text = HIDDEN.sub(lambda match: " " + "\n" * match[0].count("\n"), file.read_text(errors="replace"))
        text = text.partition(r"\end{document}")[0]
        names = re.findall(r"\\(?:input|include)\{([^}]*)\}", text)
        waiting += (main.parent / f"{name.removesuffix('.tex')}.tex" for name in names)
        starts = [match.start() for match in DISPLAY.finditer(text) if not re.match(r"\$[^$]", match[0])]
        body = text.find(r"\begin{document}")
        found += ((os.path.relpath(file, main.parent), text.count("\n", 0, at) + 1) for at in starts if at > body)
    return Counter(found)


def timed_run(paper, folder, jobs):
    """The objects printed, seconds on the clock and of CPU, and the most memory that all its processes held, in MB."""
    command = [sys.executable, "-m", "verify", "paper", paper, "--json", "--out", folder / "out", "--jobs", str(jobs)]
    began, memory, cpu = time.monotonic(), 0, {}
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    with (folder / "links.jsonl").open("w") as output:
        process = psutil.Popen(command, stdout=output, env=os.environ | {"XDG_CACHE_HOME": str(folder / "cache")})
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                memory = max(memory, sum(each.memory_info().rss for each in family))
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            except psutil.Error:
                pass
            time.sleep(0.1)
    if process.returncode not in (0, 1):
        sys.exit(f"verify paper {paper} exited with {process.returncode}")
    seconds = max(sum(cpu.values()), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    links = [json.loads(line) for line in (folder / "links.jsonl").read_text().splitlines()]
    return links, time.monotonic() - began, seconds, memory // 2**20


def share(part, whole):
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"


def labelled_statuses(document, statuses, labels):
    """A label's line is in its display, and its number says which link of that display is meant."""
    for label in map(json.loads, labels.read_text().splitlines()):
        file, number = (labels.parent / label["file"]).resolve(), int(label["link"].split()[0])
        on_line = [
            link
            for link in document.links
            if link.place.line == label["line"] and (document.folder / link.place.file).resolve() == file
        ]
        if on_line:
            meant = [link for link in document.blocks[on_line[0].block].links[number - 1 : number] if link in on_line]
            yield label["class"][0], statuses[(meant or on_line)[0].id]


def commented_statuses(document, statuses):
    for (file, line), links in groupby(document.links, lambda link: link.place[:2]):
        text = (document.folder / file).read_text(errors="replace").split("\n")[line - 1]
        yield from zip(text.partition("%:")[2].split(), (statuses[link.id] for link in links), strict=False)


def slips_of(link, lines):
    """Edits to the source, each as a place, the text there and what replaces it. Scripts are left alone."""
    edits = [(link.place, old, new) for old, new in ((r"\le", r"\ge"), (r"\ge", r"\le"))]
    outside_scripts = re.sub(r"[_^](\{[^{}]*\}|.)", lambda match: " " * len(match[0]), link.right.latex)
    for match in re.finditer(r"[-+1-8]", outside_scripts):
        new = {"+": "-", "-": "+"}.get(match[0]) or str(int(match[0]) + 1)
        edits.append((link.right.place_at(match.start()), match[0], new))
    return [(at, old, new) for at, old, new in edits if lines(at.file)[at.line - 1].startswith(old, at.column - 1)]


def planted_statuses(document, statuses, folder, jobs):
    """One random slip in each display that has a proved link. Not every such edit makes its link false."""
    copy = shutil.copytree(document.folder, folder / "planted")
    lines = cache(lambda file: (copy / file).read_text(errors="replace").split("\n"))
    generator, planted, files = random.Random(0), [], set()
    for display in document.displays:
        proved = [link for link in display.links if statuses[link.id] in PROVED]
        if slips := [(link, *slip) for link in proved for slip in slips_of(link, lines)]:
            link, at, old, new = generator.choice(slips)
            line = lines(at.file)[at.line - 1]
            lines(at.file)[at.line - 1] = line[: at.column - 1] + new + line[at.column - 1 + len(old) :]
            planted.append(link.place)
            files.add(at.file)
    for file in files:
        (copy / file).write_text("\n".join(lines(file)))
    links, *_ = timed_run(copy / document.main, folder, jobs)
    return Counter(link["status"] for link in links if (link["file"], link["line"], link["column"]) in planted)


def listed(counts):
    return ", ".join(f"{count} {status}" for status, count in counts.most_common()) or "none"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    ours = sorted(map(os.path.relpath, Path(__file__).with_suffix("").glob("*.tex")))
    parser.add_argument("papers", nargs="*", default=ours)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--plant", action="store_true", help="also plant slips in proved links, and run again")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--reading-only", action="store_true", help="count the displays, and decide nothing")
    options = parser.parse_args()
    columns = ["Document", "Displays found", "Others found", "Links read", "In proofs, follow or conditional"]
    columns += ["Suspects", "Seconds", "CPU seconds", "MB", "Rerun, seconds", "Rerun, CPU seconds"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    classes, notes = defaultdict(Counter), []
    for paper in options.papers:
        document = read_document(paper)
        found = Counter(display.place[:2] for display in document.displays)
        counted = counted_displays(document.folder / document.main) if document.folder else Counter()
        row = [paper, share((found & counted).total(), counted.total()), (found - counted).total()]
        notes += (f"Not found in {paper}: {file}:{line}" for file, line in counted - found)
        if not options.reading_only:
            with tempfile.TemporaryDirectory() as folder:
                links, *costs = timed_run(paper, Path(folder), options.jobs)
                _, *rerun, _ = timed_run(paper, Path(folder), options.jobs)
                statuses = {link["id"]: link["status"] for link in links}
                if options.plant and document.folder:
                    planted = planted_statuses(document, statuses, Path(folder), options.jobs)
                    notes.append(f"Slips planted in {paper}: {listed(planted)}")
            in_proofs = [
                statuses[link.id]
                for link in document.links
                if any(each.kind == "proof" or each.proves for each in document.display_of(link).within)
            ]
            suspects = [link for link in links if link["status"] == "suspect"]
            notes += (f"Suspect in {paper}: {link['file']}:{link['line']}:{link['column']}" for link in suspects)
            row.append(share(sum(status != "unread" for status in statuses.values()), len(statuses)))
            row.append(share(sum(status in PROVED for status in in_proofs), len(in_proofs)))
            row += [len(suspects), *(round(cost, 1) for cost in (*costs, *rerun))]
            if document.folder:
                labelled = labelled_statuses(document, statuses, options.labels) if options.labels else ()
                for kind, status in (*labelled, *commented_statuses(document, statuses)):
                    classes[kind][status] += 1
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print("", *(f"Class {kind}: {listed(classes[kind])}" for kind in sorted(classes)), *notes, sep="\n")


if __name__ == "__main__":
    main()
