import pytest
from hypothesis import given
from hypothesis import strategies as st

from satwidget._keywords import Keywords


def found(keywords, text):
    return [text[start:end] for start, end in Keywords(keywords).spans(text, 100)]


@pytest.mark.parametrize(
    ("keywords", "text", "expected"),
    [
        (["seiz"], "Seizures, no antiseizure drug", ["Seizures"]),
        (["SE"], "se SE, seen, nose", ["se", "SE"]),
        (["status  epi"], "status\n\xa0epilepticus", ["status\n\xa0epilepticus"]),
        (["sta", "status", "status epi"], "status epilepticus", ["status epilepticus"]),
        (["œdème"], "Œdèmes, lymphœdème", ["Œdèmes"]),
        (["dème", "de"], "œdème, déjà", []),
        (["ménière", "été"], "Me\u0301nie\u0300re, e\u0301te\u0301s", ["Me\u0301nie\u0300re"]),
        (["отёк"], "Отёки, неотёк", ["Отёки"]),
        (["癫痫"], "患者癫痫发作", ["癫痫"]),
        (["c++", "(+)", "[a-z]", "^"], "C++ x(+)y b [a-z] ^", ["C++", "(+)", "[a-z]", "^"]),
        (["İlaç"], "İLAÇ ilaçlar", ["İLAÇ", "ilaçlar"]),
        ([], "anything", []),
    ],
)
def test_a_keyword_starts_a_word_and_a_short_one_is_a_whole_word(keywords, text, expected):
    assert found(keywords, text) == expected
    assert Keywords(keywords).count(text) == len(expected)


@given(st.lists(st.text("aéœ", min_size=1, max_size=7), max_size=6), st.lists(st.text("aAéÉœ", min_size=1, max_size=8)))
def test_the_pattern_finds_what_comparing_word_by_word_does(keywords, words):
    def matches(word, keyword):
        return word == keyword or (len(keyword) > 3 and word.startswith(keyword))

    expected = [word for word in words if any(matches(word.lower(), keyword) for keyword in keywords)]
    assert found(keywords, ", ".join(words)) == expected
