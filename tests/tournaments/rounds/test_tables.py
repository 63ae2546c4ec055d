from tournaments.rounds.tables import assign_tables


def test_the_others_fill_in_around_a_pinned_entry():
    assert assign_tables([(1, 2), (3, 4), (5, 6)], {6: 1}) == [2, 3, 1]


def test_pins_that_clash_never_share_a_table():
    assert assign_tables([(1, 2), (3, 4), (5, 6)], {1: 7, 2: 4, 3: 4, 5: 4, 6: 9}) == [4, 1, 9]


def test_tables_in_use_are_left_alone():
    assert assign_tables([(1, 2)], {1: 2}, taken={1, 2, 4}) == [3]
