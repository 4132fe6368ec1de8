"""What `annotate` runs: the model over many articles, into an output that can be resumed."""
