import pytest

from tests.support.api import refusal

PUZZLE = {
    "fleet": [3, 2, 2, 1, 1, 1],
    "rows": [2, 3, 1, 1, 2, 1],
    "columns": [3, 1, 3, 1, 0, 2],
    "given": {"C1": "top"},
}


@pytest.mark.parametrize(("grade", "side"), [("first", 6), ("medium", 8), ("expert", 10)])
def test_a_new_puzzle_has_no_solution_in_it_and_one_when_solved(api, grade, side):
    puzzle = api.post("/solitaire", json={"grade": grade, "seed": 7}).json()
    assert puzzle.keys() == PUZZLE.keys() and len(puzzle["rows"]) == len(puzzle["columns"]) == side
    assert puzzle == api.post("/solitaire", json={"grade": grade, "seed": 7.0}).json()
    answer = api.post("/solitaire/solve", json=puzzle).json()
    assert (answer["solutions"], list(map(len, answer["boats"]))) == (1, puzzle["fleet"])
    rows = [int(square[1:]) for boat in answer["boats"] for square in boat]
    assert [rows.count(row + 1) for row in range(side)] == puzzle["rows"]


def test_without_a_seed_each_puzzle_is_new(api):
    assert len({api.post("/solitaire", json={"grade": "easy"}).text for _ in range(6)}) == 6


@pytest.mark.parametrize(
    ("change", "solutions"),
    [
        ({"given": {"c 1": "top"}}, 1),
        ({"fleet": [1, 1], "rows": [1, 0, 1, 0, 0], "columns": [1, 0, 1, 0, 0], "given": {}}, 2),
        ({"given": {"A1": "right"}}, 0),
        ({"fleet": [3, 2]}, 0),
    ],
)
def test_solutions_are_counted_as_none_one_or_more(api, change, solutions):
    answer = api.post("/solitaire/solve", json=PUZZLE | change).json()
    assert (answer["solutions"], answer["boats"] is None) == (solutions, not solutions)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"rows": [1] * 16}, "bad_puzzle"),
        ({"columns": [1] * 4}, "bad_puzzle"),
        ({"fleet": []}, "bad_puzzle"),
        ({"fleet": [11]}, "bad_puzzle"),
        ({"given": {"C1": "top", "c1": "water"}}, "bad_puzzle"),
        ({"given": {"G1": "top"}}, "bad_square"),
        ({"given": {"C1": "bow"}}, "malformed_request"),
        ({"rows": [2, 3, 1, 1, 2, -1]}, "malformed_request"),
    ],
)
def test_what_is_no_puzzle_is_refused(api, change, code):
    assert refusal(api.post("/solitaire/solve", json=PUZZLE | change)) == (422, code)
