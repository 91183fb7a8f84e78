"""A FastAPI application over implicit's ALS, as a web team would write it. It takes no events.

Run as a script, it fits the model to a CSV of user and item numbers. uvicorn then serves `app`.
"""

import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
from fastapi import FastAPI
from fastapi.responses import JSONResponse
from implicit.cpu.als import AlternatingLeastSquares
from scipy import sparse

FOLDER = Path(os.environ["ALS_FOLDER"])
app = FastAPI()


@cache
def fitted() -> tuple[AlternatingLeastSquares, sparse.csr_matrix]:
    model = AlternatingLeastSquares.load(FOLDER / "als.npz")
    model.num_threads = 1  # each core has a process of its own
    return model, sparse.load_npz(FOLDER / "seen.npz")


@app.get("/recommend")
async def recommend(user: int, n: int = 10) -> JSONResponse:
    model, seen = fitted()
    items, scores = model.recommend(user, seen[user], N=n)
    ranked = enumerate(zip(items.tolist(), scores.tolist(), strict=True), 1)
    rows = [
        {"user_id": user, "rank": rank, "item_id": item, "score": score}
        for rank, (item, score) in ranked
    ]
    return JSONResponse({"rows": rows, "notes": []})


if __name__ == "__main__":
    users, items = np.loadtxt(sys.argv[1], dtype=np.int32, delimiter=",", skiprows=1).T
    seen = sparse.csr_matrix((np.ones(len(users), np.float32), (users, items)))
    model = AlternatingLeastSquares(factors=128, iterations=15, random_state=0)
    model.fit(seen, show_progress=False)
    sparse.save_npz(FOLDER / "seen.npz", seen)
    model.save(FOLDER / "als.npz")
