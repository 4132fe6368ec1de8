"""Train the ULGN paper's systems on the same splits, and set their scores side by side."""
