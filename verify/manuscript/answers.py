"""The user's answers: a TOML file beside the paper."""

from verify.manuscript.document import Display, Document, Environment, Link


def applies(within: str, document: Document, link: Link) -> bool:
    """Is the link in what this label, heading or id names? A theorem takes in its proof, and no name takes in all."""
    block = document.blocks[link.block]
    if not within or within == link.id or (isinstance(block, Display) and within in block.labels):
        return True
    return any(_is_named(each, within) or _is_named(each.proves, within) for each in block.within)


def _is_named(environment: Environment | None, name: str) -> bool:
    return environment is not None and name in (*environment.labels, f"{environment.name} {environment.number}")
