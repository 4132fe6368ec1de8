"""The ULGN paper's other systems. Only training and the entry points use them."""
