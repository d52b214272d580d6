"""The times of events: numbers in a log's own unit, or dates."""

from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

# Seconds since 1970 lie in this range from 1973 to 2128. So do milli-, micro- and nanoseconds, once divided.
_EPOCH_SECONDS = 1e8, 5e9
_TICKS_A_SECOND = 1, 10**3, 10**6, 10**9


class Times(NamedTuple):
    values: NDArray[np.float64]
    are_dates: bool  # Seconds since 1970, not numbers in the log's own unit.


def parse_times(values: Any, time_format: str | None = None) -> Times:
    """Numbers, or dates in ISO 8601 or `time_format`. 01/02/2024 is never guessed at."""
    import pandas as pd

    column = pd.Series(values)
    if column.dtype.kind != "M":
        column = column.astype(str).str.strip()
        if not time_format and np.isfinite(pd.to_numeric(column[:1], errors="coerce")).all():
            return Times(_numbers(column), False)
        column = column if time_format else column.str.removesuffix(" UTC")
    try:
        dates = pd.to_datetime(column, format=time_format or "ISO8601", utc=True, errors="coerce")
    except ValueError as error:
        raise InputError(f"--time-format: {error}") from None
    if dates.isna().any():
        raise InputError(
            f"the time {column[dates.isna()].iloc[0]!r:.60} is not {time_format or 'a number or like 2024-01-31 13:45'}"
            "; give its --time-format, such as '%d/%m/%Y %H:%M'"
        )
    return Times((dates - pd.Timestamp(0, unit="s", tz="UTC").as_unit("s")).dt.total_seconds().to_numpy(), True)


def given_times(values: Any) -> NDArray[np.float64]:
    """The times of one request: numbers as they are, and dates as seconds since 1970. It is quick on a few."""
    times = np.array(values if set(map(type, values)) <= {int, float} else list(map(_given_time, values)))
    if not (np.abs(times) < 1e30).all():
        raise InputError(f"a time must be a number or like 2024-01-31 13:45, but the times are {values!r:.60}")
    return times.astype(np.float64)


def _given_time(value: Any) -> float:
    """NaN for anything else. Numbers come first, as they do in a log."""
    with suppress(ValueError):
        return float(str(value))
    with suppress(ValueError):
        date = datetime.fromisoformat(str(value).strip().removesuffix(" UTC"))
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return np.nan


def ticks_a_second(time: float) -> int | None:
    """The unit of a number that counts from 1970, such as 1000 for milliseconds. None for any other number."""
    low, high = _EPOCH_SECONDS
    return next((ticks for ticks in _TICKS_A_SECOND if low <= time / ticks < high), None)


def refuse_digit_dates(numbers: NDArray[np.float64]) -> None:
    """31012024 is before 01022024, though the number is larger."""
    if _are_digit_dates(numbers[:1]) and _are_digit_dates(numbers):
        raise InputError(
            f"the time {numbers[0]:08.0f} looks like a date with its year last; "
            "give its --time-format, such as '%d%m%Y' or '%m%d%Y'"
        )


def _are_digit_dates(numbers: NDArray[np.float64]) -> bool:
    parts = (numbers // 10**6, 1, 31), (numbers // 10**4 % 100, 1, 31), (numbers % 10**4, 1970, 2099)
    return all(((low <= part) & (part <= high)).all() for part, low, high in parts)


def _numbers(column: Any) -> NDArray[np.float64]:
    import pandas as pd

    numbers: NDArray[np.float64] = pd.to_numeric(column, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if not (finite := np.isfinite(numbers)).all():
        raise InputError(f"the time {column[~finite].iloc[0]!r:.60} is not a number, though the first is")
    return numbers
