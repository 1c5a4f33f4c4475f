"""Cut a formula into clauses: chains of sides and relations, with the words and signs between them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property

from pacverify.audit.documents.notation.tokens import Symbol, Symbols, without_layout

COMPARISONS = frozenset({"=", "!=", "<", "<=", ">", ">=", "~", ":=", "=:"})
_OPERATIONS = ("+", "-", "*", "/")
_PROSE = re.compile(
    r"\b(?:and|or|if|iff|for|where|with|when|whenever|else|otherwise|since|so|as|then|thus|hence|by|that|s\.?t"
    r"|because|from|using|i\.e|while|is|are|we|of|the|a\.s)\b|^\(|\\(?:eq|[cC])?ref",
    re.IGNORECASE,
)
_CASE = re.compile(r"(?:if|otherwise|else|when|for (?!all|any|every|each))")
_REASON = re.compile(r"(?:by|since|because|from|using|due to)\b", re.IGNORECASE)


@dataclass(eq=False)
class Clause:
    """Sides joined by relations; or one side alone, as the x of "for all x"."""

    lead: str = ""  # the words, punctuation and logical signs before it
    written: list[list[Symbol]] = field(default_factory=lambda: [[]])
    relations: list[Symbol] = field(default_factory=list)
    unsure: set[int] = field(default_factory=set)  # the sides of which it is unclear where they end
    asides: list[Symbol] = field(default_factory=list)  # labels, tags and words among its rows
    is_aside: bool = False  # it stands beside another in its row, as a condition or a reason
    continues: Clause | None = None  # the chain of an earlier display, whose last side is its first

    @cached_property
    def sides(self) -> list[Symbols]:
        """Ask only once the clause is complete."""
        return [without_layout(side) for side in self.written]

    @property
    def is_empty(self) -> bool:
        return not self.relations and not self.written[0]

    @property
    def start(self) -> int:
        return (self.relations if self.continues else self.written[0] or self.relations)[0].start

    @property
    def end(self) -> int:
        return (self.written[-1] or self.relations)[-1].end


def cut_clauses(tokens: Symbols) -> list[Clause]:
    """Relations inside brackets or scripts belong to their side."""
    clauses = [clause for clause in _Cutter(tokens).run() if not clause.is_empty]
    for clause in clauses:
        # Rows that each end in "if …" or "otherwise" are alternatives, and no chain.
        if sum(one.kind == "words" and bool(_CASE.match(one.value)) for one in clause.asides) > 1:
            clause.unsure.update(range(2, len(clause.written)))
    return clauses


class _Cutter:
    def __init__(self, tokens: Symbols) -> None:
        self.tokens = tokens
        self.current = Clause()
        self.clauses = [self.current]
        self.row = [self.current]  # the clauses that this row holds

    @property
    def _side(self) -> list[Symbol]:
        return self.current.written[-1]

    @property
    def _wants_more(self) -> bool:
        last = next((token for token in reversed(self._side) if not token.is_layout), None)
        return last.is_sign(*_OPERATIONS) or last.kind == "operator" if last else bool(self.current.relations)

    def _begin(self, lead: str) -> None:
        if self.current.is_empty:
            self.current.lead += f" {lead}"
            return
        self.current = Clause(lead, is_aside=any(clause.relations for clause in self.row))
        self.clauses.append(self.current)
        self.row.append(self.current)

    def run(self) -> list[Clause]:
        index = 0
        while index < len(self.tokens):
            token, first = self.tokens[index], index
            index += 1
            if token.is_layout:
                while index < len(self.tokens) and self.tokens[index].is_layout:
                    index += 1
                self._layout(self.tokens[first:index], index)
            else:
                self._token(token, index)
        return self.clauses

    def _token(self, token: Symbol, index: int) -> None:
        following = self.tokens[index] if index < len(self.tokens) else None
        if token.kind == "relation":
            self.current.relations.append(token)
            self.current.written.append([])
        elif (token.kind == "logic" and (token.value not in ("and", "or") or self._relates(index))) or (
            token.is_sign(",", ";", ".", ":") and not self._lists_names(token, index)
        ):
            self._begin(token.value)
        elif token.kind == "words" and (_PROSE.search(token.value) or self._stands_apart(following)):
            self._main.asides.append(token)
            self._begin(token.value)
        elif token.is_group("(") and self._is_reason(token) and self._stands_apart(following):
            self._main.asides.append(token)
        elif token.is_group("(") and token.is_plain and self._is_remark(following):
            self._aside(token)
        else:
            self._side.append(token)

    @property
    def _main(self) -> Clause:
        return next((clause for clause in self.row if clause.relations), self.row[0])

    def _aside(self, group: Symbol) -> None:
        """A condition or a reason in brackets, after a wide space."""
        self._main.asides.append(group)
        for clause in cut_clauses(group.inside):
            clause.lead, clause.is_aside = f"{self.current.lead} ( {clause.lead}", True
            self.clauses.insert(-1, clause)

    def _is_reason(self, group: Symbol) -> bool:
        """Words in brackets after a finished side, with no space to set them off."""
        is_words = len(group.inside) == 1 and group.inside[0].kind == "words" and group.is_plain
        follows_name = bool(self._side) and self._side[-1].kind in ("name", "operator")
        return (
            is_words and bool(self._side) and (not follows_name or bool(_REASON.match(group.inside[0].value)))
        )

    def _is_remark(self, following: Symbol | None) -> bool:
        return self.current.is_empty and self.current.is_aside and self._stands_apart(following)

    def _stands_apart(self, following: Symbol | None) -> bool:
        """Whether words or a bracket are a remark, and no operand."""
        is_operand = following is not None and (
            following.kind == "relation" or following.is_sign(*_OPERATIONS)
        )
        return not self._wants_more and not is_operand

    def _lists_names(self, comma: Symbol, index: int) -> bool:
        """Whether this is the comma of "x, y > 0"."""
        side = [token for token in self._side if not token.is_layout]
        if comma.value != "," or self.current.relations or not side:
            return False
        rest = self.tokens[index : index + 12]
        names = next((rest[:place] for place, token in enumerate(rest) if token.kind == "relation"), ())
        listed = [*side, comma, *names]
        in_turn = all(
            token.is_sign(",") if place % 2 else token.kind == "name" or token.is_sign("…")
            for place, token in enumerate(listed)
        )
        return in_turn and len(listed) % 2 == 1

    def _relates(self, index: int, *stops: str) -> bool:
        """Whether a relation comes before the end of the row."""
        for token in self.tokens[index : index + 300]:
            if token.kind == "relation" or token.is_sign("\\\\", *stops):
                return token.kind == "relation"
        return False

    def _layout(self, marks: Symbols, index: int) -> None:
        """A row's end, a cell's end or a wide space parts two clauses, or only lays one out."""
        self._main.asides += [mark for mark in marks if mark.kind == "remark"]
        signs = [mark.value for mark in marks if mark.kind == "sign"]
        if index == len(self.tokens) or not signs:
            return
        following, new_row = self.tokens[index], "\\\\" in signs
        if self._wants_more:
            if new_row and following.kind == "relation" and not self._side:
                self.current.relations.pop()  # the sign is repeated after the break
                self.current.written.pop()
            elif self._side:
                self._side.extend(marks)
                if new_row and following.is_sign("-") and self._side[-1 - len(marks)].is_sign("-"):
                    self.current.unsure.add(len(self.current.relations))
        elif new_row:
            self._new_row(signs, index)
        elif following.kind != "relation" and not following.is_sign(*_OPERATIONS):
            # A cell's end before the first relation only aligns.
            if self.current.relations or " " in signs:
                self._begin("")
        elif following.is_sign("-") and self.current.relations and self._relates(index):
            self.current.unsure.add(len(self.current.relations))
            self._begin("")
            self.current.unsure.add(0)

    def _new_row(self, signs: list[str], index: int) -> None:
        following, main, was_closed = self.tokens[index], self._main, self.current.is_empty
        has_left_side = signs[-1] == "\\\\" and self._relates(index)
        if following.kind == "relation" or (following.is_sign(*_OPERATIONS) and not has_left_side):
            if sum(bool(clause.relations) and not clause.lead.strip() for clause in self.row) > 1:
                main.unsure.add(len(main.relations))  # which of several columns goes on?
            if following.is_sign("-") and self._relates(index) and was_closed:
                return self._restart()
            self.current, self.row = main, [main]
            return None
        # A product may run over the end of a row.
        starts_factor = following.kind not in ("logic", "words") and not was_closed
        if starts_factor and not self.current.relations and self.current is main:
            self.current.unsure.add(0)
            return None
        is_unsure = starts_factor and (following.is_sign(*_OPERATIONS) or not self._relates(index))
        if is_unsure:
            self.current.unsure.add(len(self.current.relations))
        self._restart()
        self.current.unsure |= {0} if is_unsure else set()
        return None

    def _restart(self) -> None:
        self._begin("")
        self.current.is_aside, self.row = False, [self.current]
