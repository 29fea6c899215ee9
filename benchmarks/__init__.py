"""Every figure in docs/benchmarks.md comes from here. Run each as `python -m benchmarks.<name>`."""
