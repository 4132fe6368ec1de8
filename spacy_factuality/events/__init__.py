"""From mentions to events: which name the same one, which is the main one, and a clause for each."""
