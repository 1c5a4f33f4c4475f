"""The rules for sums, integrals, suprema and whole numbers."""

from pacverify.symbolic.proof.rules.base import Rule


class AnalysisRule(Rule):
    # Whole numbers
    INDUCTION = (
        "by induction on {variable}",
        "The variable is whole and at least a whole start. The claim holds at the start, and passes from m "
        "to m + 1.",
    )
    WHOLE_CASES = (
        "by cases on the whole number {variable}",
        "The variable is whole, and the cases cover every whole number that the premises leave.",
    )
    WHOLE_GAP = (
        "as both sides are whole",
        "Whole numbers that differ by less than 1 are equal, so a < b + 1 gives a ≤ b.",
    )
    ROUNDING = (
        "by the definition of floor and ceil",
        "floor(x) is the whole number in (x − 1, x], and ceil(x) is the one in [x, x + 1).",
    )
    WHOLE_POWER = (
        "by the laws of whole powers",
        "For a whole n, (xy)ⁿ = xⁿyⁿ and |xⁿ| = |x|ⁿ where each is defined, and an even power has no sign. "
        "For whole a, b ≥ 0, x^(a + b) = xᵃxᵇ.",
    )
    # Values put in place of terms
    WITH_VALUE = (
        "with the value of {term}",
        "One premise gives the term's value, and the other is the conclusion with that value put in.",
    )
    WITH_BOUND = (
        "writing {name} for {term}",
        "The conclusion holds for every number that obeys a bound, and the term obeys that bound.",
    )
    BOTH_WAYS = "as each side is at most the other", "a ≤ b and a ≥ b give a = b."
    BY_ENCLOSURE = "by certified evaluation", "The formulas have no variable, and Arb's enclosures decide."
    # Sums and products
    TERM_BY_TERM = (
        "term by term",
        "The range has a known number of members. With none, a sum is 0 and a product is 1.",
    )
    SPLIT_OFF = (
        "splitting off terms",
        "A sum or product is its first or last term joined to the rest, if the range is not empty.",
    )
    NEW_INDEX = "with the index {index}", "A whole shift or a reflection of the index keeps the same terms."
    TELESCOPING = (
        "telescoping, with {primitive}",
        "Each term is F(k + 1) − F(k), so the sum is F(b + 1) − F(a). An infinite sum takes the limit of F.",
    )
    THROUGH_LOGARITHMS = (
        "through logarithms",
        "A product of positive terms is the exponential of the sum of their logarithms.",
    )
    COMBINATION = (
        "as a combination of known values",
        "The body is a linear combination of bodies whose sums or integrals over this range are finite.",
    )
    BY_AN_INTEGRAL = (
        "by comparison with an integral",
        "The body is monotone, so each term lies between its integrals over the two neighbouring intervals.",
    )
    PARTIAL_SUM = "as a partial sum", "The terms that are left out are not negative."
    CONVERGES = (
        "by comparison with a power",
        "Towards each open end the body is at most a multiple of a power whose sum or integral is finite. An "
        "integrand is also continuous.",
    )
    # Integrals and optima
    DERIVATIVE = (
        "by the chain rule",
        "The chain rule gives a formula that is defined only where the function is smooth, and it is equal "
        "to this one.",
    )
    CONTINUITY = (
        "by continuity",
        "The formula is built of continuous functions, and is defined at the point and beside it.",
    )
    SUM_OF_LIMITS = "as a sum of limits", "Each part has a finite limit, and erf tends to ±1 at ±∞."
    ANTIDERIVATIVE = (
        "by the antiderivative {primitive}",
        "F′ is the body throughout the open interval, and F has finite limits at both ends.",
    )
    INTERVALS = (
        "by the parts of the interval",
        "Integrals over neighbouring intervals add up. One from b to a is minus that from a to b.",
    )
    RESCALING = (
        "with {point} for the variable",
        "For a < b, the integral of f over (a, b) is that of (b − a) f(a + (b − a)u) over 0 < u < 1.",
    )
    MONOTONE_OPTIMUM = (
        "as the body is monotone",
        "The derivative keeps one sign, so the optimum is the limit at one end.",
    )
    STATIONARY_OPTIMUM = (
        "at {point}",
        "The point lies in the interval. The derivative changes sign there and nowhere else, or it is 0 "
        "there and is monotone.",
    )
    REACHED_BOUND = (
        "as a bound that is reached",
        "The value bounds the body throughout, and is the best of some of the body's values and limits.",
    )
    WITNESS = "by taking {point}", "An optimum is at least as good as any value or limit of its body."
    BOUNDED = (
        "as the body is bounded",
        "The interval is not empty. The body has a bound, or is continuous and does not run off at either "
        "end. On a closed bounded interval a continuous body attains its optimum.",
    )
    # Textbook theorems, whose statements and premises are data in `analysis.standard`
    GEOMETRIC_SERIES = "by the geometric series", "Σ rᵏ = 1/(1 − r) for |r| < 1, and its derivatives.", True
    EXPONENTIAL_SERIES = (
        "by the exponential series",
        "The series of exp, cosh and sinh, and its derivatives.",
        True,
    )
    LOGARITHMIC_SERIES = "by the logarithmic series", "Σ rᵏ/k = −log(1 − r) for −1 ≤ r < 1.", True
    BINOMIAL_THEOREM = "by the binomial theorem", "Σ C(n, k) rᵏ sⁿ⁻ᵏ = (r + s)ⁿ, and its derivatives.", True
    ZETA_VALUE = "by Euler's sums", "Σ 1/k² = π²/6 and Σ 1/k⁴ = π⁴/90.", True
    XI_DEFINITION = "by the definition of xi", "ξ(n) is Σ C(n, k) (k/n)ᵏ (1 − k/n)ⁿ⁻ᵏ, for a whole n ≥ 1."
    GAMMA_INTEGRAL = (
        "by the Gamma integral",
        "Over x > 0, ∫ xˢ⁻¹ exp(−r xᵖ) = Γ(s/p)/(p r^(s/p)) for positive r, s and p.",
        True,
    )
    BETA_INTEGRAL = (
        "by the Beta integral",
        "Over (0, 1), ∫ xʳ⁻¹ (1 − x)ˢ⁻¹ = Γ(r)Γ(s)/Γ(r + s) for positive r and s; also in x/(1 − x).",
        True,
    )
    GAMMA_FUNCTION = (
        "by the laws of the Gamma function",
        "For x > 0, Γ(x) > 0 and Γ(x + 1) = xΓ(x). Γ(1) = 1, Γ(½) = √π, and factorials and binomial "
        "coefficients are written with Γ.",
        True,
    )
    STIRLING = (
        "by Stirling's bounds",
        "For x > 0, log Γ(x) exceeds (x − ½) log x − x + ½ log 2π by between 1/(12x + 1) (if x ≥ 1; else 0) "
        "and 1/(12x). For a whole n ≥ 1, n! ≤ e·√n·(n/e)ⁿ and n! ≤ nⁿ.",
        True,
    )
    BINOMIAL_BOUNDS = (
        "by the bounds on binomial coefficients",
        "For whole 1 ≤ k ≤ n, C(n, k) lies between (n/k)ᵏ and each of 2ⁿ, nᵏ/k!, nᵏ and nⁿ/(kᵏ(n − k)ⁿ⁻ᵏ). "
        "The sum of C(n, 0) to C(n, k) is at most (en/k)ᵏ and (n + 1)ᵏ.",
        True,
    )
    ERROR_FUNCTION = (
        "by the laws of the error function",
        "erf is odd and rising and lies in (−1, 1). For x ≥ 0 it is at most 2x/√π, and 1 − erf(x) is at most "
        "exp(−x²) and obeys the bounds 7.1.13 of Abramowitz and Stegun.",
        True,
    )
    MAURER_BOUNDS = (
        "by Maurer's bounds",
        "For a whole n ≥ 1, ξ(n) lies between max(2, √n) and each of 2√n, n + 1 and 2 + e^(1/12n)·√(πn/2).",
        True,
    )
