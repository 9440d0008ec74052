"""The sketches of PostgreSQL's sketch extension, with the same items and the same bytes."""

from pgsketch._core import Bloom, Cms, Cuckoo, Hll, Quantiles, Sample, Topk
from pgsketch.answers import Bar, Bounds, Candidate, Change, Ranked, Sampled

Sketch = Hll | Topk | Cms | Quantiles | Bloom | Cuckoo | Sample

__all__ = [
    "Bar",
    "Bloom",
    "Bounds",
    "Candidate",
    "Change",
    "Cms",
    "Cuckoo",
    "Hll",
    "Quantiles",
    "Ranked",
    "Sample",
    "Sampled",
    "Sketch",
    "Topk",
]
