"""Files in the shapes of public data sets and exports, with invented rows.

Each is read rightly or refused, and a refusal's advice leads to the right rows or to another one.
"""

import re
import shlex
import zipfile
from datetime import datetime
from itertools import product
from pathlib import Path

import pytest
import xlsxwriter

from tests.support import SMALL, as_csv
from tests.test_layouts import saved, stored
from uusql import Recommender, UusqlError
from uusql.core.wording import COMMAND_LINE, texts, worded

INPUTS = Path(__file__).parent / "inputs"
HEADER = "user,item,rating\n"


def refusal(call, *arguments, **options):
    with pytest.raises(UusqlError) as raised:
        call(*arguments, **options)
    return raised.value.code, worded(raised.value, COMMAND_LINE)


def rated(values, header=""):
    return saved("r.csv", header + "".join(f"{n // 5},{n},{v}\n" for n, v in enumerate(values)))


SHEET = "--wide users"
# The advice to follow, in turn, and then what the summary says or which refusal stands.
TRAILS = [
    ("playcounts.tsv", ["--quantity 3"], "20 events, which make 20 pairs"),
    ("anime_minus_one.csv", ["--missing -1"], "19 ratings, 6 users and 6 items, on a scale of 6"),
    ("anime_minus_one.csv", ["--scale -1 10"], "24 ratings"),
    ("netflix_combined.txt", [], "line 1: lines like '1:'"),
    (
        "wide_summary_rows.csv",
        [SHEET, "--ignore Mean", "--ignore Count", "--ignore 'share >=4'"],
        "23 ratings, 8 users and 5 items",
    ),
    ("wide_gender.csv", [SHEET, "--ignore 'Sex (1=F, 0=M)'"], "23 ratings, 8 users and 5 items"),
    ("jester_count_first.csv", [SHEET], "the labels 99.0 more than once"),
    ("amazon2018_item_first.csv", [], "user 'B00ZZ0001A', item 'A3QQ7EXAMPLE03', rating '4.0'"),
    ("adjacency.txt", ["--layout lists"], "20 pairs of 5 users and 8 items"),
    ("baskets.csv", ["--layout baskets"], "16 pairs of 6 users and 7 items"),
    ("artists_quote.dat", [], "a file of titles goes with --items"),
    ("old_excel.xls", [], "4 ratings, 2 users and 3 items"),
    ("shopify_orders.csv", [], "item = Lineitem sku, time = Created at"),
    ("goodreads_export.csv", [], "one person's ratings"),
    ("returns.csv", [], "3 pairs of 3 users and 2 items"),
]


@pytest.mark.parametrize(("name", "advice", "end"), TRAILS)
def test_following_the_advice(cli, name, advice, end):
    line = f"load --no-train {shlex.quote(str(INPUTS / name))}"
    for option in advice:
        outcome = cli(line)
        assert outcome.code == 1
        assert option in outcome.err
        assert "--skip-bad-rows" not in outcome.err
        line += f" {option}"
    outcome = cli(line)
    assert end in (outcome.err if outcome.code else outcome.out)


@pytest.mark.parametrize(
    ("name", "options", "code"),
    [
        ("netflix_combined.txt", {"skip_bad_rows": True}, "heading_lines"),
        ("adjacency.txt", {"skip_bad_rows": True}, "looks_like_lists"),
        ("jester_count_first.csv", {"user": 1, "item": 2, "rating": 3}, "not_ids"),
        ("jester_count_first.csv", {"wide": "users", "missing": 99}, "repeated_labels"),
        ("wide_gender.csv", {"wide": "users", "ignore": "Sex"}, "nothing_to_ignore"),
        ("anime_minus_one.csv", {"rating": "rating"}, "maybe_unrated"),
    ],
)
def test_other_options_do_not_get_past_a_refusal(name, options, code):
    assert refusal(stored, INPUTS / name, **options)[0] == code


def test_the_recipe_for_lines_that_head_rows():
    page = (INPUTS.parent.parent / "docs/input.md").read_text(encoding="utf-8")
    query = re.search(r'--query "(.*?)"', page, re.S)[1]
    saved("combined.txt", (INPUTS / "netflix_combined.txt").read_bytes())
    rows = stored(None, query=query)
    assert (len(rows), {row[1] for row in rows}) == (20, {1, 2, 3, 4})
    assert (81202, 1, 4, datetime(2004, 8, 17)) in rows


