"""A review's pre-reading: asking a reader, storing its answers, and showing them."""
