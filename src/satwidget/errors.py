"""The error that users see."""


class SatwidgetError(ValueError):
    """The error for anything that the user can put right, such as a wrong argument or a missing column.

    The message gives the cause and the cure. It may name files, rows and columns, but never what a cell
    holds, because tracebacks are saved with the notebook. It is a kind of `ValueError`.

    Examples
    --------
    >>> import satwidget as sw
    >>> try:
    ...     sw.stopping.known_needed(target=80)
    ... except sw.SatwidgetError as error:
    ...     print(error)
    target must be a share above 0 and at most 1. For 80%, write 0.8.
    """