def test_times_are_kept():
    assert stored(INPUTS / "go_time.csv")[0][3] == datetime(2022, 6, 12, 21, 20, 20)
    assert all(row[3].year == 2019 for row in stored(INPUTS / "t_dat.csv"))
    times = ["2022-06-14 13:00:00.0 +0100 CET", "Tue Jun 14 04:00:00 -0800 2022"]
    path = saved("r.csv", as_csv([(1, 1, time) for time in times], "user,item,time"))
    assert {row[3] for row in stored(path)} == {datetime(2022, 6, 14, 12)}


@pytest.mark.parametrize("day", ["14 Jun 2022", "June 14, 2022", "14-JUN-22"])
def test_dates_in_words_under_any_name(day):
    assert stored(saved("r.csv", f"user;sku;day_of\n1;2;{day}\n"))[0][3] == datetime(2022, 6, 14)


def test_likely_columns_are_listed_first():
    header = ",".join(["user", *"abcdefghij", "Ordered product label"])
    message = refusal(stored, saved("r.csv", f"{header}\n" + "x," * 11 + "x\n"))[1]
    assert "among: Ordered product label" in message


def test_quotes_in_tab_separated_text():
    items = stored(INPUTS / "plays.dat", "items", items=INPUTS / "artists_quote.dat")
    assert items[1] == (2, '"Odd Bob" Smith')


@pytest.mark.parametrize(
    ("values", "header", "code"),
    [
        ([1, 1, 1, 2, 1, 4] * 4, "", "maybe_counts"),
        ([1, 2, 1, 3, 14, 120], HEADER, "maybe_counts"),
        ([-9.2, 3.3, 99], HEADER, "maybe_unrated"),
        ([1, 5, -999], HEADER, "maybe_unrated"),
        ([0, 0, 0, 5, 8] * 5, HEADER, "maybe_unrated"),
    ],
)
def test_numbers_unlike_ratings(values, header, code):
    assert refusal(stored, rated(values, header))[0] == code


@pytest.mark.parametrize("values", [(0, 0, 0, 1), (-1, 1), (-10, -1, 4)])
def test_real_scales_load_unasked(values):
    assert {row[2] for row in stored(rated(values * 6))} == set(values)


def test_what_the_database_holds_is_not_asked_again():
    recommender = Recommender.from_ratings(INPUTS / "playcounts.tsv", rating=3)
    assert recommender.load(INPUTS / "playcounts.tsv", append=True).ratings == 20


@pytest.mark.parametrize(
    "text",
    [
        "u1\t1 2\nu2\t2 4 5\nu3\t1 2 4\n",
        'user,items\nu1,"1,2"\nu2,"2,4,5"\nu3,"[1, 2, 4]"\n',
        "# made today\nu1,1,2,\nu2,2,4,5\nu3,1,2,4\n",
    ],
)
def test_ways_to_write_lists(text):
    pairs = [f"{row[0]}-{row[1]}" for row in stored(saved("r.txt", text), layout="lists")]
    assert " ".join(pairs) == "u1-1 u1-2 u2-2 u2-4 u2-5 u3-1 u3-2 u3-4"


BASKETS = "tea,jam,rye bread\njam,butter,tea\nrice\ntea,rice\n"
LISTS = "0 11 12 13\n1 12 15\n2 11 13 14 16\n3 11\n"


@pytest.mark.parametrize(
    ("title", "text", "layout"),
    [
        ("Weekly baskets\n\n", BASKETS, "baskets"),
        ("Export 2024-03-01,,\nStore 5,,\n,,\n", BASKETS, "baskets"),
        ("Report\n\nitem1,item2,item3\n", BASKETS, "baskets"),
        ("Baskets of March\n", LISTS, "baskets"),
        ("Check-ins, training set 2\n", LISTS, "lists"),
        ("Our readers\n\n", "ann tea jam\nbob tea\ncy jam egg\n", "lists"),
    ],
)
def test_a_title_above_lists_is_skipped(title, text, layout):
    clean = stored(saved("r.txt", text), layout=layout)
    with Recommender("r.duckdb", write=True) as recommender:
        summary = recommender.load(saved("r.txt", title + text), layout=layout, train=False)
        assert recommender.sql("FROM ratings ORDER BY 1, 2").rows == clean
    assert "skipped_title" in [note.code for note in summary.notes]


