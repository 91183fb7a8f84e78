"""Answers that must hold whatever the size of the numbers, and whatever text a visitor sends."""

from pathlib import Path

import pytest

from tests.support import SMALL, in_blocks, lists_of, made_ratings, parquet_rows, users_of
from uusql import Recommender, UsageError, UusqlError


@pytest.mark.parametrize("options", [{}, {"normalize": "bias"}, {"model": "item", "k": 3}], ids=str)
@pytest.mark.parametrize("factor", [2**22, 1e7, 1e-10])
def test_the_unit_of_the_ratings_changes_no_list(factor, options):
    ratings = made_ratings(0)

    def lists(factor):
        recommender = Recommender.from_ratings([(u, i, (r + 3) * factor) for u, i, r in ratings])
        return [row[:3] for row in recommender.recommend(users_of(ratings), **options)]

    assert lists(factor) == lists(1) != []


def test_msd_finds_neighbors_among_prices():
    prices = Recommender.from_ratings([(u, i, 2e7 + r * 5e6) for u, i, r in SMALL])
    similar = prices.similar_users(1, similarity="msd")
    assert similar.column("neighbor_id") == Recommender.from_ratings(SMALL).similar_users(
        1, similarity="msd"
    ).column("neighbor_id")
    assert prices.recommend(1, similarity="msd")


def test_huge_similarities_overflow_nothing():
    touches = [(u, i) for u in range(20000) for i in (1, 2 + u % 20, 100 + u // 2)]
    recommender = Recommender.from_ratings(touches, train=False)
    options = {"preset": "top-n", "neighborhood": "per-item", "amplify": 1, "item_discount": 1.8}
    options |= {"asymmetry": 0, "popularity_discount": 0, "k": 30}
    plain = recommender.sql(recommender.recommend([0, 1], show_sql=True, **options)[0].sql)
    with in_blocks():
        assert [row[:3] for row in recommender.recommend([0, 1], **options)] == [
            row[:3] for row in plain
        ]
    assert len(plain) == 20


@pytest.mark.parametrize("stock_changes", [False, True])
def test_an_export_does_not_resume_after_what_its_filter_reads_has_changed(stock_changes):
    def stop(label, done, total):
        raise KeyboardInterrupt

    with in_blocks():
        recommender = Recommender.from_ratings(made_ratings(1, users=60))
    recommender.sql("CREATE TABLE stock AS SELECT DISTINCT item_id FROM ratings")
    options = {"where": "item_id IN (SELECT item_id FROM stock)", "model": "item"}
    recommender.progress = lambda *step: stop(*step) if step[0] == "Scoring users" else None
    with pytest.raises(KeyboardInterrupt):
        recommender.export("out.parquet", **options)
    recommender.progress = lambda *_: None
    if stock_changes:
        recommender.sql("DELETE FROM stock WHERE item_id % 2 = 0")
    summary = recommender.export("out.parquet", **options)
    assert any(note.code == "resumed_users" for note in summary.notes) != stock_changes
    assert all(row[2] % 2 for row in parquet_rows("out.parquet")) == stock_changes


def test_text_is_never_opened_as_a_path(small_db):
    Path("secret.csv").write_text("item,rating\n12,5\n")
    Path("users.csv").write_text("user\n1\n")
    with Recommender() as recommender:
        everything = lists_of(recommender.recommend(1))
        assert not recommender.recommend(1, allow="secret.csv")
        assert lists_of(recommender.recommend(1, exclude="secret.csv")) == everything
        with pytest.raises(UsageError, match="Path"):
            recommender.recommend(ratings="secret.csv")
        with pytest.raises(UusqlError, match="no user"):
            recommender.export("out.csv", users="users.csv")
        for allow in ("Film 12", "12", 12, Path("secret.csv")):
            assert recommender.recommend(1, allow=allow).column("item_id") == [12]
        assert recommender.recommend(ratings="Film 12", model="learned")


def test_an_export_to_a_loop_of_links_is_a_plain_error(cli, small_db):
    Path("loop.csv").symlink_to("loop.csv")
    assert "leads back to itself" in cli("export loop.csv").err
