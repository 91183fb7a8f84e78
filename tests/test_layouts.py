"""The files that people bring, each of which must give the same ratings as a clean one."""

import gzip
import io
import json
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import xlsxwriter

from tests.support import process
from uusql import Recommender

ROWS = [
    (1, 10, 3.5, 1600000000),
    (1, 11, 2, 1600000060),
    (2, 10, 5, 1601000000),
    (3, 12, 4, 1600000000),
]
CLEAN = [(u, i, r, datetime.fromtimestamp(t, UTC).replace(tzinfo=None)) for u, i, r, t in ROWS]
HEADER = "userId,movieId,rating,timestamp"
COLUMNS = dict(zip(HEADER.split(","), map(list, zip(*ROWS, strict=True)), strict=True))


def lines(pattern, header=None, end="\n"):
    body = [
        pattern.format(u=u, i=i, r=r, t=t, comma=str(r).replace(".", ","), at=row[3])
        for (u, i, r, t), row in zip(ROWS, CLEAN, strict=True)
    ]
    return end.join(([header] if header else []) + body) + end


CSV = lines("{u},{i},{r},{t}", HEADER)


def saved(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def stored(source, kept="ratings", **options):
    with Recommender.from_ratings(source, train=False, **options) as recommender:
        return recommender.sql(f"FROM {kept} ORDER BY 1, 2").rows


TEXTS = {
    "clean": CSV,
    "no header": lines("{u},{i},{r},{t}"),
    "CRLF": lines("{u},{i},{r},{t}", HEADER, "\r\n"),
    "CR": lines("{u},{i},{r},{t}", HEADER, "\r"),
    "mixed line ends": CSV.replace("\n", "\r\n", 2),
    "no last line end": CSV.strip(),
    "spaces": lines("{u} {i} {r} {t}"),
    "Amazon, in milliseconds": lines("{u},{i},{r},{t}000", "user_id,parent_asin,rating,timestamp"),
    "Goodbooks, reordered": lines("{r},{t},{i},{u}", "rating,time,book_id,user_id"),
    "RecBole": lines(
        "{u}\t{i}\t{r}\t{t}", "user_id:token\titem_id:token\trating:float\ttimestamp:float"
    ),
    "semicolons": lines("{u};{i};{comma};{at:%d.%m.%Y %H:%M:%S}", "Kunde;Artikel;Bewertung;Datum"),
    "semicolons, no header": lines("{u};{i};{comma};{t}"),
    "quoted decimal commas": lines('{u},{i},"{comma}",{t}', HEADER),
    "sep line": "sep=;\n" + CSV.replace(",", ";"),
    "title": "Ratings, as of May,,,\n,,,\n" + CSV,
    "title, no header": "My ratings\n\n" + lines("{u},{i},{r},{t}"),
    "blank rows": "\n" + CSV.replace("\n", "\n\n", 2) + ",,,\n  \n",
    "padded": lines(" {u} ,\t{i}, {r}\u00a0, {t} ", " USER ID , Item , RATING,Timestamp "),
    "empty columns": lines(",{u},{i},{r},{t},,", f",{HEADER},,"),
    "ISO dates": lines("{u},{i},{r},{at:%Y-%m-%dT%H:%M:%S}Z", "user,item,rating,date"),
    "zoned dates": lines("{u},{i},{r},{at:%Y-%m-%d %H:%M:%S}+00:00", "user,item,rating,date"),
    "American dates": lines("{u},{i},{r},{at:%m/%d/%Y %I:%M:%S %p}", "user,item,rating,date"),
    "worded dates": lines("{u},{i},{r},{at:%d %b %Y %H:%M:%S}", "user,item,rating,date"),
    "from a data frame": lines("9,{u}.0,{i}.0,{r},{t}.0", "," + HEADER),
    "joined files": CSV.replace("\n2,", f"\n{HEADER}\n2,"),
    "JSON Lines": lines(
        '{{"reviewerID": "{u}", "asin": "{i}", "overall": {r}, '
        '"reviewerName": "x", "reviewTime": "09 13, 2020", "unixReviewTime": {t}}}'
    ),
    "JSON": json.dumps([dict(zip(COLUMNS, row, strict=True)) for row in ROWS], indent=1),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_layouts(name):
    assert stored(saved("r.txt", TEXTS[name])) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    text = "user;item;rating\r\n" + "ann;tea;1\r\n" * 500 + "Zoë;café \u2013 2€;3,5\r\n"
    assert stored(saved("r.csv", text, encoding))[0][:3] == ("Zoë", "café \u2013 2€", 3.5)


def test_a_stated_encoding():
    path = saved("r.csv", "user,item,rating\nЮля,1,2\n", "cp1251")
    assert stored(path, encoding="cp1251")[0][0] == "Юля"


MOVIELENS = {
    "ml-25m": {
        "ratings.csv": CSV,
        "movies.csv": 'movieId,title,genres\n10,"Léon, The",Crime|Drama\n',
        "tags.csv": "userId,movieId,tag,timestamp\n",
        "links.csv": "movieId,imdbId\n",
    },
    "ml-100k": {
        "u.data": lines("{u}\t{i}\t{r}\t{t}"),
        "u.item": "10|Léon, The|01-Jan-1995||http://x" + "|0" * 19 + "\n",
        "u1.base": "",
    },
    "ml-10M100K": {
        "ratings.dat": lines("{u}::{i}::{r}::{t}"),
        "movies.dat": '10::Léon, The::Crime|Drama\n11::"Quoted" at first::Drama\n',
    },
}


@pytest.mark.parametrize("name", MOVIELENS)
def test_movielens_folders_and_zips(name):
    with zipfile.ZipFile("set.zip", "w") as archive:
        for file, text in MOVIELENS[name].items():
            archive.write(saved(f"{name}/{file}", text, "latin-1"))
    for source in (name, "set.zip"):
        assert stored(source) == CLEAN
        assert stored(source, "items")[0][:2] == (10, "Léon, The")


def test_book_crossing():
    rows = ['"1";"034545104X";"0"', '"1";"0155061224";"5"', '"2";"\\"043\\"";"7"']
    path = saved("BX.csv", "\n".join(['"User-ID";"ISBN";"Book-Rating"', *rows]))
    assert stored(path, missing=0) == [(1, "0155061224", 5, None), (2, '"043"', 7, None)]


@pytest.mark.parametrize(
    "text",
    [
        "ann,tea\nann,jam\nbob,tea\nbob,jam\nbob,ham\ncy,tea\ncy,ham\ncy,egg\n",
        "customer,product,quantity\nann,tea,2\nann,jam,1\nbob,tea,7\nbob,ham,1\ncy,tea,1\ncy,ham,3\n",
        "user,item,rating\nann,tea,1\nann,jam,1\nbob,tea,1\nbob,ham,1\ncy,tea,1\ncy,ham,1\n",
    ],
)
def test_purchases(cli, text):
    assert "implicit feedback" in cli("load", saved("r.csv", text)).out
    assert cli("recommend ann --format json").json[0]["item_id"] == "ham"


def test_a_workbook():
    with xlsxwriter.Workbook("r.xlsx") as book:
        sheet = book.add_worksheet()
        book.add_worksheet("Notes").write(0, 0, "nothing here")
        sheet.write(0, 1, "Ratings")
        sheet.write_row(2, 1, ["User", "Item", "Rating", "Date"])
        for number, (user, item, rating, at) in enumerate(CLEAN):
            sheet.write_row(3 + 2 * number, 1, [f"00{user}", item, rating])
            sheet.write_datetime(3 + 2 * number, 4, at, book.add_format({"num_format": "dd/mm/yy"}))
    assert stored("r.xlsx") == [(f"00{user}", *rest) for user, *rest in CLEAN]


@pytest.mark.parametrize(
    ("rows_are", "text"),
    [
        ("users", ",10,11,12\n1,3.5,2,\n2,5,,\n3,,,4\n"),
        ("users", "user;10;11;12\n1;3,5;2\n2;5\n\n3;;;4\n"),
        ("items", "Our films\n,1,2,3,\n10,3.5,5,,\n11,2,,,\n12,,,4,\n"),
    ],
)
def test_wide_sheets(cli, rows_are, text):
    assert "--wide" in cli("load", saved("r.csv", text)).err
    assert stored("r.csv", wide=rows_are) == [(*row[:3], None) for row in CLEAN]


def test_the_courses_wide_sheet(course_folder):
    with Recommender.from_ratings(
        course_folder.parent / "course-matrix.csv", wide="items"
    ) as sheet:
        assert (sheet.info()["users"], sheet.info()["items"]) == (25, 100)


def test_packed_and_binary_files():
    pd.DataFrame(COLUMNS).to_parquet("r.parquet")
    with zipfile.ZipFile("r.zip", "w") as archive:
        archive.writestr("export.csv", CSV)
    with duckdb.connect("theirs.duckdb") as con:
        con.execute("CREATE TABLE \"my votes\" AS FROM 'r.parquet'")
    for source in ("r.parquet", "r.zip", saved("r.csv.gz", gzip.compress(CSV.encode()))):
        assert stored(source) == CLEAN
    assert stored("theirs.duckdb", table="my votes") == CLEAN


def test_standard_input():
    assert process("load", "-", input=CSV).returncode == 0
    with Recommender() as recommender:
        assert recommender.sql("FROM ratings").rows == CLEAN


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS, dtype=float),
        pd.DataFrame(COLUMNS).set_index(["userId", "movieId"]),
        pd.DataFrame(ROWS),
        pd.read_csv(io.StringIO(TEXTS["zoned dates"]), parse_dates=["date"]),
        pl.DataFrame(COLUMNS, strict=False),
        pa.table(COLUMNS),
        ROWS,
        CLEAN,
    ],
)
def test_frames_and_rows(frame):
    assert stored(frame) == CLEAN


