from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("layer", ["symbolic", "numeric", "proofs"])
def test_the_clone_has_kept_its_links(layer):
    link = ROOT / "pacverify" / layer
    assert link.resolve() == (ROOT / layer).resolve(), (
        f"pacverify/{layer} should be a link to ../{layer}. This clone has lost its links: "
        "run `git config core.symlinks true && git checkout -- pacverify`"
    )
