"""What the commands and signs of a paper are, beyond those that a claim may hold."""

from pacverify.formulas.latex import symbols


def _commands(words: str) -> frozenset[str]:
    return frozenset(f"\\{word}" for word in words.split())


def _meanings(meanings: dict[str, str]) -> dict[str, str]:
    return {word: value for value, words in meanings.items() for word in words.split()}


def _known(kind: str) -> dict[str, str]:
    return {word: value for word, (its, value) in symbols.SYMBOLS.items() if its == kind}


LOOKS = _commands(
    f"{symbols.DECORATION} scriptscriptstyle scriptsize hfill hfil medspace thickspace negthinspace noindent "
    "negmedspace displaybreak allowdisplaybreaks relax protect strut nobreak mleft mright biggm Biggm nl "
    "boldmath unboldmath pause hline vfill smallskip medskip bigskip qed centering normalfont begingroup "
    "endgroup enskip enspace"
) | {"\\,", "\\;", "\\:", "\\!", "\\ ", "\\>", "\\\n", "\\/", "~"}
# How many arguments to drop. One more, if the command is in WRAPPERS too, is read as if it stood alone.
DROPPED = dict.fromkeys(
    _commands("hspace vspace phantom hphantom vphantom color textcolor colorbox raisebox scalebox mspace"), 1
) | {"\\resizebox": 2, "\\rule": 2, "\\setlength": 2}
WRAPPERS = _commands(
    "boxed fbox ensuremath mathop mathrel mathbin mathord mathopen mathclose mathinner smash textcolor "
    "colorbox "
    "raisebox scalebox resizebox lefteqn mathclap mathllap mathrlap substack alert shoveleft shoveright num "
    "cancel bcancel mathnormal mathit"
)
REMARKS = _commands("label tag")
INTERTEXT = _commands("intertext shortintertext")
STACKED = _commands("overset underset stackrel")
BRACES = _commands("underbrace overbrace underbracket overbracket")
TEXT = _commands(
    "text textrm textbf textit textsf textsc texttt textup textnormal mbox hbox emph mathrm mathsf mathtt "
    "operatorname"
)
STYLES = {
    **{word: word for word in _commands("dot ddot underline mathcal mathscr mathfrak vec")},
    **_meanings(
        {
            "\\vec": r"\Vec",
            "\\hat": r"\hat \widehat",
            "\\bar": r"\bar \overline \widebar",
            "\\tilde": r"\tilde \widetilde",
            "\\check": r"\check \widecheck",
            "\\mathbb": r"\mathbb \mathbbm \mathds \Bbb",
            "\\mathbf": r"\mathbf \boldsymbol \bm \pmb \mathbold",
        }
    ),
}
SWITCHES = {"\\cal": "\\mathcal", "\\bf": "\\mathbf", "\\frak": "\\mathfrak"}
SWITCHES |= dict.fromkeys(_commands("rm tt sc sf"), "\\mathrm")

NAMES = {
    **{word: word if word[0] == "\\" else f"\\{value}" for word, value in _known("NAME").items()},
    **{word: word for word in _commands("varpi varsigma imath jmath hbar")},
    "∞": "\\infty",
}
OPERATORS = {
    **{word: word[1:] for word in _commands("exp log ln lg min max sup inf sinh cosh tanh sin cos tan det")},
    **{word: word[1:] for word in _commands("lim limsup liminf sum prod int Pr arg bigcup bigcap dim")},
    **_meanings({"sum": "∑", "prod": "∏", "int": "∫", "Pr": "ℙ", "E": "𝔼"}),
    # Macros that are all but standard, in case the file that defines them is missing.
    **{word: word[1:] for word in _commands("E KL kl Var argmin argmax")},
}
# Upright words, and runs of letters, that are operators.
WORDS = {
    **{word: word for word in ("exp", "log", "ln", "min", "max", "sup", "inf", "lim", "KL", "kl")},
    **_meanings({"Pr": "Pr Prob", "Var": "Var var VAR", "argmin": "argmin", "argmax": "argmax"}),
}
DEFINING = _meanings(
    {":=": r":= \coloneqq \coloneq \triangleq \defeq \eqdef \vcentcolon= ≔ ≜", "=:": r"=: \eqqcolon \eqcolon"}
)
COMPARING = {**_known("RELATION"), "\\doteq": ":=", **DEFINING}
# Relations that do not compare two numbers.
RELATING = _meanings(
    {
        "in": r"\in ∈",
        "sim": r"\sim ∼",
        "to": r"\to \rightarrow \longrightarrow →",
        "down": r"\downarrow \searrow ↓",
        "up": r"\uparrow \nearrow ↑",
        **{word[1:]: word for word in _commands("notin subset subseteq supset supseteq equiv propto ll gg")},
        **{word[1:]: word for word in _commands("lesssim gtrsim mapsto asymp prec preceq succ succeq")},
        "gets": r"\gets \leftarrow",
    }
)
LOGIC = _meanings(
    {
        "implies": r"\implies \Rightarrow \Longrightarrow \therefore ⇒ ⟹ ∴",
        "iff": r"\iff \Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        "if": r"\Leftarrow \Longleftarrow \impliedby",
        "for all": r"\forall ∀",
        "there exists": r"\exists ∃",
        "and": r"\land \wedge",
        "or": r"\lor \vee",
    }
)
SIGNS = {
    **_known("SIGN"),
    **_known("TIMES"),
    **_known("DOTS"),
    **_meanings({"|": r"| \vert \mid", "‖": r"\| \Vert \parallel ‖ ∥", ":": r": \colon", "*": r"\star"}),
    **_meanings({" ": r"\quad \qquad", "'": r"′ \prime", "\\\\": r"\cr \newline"}),
    **{sign: sign for sign in ",;.!&'"},
}
OPENERS = {**_known("OPEN"), "\\lVert": "norm", "\\langle": "angle", "\\llbracket": "double"}
CLOSERS = {**_known("CLOSE"), "\\rVert": "norm", "\\rangle": "angle", "\\rrbracket": "double"}
FRACTIONS = _known("FRACTION")
