"""Labels a review until it is killed, printing each label once it has been acknowledged."""

import os
import sys

import satwidget as sw

review = sw.Review(sys.argv[1], reviewer=sys.argv[2])
while note := review.next():
    label = "Yes" if note.rank % 3 else "No"
    review.label(note.id, label)
    os.write(1, f"{note.id} {label}\n".encode())
