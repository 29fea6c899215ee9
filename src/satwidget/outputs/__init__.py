"""What a review hands back."""
