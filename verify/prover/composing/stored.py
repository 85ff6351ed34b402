"""The proofs of the published audit, which the quick profile offers the checker before it searches."""

import lzma
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import msgspec

from verify.certificates.writing import encode
from verify.claims.codec import decode
from verify.claims.deductions import Deduction, Disproof
from verify.claims.inequalities import Derivation
from verify.prover.composing.citations import Node

Storable = Deduction | Derivation | Disproof

FILE = Path(__file__).with_name("stored_proofs.json.xz")


def stored_proof(node: Node) -> Storable | None:
    """Unchecked. A claim has none once its statement, its steps or anything that it uses has changed."""
    text = _proofs(FILE).get(node.digest)
    return decode(text, Storable) if text else None  # type: ignore[arg-type]


def store_only(proofs: Mapping[Node, Storable]) -> None:
    FILE.write_bytes(lzma.compress(encode({node.digest: proof for node, proof in proofs.items()})))
    _proofs.cache_clear()


@cache
def _proofs(file: Path) -> dict[str, msgspec.Raw]:
    return msgspec.json.decode(lzma.decompress(file.read_bytes()), type=dict[str, msgspec.Raw])
