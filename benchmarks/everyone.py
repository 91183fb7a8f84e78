"""Work for all users or items at once, beside the peers: python benchmarks/everyone.py [slim]

SLIM takes several minutes, so it runs only when it is named.
"""

import sys

from environment import call, peers_python, print_table, ratings_csv, shown
from grid import some_users


def main() -> None:
    python, rows = peers_python(), []

    def job(name, n, users=10**9):
        csv = ratings_csv(name)
        return {"ratings": csv, "users": some_users(csv, users), "n": n}

    def ours(job, parts, **settings):
        return call(sys.executable, "side_uusql.py", **job, parts=parts, settings=settings)

    def theirs(job, peer, parts=("many",)):
        return call(python, "side_peers.py", **job, parts=parts, peer=peer)

    def add(work, mine, peer, other):
        rows.append([work, shown(mine), f"{peer} {shown(other)}", f"{other / mine:.2f}x"])
        print(rows[-1], file=sys.stderr)

    def whole(found):
        return found["build"] + found.get("exported", found.get("many"))

    course = job("course", 10)
    by_items, by_users = (
        whole(ours(course, ["exported"], model=side)) for side in ("item", "user")
    )
    add(
        "Course, `--model item`: build and top 10",
        by_items,
        "LensKit",
        whole(theirs(course, "LensKit item")),
    )
    accurate = whole(ours(course, ["exported"], preset="accurate"))
    add(
        "Course, `--preset accurate`: the same",
        accurate,
        "its two sides apart",
        by_items + by_users,
    )

    for name, users, part in (("1m", 6040, "exported"), ("10m", 1000, "many")):
        larger = job(name, 10, users)
        by_items = whole(ours(larger, [part], model="item"))
        work = f"`{name}`, `--model item`: build and top 10 for {users:,} users"
        add(work, by_items, "LensKit", whole(theirs(larger, "LensKit item")))

    gowalla = job("gowalla", 20)
    bm25, als = theirs(gowalla, "implicit BM25"), theirs(gowalla, "implicit ALS", ["many", "one"])
    top_n = whole(ours(gowalla, ["exported"], preset="top-n"))
    add("Gowalla, `--preset top-n`: build and top 20", top_n, "implicit BM25", whole(bm25))
    similar, cosine = ours(gowalla, ["similar"])["similar"], theirs(gowalla, "implicit cosine", [])
    add("Gowalla, `export --similar item`", similar, "implicit cosine fit", cosine["build"])

    learned = ours(gowalla, ["one", "one_after_a_write", "exported"], model="learned")
    add("Gowalla, learned: build and top 20", whole(learned), "implicit ALS", whole(als))
    if "slim" in sys.argv:
        add("The same", whole(learned), "irspack SLIM", whole(theirs(gowalla, "irspack SLIM")))
    add(
        "Gowalla, learned: top 20, once trained", learned["exported"], "implicit BM25", bm25["many"]
    )
    add("Gowalla, learned: one warm list", learned["one"], "implicit ALS", als["one"])
    add("The same, just after a write", learned["one_after_a_write"], "implicit ALS", als["one"])
    print_table(["Work", "uusql", "Peer", "Ratio"], rows)


if __name__ == "__main__":
    main()
