import pytest

from pacverify import audit_document

MEAN = r"\mathbb{E}_{h \sim \rho}"


def findings(text, **options):
    return audit_document(text="% LaTeX\n" + text, **options).findings


def last(text):
    return findings(text)[-1]


@pytest.mark.parametrize(
    ("text", "old", "new", "fix"),
    [
        (r"Hence \[ (a + b)^2 - c = a^2 + 2ab + b^2 - c. \]", "+ 2ab", "- 2ab", "+"),
        (rf"So \[ {MEAN}[2 f(h) + c] = 2 {MEAN}[f(h)] + c. \]", "= 2", "= 4", "2 in place of 4"),
        (rf"By Jensen, \[ ({MEAN} f(h))^2 \le {MEAN}[f(h)^2]. \]", r"\le", r"\ge", "≤ in place of ≥"),
        (r"So \[ |a + b| \le |a| + |b|. \]", r"\le", r"\ge", "≤ in place of ≥"),
        (r"So \[ |\mathbb{E}[X]| \le \mathbb{E}[|X|]. \]", r"\le", r"\ge", "≤ in place of ≥"),
        (r"So \[ \sqrt{d} \|x\|_\infty + \|x\|_\infty = (\sqrt{d} + 1) \|x\|_\infty. \]", "+ 1", "- 1", "+"),
        (r"So \[ \int_0^1 c e^y dy = c(e - 1). \]", "e - 1", "e + 1", "e - 1 in place of e + 1"),
        (r"So \[ \sum_{k=1}^\infty \delta 2^{-k} \le \delta. \]", "k=1", "k=0", "2*delta in place of delta"),
        (r"So \[ \inf_{s > 0} (K/s + s/(8n)) = \sqrt{K/(2n)}. \]", "(2n)", "(4n)", "2 in place of 4"),
        (r"So \[ \frac{n!}{(n + 1)!} = \frac{1}{n + 1}. \]", "{n + 1}", "{n - 1}", "n + 1 in place of n - 1"),
        (r"Let $g(x) = x + u(x)$. Then \[ g(y) - w = y + u(y) - w. \]", "y + u", "y - u", "+"),
        (r"Suppose $u(a) \le v(a)$. Then \[ u(a) + c \le v(a) + c. \]", "v(a) + c", "v(a) - c", "+"),
    ],
)
def test_a_true_step_follows_and_its_slip_is_queried(text, old, new, fix):
    assert last(text).verdict == "follows"
    slip = last(text.replace(old, new))
    assert slip.verdict == "query"
    assert fix in slip.details["fix"]


def test_a_step_names_its_premises_and_the_line_of_its_sign():
    step = last("Define $s := a/b$.\nThen \\begin{align} s b + 1\n &= a + 1. \\end{align}")
    assert (step.verdict, step.details["relation_line"]) == ("follows", 4)
    assert step.details["premises"][0]["line"] == 2
    assert last(r"So $\log(ab) = \log a + \log b$.").details["unstated"]


LEMMA = r"\begin{lemma}\label{l} We have \[ u(a) \le v(a). \]\end{lemma}"
USE = r"By Lemma \ref{l}, \[ u(a) + 1 \le v(a) + 1. \]"


def test_a_theorem_is_a_premise_after_its_proof():
    found = findings(LEMMA + r"\begin{proof} Easy. \end{proof}" + USE)
    assert [one.verdict for one in found] == ["assumed", "follows"]


