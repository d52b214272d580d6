"""Progress bars, on stderr."""

from collections.abc import Iterable, Iterator


def track[Item](
    iterable: Iterable[Item], description: str, total: int | None = None, enabled: bool = True, completed: int = 0
) -> Iterator[Item]:
    """The items of `iterable`, counted on a bar. Outside a terminal, only the finished bar is written."""
    if not enabled:
        yield from iterable
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description:<18}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(elapsed_when_finished=True),
        console=Console(stderr=True),
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(description, total=total)
        bar.advance(task, completed)
        for item in iterable:
            yield item
            bar.advance(task)
