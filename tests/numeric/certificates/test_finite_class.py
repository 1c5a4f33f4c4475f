import json
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest

from pacverify.core.errors import InputError
from pacverify.numeric import gibbs_posterior, pac_bayes_kl
from pacverify.numeric.certificates.certification import certificates
from pacverify.numeric.certificates.files import read_finite_class

EXAMPLE = Path(__file__).parents[3] / "examples" / "finite-class.csv"


def test_the_gibbs_posterior_is_certified(cli):
    outcome = cli(
        "bound", "--class", EXAMPLE, "--eta-n", 5, "--n", 100, "--delta", "0.05", "--format", "json"
    )
    result = json.loads(outcome.out)
    assert [round(float(weight), 4) for weight in result["weights"]] == [0.7052, 0.2566, 0.0382]
    posterior = gibbs_posterior(*read_finite_class(EXAMPLE), 5)
    assert Decimal(result["inputs"]["risk"]) >= posterior.risk.high
    assert Decimal(result["inputs"]["kl"]) >= posterior.kl.high
    expected = pac_bayes_kl(posterior.risk.high, posterior.kl.high, 100, "0.05", digits=6)
    assert result["certificates"][0]["value"] == str(expected)


@pytest.mark.parametrize(("eta_n", "risk", "kl"), [(0, 0.25, 0), ("1e9", 0, 0.693147180)])
def test_extreme_strengths(eta_n, risk, kl):
    result = certificates(n=100, delta="0.05", prior=["1/2", "1/2", 0], risks=[0, "0.5", 0], eta_n=eta_n)
    assert (float(result.risk), float(result.kl)) == pytest.approx((risk, kl))


@pytest.mark.parametrize(
    "data",
    [
        b"prior,risk\n0.25,0.1\n3/4,0.2\n",
        "My class\r\n\r\nEmpirical Risk;Name;PRIOR\r\n0,1;é;0,25\r\n;;\r\n0,2;b;0,75\r\n".encode("utf-16"),
        b"prior\trisk (%)\n25%\t10\n75 %\t20\n",
    ],
)
def test_files_as_people_save_them(tmp_path, data):
    (path := tmp_path / "class.csv").write_bytes(data)
    assert read_finite_class(path) == ([Fraction(1, 4), Fraction(3, 4)], [Fraction(1, 10), Fraction(1, 5)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("prior,risk\n1,1.5\n", ":2: column 2: risk must be in"),
        ("prior,risk\n1,\n", ":2: column 2: risk must be a real number"),
        ("prior,risk\n0,5,0,1\n", ":2: the row has 4"),
        ("name,prior,risk,size\na,0.5,0.1,1\n0.5,0.2,1\n", ":3: the row has 3"),
        ("mass,risk\n1,0\n", "headed prior"),
        ("prior,risk,risk\n1,0,0\n", "headed risk"),
        ("prior,risk\n", "no predictors"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(tmp_path, text, cause):
    (path := tmp_path / "class.csv").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_finite_class(path)
