"""From tokens to vectors, and the torch and thinc parts that every later stage builds on."""
