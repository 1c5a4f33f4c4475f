"""Everything that follows from an entry agrees with it."""

import runpy
from fractions import Fraction
from pathlib import Path

import pytest

import pacverify
from pacverify.bounds import CATALOGUE
from pacverify.formulas.calls import partials, requirements, written_out
from pacverify.formulas.functions import FUNCTIONS, Function, register
from pacverify.formulas.tree import Call, Name
from pacverify.numeric.certified.intervals import UndefinedError, bounds
from pacverify.numeric.certified.program import Program

ROOT = Path(__file__).parents[2]
NAMES = sorted({function.name for function in FUNCTIONS.values()})


def call_of(name):
    return Call(name, tuple(map(Name, FUNCTIONS[name].names)))


def value(formula, point):
    return bounds(Program(formula).run(point, 256))[0]


def inner_point(name):
    return {key: Fraction(3 + index, 11) for index, key in enumerate(FUNCTIONS[name].names)}


def test_the_stubs_and_the_page_are_up_to_date():
    for path, text in runpy.run_path(str(ROOT / "tools" / "generate.py"))["generated"]().items():
        assert path.read_text("utf-8") == text, "run python tools/generate.py"


@pytest.mark.parametrize("name", CATALOGUE)
def test_a_bound_is_exported_on_both_paths(name):
    assert name in pacverify.__all__, "it has no float64 routine"
    assert name in pacverify.numeric.__all__


@pytest.mark.parametrize("name", [name for name in NAMES if FUNCTIONS[name].partials])
def test_the_partials_are_the_slopes(name):
    call, point, step = call_of(name), inner_point(name), Fraction(1, 10**20)
    for key, partial in zip(point, partials(call), strict=True):
        rise = value(call, point | {key: point[key] + step}) - value(call, point)
        assert abs(rise / step - value(partial, point)) < 1e-15


@pytest.mark.parametrize("name", [n for n in NAMES if FUNCTIONS[n].formula and n not in CATALOGUE])
def test_a_closed_form_equals_the_kernel(name):
    call, point = call_of(name), inner_point(name)
    assert abs(value(call, point) - value(written_out(call), point)) < 1e-60


@pytest.mark.parametrize("name", [name for name in NAMES if name not in CATALOGUE])
def test_the_requirements_say_where_a_function_is_defined(name):
    call, grid = call_of(name), [Fraction(half, 2) for half in range(-5, 6)]
    tests = {">": Fraction.__gt__, ">=": Fraction.__ge__, "<": Fraction.__lt__, "<=": Fraction.__le__}
    for pair in {(x, y)[: len(call.arguments)] for x in grid for y in grid}:
        point = dict(zip(FUNCTIONS[name].names, pair, strict=True))
        if all(tests[sign](value(a, point), value(b, point)) for a, sign, b in requirements(call)):
            assert value(call, point) in FUNCTIONS[name].values
        else:
            with pytest.raises(UndefinedError):
                value(call, point)


def test_a_name_is_entered_once():
    with pytest.raises(ValueError, match="two functions are named ln"):
        register(Function("ln", (), FUNCTIONS["log"].values, "another"))
