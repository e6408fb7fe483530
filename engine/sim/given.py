"""`Given[T]` is `T` to a type checker, and `object` to the compiler; see `inputs`."""

from typing import Never, Protocol, TypeAlias, TypeVar

_T = TypeVar("_T")


class Unchecked(Protocol):
    """No value is of this type, so it adds nothing to a union. mypyc cannot check a protocol."""

    def _matches_nothing(self) -> Never: ...


Given: TypeAlias = _T | Unchecked
