import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from transect.judging.assignment import add_attention_checks, assign_pages, group_into_units
from transect.judging.tasks import Task, merge_identical


def outputs(counts):
    return [
        Task("rating", str(item), "source", f"output {n}", systems=(f"system {n}",))
        for item, count in enumerate(counts)
        for n in range(count)
    ]


def share(tasks, judges, per_task):
    units = group_into_units(tasks, range(len(tasks)))
    places = assign_pages(units, judges, per_task, random.Random(0))
    return [[index for (index,) in pages] for pages in places]


@given(st.lists(st.integers(1, 6), min_size=1), st.integers(1, 9), st.integers(1, 9))
def test_work_is_even_and_an_items_outputs_stay_with_the_same_judges(counts, judges, per_task):
    tasks, per_task = outputs(counts), min(per_task, judges)
    places = share(tasks, judges, per_task)
    assert Counter(n for place in places for n in place) == dict.fromkeys(
        range(len(tasks)), per_task
    )
    assert max(map(len, places)) - min(map(len, places)) <= max(counts)
    for place in places:
        assert len(set(place)) == len(place)
        assert all(counts[int(i)] == n for i, n in Counter(tasks[n].item for n in place).items())


def test_no_attention_check_repeats_a_real_task():
    texts = ["river", "umbrella", "swans", "good day"]
    tasks = [Task("rating", text, text, text.upper(), reference=text.upper()) for text in texts]
    add_attention_checks(tasks, [[[0], [1], [2], [3]]], 4, random.Random(0))
    assert len({task.key for task in tasks}) == 8


def test_order_gives_no_system_away():
    tasks = outputs([2] * 1000)
    first, second = share(tasks, 2, 2)
    assert first != second
    assert 450 < sum(tasks[n].systems == ("system 0",) for n in first[::2]) < 550


def test_outputs_that_differ_in_outer_spaces_are_one_task():
    tasks = [Task("rating", "1", "a", text, systems=(text,)) for text in ("b", " b ", "B")]
    assert [task.systems for task in merge_identical(tasks)] == [("b", " b "), ("B",)]
