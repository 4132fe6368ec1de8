"""What the document level knows of a text, as numbers: how its mentions and sentences relate to an event."""
