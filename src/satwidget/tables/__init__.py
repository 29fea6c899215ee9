"""Any file, folder or DataFrame as a header and Arrow batches, with its cells as text, numbers or dates."""
