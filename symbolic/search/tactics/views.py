"""Ways to look at a polynomial so that its derivative is simpler than itself. These are only suggestions."""

from __future__ import annotations

from pacverify.symbolic.algebra.terms import ONE, Term, product


def divisors(term: Term, name: str) -> list[Term]:
    """Dividing by a logarithm's coefficient lets one derivative remove it; so for an exponential's."""
    moving = term.moving(name)
    logs = [a for a in moving if a.kind == "log"]
    found = [term.coefficients(member)[-1] for member in logs] + [ONE]
    if not logs and any(a.kind == "exp" for a in moving):
        for member in moving:
            parts = term.coefficients(member)
            found.append(parts[-1])
            if member.kind == "exp":
                found += [parts[0], parts[-1] * member.term ** (len(parts) - 1)]
    trimmed = (product(f**k for f, k in term.factors()[1] if name in f.variables) for term in found)
    return list(dict.fromkeys(trimmed))


def difficulty(term: Term) -> tuple[int, int]:
    """Of the hardest factor above the line: its logarithms and exponentials, and its size."""
    factors = [factor for factor, power in term.factors()[1] if power > 0 and len(factor.top) > 1]
    return max(((sum(a.height for a in f.atoms if a.variables), f.size) for f in factors), default=(0, 0))
