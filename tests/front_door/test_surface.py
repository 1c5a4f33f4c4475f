"""What programs rely on. A release may add to these lists, and may never take from them."""

import subprocess
import sys

import pytest

import pacverify
from pacverify.bounds import CATALOGUE

BOUNDS = """binomial_lower binomial_upper catoni_bound gibbs_posterior kl kl_inverse kl_inverse_lower
optimal_temperature pac_bayes_catoni pac_bayes_catoni_geometric pac_bayes_kl pac_bayes_lambda
pac_bayes_quadratic pac_bayes_sqrt xi"""
TOP_LEVEL = """Finding GibbsPosterior InputError Report Verdict audit_document audit_table certificates
check_table derive extract_tables kl_inverse_gradient numeric plot_temperature prove reference_table verify
plot_certificates check_function"""
NUMERIC = "CertifiedGibbs Enclosure Infimum catoni_infimum evaluate"
COMMANDS = ["verify", "derive", "eval", "prove", "bound", "plot", "audit", "table"]
HEAVY = {"sympy", "mpmath", "flint", "lark", "scipy", "matplotlib", "pandas", "openpyxl", "distributed"}


@pytest.mark.parametrize(("module", "names"), [(pacverify, TOP_LEVEL), (pacverify.numeric, NUMERIC)])
def test_the_public_names(module, names):
    assert set(module.__all__) == {*BOUNDS.split(), *names.split(), *CATALOGUE}
    assert set(module.__all__) <= set(dir(module))
    assert all(callable(getattr(module, name)) for name in module.__all__ if name != "numeric")
    assert not hasattr(module, "no_such_name")


@pytest.mark.parametrize(
    "code",
    [
        "import pacverify; pacverify.pac_bayes_kl(0.1, 1, 100, 0.05)",
        "from pacverify.cli import run; run(['--help'])",
    ],
)
def test_nothing_heavy_is_loaded(code):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert HEAVY.isdisjoint(loaded.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    status, out, _ = cli(command, "--help")
    assert status == 0
    assert f"pacverify {command}" in out.partition("Example")[2]


def test_a_misspelt_command_is_exit_2(cli):
    status, _, err = cli("verfy")
    assert status == 2
    assert "did you mean verify?" in err


def test_a_reader_that_leaves_early_is_no_verdict():
    command = [sys.executable, "-m", "pacverify", "eval", "pi", "--digits", "200000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)
