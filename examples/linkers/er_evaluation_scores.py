"""`python er_evaluation_scores.py PACKAGE CLUSTERS.csv` prints er-evaluation's scores as JSON.

They have the names that our reports give them.
"""

import json
import sys
from pathlib import Path

import er_evaluation
import pandas

NAMES = {"Pairwise": "pairwise", "Cluster": "cluster", "B-Cubed": "person_bcubed"}

root, clusters = map(Path, sys.argv[1:])
answers = root / "evaluator" / "record_memberships.jsonl"
true = pandas.read_json(answers, lines=True, engine="pyarrow").set_index("record_id")["entity_id"]
predicted = pandas.read_csv(clusters, index_col="unique_id")["cluster_id"]

scores = {}
for row in er_evaluation.metrics_table({"given": predicted}, {"true": true}).itertuples():
    family, name = str(row.metric).split()
    scores[f"{NAMES[family]}_{name.lower()}"] = row.value
print(json.dumps(scores))
