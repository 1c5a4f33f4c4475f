"""A whole sample as one thing: z₁, …, zₙ is z under a mean, and first(z, n) as an argument."""

import re

_NAME = r"(?<![A-Za-z\\])(?P<name>(?:\\[A-Za-z]+(?:\{\\?[A-Za-z]+\})?|[A-Za-z])'*)"
_MEMBERS = rf"{_NAME}_\{{1\}} , (?:(?P=name)_\{{2\}} , )?\\dots , (?P=name)_\{{(?P<last>[A-Za-z])\}}(?!\^)"
_DRAWN = re.compile(rf"(?P<mean>(?:\\mathbb\{{E\}}|\\Pr)_\{{){_MEMBERS}")
_ARGUMENTS = re.compile(rf"(?<=[(,;] ){_MEMBERS}(?= [),;])")
_INDEXED = re.compile(r"(\\mathbb\{E\}_\{)((?:[^{}]|\{[A-Za-z]\})*\})")


def _without_summed_indices(mean: re.Match[str]) -> str:
    """The σᵢ under a mean is every σᵢ, if i is only bound inside the mean."""
    before, after = mean.string[: mean.start()], mean.string[mean.end() :]

    def index(found: re.Match[str]) -> str:
        bound = f"\\sum_{{{found[1]} "
        return "" if bound in after and bound not in before else found[0]

    return mean[1] + re.sub(r"_\{([A-Za-z])\}", index, mean[2])


def with_whole_samples(latex: str) -> str:
    r"""
    >>> print(with_whole_samples(r"\mathbb{E}_{z_{1} , \dots , z_{n}} f ( z_{1} , \dots , z_{n} )"))
    \mathbb{E}_{z} f ( \mathrm{first} ( z , n ) )
    """
    latex = _INDEXED.sub(_without_summed_indices, latex)
    return _ARGUMENTS.sub(r"\\mathrm{first} ( \g<name> , \g<last> )", _DRAWN.sub(r"\g<mean>\g<name>", latex))
