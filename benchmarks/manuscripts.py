"""`verify paper` on real documents: what it finds, reads and decides, and at what cost.

    python benchmarks/manuscripts.py PAPER... [--labels FILE.jsonl] [--jobs N] [--reading-only]

Each line of the labels has `file` (from the labels' folder), `line`, `class`, and `link` ("2 of 6 in its display").
"""

import argparse
import json
import os
import re
import resource
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from verify.manuscript.reading import read_document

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


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("papers", nargs="*", default=[str(Path(__file__).parents[1] / "examples/paper")])
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--reading-only", action="store_true", help="count the displays, and decide nothing")
    options = parser.parse_args()
    columns = ["Document", "Displays found", "Others found", "Links read", "In proofs, follow or conditional"]
    columns += ["Suspects", "Seconds", "CPU seconds", "MB", "Rerun, seconds", "Rerun, CPU seconds"]
    print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
    classes, suspects = Counter(), []
    for paper in options.papers:
        document = read_document(paper)
        found = Counter(display.place[:2] for display in document.displays)
        counted = counted_displays(document.folder / document.main) if document.folder else Counter()
        row = [paper, share((found & counted).total(), counted.total()), (found - counted).total()]
        for file, line in counted - found:
            print(f"not found: {file}:{line}", file=sys.stderr)
        if not options.reading_only:
            with tempfile.TemporaryDirectory() as folder:
                links, *costs = timed_run(paper, Path(folder), options.jobs)
                _, *rerun, _ = timed_run(paper, Path(folder), options.jobs)
            statuses = {link["id"]: link["status"] for link in links}
            in_proofs = [
                statuses[link.id]
                for link in document.links
                if any(each.kind == "proof" or each.proves for each in document.blocks[link.block].within)
            ]
            suspects += (f"{paper}: {x['file']}:{x['line']}:{x['column']}" for x in links if x["status"] == "suspect")
            row.append(share(sum(status != "unread" for status in statuses.values()), len(statuses)))
            row.append(share(sum(status in ("follows", "conditional") for status in in_proofs), len(in_proofs)))
            row += [Counter(statuses.values())["suspect"], *(round(cost, 1) for cost in (*costs, *rerun))]
            if options.labels and document.folder:
                classes.update(labelled_statuses(document, statuses, options.labels))
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    for kind in sorted({kind for kind, _ in classes}):
        print(f"Class {kind}:", ", ".join(f"{n} {status}" for (each, status), n in classes.items() if each == kind))
    print(*(f"Suspect in {suspect}" for suspect in suspects), sep="\n")


if __name__ == "__main__":
    main()
