"""Decides a claim that uses others: first them, and then it, with them at hand."""

from verify.claims.certificate import Evidence, Inconclusive
from verify.claims.deductions import Deduction
from verify.claims.inequalities import Derivation
from verify.prover.composing.citations import Node
from verify.prover.deciding import decide
from verify.support.claim import Finding
from verify.support.effort import Effort

_MAX_REMEMBERED = 256

_findings: dict[tuple[str, int], Finding] = {}
"""Of claims that were proved in this process, since many theorems may use one lemma."""


def decide_with_citations(node: Node, effort: Effort) -> Finding:
    if node.assumed:
        return Finding(Inconclusive("it is assumed, so no proof or counterexample was sought"))
    name = node.digest, effort.seed
    if name in _findings:
        return _findings[name]
    if node.uses:
        from verify.prover.composing.attempts import decide_composed

        def evidence_for(used: Node) -> Evidence:
            return decide_with_citations(used, effort.with_budget(max(effort.seconds_left(), 0.01))).evidence

        finding = decide_composed(node, evidence_for, effort)
    else:
        finding = decide(node.read.statement, node.read.steps, effort)
    if isinstance(finding.evidence, Deduction | Derivation):
        if len(_findings) >= _MAX_REMEMBERED:
            del _findings[next(iter(_findings))]
        _findings[name] = finding
    return finding
