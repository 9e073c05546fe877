"""A search's ranks: an mpi4py communicator as the library's network."""

import sys
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from cladist._errors import ArgumentError, Error
from cladist._native import Handle, check, ffi, lib, sized, text
from cladist._result import Rank

T = TypeVar("T")


def migration_settings(
    every: int | None, migrants: int | None, topology: str | None, asynchronous: bool
) -> dict[str, object]:
    if not isinstance(asynchronous, bool):
        raise ArgumentError(f"asynchronous is True or False, not {asynchronous!r}")
    return {
        "migration_every": every,
        "migrants": migrants,
        "topology": topology,
        "asynchronous": int(asynchronous),
    }


class _Network:
    """A `cld_network` over a communicator that nothing else uses."""

    def __init__(self, mpi: Any, comm: Any) -> None:
        self._mpi, self._comm = mpi, comm.Dup()
        self._outgoing: list[tuple[Any, bytes]] = []
        self._incoming: tuple[Any, int, Any] | None = None  # one at a time, to keep their order
        self._delivered = None
        weakref.finalize(self, lambda own: mpi.Is_finalized() or own.Free(), self._comm)
        self.struct = sized("cld_network")
        self.struct.rank, self.struct.ranks = comm.Get_rank(), comm.Get_size()
        self._callbacks = {
            name: ffi.callback(field.type, call, False)
            for name, field in ffi.typeof("cld_network").fields
            if (call := getattr(self, f"_{name}", None))
        }
        for name, callback in self._callbacks.items():
            setattr(self.struct, name, callback)

    def _send(self, user: Any, to: int, pointer: Any, length: int) -> bool:
        message = bytes(ffi.buffer(pointer, length))
        self._outgoing.append((self._comm.Isend([message, self._mpi.BYTE], to), message))
        return True

    def _is_idle(self, user: Any) -> bool:
        self._outgoing = [sent for sent in self._outgoing if not sent[0].Test()]
        return not self._outgoing and self._incoming is None

    def _receive(self, user: Any, sender: Any, pointer: Any, length: Any) -> bool:
        sender[0], status = -1, self._mpi.Status()
        # A probe may only fetch what the next one finds.
        for _ in range(2):
            if self._incoming is None and (message := self._comm.Improbe(status=status)):
                room = ffi.new("char[]", status.Get_count(self._mpi.BYTE))
                request = message.Irecv([ffi.buffer(room), self._mpi.BYTE])
                self._incoming = request, status.Get_source(), room
        if self._incoming is not None and self._incoming[0].Test():
            _, sender[0], self._delivered = self._incoming
            pointer[0], length[0] = self._incoming[2], len(self._incoming[2])
            self._incoming = None
        return True


class Job:
    """The ranks of a communicator or, with None, this process alone. All ranks make each call.

    Attributes
    ----------
    place : int
        Among the ranks on this machine.
    """

    def __init__(self, comm: Any) -> None:
        self.rank, self.ranks, self.place = 0, 1, 0
        self._comm = comm
        if comm is None:
            return
        self._mpi: Any = sys.modules.get("mpi4py.MPI")
        if self._mpi is None or not isinstance(comm, self._mpi.Intracomm) or not comm:
            raise ArgumentError(f"comm is a communicator such as MPI.COMM_WORLD, not {comm!r:.80}")
        if self._mpi.Query_thread() < self._mpi.THREAD_SERIALIZED:
            raise ArgumentError(
                "a search calls MPI from a thread: leave mpi4py.rc.thread_level as it is, or make "
                "it 'serialized'"
            )
        self.rank, self.ranks = comm.Get_rank(), comm.Get_size()
        machine = comm.Split_type(self._mpi.COMM_TYPE_SHARED)
        self.place = machine.Get_rank()
        machine.Free()

    def join(self, search: Handle) -> None:
        if self.ranks > 1:
            self._network = _Network(self._mpi, self._comm)
            check(lib.cld_search_join(search, self._network.struct))

    def from_first(self, value: T) -> T:
        """Return rank 0's."""
        return self._comm.bcast(value) if self.ranks > 1 else value

    def first_of(self, value: T | None) -> T | None:
        """Return that of the lowest rank that has one."""
        values = self._comm.allgather(value) if self.ranks > 1 else [value]
        return next((one for one in values if one is not None), None)

    @contextmanager
    def together(self) -> Iterator[None]:
        """Surround what can fail on one rank alone, so that the others do not wait for it."""
        if self.ranks == 1:
            yield
            return
        try:
            yield
        except Exception as error:
            self._comm.allgather(f"rank {self.rank}: {type(error).__name__}: {error}")
            raise
        for failure in filter(None, self._comm.allgather("")):
            raise Error(failure)

    def describe(self, search: Handle) -> tuple[Rank, ...]:
        """Return the ranks' shares, if there are several. One rank can call it alone."""

        def share(rank: int) -> Rank:
            info = sized("cld_rank_info")
            check(lib.cld_search_get_rank(info, search, rank))
            counts = info.generations, info.evaluations
            return Rank(text(info.device), *counts, info.value, info.rate, info.migration_seconds)

        return tuple(map(share, range(self.ranks))) if self.ranks > 1 else ()
