"""Where a block stands: in which proof and chapter, and between which sentences."""

from collections import defaultdict
from collections.abc import Iterator

from verify.manuscript.document import Display, Document, Environment, Sentence
from verify.manuscript.links import wording
from verify.manuscript.links.claims import Block


def home(block: Block) -> Environment | None:
    """The proof, theorem or section that holds it."""
    inner = [x for x in block.within if x.kind in ("proof", "theorem", "remark") or x.proves]
    return inner[-1] if inner else next((x for x in reversed(block.within) if x.kind == "section"), None)


def chapter_of(block: Block) -> Environment | None:
    return next((x for x in block.within if x.kind == "section" and x.name in ("Chapter", "Appendix")), None)


def proved_in(block: Block) -> list[Environment]:
    return [x.proves for x in reversed(block.within) if x.proves]


class Surroundings:
    def __init__(self, document: Document) -> None:
        self.document, self.blocks = document, document.blocks
        self.inside: dict[Environment | None, list[Block]] = defaultdict(list)
        self._chapters: dict[Environment | None, list[Block]] = defaultdict(list)
        for block in self.blocks:
            self._chapters[chapter_of(block)].append(block)
            for environment in block.within:
                self.inside[environment].append(block)

    def around(self, chapter: Environment | None) -> list[Block]:
        """Its blocks, and those of the chapters whose theorems it proves."""
        theorems = {each for block in self._chapters[chapter] for each in proved_in(block) if self.inside[each]}
        chapters = {chapter, *(chapter_of(self.inside[each][0]) for each in theorems)}
        return sorted((x for each in chapters for x in self._chapters[each]), key=lambda x: x.index)

    def sentence(self, index: int, beside: Block) -> Sentence | None:
        block = self.blocks[index] if 0 <= index < len(self.blocks) else None
        return block if isinstance(block, Sentence) and home(block) is home(beside) else None

    def stating(self, block: Block) -> list[Sentence]:
        """The sentences of the theorems that it helps to prove."""
        return [x for theorem in proved_in(block) for x in self.inside[theorem] if isinstance(x, Sentence)]

    def lead(self, block: Block) -> str:
        """The words just before a display."""
        sentence = self.sentence(block.index - 1, block)
        return sentence.text if sentence else ""

    def leads(self, block: Block) -> Iterator[Sentence]:
        """The pieces of the sentence that leads to a display, back across the displays in it."""
        for index in range(block.index - 1, -1, -2):
            if not (piece := self.sentence(index, block)) or piece.text.endswith("."):
                return
            yield piece
            if not piece.text[:1].islower():
                return

    def explanations(self, block: Block) -> list[Sentence]:
        """The sentences after a display that say why it holds."""
        found = []
        for index in range(block.index + 1, block.index + 4):
            if not (sentence := self.sentence(index, block)):
                break
            goes_on = (
                index == block.index + 1 and sentence.text[:1].islower() and wording.JUSTIFYING.match(sentence.text)
            )
            if not (
                goes_on or (wording.NAMES_A_STEP.search(sentence.text) and wording.JUSTIFYING.search(sentence.text))
            ):
                break
            found.append(sentence)
        return found

    def reason_for(self, block: Block) -> Display | None:
        """The display that those sentences lead to, as in "where the last step uses that"."""
        last = self.explanations(block)[-1:] if isinstance(block, Display) else []
        start = last[0].index + 1 if last and wording.USES.search(last[0].text) else len(self.blocks)
        after = self.blocks[start : start + 1]
        return next((x for x in after if isinstance(x, Display) and home(x) is home(block)), None)
