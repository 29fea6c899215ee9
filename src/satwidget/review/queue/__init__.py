"""What comes next: the scheduler, leases, labelling and the learners."""
