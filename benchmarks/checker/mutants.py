"""Breaks one clause of a program at a time. A mutant keeps the line numbers of its original."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(?:acc|omp[^\n]*?target)\b(?:[^\n\\]|\\.)*",
                       re.M | re.S)
CLAUSE = re.compile(r"\b((?:p|present_or_)?(?:copy|copyin|copyout|create)|delete|attach|detach|"
                    r"host|self|device|map|to|from|firstprivate)\s*\(")
LENGTH = re.compile(r"\[[^\[\]:]*:([^\[\]:]+)\]")
MAP_TYPE = re.compile(r"\b(to|from)(?=\s*:)")
OPPOSITE = {"copyin": "copyout", "copyout": "copyin", "to": "from", "from": "to",
            "host": "device", "self": "device", "device": "self"}
NEEDS_A_CLAUSE = re.compile(r"\b(data|update|declare)\b")


@dataclass(frozen=True)
class Mutant:
    kind: str
    line: int
    change: str
    text: str


def end_of_parentheses(text: str, opening: int) -> int:
    depth = 0
    for index in range(opening, len(text)):
        depth += {"(": 1, ")": -1}.get(text[index], 0)
        if depth == 0:
            return index + 1
    return len(text)


def data_clauses(directive: str) -> Iterator[tuple[str, int, int]]:
    """Yields the name, start and end of each clause that moves or maps data."""
    end = 0
    for match in CLAUSE.finditer(directive.split("//")[0]):
        is_update = re.search(r"acc\s+update", directive)
        names_a_device = match[1] in ("device", "self") and not is_update
        if match.start() >= end and not names_a_device:
            end = end_of_parentheses(directive, match.end() - 1)
            yield match[1], match.start(), end


def broken_clauses(name: str, clause: str) -> Iterator[tuple[str, str]]:
    yield "drop", ""
    for match in LENGTH.finditer(clause):
        yield "shorten", f"{clause[:match.start(1)]}({match[1]}) / 2{clause[match.end(1):]}"
    plain_name = re.sub(r"^(present_or_|p)", "", name)
    if plain_name in OPPOSITE:
        yield "reverse", OPPOSITE[plain_name] + clause[len(name):]
    elif name == "map" and MAP_TYPE.search(clause):
        yield "reverse", MAP_TYPE.sub(lambda word: OPPOSITE[word[0]], clause, count=1)


def mutants_of(text: str) -> Iterator[Mutant]:
    for directive in DIRECTIVE.finditer(text):
        line = text.count("\n", 0, directive.start()) + 1
        old = directive[0]
        clauses = list(data_clauses(old))
        for name, start, end in clauses:
            for kind, clause in broken_clauses(name, old[start:end]):
                new = old[:start] + clause + old[end:]
                if not clause and len(clauses) == 1 and NEEDS_A_CLAUSE.search(old):
                    new = new if re.search(r"\b(present|deviceptr|no_create)\s*\(", new) else ""
                new += "\n" * (old.count("\n") - new.count("\n"))
                change = " ".join(f"{old[start:end]} -> {clause or 'nothing'}".split())
                yield Mutant(kind, line, change,
                             text[:directive.start()] + new + text[directive.end():])
