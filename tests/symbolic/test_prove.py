import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import sympy

from pacverify.core.errors import InputError
from pacverify.symbolic.prover import prove

# Factoring this number is one call into FLINT, which takes longer than the budget below.
HUGE = "log(3^60000 + 2) - log(3^60000 + 2) = 0*x"


def test_each_link_has_its_own_verdict():
    finding = prove("(x + 1)^2 = x^2 + 2*x + 1 <= 2*x + 1 < 2*x + 2")
    assert [link.verdict for link in finding.links] == ["proved", "refuted", "proved"]
    assert (finding.verdict, finding.witness) == ("refuted", {"x": "1"})
    assert finding.message.startswith("link 2 of 3")


@pytest.mark.parametrize(
    ("claim", "assume", "define"),
    [
        (r"\lim_{\lambda\downarrow0}\frac{1-e^{-\lambda r-c}}{1-e^{-\lambda}} = \infty", ["c > 0"], []),
        (r"\frac{d}{d\lambda} e^{2\lambda} = 2e^{2\lambda}", [], []),
        (r"g'(\lambda) = r(1-r)", [], [r"g(\lambda) := \lambda r(1-r)"]),
        (r"\Phi(2) = 4", [], [r"\Phi\left(x\right) = x^2"]),
        (r"\operatorname{kl}(q\|p) \ge 0", [r"0 \le q \le 1", "0 < p < 1"], []),
        (r"\log(x)/x \le \frac{\log 3}{2}", [r"x \in (0, 1]"], []),
        (r"f(x) \le 2 < oo", ["x in [0, 1]"], ["f(x) = 2x"]),
        (r"\frac{\partial}{\partial x} cx = c", ["c = x"], []),
        (r"\frac{1}{lam} > 0", ["lam > 0"], []),
    ],
)
def test_latex(claim, assume, define):
    assert prove(claim, assume=assume, define=define).verdict == "proved"


def test_the_claim_is_shown_as_read():
    finding = prove(r"\frac12 x \le x", assume="x >= 0", id="a*b")
    assert finding.to_dict()["read_as"] == ["claim: 1/2*x <= x", "assume: x >= 0"]
    assert finding._repr_markdown_().startswith(r"**a\*b: proved.**")
    assert r"$\frac{1}{2} x \le x$" in finding._repr_markdown_()


def test_sympy_relations():
    x, t = sympy.Symbol("x"), sympy.Symbol("t", positive=True)
    f = sympy.Function("f")
    assert prove(sympy.log(1 + x) <= x, assume=[(x > -1) & (x < 5)]).verdict == "proved"
    assert prove(sympy.log(t) <= t - 1).verdict == "proved"
    assert prove(sympy.log(x) <= x - 1).verdict == "refuted"
    assert prove(sympy.Eq(sympy.Limit(abs(x) / x, x, 0, "-"), -1)).verdict == "proved"
    assert prove(sympy.Eq(f(x).diff(x), 2 * x), define=sympy.Eq(f(x), x**2)).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "options", "said"),
    [
        ("x > 0", {"assume": ["2 < x < 1"]}, "no point satisfies"),
        ("x > 0", {"assume": ["exp(x) < x"]}, "no point satisfies"),
        ("x > 0", {"assume": ["x < y", "y < z", "z < x"]}, "no point satisfies"),
        ("f(x) = 1", {"define": ["f(x) = g(x)", "g(x) = f(x) + 1"]}, "circular"),
        ("f(x) = 1", {"define": ["f(x) = 1", "f(x) = 2"]}, "defined twice"),
        ("f(2) = 1", {"define": ["C = 1/n", "f(n) = C"]}, "two ways"),
        ("f(2) = 1", {"define": ["f(x, x) = 1"]}, "distinct variables"),
        ("f'(1, 2) = 1", {"define": ["f(x, y) = x"]}, "one variable"),
        ("diff(g, x) = 0", {"define": ["g(x) = x"]}, "g is a function"),
        (r"\Phi^{-1}(x) = x/2", {"define": [r"\Phi(x) = 2x"]}, "Phi is a function"),
        (r"\frac{dy}{dx} = 0", {}, "y is not defined"),
        ("D(x^2) = 0", {"define": ["D(f) = diff(f, x)"]}, "acts on a constant"),
        (r"\frac{d}{dx} c = 0", {"assume": ["c = x"]}, "held constant"),
        (r"x^2 \ge x \quad \text{for } x \ge 1", {}, None),
        (r"x \ge 1 \qquad (3)", {}, None),
        (r"x &= x \\ y &= y", {}, None),
        (r"x \le 1 % comment", {}, None),
        (r"\log 1/\delta = -\log\delta", {}, None),
        (r"\log 2\sqrt{n}/\delta > 0", {}, None),
        (r"\ln\frac{1}{\delta} n > 0", {}, None),
        ("x" + " = x" * 101, {}, "100 links"),
        ("Z_0 = 1", {"define": ["Z_t = exp(-t)"]}, "subscript"),
        ("kl(q, pi) >= 0", {"assume": ["pi > 0"]}, "pi is the constant"),
        ("x + 1", {}, "two sides"),
        (r"\pi \approx 3.14", {}, "no exact meaning"),
        ("lgo(x) < x", {}, "did you mean log"),
        ("x > 0", {"assume": ["x >"]}, "in an assumption"),
        ("diff(x, x, 1000) = 0", {}, "order"),
        ("f(f(f(f(f(f(x)))))) > 0", {"define": ["f(x) = x*x*x*x*x*x*x*x"]}, "50,000 parts"),
        ("x = x", {"timeout": float("nan")}, "timeout"),
        (sympy.Integer(1) > 0, {}, "evaluated to True"),
        (sympy.sin(sympy.Symbol("x")) <= 2, {}, "sin"),
        (sympy.Symbol("n", even=True) ** 2 >= 1, {}, "range over the reals"),
    ],
)
def test_input_errors(claim, options, said):
    with pytest.raises(InputError, match=said):
        prove(claim, **options)


def test_the_budget_stops_the_work_from_a_thread():
    start = time.monotonic()
    with ThreadPoolExecutor(1) as pool:
        finding = pool.submit(prove, HUGE, timeout=0.2).result()
    assert finding.verdict == "undecided"
    assert finding.message.startswith("the time ran out")
    assert time.monotonic() - start < 20
    assert prove("1 < 2").verdict == "proved"


def test_it_runs_in_a_spawned_daemon(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing\n"
        "from pacverify import prove\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.get_context('spawn').Pool(1) as pool:\n"
        "        print(pool.apply(prove, ('exp(x) > x',)).verdict)\n"
    )
    result = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (result.stdout, result.stderr) == ("proved\n", "")
