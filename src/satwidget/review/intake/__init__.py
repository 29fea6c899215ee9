"""What comes into a review: arguments, notes and labels."""
