"""From a user's text to what the models read: its plain form, its sentences, and the offsets between them."""
