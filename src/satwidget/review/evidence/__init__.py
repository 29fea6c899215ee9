"""What the labels prove and forecast, and how that is said."""
