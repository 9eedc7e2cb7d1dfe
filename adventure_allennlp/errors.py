"""The one exception that stands for a user's mistake."""


class InputError(ValueError):
    """A bad file, option or config. The message names the place, the value and what to do."""