def test_a_32_bit_rating_keeps_its_digits():
    frame = pa.table({"user": [1, 2], "item": [1, 1], "rating": pa.array([3.7, 1], pa.float32())})
    assert stored(frame)[0][2] == 3.7


def test_named_columns():
    path = saved("r.csv", lines("x,{t},{r},{i},{u}", "a,b,c,d,e"))
    assert stored(path, user="E", item=4, rating="c", time="2") == CLEAN


def test_lists_go_through_the_same_reader(cli, small_db):
    saved("pairs.csv", "Pairs\nItem;User\n12;1\n\n14;2\n", "utf-16")
    assert [row["item_id"] for row in cli("predict --pairs pairs.csv --format json").json] == [
        12,
        14,
    ]
    saved("users.csv", "User ID\r\n 2 \r\n1.0\r\n", "utf-8-sig")
    assert cli("export out.jsonl --users users.csv --model popular -n 1").code == 0
    assert [json.loads(line)["user_id"] for line in Path("out.jsonl").read_text().splitlines()] == [
        1,
        2,
    ]
    saved("me.csv", "Film;Rating\nFilm 10;4,5\n11;1\nNo such film;3\n", "cp1252")
    outcome = cli("recommend --ratings me.csv --min-neighbors 1")
    assert "recommendations for these ratings" in outcome.out
    assert "No such film" in outcome.err
