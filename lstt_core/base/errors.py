"""The one error, and the one warning, that users are meant to see."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""


class NoVerdictWarning(UserWarning):
    """`differs` is False only because there is no verdict."""