@pytest.mark.parametrize(
    "text",
    [
        LEMMA + rf"\begin{{proof}} {USE} \end{{proof}}",
        LEMMA + rf"\section{{Other}}\section{{Proof of Lemma \ref{{l}}}} {USE}",
        LEMMA
        + r"\begin{proof} By Lemma \ref{m}. \end{proof}\begin{lemma}\label{m} Hm. \end{lemma}"
        + rf"\begin{{proof}} {USE} \end{{proof}}",
        r"We get $u(a) \le v(a)$. Hence $v(a) \ge u(a)$.",
        r"We get \[ u(a) = v(a) = u(a). \]",
        r"We want to show that $u(a) \le v(a)$. Now $u(a) + 1 \le v(a) + 1$.",
        r"If $u(a) \le v(a)$, we are done. Now $u(a) + 1 \le v(a) + 1$.",
        r"Suppose $u(a) \le v(a)$ or $a = 1$. Then $u(a) + 1 \le v(a) + 1$.",
        r"Suppose $u(a) \le v(a)$. We are done. Otherwise $u(a) + 1 \le v(a) + 1$.",
        r"\begin{proof} Suppose $u(a) \le v(a)$. \end{proof} Now $u(a) + 1 \le v(a) + 1$.",
        r"Suppose $x > 2$ and $x < 1$. Then $x^2 + y \le y - 5$.",
        r"We get $u(a) \le 1$. Hence $u(b) + c \le 1 + c$.",
        r"Hence $t > 0$.",
        r"So $\mathbb{E}_{\sigma_i}[\sum_{i=1}^n \sigma_i] = n \mathbb{E}_{\sigma_i}[\sigma_i]$.",
        r"Suppose $t < 0$. Then $u(a) \le u(a) + t$.",
        r"So \[ \mathbb{E}_{S}[\Delta(h)^2] \le (\mathbb{E}_{S}[\Delta(h)])^2. \]",
        r"Hence $P_{XY}(a, b) = P_{YX}(a, b)$.",
        r"We have $u^\top v = \sum_i u_i v_i$. "
        r"So \[ \sum_i \mathbb{E}[u_i v_i] = \sum_i \mathbb{E}[u_i] \mathbb{E}[v_i]. \]",
        r"Let $A, B \in \mathbb{R}^{n \times n}$. Then \[ AB + c = c + BA. \]",
        r"Take matrices $A$ and $B$. Then \[ (A + B)^2 = A^2 + 2AB + B^2. \]",
        r"We use $A^\top = A$ and $B^\top = B$. Then \[ \exp(A + B) = \exp(A) \exp(B). \]",
    ],
)
def test_a_step_does_not_follow_from_what_is_no_premise(text):
    assert last(text).verdict in ("unchecked", "query")


@pytest.mark.parametrize(
    ("text", "unstated"),
    [
        (r"So \[ \Pr[Z \ge 1] = \Pr[e^{\lambda Z} \ge e^{\lambda}]. \]", ["lambda > 0"]),
        (r"So \[ |u(a) - u(b)| \le |u(a) - v(a)| + |v(a) - v(b)| + |v(b) - u(b)|. \]", None),
        (r"So \[ \sqrt{u(a) - w}^2 + w = u(a). \]", ["u(a) - w >= 0"]),
        (r"So \[ \sum_{i \in I} y_i (a + b) = (a + b) \sum_{j \in I} y_j. \]", None),
        (r"So \[ 1 - \Pr[A \cup B] \ge 1 - \Pr[A] - \Pr[B] (\text{by the union bound}) \]", None),
        (r"So \[ vol(S)^2 + vol(V) = vol(V) + vol(S) \cdot vol(S). \]", None),
        (r"So \[ x = 1 \cdot x, \quad\text{and}\quad (x) + (1 - x) = 1. \]", None),
        (r"Let $A, B \in \mathbb{R}^{n \times n}$. Then \[ 2(A + B) - B = 2A + B. \]", None),
    ],
)
def test_a_step_follows_with_just_the_signs_that_it_needs(text, unstated):
    step = last(text)
    assert (step.verdict, step.details.get("unstated")) == ("follows", unstated)


@pytest.mark.parametrize(
    "text",
    [
        r"Let $\mathrm{dim}(H) = d$. For half-spaces, however, we have $\mathrm{dim}(H) = d + 1$.",
        r"Let $g = (f - u)/(J + K)$. To rescale, we have \[ g = \frac{f - u}{c (J + K)}. \]",
        r"The vector is stationary, so $P w = w$.",
        r"If $b \ge 1/2$, we have \[ (1 - b)(1 - \eta b) \le (1 - b)(1 - \eta/2). \]",
    ],
)
def test_a_true_step_that_fails_with_its_letters_free_is_not_queried(text):
    assert last(text).verdict == "unchecked"


def test_an_assignment_to_one_of_tex_s_parameters_is_no_step(tmp_path):
    (tmp_path / "a.tex").write_text("\\looseness=-1 So $a + a = 2a$. \\parindent = 0pt")
    assert [one.verdict for one in audit_document(tmp_path / "a.tex").findings] == ["follows"]


