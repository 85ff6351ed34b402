"""Statements about regret, and their evidence, from format 1 to format 2."""

from typing import Any

from verify.maths.grammar import NAME

Plain = dict[str, Any]


def migrate_trials(statement: Plain, evidence: Plain) -> tuple[Plain, Plain]:
    """The statement's maths is already in the strict grammar."""
    statement = {key: value for key, value in statement.items() if key != "latex"}
    decisions = statement["decisions"]
    if (decisions if isinstance(decisions, str) else decisions["kind"]) == "arms":
        statement |= {key: _with_k(statement[key]) for key in ("bound", "failure") if key in statement}
        statement |= {"given": list(map(_with_k, statement["given"]))} if "given" in statement else {}
        if options := (statement.get("subject") or {}).get("options"):
            options = {name: _with_k(value) if str(value)[:1] == "=" else value for name, value in options.items()}
            statement["subject"] = statement["subject"] | {"options": options}
    if subject := statement.get("subject"):
        # Format 1 read them unasked. They stay in the claim only where the user named them or the evidence needs them.
        name = subject.get("probabilities", "probabilities")
        claimed = name != "probabilities" or _needs_probabilities(evidence, bool(subject.get("reference")))
        subject = subject | {"probabilities": name if claimed else "", "losses": subject.get("losses") or None}
        statement |= {"text": "", "subject": subject}
    return statement, evidence


def _with_k(text: str) -> str:
    """On arms, format 1 took n and d for their number."""
    return NAME.sub(lambda name: "K" if name[0] in ("n", "d") else name[0], text)


def _needs_probabilities(evidence: Plain, has_reference: bool) -> bool:
    games = [part["game"] for part in (evidence, *evidence.get("experiments", ())) if "game" in part]
    watched = any(phase.get("pick") == "probability" for game in games for phase in game["adversary"]["phases"])
    read = watched or evidence.get("cause") == "bad probabilities" or "probabilities" in evidence.get("traceback", "")
    return evidence.get("kind") == "draws" or (read and not has_reference)
