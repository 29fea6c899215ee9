"""The inside of a review. `workspace` is the way in, and docs/developing.md has the map."""
