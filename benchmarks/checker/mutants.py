"""Breaks one clause of a program at a time. A mutant keeps the line numbers of its original."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

DIRECTIVE = re.compile(r"^[ \t]*#[ \t]*pragma[ \t]+(?:acc|omp[^\n]*?target)\b(?:[^\n\\]|\\.)*",
                       re.M | re.S)
FORTRAN_DIRECTIVE = re.compile(r"^[ \t]*!\$(?:acc|omp[ \t]+target)\b(?:[^\n&]*&[ \t]*\n)*[^\n]*",
                               re.M | re.I)
CONTINUATION = re.compile(r"&[ \t]*\n[ \t]*!\$(?:acc|omp)&?", re.I)
TARGET_DATA = re.compile(r"^[ \t]*!\$omp[ \t]+(end[ \t]+)?target[ \t]+data\b", re.M | re.I)
CLAUSE = re.compile(r"\b((?:p|present_or_)?(?:copy|copyin|copyout|create)|delete|attach|detach|"
                    r"host|self|device|map|to|from|firstprivate)\s*\(")
CLAUSE_HEAD = re.compile(r"\w+\s*\((?:[\w\s,]*:)?")  # with its modifiers
LENGTH = re.compile(r"\[[^\[\]:]*:([^\[\]:]+)\]")
RANGE = re.compile(r"(?<=\w\()(?:[^()]*,)?([^(),:]*):([^(),:]+)(?=\))")  # of the last dimension
MAP_TYPE = re.compile(r"\b(to|from)(?=\s*:)")
OPPOSITE = {"copyin": "copyout", "copyout": "copyin", "to": "from", "from": "to",
            "host": "device", "self": "device", "device": "self"}
NEEDS_A_CLAUSE = re.compile(r"\b(data|update|declare)\b")

# From a clause's name, its text and whether it is Fortran, to each kind of change and its result.
Breaker = Callable[[str, str, bool], Iterator[tuple[str, str]]]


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


def broken_clauses(name: str, clause: str, is_fortran: bool) -> Iterator[tuple[str, str]]:
    yield "drop", ""
    for match in LENGTH.finditer(clause):
        yield "shorten", f"{clause[:match.start(1)]}({match[1]}) / 2{clause[match.end(1):]}"
    for match in RANGE.finditer(clause, len(name) + 2) if is_fortran else []:
        middle = f"({match[1].strip() or 1} + {match[2]}) / 2"
        yield "shorten", clause[:match.start(2)] + middle + clause[match.end(2):]
    plain_name = re.sub(r"^(present_or_|p)", "", name)
    if plain_name in OPPOSITE:
        yield "reverse", OPPOSITE[plain_name] + clause[len(name):]
    elif name == "map" and MAP_TYPE.search(clause):
        yield "reverse", MAP_TYPE.sub(lambda word: OPPOSITE[word[0]], clause, count=1)


def without_each_entry(name: str, clause: str, is_fortran: bool) -> Iterator[tuple[str, str]]:
    """Yields each variable of the clause, as in `copyin(a)`, and the clause without it."""
    head = CLAUSE_HEAD.match(clause)
    assert head
    entries = [""]
    depth = 0
    for char in clause[head.end():-1]:
        depth += (char in "([") - (char in ")]")
        if char == "," and depth == 0:
            entries.append("")
        else:
            entries[-1] += char
    for index, entry in enumerate(entries):
        others = ",".join(entries[:index] + entries[index + 1:])
        variable = re.split(r"[\[(]", entry.replace("\\", ""))[0].strip()
        yield f"{name}({variable})", others and f"{head[0]}{others})"


def on_one_line(directive: str) -> str:
    """Also puts its keywords in lower case. Other words may be macros, whose case matters."""
    joined = CONTINUATION.sub(" ", directive)
    return re.sub(r"\w+", lambda word: word[0].lower() if is_keyword(word[0]) else word[0], joined)


def is_keyword(word: str) -> bool:
    others = ("acc", "omp", "data", "update", "declare", "present", "deviceptr", "no_create")
    return word.lower() in others or CLAUSE.match(word.lower() + "(") is not None


def without_end(rest: str) -> str:
    """Takes out the `end target data` of a construct that began just before this text."""
    depth = 1
    for match in TARGET_DATA.finditer(rest):
        depth += -1 if match[1] else 1
        if depth == 0:
            return rest[:match.start()] + rest[match.end():]
    return rest


def mutants_of(text: str, is_fortran: bool, breaker: Breaker = broken_clauses) -> Iterator[Mutant]:
    for directive in (FORTRAN_DIRECTIVE if is_fortran else DIRECTIVE).finditer(text):
        line = text.count("\n", 0, directive.start()) + 1
        old = on_one_line(directive[0]) if is_fortran else directive[0]
        needs_a_clause = NEEDS_A_CLAUSE.search(old) and not re.search(r"!\$acc\s+data", old)
        clauses = list(data_clauses(old))
        for name, start, end in clauses:
            for kind, clause in breaker(name, old[start:end], is_fortran):
                new = old[:start] + clause + old[end:]
                if not clause and len(clauses) == 1 and needs_a_clause:
                    new = new if re.search(r"\b(present|deviceptr|no_create)\s*\(", new) else ""
                rest = text[directive.end():]
                if not new and TARGET_DATA.match(old):
                    rest = without_end(rest)
                new += "\n" * (directive[0].count("\n") - new.count("\n"))
                change = " ".join(f"{old[start:end]} -> {clause or 'nothing'}".split())
                yield Mutant(kind, line, change, text[:directive.start()] + new + rest)
