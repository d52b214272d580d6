"""The one error that means "your input, not our bug"."""


class InputError(ValueError):
    """Bad data, parameters or model files. The message is one line that names the cause."""
