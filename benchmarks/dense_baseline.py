"""Syntagmatic vectors as SPVec makes them by default: listed pairs, a dense matrix, scikit-learn.

Usage: python benchmarks/dense_baseline.py TOKENISED_FILE WINDOW OUT.npz
"""

import sys
from pathlib import Path

import numpy as np
from scipy.sparse import coo_array
from sklearn.utils.extmath import randomized_svd

corpus, window = Path(sys.argv[1]), int(sys.argv[2])
index, rows, columns = {}, [], []
with corpus.open(encoding="utf-8") as lines:
    for line in lines:
        sentence = [index.setdefault(word, len(index)) for word in line.split()]
        for at, word in enumerate(sentence):
            for context in sentence[max(at - window, 0) : at]:
                rows.append(word)
                columns.append(context)
counts = coo_array((np.ones(len(rows)), (rows, columns)), (len(index), len(index))).tocsr()
del rows, columns
u, s, vt = randomized_svd(counts.log1p().toarray(), 300, random_state=0)
np.savez(sys.argv[3], words=list(index), left=u * s**0.5, right=vt.T * s**0.5)
