import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.engine.errors import Malformed
from app.engine.grid import grid_of
from tests.support.services import refused_saying

GRID = grid_of(10, 10)


@pytest.mark.parametrize("text", ["B2", "b2", " b 2 ", "B-2", "B02", "2B", "b,2", "Ｂ２", "2–b"])  # noqa: RUF001
def test_a_square_is_read_as_people_type_it(text):
    assert GRID.parse(text) == 11


@pytest.mark.parametrize("text", ["", "B", "2", "BB2", "B2C", "B²³⁴⁵", "B2 C3", "B" + "1" * 5000])
def test_what_is_no_square_is_refused_with_an_example(text):
    with refused_saying(Malformed, "like B2"):
        GRID.parse(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\u04127", "\u0412 is a Cyrillic"),
        (" 7-\u0441", "\u0421 is a Cyrillic"),
        ("\u03927", "\u0392 is a Greek"),
    ],
)
def test_a_look_alike_letter_is_refused_by_its_alphabet(text, cause):
    with refused_saying(Malformed, cause):
        GRID.parse(text)


@pytest.mark.parametrize("text", ["K1", "A0", "A11"])
def test_a_square_outside_the_lake_is_refused_with_its_extent(text):
    with refused_saying(Malformed, "A1 to J10"):
        GRID.parse(text)


def test_letters_are_columns_and_numbers_are_rows():
    grid = grid_of(20, 4)
    assert grid.position(grid.parse("T3")) == (19, 2)


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_is_a_square_of_the_lake_or_a_refusal(text):
    try:
        assert 0 <= GRID.parse(text) < 100
    except Malformed as refusal:
        assert refusal.code == "bad_square"
