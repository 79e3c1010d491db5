"""The backtracking search, without any code to read."""

from cartographer.system.choices import Choices


def test_every_combination_is_tried_and_a_question_keeps_its_answer():
    choices = Choices()

    def read():
        method = choices.choose("caller", ["GET", "POST"])
        return method, choices.choose("row", "ab"), choices.choose("caller", ["GET", "POST"])

    expected = [(method, row, method) for method in ("GET", "POST") for row in "ab"]
    assert list(choices.explore(read)) == expected


def test_costly_searches_share_one_allowance():
    choices, rows = Choices(), range(3000)

    def read():
        while choices.spend():
            pass
        return choices.choose("row", rows, wide=True)

    first, second = list(choices.explore(read)), list(choices.explore(read))
    assert 0 < len(second) < 10 < len(first) < len(rows)
