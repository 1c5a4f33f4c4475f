"""One spelling for each name: `λ` and `lambda` are the same variable."""

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξοπρστυφχψω",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma "  # noqa: SIM905
        "tau upsilon phi chi psi omega".split(),
        strict=True,
    )
)
GREEK |= {letter.upper(): name.capitalize() for letter, name in GREEK.items()}
_VARIANTS = {"ϵ": "epsilon", "ϑ": "theta", "ϕ": "phi", "ϱ": "rho", "ς": "sigma", "µ": "mu"}
_SPELT = str.maketrans(GREEK | _VARIANTS)

LETTERS = "A-Za-z_" + "".join(GREEK | _VARIANTS)
NAME_PATTERN = f"[{LETTERS}][{LETTERS}0-9]*"


def canonical(name: str) -> str:
    """The name with its Greek letters spelt out.

    >>> canonical("λ_1")
    'lambda_1'
    """
    return name.translate(_SPELT)
