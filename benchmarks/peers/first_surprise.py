"""From a CSV file to predictions with Surprise: CSV USER ITEM..."""

import sys

from surprise import Dataset, KNNWithMeans, Reader

path, user, *items = sys.argv[1:]
reader = Reader(line_format="user item rating timestamp", sep=",", skip_lines=1)
model = KNNWithMeans(k=30, min_k=2, sim_options={"name": "cosine"}, verbose=False)
model.fit(Dataset.load_from_file(path, reader).build_full_trainset())
print([model.predict(user, item).est for item in items])
