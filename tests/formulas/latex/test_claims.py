import pytest

from pacverify.core.errors import FormulaError, LimitError
from pacverify.formulas.latex import parse_latex_chain
from pacverify.formulas.plain import parse_chain
from pacverify.formulas.tree import Number, walk

SAME_TREE = [
    (r"\frac{1-e^{-\lambda r-c}}{1-e^{-\lambda}}", "(1-e^(-lambda*r-c))/(1-e^(-lambda))"),
    (
        r"\lim_{\lambda\downarrow0} \frac{g(\lambda)}{\lambda} = 0",
        'limit(g(lambda)/lambda, lambda, 0, "+") = 0',
    ),
    (r"\lim\limits_{x \to 1^-} x", 'limit(x, x, 1, "-")'),
    (r"\lim_{x \to 0^{+}} x\log x", 'limit(x*log(x), x, 0, "+")'),
    (r"\lim_{x\uparrow\infty} g(x) - (1-r)x + 1", "limit(g(x) - (1-r)*x, x, oo) + 1"),
    (r"\lim_{x\to+\infty} x", "limit(x, x, oo)"),
    (r"\frac{d}{d\lambda} \lambda^2 + 1", "diff(lambda^2, lambda) + 1"),
    (r"\frac{\mathrm{d}^2}{\mathrm{d}x^2}\left[x e^x\right]", "diff(x*e^x, x, 2)"),
    (r"\frac{\partial B(x, r)}{\partial r}", "diff(B(x, r), r)"),
    (r"\partial_r \operatorname{kl}(r\|p)", "diff(kl(r, p), r)"),
    (r"g'(\lambda) > g^{\prime\prime}(0)", "g'(lambda) > g''(0)"),
    (r"\operatorname{kl}(q\|p)\geq2(q-p)^2", "kl(q, p) >= 2*(q-p)^2"),
    (r"\mathrm{kl}\big(q \,\Vert\, p\big) = \text{kl}(q | p) = kl(q || p)", "kl(q,p) = kl(q,p) = kl(q,p)"),
    (r"\operatorname{kl}^{-1}(r, c) = \operatorname{kl\_inverse}(r, c)", "kl_inverse(r,c) = kl_inverse(r,c)"),
    (r"r(1-r) \ne g(r)^2", "r*(1-r) != g(r)^2"),
    (r"2(3) + 10\,000 + 1{,}000 + 0{,}5", "2*3 + 10000 + 1000 + 0.5"),
    (r"\log_2 21 + \log_23 + \log_{10} x + \log_b x", "log2(21) + log2(3) + log10(x) + log(x)/log(b)"),
    (r"\log_2 128 + \frac12 100", "log2(128) + 1/2*100"),
    (r"\tfrac12\sqrt3 - \sqrt[4]{x} - \frac ab", "1/2*sqrt(3) - x^(1/4) - a/b"),
    (r"q\log\frac qp + \ln 2n \ln x", "q*log(q/p) + ln(2*n)*ln(x)"),
    (r"\log n/n + \lambda^2/8n + \log^2 x", "log(n)/n + lambda^2/(8*n) + log(x)^2"),
    (r"\exp\!\left\{-x\right\} \cdot -2", "exp(-x) * -2"),
    (r"|x - |y|| + \left|z\right| \lvert w\rvert", "abs(x - abs(y)) + abs(z)*abs(w)"),
    (r"\min\{1,200\}", "min(1, 200)"),
    (r"\log{\left(x \right)}^{2} + \exp{(-x)}(1+x) + \ln{(a)+(b)}", "log(x)^2 + exp(-x)*(1+x) + ln(a+b)"),
    (
        r"\hat R_n + \delta_1 + x_{\max} + \lambda^* + \varepsilon",
        "R_hat_n + delta_1 + x_max + lambda_star + epsilon",
    ),
    (r"-x^2 + 2^{3^2} + 2^10", "-x^2 + 2^3^2 + 2^10"),
    (r"$\begin{aligned} a &= b \\ &\le c. \end{aligned}$", "a = b <= c"),
    ("√2 × π − x² ≤ log₂(8) + ½ + 10⁻³", "sqrt(2)*pi - x^2 <= log2(8) + 1/2 + 10^-3"),
    (r"\lim_{x\to 0+} x < oo \cdot \sqrt[3]{-8}", 'limit(x, x, 0, "+") < oo * -(8^(1/3))'),
    (r"\ln(2)/x + \ln\left(\frac1x y\right)", "ln(2)/x + ln(1/x*y)"),
    (r"a &= b \\ &\quad - 1 \\ &= c", "a = b - 1 = c"),
    (r"{a \over b} + 5\% + nr + lam", "a/b + 0.05 + n*r + lam"),
]


@pytest.mark.parametrize(("latex", "plain"), SAME_TREE)
def test_latex_gives_the_plain_parsers_tree(latex, plain):
    assert parse_latex_chain(latex, functions=["g", "B"], names=["lam"]) == parse_chain(plain)


def test_numbers_keep_their_place_and_position():
    text = r"\frac{0.0430}{1{,}000}"
    numbers = [node for node in walk(parse_latex_chain(text).sides[0]) if isinstance(node, Number)]
    assert [(text[slice(*n.span)], n.printed.place) for n in numbers] == [("{0.0430}", -4), ("{1{,}000}", 0)]


@pytest.mark.parametrize(
    ("text", "cause", "marked"),
    [
        (r"1 + \lamda", r"did you mean \lambda?", r"\lamda"),
        (r"\frac{1}{2", "never closed", "{"),
        (r"(1+2]", "another kind", "(1+2]"),
        (r"2 3", "missing between two numbers", "3"),
        (r"1 + \log", "argument is missing", r"\log"),
        (r"(1, 2) + 3", "needs a function", "(1, 2)"),
        (r"\sin^{-1} x", "cannot tell", r"\sin^{-1}"),
        (r"0.011_2", "only a name", "0.011_2"),
        (r"\frac{\partial^2}{\partial x \partial y} x", "once for each variable", r"\partial"),
        (r"x^2 \geq x \quad \text{for } x \geq 1", "as an assumption", r"\text{for }"),
        (r"x \geq 1 \qquad (3)", "parts two formulas", r" \qquad ("),
        (r"x &= x \\ y &= y", "parts two formulas", r" \\ y"),
        (r"x &= x \\ -y &= -y", "parts two formulas", r" \\ -"),
        (r"\log 1/\delta", "ends at the slash", r"\log 1/\delta"),
        (r"\log 2\sqrt{n}/\delta", "ends at the slash", r"\log 2\sqrt{n}/\delta"),
        (r"\ln\frac{1}{\delta} n", "ends with the fraction", r"\ln\frac{1}{\delta} n"),
        (r"x \le 1 % a remark", "a comment", "%"),
        (r"\sum x_i y_j", "what it ranges over", r"\sum"),
    ],
)
def test_a_fault_is_named_with_its_place(text, cause, marked):
    with pytest.raises(FormulaError) as caught:
        parse_latex_chain(text)
    assert cause in caught.value.cause
    assert text[slice(*caught.value.span)] == marked


@pytest.mark.parametrize(
    "text", ["{" * 300 + "1" + "}" * 300, r"\log" * 5000 + " 2", "1+" * 15000 + "1", "1e9999999"]
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        parse_latex_chain(text)


def test_two_hundred_levels_of_nesting_are_read():
    assert parse_latex_chain("(" * 200 + "x" + ")" * 200) == parse_chain("x")
