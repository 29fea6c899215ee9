"""The pages that need no code, and the servers that show them."""
