"""The rules for expectations and probabilities."""

from pacverify.symbolic.proof.rules.base import Rule


class ProbabilityRule(Rule):
    # The steps of the search.
    NORMAL_FORM = (
        "by linearity and the laws of exp and log",
        "Both sides are defined. Constants come out of means, sums and integrals, which are split. "
        "Finite sums and means are exchanged, and so are bounded integrals of a continuous body. "
        "That leaves one form on both sides, or else the last premise.",
    )
    DEFINED = "it is defined", "The premises are what its quotients, powers, logarithms and ranges need."
    SIGNS = (
        "by the ranges of its parts",
        "Each factor lies in an interval, by its nature or by a premise, and the intervals give the sign. "
        "A divergence is not negative, a probability is at most 1, and a mean lies where its body does.",
    )
    OPAQUE = (
        "with {terms} as any numbers",
        "The last premise is the conclusion, proved for all real values of these terms that obey the others.",
    )
    INSTANCE = "at {values}", "The first premise holds for all values that obey the other premises."
    CONSEQUENCE = (
        "it follows",
        "The conclusion is a part of the premise, or what the premise needs to be defined.",
    )
    IN_RANGE = "in the range", "A bound variable lies in its range, and a law has mass where it is drawn."
    GRANTED = (
        "if this is granted",
        "A condition on one quantity that is not proved. Only a document's step has it.",
    )
    BOUND = (
        "by a bound on {term}",
        "The first premise bounds the term, the claim is monotone in it, and the last premise is the claim "
        "with the bound in its place.",
    )
    SUBSTITUTION = "by substituting for {term}", "The last premise is the claim with equals put for equals."
    COMBINATION = (
        "by adding up",
        "The claim is the last premise plus multiples of the others, with factors that are not negative.",
    )
    POINTWISE = (
        "pointwise, for every {variables}",
        "A relation that holds at every point of a range holds between the means, sums, integrals, suprema, "
        "and products of factors that are not negative.",
    )
    INVERSE = "by taking {function} of both sides", "The function keeps order where both sides lie."
    BOTH_WAYS = "by both inequalities", "Each side is at most the other."
    EVENTS = "by cases on the events", "The claim holds for each way in which the events can turn out."
    LOGIC = (
        "by the meaning of the event",
        "The premises are its parts, for any or for one value of its variable.",
    )
    EXTREME = "a supremum or infimum bounds each value", "The premises show that the point is in the range."
    WHOLE_SPACE = (
        "taking {set} to be the whole space",
        "The only set in the claim, named for the letter that ranges over it, is what the laws are on.",
    )
    LAW = "by its law", "A function of one random name, or of one draw, has the mean that its law gives."
    MASS = "as a mean", "A sum or integral over the whole space, weighted by a law's mass, is a mean."
    COMPLEMENT = "by the complement", "An event and its complement have probabilities that add up to 1."
    TANGENT = "by a tangent", "exp lies above its tangent at 0, and log below its tangent at 1."
    CENTRED = (
        "pointwise, after centring",
        "A term whose mean is 0 is added under the mean, and the last premise then holds at every point.",
    )
    PARTS = "for each of its values", "An absolute value, a maximum or a minimum is one of its values."
    INVERTED = "by inverting kl", "Each p with kl(q, p) ≤ c lies between the two inverses of kl at q and c."
    LOG_RATIO = "by the definition of KL", "KL(ρ‖π) is the mean under ρ of log(ρ/π)."
    REWEIGHTING = (
        "by changing the law",
        "The mean of f ρ/π under π is that of f under ρ, if π has mass wherever ρ has; "
        "in any case it is no more, if f is not negative.",
    )

    # Textbook theorems.
    JENSEN = (
        "by Jensen's inequality for {function}",
        "The function is convex, or concave, on an interval that holds every value; "
        "kl and max are convex in all their arguments together.",
        True,
    )
    CHORD = "by convexity, on {range}", "Between two points, a convex function lies below its chord.", True
    CANTELLI = "by Cantelli's inequality for {variable}", "The threshold lies above the mean.", True
    MARKOV = (
        "by Markov's inequality for {variable}",
        "It is not negative, and the threshold is positive.",
        True,
    )
    CHEBYSHEV = "by Chebyshev's inequality for {variable}", "The threshold is positive.", True
    CHERNOFF = (
        "by Chernoff's bound at the rate {rate}",
        "Markov's inequality for exp, at a rate of at least 0.",
        True,
    )
    CAUCHY_SCHWARZ = (
        "by the Cauchy–Schwarz inequality for {first} and {second}",
        "Neither is negative, and their product is the square of the third.",
        True,
    )
    HOLDER = (
        "by Hölder's inequality for {first} and {second}",
        "The exponents are above 1, and their reciprocals add up to 1.",
        True,
    )
    DONSKER_VARADHAN = (
        "by Donsker and Varadhan's change of measure for {function}",
        "E_ρ f ≤ KL(ρ‖π) + log E_π exp f, and the right side is the least bound that holds for every ρ.",
        True,
    )
    PINSKER = (
        "by Pinsker's inequality",
        "kl(q, p) is at least 2(q − p)², and (q − p)²/(2 max(q, p)). "
        "For a ≤ f ≤ b, 2(E_ρ f − E_π f)² is at most (b − a)² KL(ρ‖π).",
        True,
    )
    UNION_BOUND = "by the union bound", "The event is a union of finitely or countably many.", True
    INDEPENDENCE = (
        "by independence",
        "The mean of a product of independent factors is the product of the means.",
        True,
    )
    HOEFFDING_LEMMA = (
        "by Hoeffding's lemma for {variable} in {range}",
        "If a ≤ X ≤ b, then E exp(sX) ≤ exp(s E X + s²(b − a)²/8).",
        True,
    )
    HOEFFDING = (
        "by Hoeffding's inequality for {variable}",
        "A sum of independent terms, in ranges of lengths cᵢ, passes its mean by t ≥ 0 with probability "
        "at most exp(−2t²/Σcᵢ²).",
        True,
    )
    LAYER_CAKE = (
        "by the layer cake formula",
        "The integral of Pr(X > t) over t > 0 is the mean of max(X, 0).",
        True,
    )
    BERNOULLI = "for a Bernoulli law", "It has mass p at 1 and 1 − p at 0.", True
    BINOMIAL = "for a binomial law", "Its masses, moments, moment generating function and divergence.", True
    GAUSSIAN = "for a Gaussian law", "Its moments, moment generating function, tail and divergence.", True
    PRODUCT_DIVERGENCE = (
        "for independent draws",
        "The divergence between n draws is n times that between one.",
        True,
    )
