"""The rules for real variables.

A *term* is a quotient of polynomials in variables, π, logarithms and exponentials. Where it is defined it is
analytic. A rule about a sign concludes `term > 0` or the like, of a term that is known to be defined.
"""

from pacverify.symbolic.proof.rules.base import Rule


class ScalarRule(Rule):
    # Hypotheses and cases.
    ASSUMPTION = (
        "by assumption",
        "The conclusion is a hypothesis in force, perhaps rearranged, weakened or multiplied by a number.",
    )
    RESTATED = (
        "by the assumption {assumption}",
        "The premises rewrite the assumption's two sides as terms, and the conclusion compares them.",
    )
    CANCELLED = (
        "by cancelling factors in an assumption",
        "The first premise gives the sign of a product, and the others the signs of its factors.",
    )
    SOLVED = (
        "by solving an assumption for {variable}",
        "The first premise is solved by steps that keep its sign: dividing, taking a logarithm, an "
        "exponential or a root. The other premises are the signs that those steps need.",
    )
    BETWEEN = "since {variable} lies between them", "The premises put one variable above a and below b."
    CONSEQUENCE = (
        "from the assumptions",
        "It follows from the hypotheses in force by the four rules above, in steps that were not kept.",
    )
    CASES = (
        "by cases",
        "The premises are cases which cover every point. A premise that is not a case rules out the rest.",
    )
    CASE = "case", "The premise gives the conclusion wherever the hypotheses of this step hold."
    IMPOSSIBLE = (
        "no point satisfies the assumptions here",
        "The premises contradict a hypothesis in force. With none, a hypothesis is undefined here, or its "
        "sign is evidently another.",
    )
    SUBSTITUTION = (
        "substitute {values}",
        "The last premise is the conclusion with these values put in. The others prove the equations, and "
        "the signs that let a logarithm be split.",
    )
    ROOT = (
        "write {name} for {call}",
        "The function's value is the one root of its equation in an open interval, where the equation's "
        "side is continuous, strictly monotone and changes sign. The hypotheses say so.",
    )
    LEMMA = "by a lemma ({label})", "The lemma is proved, and the premises show that its conditions hold."
    GENERALISED = (
        "it is enough to prove it with {names} for {parts}",
        "The last premise holds for all numbers that satisfy its hypotheses. The others show that the parts "
        "are finite and satisfy them.",
    )
    UNFOLDED = (
        "write out the certificates",
        "The last premise has each certificate's closed form; the others put its arguments in its domain.",
    )
    LOG_OF_SIDES = (
        "take logarithms",
        "The premise compares the logarithms of both sides, and exp is increasing.",
    )
    INVERSION = (
        "by the equation that defines {call}",
        "kl(r, ·) rises strictly from 0 on each side of r, and g(r, ·) does from 0. So a bound lies beyond "
        "the root just when the function there exceeds the complexity. The other premises put the arguments "
        "in their domains, and the bound on the right side of the interval's ends.",
    )
    CONVEXITY = (
        "by Jensen's inequality, as {function} is {shape} in {variables}",
        "The first premise gives the sign of the second derivative, in every direction, on a box. The next "
        "put the `points` in the box, show that the `weights` are those of a mean, and that one side is the "
        "function at that mean. The last compares the mean of its values with the other side. The "
        "inequality is strict if the curvature and the weights are, and two points differ.",
    )
    FOR_ANY = "for any", "The premise holds for all values of the new variables that satisfy the hypotheses."

    # From a claim to a term.
    ALGEBRA = (
        "both sides are defined, and reduce to one form",
        "The premises rewrite each function and show that it is defined. What is left is an identity "
        "between quotients of polynomials.",
    )
    DIFFERENCE = (
        "both sides are defined, so compare their difference with 0",
        "As for algebra; the last premise gives the sign of the left side minus the right.",
    )
    INFINITE = "a side is infinite", "As for algebra; −∞ is below every number, and ∞ above."
    VALUES = (
        "by certified arithmetic, {values}",
        "Arb encloses both sides, and the enclosures settle the relation.",
    )
    QUOTIENT = "by algebra", "A quotient or a product is defined, by the signs in the premises."
    EXP_LAW = "by the laws of exp", "exp(a + b) = exp(a) exp(b), and exp(k log t) = tᵏ."
    LOG_LAW = (
        "by the laws of log",
        "The premises show that the argument is positive, and give the signs of the factors that are split "
        "off: log(ab) = log|a| + log|b|, and log(exp(a)) = a.",
    )
    POWER_LAW = "by the laws of powers", "aᵇ = exp(b log a) for a > 0; the premises give the base's sign."
    BRANCH = "here", "The signs in the premises choose the branch of abs, min or max."
    DEFINITION = (
        "by definition",
        "The premises put the arguments in the function's domain, and rewrite its closed form or find that "
        "they lie on an edge.",
    )
    DERIVATIVE = (
        "by the rules of differentiation",
        "The premises show that the function is one term near the point, and so is analytic there. At a "
        "kink or an edge, both one-sided difference quotients have this limit.",
    )
    LIMIT = "by the leading terms", "Each premise is an expansion, on one side, whose terms give this limit."
    EXPANSION = (
        "as {approach}",
        "Sums, products, and Taylor's theorem for exp, log and 1/(1 + x), each with a bounded remainder. The "
        "premises give the signs that order the terms.",
    )
    REVERSION = (
        "as {approach}, by reverting the series",
        "The function's equation is strictly monotone. Its expansions have opposite signs at two points "
        "that differ by the order of the remainder, so the root lies between them.",
    )

    # Signs that are read off.
    ARITHMETIC = "exactly", "A rational number is compared with 0."
    ENCLOSURE = "by an enclosure of its value", "Arb's enclosure of a constant leaves out 0."
    EXP_POSITIVE = "an exponential is positive", "exp(t) > 0."
    EXP_SIGN = "by the sign of the exponent", "exp(t) − 1 has the sign of t."
    LOG_SIGN = "by comparing its argument with 1", "log(t) has the sign of t − 1."
    FACTORS = (
        "by its factors",
        "The term is `product`. An even power is not negative, and a denominator is not zero.",
    )
    TOGETHER = "together", "Each premise rules out some signs."
    COEFFICIENTS = (
        "each summand has that sign",
        "The term is a polynomial in `atom`, which lies between `low` and `high`. It is the sum of the "
        "`coefficients` times the weights (x − low)ᵏ, (high − x)ᵏ or, with both ends, uᵏ(1 − u)ⁿ⁻ᵏ for "
        "x = low + u (high − low). No weight is negative, and the premises give the coefficients' signs.",
    )
    NO_ROOTS = (
        "as a polynomial in {atom} it has no root in the range",
        "FLINT encloses every real root, and none lies between the bounds that the premises give.",
    )

    # Signs by algebra.
    SUM = "both parts have that sign", "The term is the sum of the two premises' terms."
    ROOT_SUM = "both parts have that sign", "The term is A + B√t, and the premises are about A and B."
    SQUARING = (
        "by isolating {atom} and squaring",
        "A + B√t has the sign of B where B²t > A², and that of A where B²t < A².",
    )
    SQUARE = "by completing the square in {atom}", "4a (ax² + bx + c) = (2ax + b)² + (4ac − b²)."
    MULTIPLE = (
        "subtract {multiple} times an assumption",
        "The term is the multiple times the assumed term, plus the last premise's term.",
    )
    LOGARITHMS = (
        "by isolating {atom} and taking logarithms",
        "U − V, for positive U and V, has the sign of log U − log V.",
    )
    EXPONENTIALS = "by isolating {atom} and exponentiating", "t has the sign of exp(kt) − 1, for k > 0."
    CONTRADICTION = (
        "since any other sign contradicts an assumption",
        "In each case, the premise gives an assumed term a sign that the first premise rules out.",
    )

    CELLS = (
        "by its sign at one point in each of the {count} open cells of a cylindrical decomposition",
        "Where the premises hold strictly, the polynomial has one sign on each cell, found exactly. "
        "Every other point is a limit of points of the cells, since each weak premise is concave.",
    )
    TAYLOR = (
        "split off its Taylor polynomial at {centre}",
        "The term is the sum of the two premises' terms. Nothing rests on how the first was found.",
    )

    # Signs by calculus.
    RANGE = (
        "by the range of {variable}",
        "The first premises put the variable between `low` and `high`, which do not depend on it. The next "
        "holds on that whole open interval, whatever else is assumed of the variable; what it needs "
        "of the others is `carried` in its first premises. At a closed end the "
        "term is continuous, so it keeps a weak sign. A last case is that in which the ends meet.",
    )
    MONOTONE = (
        "it is monotone in {variable}{divided}, for {hypotheses}",
        "The term is `divisor` times `function`, and is defined on the interval. The function's derivative "
        "has one sign, and its limit at an end is on the right side of 0: the mean value theorem. The sign "
        "is strict if the derivative has finitely many zeros.",
    )
    TURNS = (
        "it is {shape} in {variable}{divided}, for {hypotheses}",
        "As for monotone, but the derivative's signs come in a known order. So the function is monotone on "
        "each of a few pieces, and its limits at the ends give its sign.",
    )
    COURSE = (
        "as {variable} grows it can only be {course}",
        "If f′ has the signs s₁, …, sₖ in order, f has −s₁, s₁, …, sₖ, on pieces that may be empty. A limit "
        "at an end removes the first or the last. A factor of one sign does not change the order.",
    )
    INTERPOLATION = (
        "by Rolle's theorem in {variable}{divided}, for {hypotheses}, from its zeros at {zeros}",
        "A function with n zeros z₁, …, zₙ, counted with their multiplicity, is f⁽ⁿ⁾(ξ)/n! times the product "
        "of x − zᵢ, for some ξ among x and the zeros. The premises give the zeros and the derivative's sign.",
    )
    SLOPE = "the derivative", "It is `derivative`, by the rules of differentiation; the premise is about it."
    END_VALUE = (
        "at {variable} = {point} the function is",
        "The function is defined and so continuous at that end, and its limit is `value`.",
    )
    END_LIMIT = "at the end", "The function's limit is `value`, by the expansion in the first premise."
    SUBDIVISION = (
        "by interval arithmetic for {variable} from {low} to {high}, and by cases beyond",
        "On each piece between the `cuts`, Arb encloses the term, directly or by the mean value theorem, "
        "and the enclosure has that sign.",
    )