@pytest.mark.parametrize(
    ("title", "start"), [("Groceries", "Groceries"), ("Week 3, all stores", "Week 3")]
)
def test_a_title_that_could_be_a_basket_is_asked_about(title, start):
    clean = stored(saved("r.txt", BASKETS), layout="baskets")
    path = saved("r.txt", f"{title}\n{BASKETS}")
    assert f"--ignore {shlex.quote(start)}" in refusal(stored, path, layout="baskets")[1]
    assert stored(path, layout="baskets", ignore=start) == clean
    assert refusal(stored, path, layout="baskets", ignore="Other")[0] == "no_title_to_ignore"


@pytest.mark.parametrize(
    "text", ["rice\n\n" + BASKETS, "figs,nuts\n" + BASKETS, "77\n\n" + LISTS, "a\nb\nc\nd\n"]
)
def test_a_first_basket_is_no_title(text):
    rows = stored(saved("r.txt", text), layout="baskets")
    assert len({row[0] for row in rows}) == len(text.replace("\n\n", "\n").splitlines())


def test_a_bad_item_in_a_list_is_named_by_its_line():
    assert "line 3:" in refusal(stored, saved("r.txt", "1 2 3 4\n\n2 #N/A\n"), layout="lists")[1]


def test_baskets_of_two_files_are_not_mixed():
    both = [INPUTS / "baskets.csv", saved("more.csv", "tea,jam\n")]
    assert refusal(stored, both, layout="baskets")[0] == "baskets_appended"


ROWS = "".join(f"p{n},{n % 2},{n % 5 + 1},{n % 3 + 2},{n % 4 + 1},4\n" for n in range(8))


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("Name,Local?,A,B,C,D\n" + ROWS, "ratings: Local?;"),
        ("Name,Sex,A,B,C,D\nThe class,0.6,2.33,3.17,4.2,1.8\n" + ROWS, "The class, Sex;"),
        (
            "Name,isLocal,A,B,C,# rated\nClass average,1,3,3,3,4\n" + ROWS,
            "average, isLocal, # rated;",
        ),
        ("Name,A,B\nann,1,2\nMin,1,2\nMax,2,3\nbob,2,3\n", "Min, Max;"),
        ("Name,Zo\u00eb,Zoe\u0308\nann,1,2\n", "more than once"),
        ("Name,A,B,C\nann,4,0,3\nbob,2,5,4\n", "--missing 0"),
        ("A,user,B\n1,ann,2\n2,bob,3\n3,cy,4\n", "the first column"),
        ("Who,Films,\nuser,A,B\n1,2,3\n", "no id above column 3"),
        ("3,1.5,4\n1,2,3\n", "labels 1.5"),
        ("Name,A,B\nann,1,2\nann,2,3\n", "labels ann more than once"),
    ],
)
def test_sheets_with_more_than_ratings(text, named):
    assert named in refusal(stored, saved("r.csv", text), wide="users")[1]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("17:\n81202,4,2004-08-17\n55505,3,2004-04-11\n", "heading_lines"),
        ("Film 1\n81202,4,2004-08-17\nFilm 2\n55505,3,2004-04-11\n", "heading_lines"),
        ("customer,sku,qty\nann,,\n,TEA,2\n,JAM,1\nbob,,\n,TEA,1\n", "heading_lines"),
        ("milk,bread,,,\nbeer,,,,\nmilk,jam,tea,egg,ham\ntea,egg,ham,,\n", "looks_like_lists"),
        ("milk,bread,\nbeer,,\nmilk,jam,tea\ntea,egg,ham\n", "many_bad_rows"),
        ("1,3.5,20\n2,4.5,21\n", "not_ids"),
        (HEADER + "1,1,1\nSubtotal,1,1\n2,2,2\n", "closing_total"),
        (HEADER + "Total,all,7\nann,tea,2\nbob,jam,5\n", "closing_total"),
        ("customer,sku,qty\nann,TEA,2\n,Total,2\nbob,JAM,1\n", "closing_total"),
        ("order,customer,sku\n1,ann,TEA\n2,bob,JAM\nTotal,2,2\n", "closing_total"),
        (HEADER + "1,#N/A,1\n", "bad_row"),
    ],
)
def test_lines_that_are_not_ratings(text, code):
    assert refusal(stored, saved("r.csv", text))[0] == code


