"""From token vectors to mentions, with their labels and cues, and to the roles of sentences."""
