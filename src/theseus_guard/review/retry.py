"""When to repeat a failed request. A client's own policy can sleep for an hour, or repeat a POST blindly."""

from collections.abc import Callable
from time import sleep
from typing import NamedTuple, TypeVar

T = TypeVar("T")

REQUEST_SECONDS = 10  # that a host may take to answer
_PAUSES = (1, 2)  # seconds
_LONGEST_PAUSE = 10


class Failure(NamedTuple):
    """An error of a host's client, in neutral terms."""

    cause: str
    is_outage: bool = False  # nobody knows whether the request took effect
    pause: int | None = None  # what a rate limit asks for


def plain_failure(error: Exception) -> Failure:
    """Explains an error that is no answer of the host. On an odd reply a client can raise anything."""
    return Failure(str(error) or repr(error), isinstance(error, OSError))


def with_retries(work: Callable[[], T], explain: Callable[[Exception], Failure], repeatable: bool = True) -> T:
    """Work that is not `repeatable` is tried again only after a refusal, which is sure to have done nothing."""
    for usual_pause in _PAUSES:
        try:
            return work()
        except Exception as error:
            _, is_outage, asked = explain(error)
            pause = asked if asked is not None and asked <= _LONGEST_PAUSE else None
            if not (repeatable if is_outage else pause is not None):
                raise
            sleep(usual_pause if pause is None else pause)
    return work()
