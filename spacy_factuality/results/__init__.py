"""What a Doc stores, the labels in it, and how users and scorers read it."""