@pytest.mark.parametrize("last", ["Total:,2,5", "2 items,,5", "TOTAL ITEMS,2,5"])
def test_a_closing_row_of_an_items_file(last):
    items = saved("i.csv", f"id,title,price\n10,A,2\n11,B,3\n{last}\n")
    assert "line 4" in refusal(stored, SMALL, items=items)[1]


def test_a_total_above_items_whose_ids_are_words():
    items = saved("i.csv", "sku,title,stock\nTotal,,5\nTEA,Tea,2\nJAM,Jam,3\n")
    assert "line 2" in refusal(stored, SMALL, items=items)[1]


@pytest.mark.parametrize("price", ["n/a", "$2.50"])
def test_prices_that_stay_text_are_noted(cli, small_db, price):
    items = saved("i.csv", f"sku,title,code,price\n10,A,007,{price}\n11,B,008,3\n12,C,009,4\n")
    said = cli("load --items", items).err
    assert f"price is stored as text, because of values like {price!r}" in said
    assert "code" not in said


def test_ids_that_only_start_like_a_total():
    assert len(stored(saved("r.csv", HEADER + "ann,Heat,2\nann,Total Recall,3\n"))) == 2


@pytest.mark.parametrize("text", ["sku,kind\n10,food\n11,china\n", "sku,aisle\n10,top\n11,top\n"])
def test_a_category_is_no_title(text):
    items = stored(SMALL, "items", items=saved("i.csv", text))
    assert [(row[1], len(row)) for row in items] == [(None, 3)] * 2


@pytest.mark.parametrize(
    ("column", "back"), [("Net quantity", "-2"), ("Qty Ordered", "(2)"), ("Menge", "2,0-")]
)
def test_ways_to_write_a_return(column, back):
    path = saved("r.csv", f"customer;sku;{column}\n1;A;2\n1;A;{back}\n2;B;1\n")
    assert [row[:2] for row in stored(path, "current_ratings")] == [(2, "B")]


@pytest.mark.parametrize("column", ["event", "Type"])
def test_a_return_without_a_negative_quantity_is_asked_about(cli, column):
    saved("r.csv", f"customer,sku,qty,{column}\n1,A,2,Sale\n1,A,2,Refund\n2,B,1,Sale\n")
    assert f"add --event {column}" in cli("load r.csv").err
    assert cli(f"load r.csv --event {column}").code == 0
    path = saved("r.csv", f"customer,sku,qty,{column}\n1,A,2,Sale\n1,A,-2,Refund\n2,B,1,Sale\n")
    assert [row[:2] for row in stored(path, "current_ratings")] == [(2, "B")]


def test_guests_as_a_database_exports_them():
    path = saved("r.csv", "customer,sku\n7,A\nNULL,A\n\\N,B\n")
    assert [row[0] for row in stored(path)] == [7, None, None]


def test_error_cells_in_a_workbook():
    with xlsxwriter.Workbook("r.xlsx") as book:
        for name, rows in {
            "Ratings": ["user item rating", "1 10"],
            "Items": ["id title n", "10 A"],
        }.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate([*rows, "2 11 3"]):
                sheet.write_row(number, 0, row.split())
            sheet.write_formula(1, 2, "=1/0", None, "#DIV/0!")
    assert "line 2: the rating '#DIV/0!'" in refusal(stored, "r.xlsx")[1]
    items = stored("r.xlsx", "items", items="r.xlsx", missing="#DIV/0!")
    assert items == [(2, "11", 3), (10, "A", None)]


def test_error_cells_in_an_xls_workbook():
    """Its table starts at B3. One error is a value, and the other the result of a formula."""
    path = INPUTS / "error_cells.xls"
    assert "line 5: the rating '#N/A'" in refusal(stored, path)[1]
    assert "line 6: the rating '#DIV/0!'" in refusal(stored, path, missing="#N/A")[1]
    rows = stored(path, missing=["#N/A", "#DIV/0!"])
    assert [row[:3] for row in rows] == [(1, 10, 4), (2, 11, 3)]


