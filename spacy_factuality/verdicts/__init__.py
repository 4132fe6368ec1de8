"""From an event to its verdict: a graph over the sentences that bear on it, read by ULGN."""
