"""What `summarize` works out: how a claim fares across many articles."""
