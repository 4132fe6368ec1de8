"""The ablations and baselines of the ULGN paper. docs/papers.md maps them to its tables."""
