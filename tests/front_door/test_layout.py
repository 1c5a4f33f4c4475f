import ast
import re
from collections import defaultdict
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
LAYERS = ("symbolic", "numeric", "proofs")


@pytest.mark.parametrize("layer", LAYERS)
def test_the_clone_has_kept_its_links(layer):
    link = ROOT / "pacverify" / layer
    assert link.resolve() == (ROOT / layer).resolve(), (
        f"pacverify/{layer} should be a link to ../{layer}. This clone has lost its links: "
        "run `git config core.symlinks true && git checkout -- pacverify`"
    )


def type_names(source):
    """The classes and aliases at the top of a module."""
    for node in ast.parse(source).body:
        match node:
            case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
                if re.match(r"_?[A-Z][a-z]", name):
                    yield name


def test_no_type_name_is_defined_twice():
    places = defaultdict(set)
    for path in (
        path.resolve() for folder in ("pacverify", *LAYERS) for path in (ROOT / folder).rglob("*.py")
    ):
        for name in type_names(path.read_text(encoding="utf-8")):
            places[name].add(path.relative_to(ROOT.resolve()).as_posix())
    assert {"Proof", "Expr"} <= set(places)
    assert {name: paths for name, paths in places.items() if len(paths) > 1} == {}
