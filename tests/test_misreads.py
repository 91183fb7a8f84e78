"""Files that could pass for ordinary ones, and what tells them apart."""

import pytest

from tests.test_inputs import refusal
from tests.test_layouts import saved, stored

SHORT_LISTS = "1 12 45\n2 45 71\n3 71 30\n4 30 12\n5 12 71\n"
LOG = "customer,sku,qty,amount\n1,A,1,5.00\n2,B,1,3.00\n2,OFF,1,-1.00\n"
WORDS = "user,item,rating\nann,tea,4\n{}\nbob,jam,5\ncy,tea,2\n"
SHEET = "name,Up,Heat,Big\nann,4,1,2\nMax,{}\nbob,2,5,\ncy,3,,1\n"


@pytest.mark.parametrize(
    ("text", "advice", "options", "pairs"),
    [
        (SHORT_LISTS, "--layout lists", {"layout": "lists"}, 10),
        (SHORT_LISTS, "--rating 3", {"rating": 3}, 5),
        (SHORT_LISTS.replace(" 71\n", " 71 88\n"), "--layout lists", {"layout": "lists"}, 12),
        ("1,1,2\n2,2,3\n3,3,1\n4,1,3\n", "--layout lists", {"layout": "lists"}, 8),
        (LOG + "1,A,1,-5.00\n", "--quantity amount", {"quantity": "amount"}, 1),
        (LOG + "1,A,1,($5.00)\n", "--quantity qty", {"quantity": "qty"}, 3),
        ("customer,sku,Total\n1,A,5\n1,A,-5\n", "--quantity none", {"quantity": "none"}, 1),
        (
            "user,item,rating\nNULL,1,4\n7,1,5\n8,N/A,2\n8,2,1\n",
            "--skip-bad-rows",
            {"skip_bad_rows": True},
            2,
        ),
    ],
)
def test_the_advice_gives_the_right_pairs(text, advice, options, pairs):
    path = saved("r.csv", text)
    assert advice in refusal(stored, path)[1]
    assert len(stored(path, "current_ratings", **options)) == pairs


@pytest.mark.parametrize(
    ("text", "options", "code"),
    [
        (
            "40 120 120\n" + "".join(f"{n // 3} {n} {n % 5 + 1}\n" for n in range(120)),
            {},
            "count_line",
        ),
        ("5 4\n" + SHORT_LISTS, {"layout": "lists"}, "maybe_count_line"),
        ("5\n" + SHORT_LISTS, {"layout": "baskets"}, "maybe_count_line"),
        (WORDS.format("Total,tea,11"), {}, "closing_total"),
        (WORDS.format("ann,Average,3.67"), {}, "closing_total"),
        (SHEET.format("4,5,2"), {"wide": "users"}, "not_ratings_in_sheet"),
    ],
)
def test_a_line_that_sums_the_others_up_is_refused(text, options, code):
    assert refusal(stored, saved("r.csv", text), **options)[0] == code


@pytest.mark.parametrize(
    ("text", "options", "pairs"),
    [
        ("1 500 80\n1 700 95\n2 900 60\n2 500 75\n", {}, 4),
        ("1,1,2\n1,2,3\n2,3,1\n2,1,3\n", {}, 4),
        ("5 4\n" + SHORT_LISTS, {"layout": "lists", "ignore": "5"}, 10),
        (WORDS.format("ann,Total,3"), {}, 4),
        (SHEET.format("4,3,2"), {"wide": "users"}, 10),
        (LOG, {}, 3),
        (LOG + "1,A,-1,-5.00\n", {}, 2),
    ],
)
def test_files_that_only_resemble_those_load(text, options, pairs):
    assert len(stored(saved("r.csv", text), "current_ratings", **options)) == pairs


def test_lines_without_an_order_are_not_bought_together():
    path = saved("r.csv", "customer,sku,order\n1,A,NULL\n2,B,NULL\n3,A,7\n3,C,7\n")
    assert [row[:2] for row in stored(path, "bought_together")] == [("A", "C"), ("C", "A")]


def test_a_log_is_not_said_to_hold_ratings(cli):
    cli("load", saved("r.csv", "customer,sku\n1,A\n1,A\n2,A\n"))
    assert cli("info").out.startswith("events: 3\npairs: 2\nusers: 2\n")
    assert cli("search A").out == "A: 2 users\n"


def test_another_system_s_lists_get_no_advice_that_evaluate_lacks(cli, small_db):
    saved("held.csv", "user,item,rating\n1,10,4\n")
    saved("lists.csv", "user,item,rank\n1,10,1\n1,,2\n")
    assert "Mend or delete" in cli("evaluate --test held.csv --lists lists.csv").err
