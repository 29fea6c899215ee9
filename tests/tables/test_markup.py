import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from striprtf.striprtf import rtf_to_text

import satwidget as sw
from satwidget.tables.rtf import from_rtf

TOP = r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}"
TOP += r"{\f2\fcharset2 Symbol;}}{\*\generator G;}"


def seen(text, **arguments):
    return sw.read_notes(pd.DataFrame({"id": [1], "text": [text]}), **arguments).text[0]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"No {\v hidden }{\deleted old }fever\v  more\v0 .", "No fever."),
        (r"Has {\strike no }fever", "Has [struck out: no ]fever"),
        (r"10{\super 9}/L, 5 {\f2 m}g, {\f2\'b3}2", "10^9/L, 5 µg, ≥2"),
        (r"{\f1\'e4\'e0} \u8805\'3f \uc0\u-10179\u-8704 !", "да ≥ 😀!"),
        (r"{\listtext 1.\tab}EEG\par{\listtext 2.\tab}MRI", "1.\tEEG\n2.\tMRI"),
        (r"\trowd Fever\cell no\cell\row Rash\cell\cell yes\cell\row", "Fever | no\nRash |  | yes"),
        (r"{\field{\*\fldinst HYPERLINK x}{\fldrslt link}}{\pict\bin3 }}}abc} end", "link end"),
    ],
)
def test_rtf_becomes_what_a_clinician_saw(body, expected):
    assert seen(f"{TOP}{body}}}\0") == expected


PIECES = st.sampled_from(
    ["word ", r"\par ", r"\tab ", r"\'e9", r"\u8805?", r"\\", r"\{", r"\b ", r"\fs20 ", "\r\n", r"{\*\x y}"]
)


@given(st.recursive(PIECES, lambda inner: st.lists(inner).map(lambda parts: "{" + "".join(parts) + "}")))
def test_plain_rtf_reads_as_in_another_library(body):
    assert from_rtf(f"{TOP}{body}}}") == rtf_to_text(f"{TOP}{body}}}").strip()


@given(st.lists(st.sampled_from(["{", "}", "\\", "\\u", "\\'", "\\bin", "\\ansicpg", "\\uc", "-", "99999", "f", " "])))
def test_broken_rtf_still_gives_valid_text(pieces):
    assert "\\rtf" not in from_rtf(TOP + "".join(pieces)).encode().decode()


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<!DOCTYPE html><title>T</title><style>p{}</style><p>a\n &lt;60<script>x</script><p>b", "a <60\n\nb"),
        ("one<br>two", "one\ntwo"),
        ('<div>a<i hidden>b</i><i style="DISPLAY: none">c</i> <del>no</del> 10<sup>9</sup>', "a [struck out: no] 10^9"),
        (
            "<table><tr><th>Fever<td><input type=checkbox checked><tr><td>Rash<td><input type=checkbox>",
            "Fever | [x]\n\nRash | [ ]",
        ),
    ],
)
def test_html_becomes_what_a_clinician_saw(html, expected):
    assert seen(html) == expected
    assert seen(html, markup=False) == html


@pytest.mark.parametrize(
    "text", ["<b>Status</b> over; glucose <60.", "<p 0.05, so", "<script>x</script>", "a\nuse <br> here", "{\\b}"]
)
def test_plain_text_with_angle_brackets_stays_as_it_is(text):
    assert seen(text) == text


def test_text_that_was_rendered_is_not_rendered_again(open_review):
    notes = sw.read_notes(pd.DataFrame({"id": [1], "text": ["<p>&lt;p&gt;x"]}))
    assert open_review(notes).next().text == "<p>x"
