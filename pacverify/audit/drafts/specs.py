"""The draft of a spec, as text for the reviewer to edit."""

from __future__ import annotations

import json
import textwrap
from collections import Counter
from collections.abc import Iterator

from pacverify.audit.drafts.prospects import Prospect, numeric_columns
from pacverify.audit.drafts.roles import RecognisedBound
from pacverify.core.errors import shorten
from pacverify.core.escaping import one_line

_MEANINGS = {
    "n": "the size of the sample that the bound is computed on",
    "delta": "the bound's failure probability",
    "mc_samples": "the Monte Carlo sample",
    "mc_delta": "δ′, the Monte Carlo correction's failure probability",
}
_CORRECTED = "kl_inverse(risk, log(2/mc_delta)/mc_samples)"


def draft_spec(prospect: Prospect, paper: str) -> str:
    """Nothing in it comes from trying what fits: that would hide the very mismatch that an audit is for."""
    source = prospect.source
    caption = textwrap.shorten(source.caption, 170, placeholder=" …")
    parts = [
        _comment(f"{source.name} on page {source.page} of {paper}: {caption}"),
        "version = 1",
        f"table = {_quoted(source.name)}",
        *["transposed = true"] * prospect.transposed,
        "",
        _comment("Check all that follows against the paper. Then delete this line:"),
        "draft = true",
        "",
        *_formula(prospect),
        "",
        "[set]",
        *_constants(prospect),
        *_prior_shares(prospect),
        *_group(prospect),
    ]
    if not prospect.bounds:
        parts += ["", _comment(f"No heading names a bound. The columns are {_listing(prospect, None)}.")]
        parts += ["[columns]", '# reported = "#2"', '# risk = "#3"', '# kl = "#4"']
    for bound in prospect.bounds:
        parts += ["", *_columns(prospect, bound)]
    return "\n".join(parts).replace("\n\n\n", "\n\n") + "\n"


def _comment(text: str, indent: str = "") -> str:
    start = f"# {indent}"
    return textwrap.fill(
        one_line(text), 108, initial_indent=start, subsequent_indent=start, break_on_hyphens=False
    )


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _formula(prospect: Prospect) -> Iterator[str]:
    if prospect.has_only_complexity:
        yield _comment("PAC-Bayes-kl, if the table's complexity is all that bounds kl(risk, bound):")
        yield 'formula = "kl_inverse(risk, complexity)"'
        return
    divergence = "n*kl_per_n" if prospect.has("kl_per_n") else "kl"
    yield _comment("PAC-Bayes-kl is the usual certificate. Write the paper's own here, if it is another.")
    yield f'formula = "pac_bayes_kl(risk, {divergence}, n, delta)"'
    if prospect.candidates["mc_samples"] or prospect.candidates["mc_delta"]:
        yield _comment("If the printed risks are Monte Carlo estimates that are not yet corrected, it is:")
        yield f'# formula = "pac_bayes_kl({_CORRECTED}, {divergence}, n, delta)"'


def _constants(prospect: Prospect) -> Iterator[str]:
    for name in _MEANINGS:
        candidates = prospect.candidates[name]
        if prospect.has(name) or (name.startswith("mc_") and not candidates):
            continue
        is_used = name in ("n", "delta") and not prospect.has_only_complexity
        advice = (
            "Uncomment the value that applies." * (len(candidates) > 1)
            if is_used
            else "The formula does not use it."
        )
        yield _comment(
            f"{name} is {_MEANINGS[name]}. {advice if candidates else 'No value was found in the text.'}"
        )
        for candidate in candidates:
            yield _comment(f'Page {candidate.page}: "{candidate.sentence}"', "  ")
            is_set = len(candidates) == 1 and is_used
            yield f"{'' if is_set else '# '}{name} = {candidate.value}"
        if not candidates:
            yield f"# {name} ="
        yield ""


def _prior_shares(prospect: Prospect) -> Iterator[str]:
    nearest = sorted(prospect.candidates["prior_share"], key=lambda one: abs(one.page - prospect.source.page))
    if nearest:
        yield _comment("Data that a prior was learnt on does not count toward n:")
        yield from (_comment(f'Page {one.page}: "{one.sentence}"', "  ") for one in nearest[:2])


def _group(prospect: Prospect) -> Iterator[str]:
    """An example on the label that most likely decides n: one that spans rows, and best the prior."""
    table = prospect.table
    columns = {
        _reference(table.headings, column): [row.cells[column] for row in table.records]
        for column, is_numeric in enumerate(numeric_columns(table))
        if not is_numeric and not prospect.transposed
    }
    columns["section"] = [row.section for row in table.records]
    labels = {
        heading: [text for text, count in Counter(cells).items() if count > 1 and any(map(str.isalpha, text))]
        for heading, cells in columns.items()
    }
    spanning = [heading for heading, texts in labels.items() if len(texts) > 1]
    if spanning:
        heading = max(spanning, key=lambda heading: "prior" in heading.lower())
        listed = ", ".join(map(_quoted, labels[heading][:8]))
        yield _comment(f"A constant may depend on a label. {_quoted(heading)} has {listed}.")
        yield "# [[group]]"
        yield f"# where = {{ {_quoted(heading)} = {_quoted(labels[heading][-1])} }}"
        yield "# set = { n = }"


def _columns(prospect: Prospect, bound: RecognisedBound) -> Iterator[str]:
    several = len(prospect.bounds) > 1
    if several:
        yield from ("[[bound]]", f"name = {_quoted(bound.name)}")
    else:
        yield "[columns]"
    prefix = "columns." * several
    for name, column in bound.columns.items():
        if name != "complexity" or prospect.has_only_complexity:
            yield f"{prefix}{name} = {_quoted(_reference(prospect.headings, column))}"
    for name, columns in bound.choices.items():
        yield _comment(f"{name} may be {_listing(prospect, columns)}.")
        yield f'# {prefix}{name} = "#{columns[0] + 1}"'
    known = bound.columns.keys() | bound.choices.keys()
    for names in (("risk", "accuracy"), ("kl", "kl_per_n", "kl_bits", "complexity")):
        if not known.intersection(names):
            yield f'# {prefix}{names[0]} = "#…"'
            if bound is prospect.bounds[0] and (names[0] == "kl" or known & {"kl", "kl_per_n", "complexity"}):
                yield _comment(f"The columns are {_listing(prospect, None)}.")


def _reference(headings: list[str], column: int) -> str:
    heading = headings[column]
    return heading if heading and headings.count(heading) == 1 and len(heading) < 60 else f"#{column + 1}"


def _listing(prospect: Prospect, only: list[int] | None) -> str:
    columns = range(len(prospect.headings)) if only is None else only
    return (", " if only is None else " or ").join(
        f"#{c + 1} {_quoted(shorten(prospect.headings[c], 40))}" for c in columns
    )
