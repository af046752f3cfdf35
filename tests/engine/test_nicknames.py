from app.engine.nicknames import ANIMALS, new_nickname, read_nickname
from app.i18n.nicknames import name_in_words
from app.service.games.games import LONGEST_NAME, tidy_name


def test_a_full_room_reads_as_different_names_with_numbers_only_when_they_run_out():
    taken = []
    while len(taken) < 200:
        taken.append(new_nickname(taken))
    said = [name_in_words(nickname) for nickname in taken]
    assert len(set(said)) == 200
    assert [name[-1].isdigit() for name in said] == [n >= len(ANIMALS) for n in range(200)]
    assert {"Brave Otter", "Brave Otter 4"} <= set(said)
    assert max(map(len, said)) <= LONGEST_NAME


def test_nobody_can_type_a_nickname():
    typed = tidy_name(new_nickname())
    assert read_nickname(typed) is None
    assert name_in_words(typed) == typed
