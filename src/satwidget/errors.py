"""The error that users see."""


class SatwidgetError(ValueError):
    """Something that the user can put right.

    The message gives the cause and the cure. It may name files, rows and columns, but never what a cell
    holds, because tracebacks are saved with the notebook.
    """
