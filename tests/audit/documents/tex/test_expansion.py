import pytest

from pacverify.audit.documents.tex.expansion import Expander
from pacverify.audit.documents.tex.stream import Stretch, plain


def expanded(text):
    return "".join(plain(Expander({}).run(Stretch(text, 0))).split())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\newcommand{\f}[2][n]{#1^{#2}}\f{2}+\f[m]3", "n^{2}+m^{3}"),
        (r"\def\a{\b}\def\b#1{(#1)}\a{x}", "(x)"),
        (r"\def\p(#1){}\def\q#1,#2;{#2#1}\q a,b;", "ba"),
        (r"\def\a{1}\let\b\a\def\a{2}\a\b", "21"),
        (r"\def\a{1}\providecommand{\a}{2}\a", "1"),
        (r"\DeclarePairedDelimiter\abs{|}{|}\abs*{x}\abs[\big]{y}", r"\left|x\right|\left|y\right|"),
        (r"\NewDocumentCommand\E{o m}{\IfNoValueTF{#1}{E}{E_#1}(#2)}\E{x}\E[h]{y}", "E(x)E_h(y)"),
        (r"\newif\iflong\longtrue\iflong a\else b\fi\longfalse\iflong c\else d\fi", "ad"),
        (
            r"\newenvironment{eq}{\begin{equation}}{\end{equation}}\begin{eq}x\end{eq}",
            r"\begin{equation}x\end{equation}",
        ),
        (r"\renewcommand{\section}[1]{}\section{Kept}", r"\section{Kept}"),
        (r"\newcommand{\f}[1]{#1}\f{never closed", r"\f{neverclosed"),
    ],
)
def test_a_call_becomes_its_body(text, expected):
    assert expanded(text) == expected


@pytest.mark.parametrize("definition", [r"\def\a{\a}", r"\def\a{x\a\a}", r"\def\b#1{\b{#1#1}}\def\a{\b x}"])
def test_a_runaway_macro_costs_only_its_call(definition):
    assert expanded(definition + r"1\a 2") == r"1\runaway2"
