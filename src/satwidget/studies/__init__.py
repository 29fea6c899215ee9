"""Whole analyses that end in a figure or a review."""
