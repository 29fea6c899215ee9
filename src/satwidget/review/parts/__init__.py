"""What varies from review to review, as objects: the order of its records, and what kind of thing a record is."""
