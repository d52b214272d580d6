"""Passing large values on so that the receiver can free them."""


class Handover[Value]:
    """Holds a value until it is taken. A caller that keeps only this box does not keep the value alive."""

    def __init__(self, value: Value) -> None:
        self._value = value

    def take(self) -> Value:
        """The value, once."""
        value = self._value
        del self._value
        return value


def taken[Value](given: Value | Handover[Value]) -> Value:
    return given.take() if isinstance(given, Handover) else given
