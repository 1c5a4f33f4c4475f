import shutil

import pytest

from pacverify.symbolic.claims.reading import read_statement
from pacverify.symbolic.claims.statement import Claim
from pacverify.symbolic.prover import decide_claim


@pytest.fixture(scope="session")
def decided():
    def decide(text, *assume):
        statement = read_statement(Claim(text, assume))
        return statement, decide_claim(statement, "claim", 300)

    return decide


@pytest.fixture(scope="session")
def with_coq(tmp_path_factory):
    """The library is compiled once, and not into the user's own cache."""
    if not shutil.which("coqc"):
        pytest.skip("Coq is not installed")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield
