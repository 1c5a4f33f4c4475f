"""What each LaTeX command and Unicode sign is to the grammar: a token type and a value."""

from pacverify.formulas.functions import FUNCTIONS
from pacverify.formulas.names import GREEK, canonical


def _spellings(kind: str, meanings: dict[str, str]) -> dict[str, tuple[str, str]]:
    return {word: (kind, value) for value, words in meanings.items() for word in words.split()}


def _commands(kind: str, words: str) -> dict[str, tuple[str, str]]:
    return {f"\\{word}": (kind, word) for word in words.split()}


_OTHER_FUNCTIONS = "lg sin cos tan cot arcsin arccos arctan"
GREEK_WORDS = frozenset(GREEK.values())
FUNCTION_WORDS = {*FUNCTIONS, *_OTHER_FUNCTIONS.split()} - GREEK_WORDS - {"binomial", "binom", "factorial"}

SYMBOLS: dict[str, tuple[str, str]] = {
    **{f"\\{word}": ("NAME", word) for word in GREEK_WORDS},
    **{f"\\var{word}": ("NAME", word) for word in ("epsilon", "theta", "phi", "rho", "sigma", "kappa")},
    **{letter: ("NAME", canonical(letter)) for letter in (*GREEK, *"ϵϑϕϱςµ")},
    **_spellings("NAME", {"oo": r"\infty ∞", "ell": r"\ell ℓ", "partial": r"\partial ∂"}),
    **_commands("FUNCTION", f"exp log ln min max sinh cosh tanh {_OTHER_FUNCTIONS}"),
    **_spellings("FUNCTION", {"sqrt": r"√ \surd"}),
    **_spellings(
        "RELATION",
        {
            "=": r"= == \coloneqq := \triangleq ≔ ≜",
            "~": r"\approx \simeq \approxeq \cong \doteq \thickapprox \fallingdotseq ≈ ≃ ≅ ≐ ≒ ~= =~",
            "!=": r"\ne \neq ≠ =/=",
            "<": r"< \lt",
            ">": r"> \gt",
            "<=": r"<= \le \leq \leqslant \leqq ≤ ⩽ ≦",
            ">=": r">= \ge \geq \geqslant \geqq ≥ ⩾ ≧",
        },
    ),
    **_spellings("SIGN", {"+": "+", "-": "- − –"}),
    **_spellings("TIMES", {"*": r"* \* \cdot \times \ast \cdotp × · ⋅ ∙ ∗", "/": r"/ \div ÷ ∕ ⁄"}),
    **_spellings("OPEN", {"(": r"( \lparen", "[": r"[ \lbrack", "{": r"\{ \lbrace", "abs": r"\lvert"}),
    **_spellings("CLOSE", {"(": r") \rparen", "[": r"] \rbrack", "{": r"\} \rbrace", "abs": r"\rvert"}),
    **_spellings("OPEN", {"ceil": r"\lceil ⌈", "floor": r"\lfloor ⌊"}),
    **_spellings("CLOSE", {"ceil": r"\rceil ⌉", "floor": r"\rfloor ⌋"}),
    **_spellings("BAR", {"abs": r"| \vert"}),
    **_spellings("COMMA", {",": ",", "|": r"\| || \Vert \parallel \mid ‖ ∥"}),
    **_spellings("FRACTION", {"/": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac"}),
    **_spellings("FRACTION", {"binom": r"\binom \dbinom \tbinom"}),
    **_spellings("OVER", {"/": r"\over", "binom": r"\choose"}),
    **_spellings(
        "ARROW",
        {
            "": r"\to \rightarrow \longrightarrow → ->",
            "+": r"\downarrow \searrow ↓",
            "-": r"\uparrow \nearrow ↑",
        },
    ),
    **_spellings(
        "ACCENT",
        {
            "hat": r"\hat \widehat",
            "bar": r"\bar \overline",
            "tilde": r"\tilde \widetilde",
            "cal": r"\mathcal \mathscr",
            "bb": r"\mathbb",
            "vec": r"\vec",
        },
    ),
    **_spellings("CARET", {"^": "^ **"}),
    **_spellings("PRIME", {"'": "' ′"}),
    **_spellings("PERCENT", {"%": r"% \%"}),
    **_spellings("GAP", {" ": r"\quad \qquad \hfill"}),
    **_spellings("STOP", {".": ".", ";": ";", ":": r": \colon"}),
    **_spellings("DOTS", {"…": r"... … ⋯ \dots \ldots \cdots \dotsc \dotsb"}),
    # Signs between two statements, and relations that are not about values.
    **_commands("BREAK", "implies iff Rightarrow Longrightarrow Leftrightarrow Longleftrightarrow therefore"),
    **_commands("BREAK", "because in sim equiv propto ll gg lesssim gtrsim mapsto"),
    **_spellings("BREAK", {"⇒": "=> ==> <=> --> ⇒ ⟹ ⇔ ⟺ ∴ ∈ ≡ ∝ ≪ ≫"}),
    "\\sqrt": ("ROOT", "sqrt"),
    "\\lim": ("LIMIT", "limit"),
    "!": ("BANG", "factorial"),
    "&": ("CELL", "&"),
}

# What claims and symbolic steps have beyond a document's arithmetic.
CLAIM_SYMBOLS: dict[str, tuple[str, str]] = {
    **_spellings(
        "OPERATOR",
        {
            "sum": r"\sum ∑",
            "prod": r"\prod ∏",
            "integral": r"\int \iint \iiint ∫",
            "unread": r"\arg \argmin \argmax \liminf \limsup \nabla",
            "sup": r"\sup",
            "inf": r"\inf",
            "E": "𝔼",
            "Pr": r"\Pr ℙ",
            "indicator": "𝟙",
            "exists": r"\bigcup \bigvee ⋃",
            "forall": r"\bigcap \bigwedge ⋂",
        },
    ),
    **_spellings("QUANTIFIER", {"forall": r"\forall ∀", "exists": r"\exists ∃"}),
    **_spellings("MEMBER", {"in": r"\in ∈", "notin": r"\notin ∉"}),
    **_spellings("DRAWN", {"~": r"\sim ∼"}),
    **_spellings("PERP", {"independent": r"\perp \bot \indep \upmodels ⊥ ⫫"}),
    **_spellings(
        "LOGIC", {"and": r"\cap \wedge \land ∩ ∧", "or": r"\cup \vee \lor ∪ ∨", "not": r"\neg \lnot ¬"}
    ),
    **_spellings("BAR", {"norm": r"\| \Vert ‖ ∥", "double": "||"}),
    **_spellings("OPEN", {"norm": r"\lVert", "inner": r"\langle ⟨", "iverson": r"\llbracket ⟦"}),
    **_spellings("CLOSE", {"norm": r"\rVert", "inner": r"\rangle ⟩", "iverson": r"\rrbracket ⟧"}),
    **_spellings("COMMA", {"norm": r"\parallel", "abs": r"\mid"}),
    **_spellings(
        "ACCENT", {"bb": r"\mathds \mathbbm \Bbb", "cal": r"\cal", "frak": r"\mathfrak", "check": r"\check"}
    ),
    **_spellings(
        "NAME", {"top": r"\top \intercal", "R_bb": "ℝ", "Z_bb": "ℤ", "N_bb": "ℕ", "pi_var": r"\varpi"}
    ),
    # Macros that nearly every author defines alike.
    **_spellings(
        "NAME", {"E_bb": r"\E \EE", "P_bb": r"\PP", "R_bb": r"\R \RR", "N_bb": r"\NN", "Z_bb": r"\Z \ZZ"}
    ),
}

# Commands that change only the looks. A wrapper's argument is read as if it stood there alone.
DECORATION = (
    "left right middle big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm "
    "displaystyle textstyle scriptstyle limits nolimits nonumber notag tiny small normalsize large Large "
    "LARGE huge Huge footnotesize thinspace enspace space rm bf it qedhere mathstrut allowbreak"
)
WRAPPERS = (
    "boxed fbox mathbf boldsymbol bm pmb underline ensuremath mathop num smash "
    "mathclap mathrlap mathllap substack mathrel mathbin mathord"
)
WITH_IGNORED_ARGUMENT = "label tag hspace vspace phantom hphantom vphantom color intertext shortintertext"
TEXT_COMMANDS = "text textrm textbf textit textsf texttt textnormal mbox hbox mathrm mathit mathsf mathtt"
