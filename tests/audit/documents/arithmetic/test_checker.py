import pytest


def said(findings, *verdicts):
    return [finding.message for finding in findings if finding.verdict in verdicts]


def test_a_slip_names_the_part_that_differs_and_is_followed(audit):
    findings = audit(
        r"$$\frac{0.7+\log(2\sqrt{400}/0.1)}{400} = \frac{0.7+\log(200)}{400} \approx \frac{5.9983}{400}$$"
        "\n\nSo $5.9983/400 = 0.01500$ and $0.2 + 0.01500 = 0.2150$, but $200/8 = 25$."
    )
    assert said(findings, "wrong") == ["2√400/0.1 is 400, not 200"]
    assert [message.partition(": ")[2] for message in said(findings, "inherited")] == [
        "5.9983 should be 6.6915",
        "0.01500 should be 0.01673",
        "0.2150 should be 0.2167",
    ]
    assert findings[-1].verdict == "consistent"  # another 200


def test_a_result_that_survives_a_slip_says_so(audit):
    slip, later = audit(r"$\frac{1-e^{-0.351200}}{0.86466} \approx \frac{0.29620}{0.86466} \approx 0.343$")
    assert slip.message == "1 - e^(-0.351200) is 0.29616, not 0.29620; the result 0.343 survives the slip"
    assert (slip.printed, slip.details["corrected"]) == ("0.29620", "0.29616")
    assert float(slip.low) <= 0.296157 + 1e-6
    assert float(slip.high) >= 0.296157 - 1e-6
    assert later.verdict == "consistent"


def test_a_miscopied_side_is_one_slip(audit):
    findings = audit(r"$\frac{1-e^{-1}}{2} \approx \frac{0.36212}{2} \approx 0.3161$ and $2+3 = 1+3 = 5$")
    assert [finding.verdict for finding in findings] == ["wrong", "consistent"] * 2


def test_an_inequality_that_rests_on_a_slip_is_inherited(audit):
    assert [f.verdict for f in audit(r"$0.057 + 0.164 = 0.121 < 0.2$")] == ["wrong", "inherited"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (r"$1/16 = 16.00\%$", "1/16 is 6.25%, not 16.00%"),
        (r"$2^{-40} \approx 4.55\times 10^{-13}$", "2^(-40) is 9.09e-13, not 4.55×10^-13"),
        (r"$2e^{-2} \le 0.05$", "2·e^(-2) (that is, 0.270671) is above 0.05"),
        (r"$\frac12 + \frac13 = \frac25$", "1/2 + 1/3 is 0.833333, but 2/5 is 0.4"),
        ("3 × 4² = 49", "3·4^2 is 48, not 49"),
        (r"$\frac{\ln 2}{0.39347} = \frac{\ln 2}{0.39743}$", "0.39347 is copied as 0.39743"),
    ],
)
def test_the_message_gives_the_right_value(audit, text, message):
    assert said(audit(text), "wrong") == [message]


def test_one_unit_in_the_last_place_is_negligible_and_two_are_wrong(audit):
    findings = audit(r"$\ln 3 \approx 1.099$, $\ln 3 \approx 1.098$, $\ln 3 \approx 1.097$")
    assert [finding.verdict for finding in findings] == ["consistent", "negligible", "wrong"]


@pytest.mark.parametrize(
    ("text", "corrected"),
    [
        (r"$1 - (2/9(.811) + 7/9(.863)) = .851$", "0.149"),
        (r"$\ln 2/0.05 \approx 5.689$", "13.863"),
        (r"$\ln 2/0.05 \approx 5.689$, while $\ln 2/0.1 \approx 2.996$", "3.689"),
        (r"$\log 20 \approx 5.322$", "2.996"),
        (r"$\log 20 \approx 5.322$, while $\log 8 = 3$", "4.322"),
        (r"$\log 100 = 2$, while $\log 20 \approx 5.322$", "1.301"),
    ],
)
def test_a_correction_takes_the_reading_of_the_other_steps(audit, text, corrected):
    assert [f.details["corrected"] for f in audit(text) if f.verdict == "wrong"] == [corrected]


def test_a_slip_in_an_own_function_shows_its_formula(audit):
    (slip,) = audit(r"Define $\phi(u) = e^u - 1 - u$. Hence $\phi(0.5) \approx 0.2487$.")
    assert slip.message == "e^0.5 - 1 - 0.5 is 0.1487, not 0.2487 (with phi as defined above)"


def test_nested_own_functions_cannot_grow_without_end(audit):
    (step,) = audit("Let $f(x) = x + x + x$. Then $" + "f(" * 40 + "1" + ")" * 40 + " + 1 = 2$.")
    assert (step.verdict, step.message) == ("unchecked", "not read: f is too long when it is written out")


def test_a_finding_gives_the_place_of_its_relation(audit):
    findings = audit("So $1 + 1\n  \\approx 2$, or `2 + 2 = 4`.")
    assert [(f.details["relation_line"], f.details["relation_column"]) for f in findings] == [(2, 3), (2, 25)]
