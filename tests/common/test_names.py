import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.names import NearNames, clean_name, initials, name_key, search_key


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("  He\u0301le\u0300ne\u00a0 Dupré\n", "Hélène Dupré"),
        ("Bo\x00\u202e\u200b Li\ud800", "Bo Li"),
        ("<b>Atout</b>", "<b>Atout</b>"),
        ("山田・佐藤", "山田・佐藤"),
        ("\u200d \u200b", ""),
    ],
)
def test_clean_name(typed, stored):
    assert clean_name(typed) == stored


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Hélène Dupré", "he\u0301lène  DUPRÉ"),
        ("Zoé O'Neil", "zoé o’neil"),
        ("Jean-Noël", "Jean – Noël"),
        ("Strauß", "STRAUSS"),
        ("Ｂｏ", "bo"),
    ],
)
def test_same_name(one, other):
    assert name_key(one) == name_key(other)


def test_accents_tell_names_apart_but_not_in_a_search():
    assert name_key("René Cœur") != name_key("Rene Coeur")
    assert search_key("René Cœur") == search_key("Rene Coeur") == "rene coeur"


@settings(derandomize=True, max_examples=200)
@given(st.text())
def test_cleaning_twice_changes_nothing(text):
    assert clean_name(clean_name(text)) == clean_name(text)
    assert name_key(clean_name(text)) == name_key(text)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Helene Dupre", ["Hélène Dupré"]),
        ("DUPRE Hélène", ["Hélène Dupré"]),
        ("Hélène Durpé", ["Hélène Dupré"]),
        ("Jean Noel Legof", ["Jean-Noël Le Goff"]),
        ("hélène dupré", []),
        ("Hélène Martin", []),
        ("Al Li", []),
        ("Player 2", []),
    ],
)
def test_near_names(typed, offered):
    known = NearNames(["Hélène Dupré", "Jean-Noël Le Goff", "Bo Li", "Player 1"])
    assert known.near(typed) == offered


def test_initials():
    assert initials("jean-Noël Le Goff") == "J.-N. L. G."
    assert initials("(Bo) - Li") == "B. L."


@pytest.mark.parametrize("typed", ["aMra Quill", "Mraa Quill", "ara Quill", "Mara Quilk"])
def test_a_slip_at_either_end_is_found(typed):
    assert NearNames(["Mara Quill"]).near(typed) == ["Mara Quill"]


def test_the_closest_name_comes_first():
    assert NearNames(["Rose Rou", "Rosé Roux"]).near("Rose Roux") == ["Rosé Roux", "Rose Rou"]


def test_a_character_that_stands_for_a_phrase_does_not_multiply_the_index():
    names = [chr(0x4E00 + number) + "\ufdfa" * 99 for number in range(100)]
    known = NearNames(names)
    assert sum(map(len, known._names)) <= 2 * sum(map(len, names))
    assert len(known.near(names[0])) == 3


@pytest.mark.parametrize("length", range(6, 14))
def test_one_slip_anywhere_in_a_name_of_any_length_is_found(length):
    name = "abcdefghijklm"[:length]
    for at in range(length):
        before, letter, after = name[:at], name[at], name[at + 1 :]
        slips = [after, "z" + after, "z" + letter + after, after[:1] + letter + after[1:]]
        for typed in {before + slip for slip in slips} - {name}:
            assert NearNames([name]).near(typed) == [name]