@pytest.mark.parametrize(
    ("package", "step"),
    [
        ("physics", r"2\qty{a + b} + \abs*{-c} = \qty(2a + 2b) + \vqty{c}"),
        ("commath", r"2\del{a + b} + \abs[2]{-c} = \sbr{2a + 2b} + \abs{c}"),
    ],
)
def test_a_common_package_s_brackets_are_read(tmp_path, package, step):
    def verdict(preamble, step):
        (tmp_path / "a.tex").write_text(rf"{preamble} So \[ {step}. \]")
        return audit_document(tmp_path / "a.tex").findings[-1].verdict

    assert verdict(rf"\usepackage{{amsmath, {package}}}", step) == "follows"
    assert verdict(rf"\usepackage{{{package}}}", step.replace("2b", "b")) == "query"
    assert verdict("", step) == "unchecked"


def test_a_step_under_query_is_no_premise():
    text = r"So \[ u(a) (b + 1) = u(a) b - u(a). \] Hence \[ u(a) (b + 1) + w = w + u(a) b - u(a). \]"
    first, second = findings(text)
    assert first.verdict == "query"
    assert second.verdict != "follows"


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (r"For all $x > 0$, we have \[ (x + 1)^2 = x^2 + 1. \]", "wrong"),
        (r"For all $x > 0$, we have \[ (x + 1)^2 = x^2 + 2x + 1. \]", "follows"),
        (r"For all small $x > 0$, we have \[ x^2 + x \le 2x. \]", "unchecked"),
        (r"It is false that for all $x > 0$, \[ (x + 1)^2 = x^2 + 1. \]", "unchecked"),
        (r"For all $n > 0$, we have $n^3 \ge n^2$.", "unchecked"),
        (r"For all $x > 0$, we have $\log(2^x) + x = 2x$.", "unchecked"),
        (r"For all $p$, we have $p^3 \le p^2$.", "unchecked"),
        (r"For all $x > 0$ and $x \in S$, we have $x^3 + 1 \le x^2 + 1$.", "unchecked"),
        (r"Solve $(x + 1)^2 = x^2 + 1$.", "unchecked"),
        (r"Hence $R(h) \le L(h) + \epsilon$.", "unchecked"),
    ],
)
def test_only_a_step_said_for_all_values_is_wrong(text, verdict):
    step = last(text)
    assert step.verdict == verdict
    assert bool(step.witness) == (verdict == "wrong")


def test_comments_add_an_assumption_and_dismiss_a_query():
    step = r"So \[ u(a) + c \le v(a) + c. \]"
    assert last(step).verdict == "unchecked"
    assert last("% pacverify: assume $u(a) \\le v(a)$\n" + step).verdict == "follows"
    assert "dismissed" in last(r"So $c (a + b) = ca - cb$. % pacverify: ignore").message
    assert "not understood" in audit_document(text="% pacverify: asume x\n" + step).notes[0]


def test_each_relation_has_one_finding_whatever_checks_it():
    text = r"Let $n = 2$. So $1 + 1 = 2$ and $a + a = 2a \le O(n)$."
    assert [one.verdict for one in findings(text)] == ["assumed", "consistent", "follows", "unchecked"]
    assert findings(text, only="arithmetic")[0].verdict == "consistent"
    assert findings(text, workers=2) == findings(text)


def test_an_unchecked_step_is_printed_for_prove(cli, tmp_path):
    (tmp_path / "a.tex").write_text("Hence\n\\[ \\epsilon + x^2 \\le y. \\]")
    status, out, _ = cli("audit", tmp_path / "a.tex", "--claim", "a.tex:2")
    (tmp_path / "claims.toml").write_text(out)
    assert status == 0
    assert "refuted" in cli("prove", tmp_path / "claims.toml").out
    assert cli("audit", tmp_path / "a.tex", "--claim", "1").status == 2


def test_a_query_is_shown_and_leaves_the_exit_status(cli, tmp_path):
    (tmp_path / "a.tex").write_text("Let $d := 1$. So $c (a + b) = ca - cb$.")
    status, out, _ = cli("audit", tmp_path / "a.tex")
    assert status == 0
    assert ": query: " in out
    assert out.splitlines()[-1] == "1 step checked (1 query), 1 assumed, 0 unchecked"
