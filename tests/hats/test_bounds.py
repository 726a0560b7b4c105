from fractions import Fraction
from random import Random

import pytest
from twins.hat_teams import all_partitions, labels, worth

from parlour.base.errors import InputError, LimitError
from parlour.hats import bounds
from parlour.hats.bounds import bound, members, partitions


def masks(partition):
    return tuple(sorted((sum(1 << item for item in block) for block in partition), key=rank, reverse=True))


def rank(block):
    return block.bit_count(), block


def images(partition, group):
    return {masks([[symmetry[item] for item in block] for block in partition]) for symmetry in group}


def random_partitions(count):
    random = Random(0)
    for _ in range(count):
        blocks, most = {}, random.randint(1, 9)
        for item in range(14):
            blocks.setdefault(random.randrange(most), []).append(item)
        yield list(blocks.values())


def named(partition, d):
    return [[labels(d)[item] for item in block] for block in partition]


@pytest.mark.parametrize("d", [1, 2])
def test_small_bounds_are_the_maximum_over_every_partition(d):
    found = bound(d)
    assert found.bound == max(worth(partition, d) for partition in all_partitions(labels(d))) == Fraction(3, 8)
    assert worth(found.partition, d) == found.bound


def test_dimension_three_gives_the_published_bound_and_misses_no_class(monkeypatch):
    listed, reports = set(), []
    monkeypatch.setattr(bounds, "partitions", lambda *given: (listed.add(p) or p for p in partitions(*given)))
    found = bound(3, lambda *report: reports.append(report))
    assert (found.bound, found.status) == (Fraction(81, 224), "exact")
    assert worth(found.partition, 3) == found.bound
    assert sorted(label for block in found.partition for label in block) == labels(3)
    assert reports[-1][1] == found.examined == len(listed)
    group = bounds._symmetries(3)
    assert all(images(partition, group) & listed for partition in random_partitions(40))


def test_without_symmetry_every_partition_is_listed_once():
    assert sorted(partitions(7, [range(7)])) == sorted(map(masks, all_partitions(range(7))))


def test_every_partition_in_dimension_two_is_symmetric_to_a_listed_one():
    group = bounds._symmetries(2)
    listed = set(partitions(6, group))
    assert all(images(partition, group) & listed for partition in all_partitions(range(6)))


def test_worth_matches_the_definition_and_symmetries_keep_it():
    group, random = bounds._symmetries(3), Random(1)
    assert len(set(map(tuple, group))) == 8 * 168
    for partition in random_partitions(60):
        (image,) = images(partition, [random.choice(group)])
        expected = worth(named(partition, 3), 3)
        assert bounds._best(3, [masks(partition)])[0] == expected == worth(named(map(members, image), 3), 3)


@pytest.mark.parametrize("d", [0, -1, 2.0, "2", None, True])
def test_a_bad_dimension_is_refused(d):
    with pytest.raises(InputError, match="from 1 to 3"):
        bound(d)


def test_a_huge_dimension_is_refused():
    with pytest.raises(LimitError, match="up to dimension 3"):
        bound(10**5000)


def test_the_command(parlour):
    answer = parlour.json("hats", "bound", 2)
    assert (answer["bound"], answer["status"]) == ("3/8", "exact")
    assert worth(answer["partition"], 2) == Fraction(3, 8)
    assert "3/8 = 0.375" in parlour.text("hats", "bound", 1)
    assert "up to dimension 3" in parlour.error("hats", "bound", 4)
    assert "from 1 to 3" in parlour.error("hats", "bound", -1)