@pytest.mark.parametrize(
    ("marks", "shown"),
    [
        ('office:value-type="string" office:string-value="" calcext:value-type="error"', "#N/A"),
        ('table:formula="of:=1/0" office:value-type="float" office:value="0"', "#DIV/0!"),
        ('office:value-type="error" office:string-value="#REF!"', "#REF!"),
        ('calcext:value-type="error" office:value="0" office:value-type="float"', "Err:502"),
    ],
)
def test_error_cells_in_an_opendocument_workbook(marks, shown):
    def row(*cells):
        cell = "<table:table-cell {}><text:p>{}</text:p></table:table-cell>"
        plain = 'office:value-type="string"'
        made = "".join(cell.format(marks if text == shown else plain, text) for text in cells)
        return f"<table:table-row>{made}</table:table-row>"

    rows = (
        row("user", "item", "rating")
        + row("1", "2", "3")
        + row("1", "3", "4")
        + row("1", "4", shown)
    )
    with zipfile.ZipFile("r.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{rows}</table:table>')
    assert f"line 4: the rating {shown!r}" in refusal(stored, "r.ods")[1]


def test_ids_that_differ_only_in_unicode_form():
    one, other = "Zo\u00eb", "Zoe\u0308"
    path = saved("r.csv", as_csv([(one, 1, 3), (other, other, 4)]))
    recommender = Recommender.from_ratings(path, items=[(other, "Her film")])
    recommender.rate(other, 2, 5)
    assert recommender.info()["users"] == 1
    assert recommender.sql("FROM ratings JOIN items USING (item_id)")[0].title == "Her film"


def test_a_personal_export_is_matched_by_title_and_year(sample):
    result = sample.recommend(ratings=INPUTS / "letterboxd_ratings.csv", model="bias")
    assert [note.fields["items"] for note in result.notes] == [["Past Lives (2023)"]]
    films = [1, 2571, 318, 296, 4973, 260, 6, 915, 2019, 608]
    own = dict(zip(films, [4, 5, 4.5, 3, 4, 5, 2, 3.5, 4.5, 2.5], strict=True))
    by_title, by_id = (
        sample.predict(None, [7], ratings=each)[0].score
        for each in (INPUTS / "letterboxd_ratings.csv", own)
    )
    assert by_title == pytest.approx(by_id)


@pytest.mark.parametrize("name", ["goodreads_export.csv", "goodreads_one_date.csv"])
def test_another_sites_ids(sample, name):
    assert refusal(sample.recommend, ratings=INPUTS / name)[0] == "own_titles_differ"
    without_ids = re.sub(r"(?m)^[^,]*,", "", (INPUTS / name).read_text(encoding="utf-8"))
    assert "--" not in refusal(sample.recommend, ratings=saved("r.csv", without_ids))[1]


def test_another_scale(sample):
    for rating in (9, 0):
        path = saved("r.csv", f"Title,Year,Your Rating\nHeat,1995,{rating}\n")
        assert refusal(sample.recommend, ratings=path)[0] == "own_scale_differs"
    tens = Recommender.from_ratings([(user, item, 2 * rating) for user, item, rating in SMALL])
    result = tens.recommend(ratings=saved("r.csv", "item,rating\n10,5\n11,3\n12,1\n"), model="bias")
    assert [note.code for note in result.notes] == ["own_scale_smaller"]


def test_other_commands_name_no_option_of_load(cli, small_db):
    contents = (HEADER + "1,,4\n", HEADER + "1,10,4,4\n", b"\0\1", "7:\n1,2,3\n")
    for command, content in product(
        ("predict --pairs", "recommend --ratings", "evaluate --test"), contents
    ):
        outcome = cli(command, saved("r.csv", content))
        assert outcome.code == 1
        assert "--" not in outcome.err


def test_plain_wordings_name_no_option():
    plain = {code: text for code, text in texts().items() if code.endswith("_plain")}
    assert {code.removesuffix("_plain") for code in plain} <= set(texts())
    assert [code for code, text in plain.items() if "<" in text] == []
