"""The field's standard lemmas. The tests prove each one, from those before it alone."""

from functools import cache

from pacverify.formulas.plain import parse_chain
from pacverify.symbolic.claims.statement import General

_KL = "0 <= q <= 1; 0 < p < 1"
_INVERSE = "0 <= r <= 1; c >= 0"
_MGF = "log(1 - p + p*exp(t))"
# A label, the relation, and its conditions. A lemma is recognised by its left side.
_LEMMAS = (
    ("Pinsker's inequality", "kl(q, p) >= 2*(q - p)^2", "0 <= q <= 1; 0 <= p <= 1"),
    ("the refined Pinsker inequality", "kl(q, p) >= (q - p)^2/(2*max(q, p))", _KL),
    ("kl is at least its Poisson limit", "kl(q, p) >= q*log(q/p) + p - q", "0 < q <= 1; 0 < p < 1"),
    ("kl is at most chi-squared", "kl(q, p) <= (q - p)^2/(p*(1 - p))", _KL),
    ("Ordentlich and Weinberger", "kl(q, p) >= log((1 - p)/p)/(1 - 2*p)*(q - p)^2", f"{_KL}; p != 1/2"),
    ("Pinsker's inequality to fourth order", "kl(q, p) >= 2*(q - p)^2 + 4/9*(q - p)^4", _KL),
    ("Donsker and Varadhan", f"kl(q, p) >= t*q - {_MGF}", _KL),
    ("Hoeffding's lemma", f"{_MGF} <= p*t + t^2/8", "0 <= p <= 1"),
    ("Kearns and Saul", f"{_MGF} <= p*t + (1 - 2*p)*t^2/(4*log((1 - p)/p))", "0 < p < 1; p != 1/2"),
    ("the kl inverse by Pinsker", "kl_inverse(r, c) <= r + sqrt(c/2)", _INVERSE),
    ("the kl inverse by refined Pinsker", "kl_inverse(r, c) <= r + c + sqrt(c^2 + 2*r*c)", _INVERSE),
    ("the lower kl inverse by Pinsker", "kl_inverse_lower(r, c) >= r - sqrt(c/2)", _INVERSE),
    ("the lower kl inverse by refined Pinsker", "kl_inverse_lower(r, c) >= r - sqrt(2*r*c)", _INVERSE),
    (
        "Catoni's bound relaxes the kl inverse",
        "kl_inverse(r, c) <= catoni_bound(r, c, t)",
        f"{_INVERSE}; t > 0",
    ),
    (
        "the log-sum inequality",
        "a*log(a/c) + b*log(b/d) >= (a + b)*log((a + b)/(c + d))",
        "a > 0; b > 0; c > 0; d > 0",
    ),
    ("Bernoulli's inequality for roots", "x^a <= 1 + a*(x - 1)", "x > 0; 0 <= a <= 1"),
    ("Bernoulli's inequality", "x^a >= 1 + a*(x - 1)", "x > 0; a >= 1"),
    ("Bennett implies Bernstein", "log(1 + u) >= (u + u^2/(2 + 2*u/3))/(1 + u)", "u >= 0"),
    ("cosh is sub-Gaussian", "cosh(x) <= exp(x^2/2)", ""),
    ("log lies below its tangent", "log(x) <= x - 1", "x > 0"),
    ("log lies above 1 - 1/x", "log(x) >= 1 - 1/x", "x > 0"),
    ("exp lies above its tangent", "exp(x) >= 1 + x", ""),
)


@cache
def standard_lemmas() -> tuple[General, ...]:
    """Each holds for all finite values of its variables."""
    lemmas = []
    for label, text, conditions in _LEMMAS:
        (link,) = parse_chain(text).links()
        guards = tuple(
            each for part in filter(None, conditions.split(";")) for each in parse_chain(part).links()
        )
        lemmas.append(General(tuple(link.variables), link, guards, label))
    return tuple(lemmas)
