"""The Python interface: filters, look-alikes, conversions and threads."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.reference import Reference, id_order
from tests.support import SMALL, close_lists, lists_of, made_ratings, near
from uusql import InputError, Recommender, UnknownUserError


@pytest.mark.parametrize("options", [{}, {"blend": True}, {"model": "popular"}, {"model": "item"}])
def test_filters_apply_before_the_cut(sample, options):
    chosen = """SELECT item_id FROM items JOIN item_popularity USING (item_id)
        WHERE genres LIKE '%Comedy%' AND rating_count >= 20 AND item_id < 3000 AND item_id <> 1"""
    allowed = set(sample.sql(chosen).column("item_id"))
    everything = lists_of(sample.recommend(320, 10_000, **options))[320]
    filtered = sample.recommend(
        320,
        where="genres LIKE '%Comedy%'",
        min_ratings=20,
        allow=range(3000),
        exclude=["Toy Story (1995)"],
        **options,
    )
    assert lists_of(filtered) == close_lists(
        {320: [row for row in everything if row[0] in allowed][:10]}
    )
    assert len(filtered) == 10


def test_an_empty_allow_list_allows_nothing(sample):
    assert not sample.recommend(320, allow=[])


@pytest.mark.parametrize("text", [False, True])
def test_similar_matches_the_reference(text):
    ratings = made_ratings(3, text=text)
    recommender = Recommender.from_ratings(ratings)
    reference = Reference(ratings, recommender.settings())
    for side, similar in (
        (reference.by_users, recommender.similar_users),
        (reference.by_items, recommender.similar_items),
    ):
        for row in side.rows:
            expected = [
                (other, near(side.similarity(row, other)))
                for other in side.nearest(row, side.rows)[:4]
            ]
            assert [(r.neighbor_id, r.similarity) for r in similar(row, 4)] == expected

    basket, items = list(reference.items)[:3], reference.by_items
    sums = {
        i: sum(max(0, items.similarity(b, i) or 0) for b in basket)
        for i in items.rows
        if i not in basket
    }
    ranked = sorted((i for i in sums if sums[i]), key=lambda i: (-round(sums[i], 12), id_order(i)))
    assert recommender.similar_items(basket, 20).column("neighbor_id") == ranked


def test_search_ignores_case_and_accents(sample):
    assert (
        sample.search("AMELIE poulain").column("item_id")
        == sample.search("amélie").column("item_id")
        == [4973]
    )
    assert all("%" in title for title in sample.search("%").column("title"))


def test_a_newcomers_items_by_title(sample):
    by_title = sample.recommend(ratings={"Toy Story (1995)": 5, 2: 1, "Nothing": 3})
    assert by_title.rows == sample.recommend(ratings={1: 5, 2: 1}).rows
    assert "Nothing" in by_title.notes[0]
    with pytest.raises(InputError, match="give an id"):
        sample.recommend(ratings={"Hamlet (2000)": 5})


def test_an_unknown_user_raises(sample):
    with pytest.raises(UnknownUserError):
        sample.recommend("ann")


def test_results_convert():
    result = Recommender.from_ratings(SMALL).predict(1, [12, 99])
    assert result.to_arrow().to_pylist() == result.to_polars().to_dicts() == result.to_dicts()
    assert list(result.to_pandas().item_id) == [row.item_id for row in result] == [12, 99]


def test_no_data_frame_library_is_needed():
    program = """
import sys
sys.modules.update(dict.fromkeys(["pandas", "polars", "pyarrow", "numpy", "pyspark"]))
from uusql import Recommender
print(Recommender.sample().recommend(320, 1)[0].rank)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"


def test_threads_share_a_read_only_database():
    ratings = made_ratings(5, users=30, items=30)
    with Recommender(write=True) as builder:
        builder.load(ratings)
        builder.export(table="lists")
    rng = random.Random(0)

    def mixed_call():
        (user, _, _), (_, item, _) = rng.sample(ratings, 2)
        return rng.choice(
            [
                lambda r: r.predict(user, item),
                lambda r: r.recommend(user, 3),
                lambda r: r.recommend(user, 3, model="item", min_ratings=5),
                lambda r: r.recommend(ratings={item: 1}, preset="top-n"),
                lambda r: r.explain(user, item),
                lambda r: r.similar_items(item),
                lambda r: r.lookup(user, "lists"),
                lambda r: r.search(str(item)),
            ]
        )

    def rounded(result):
        return [[round(v, 9) if isinstance(v, float) else v for v in row] for row in result]

    calls = [mixed_call() for _ in range(100)]
    held = (
        "SELECT count(*), sum(estimated_size) FROM duckdb_tables() WHERE database_name <> 'uusql'"
    )
    with Recommender() as alone, Recommender() as shared, ThreadPoolExecutor(8) as pool:
        expected = [rounded(call(alone)) for call in calls]
        assert list(pool.map(lambda call: rounded(call(shared)), calls * 20)) == expected * 20
        assert shared.sql(held).rows == alone.sql(held).rows


def test_ever_new_settings_do_not_pile_up():
    recommender = Recommender.from_ratings(SMALL)
    for damping in range(25):
        recommender.recommend(1, normalize="bias", damping=damping)
    with recommender._database.session() as session:
        assert session.value("SELECT count(*) FROM duckdb_tables()") < 60
