"""Moving a search whose candidates the caller scores."""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from cladist._blueprint import Blueprint
from cladist._driver import Driver, check_step
from cladist._errors import StateError
from cladist._exchange import Exchange
from cladist._leg import Leg
from cladist._native import lib
from cladist._progress import Bar


class Asking(Driver):
    """The part of `Search` that serves when its objective is None."""

    _blueprint: Blueprint
    _exchange: Exchange

    @property
    def _is_waiting(self) -> bool:
        return self._exchange.asked is not None

    def _advance(self, call: Callable[[], int], bar: Bar | None = None) -> None:
        if self._blueprint.function is None:
            raise StateError("a search with no objective moves by ask() and tell()")
        super()._advance(call, bar)

    def _exchange_once(self) -> None:
        if self._blueprint.function is not None:
            raise StateError("ask() and tell() serve a search whose objective is None")

        def work(leg: Leg) -> None:
            self._exchange.rewind()
            status = lib.cld_search_step(self._handle, int(self._has_started))
            self._exchange.raise_error()
            if self._exchange.asked is None or status != lib.CLD_ERROR_FAULT:
                self._exchange.forget()
                check_step(lib.CLD_OK if status == lib.CLD_ERROR_ALL_NAN else status)
                self._has_started = True

        callback = self._callback
        self._drive(work, (lambda _: bool(callback(self.result()))) if callback else None)

    def ask(self, *, tensors: bool = False) -> Any:
        """Return the next batch of candidates to score. Until `tell`, it is the same batch.

        Parameters
        ----------
        tensors : bool
            Give tensors, as `tensor_population` does, so that the batch stays on the device.

        Returns
        -------
        dict of arrays, or array
            Shaped like `Result.x`, with a leading axis over the candidates.

        Raises
        ------
        StateError
            If the search is `done`.

        Examples
        --------
        >>> search = cd.Search(None, [(-5, 5)] * 2, seed=1, max_generations=60)
        >>> while not search.done:
        ...     x = search.ask(tensors=True)
        ...     search.tell(((x - 1.5) ** 2).sum(axis=1))
        >>> search.result().x.round(2)
        array([1.5, 1.5])
        """
        exchange = self._exchange
        with self._held():
            if exchange.asked is not None and exchange.as_tensors != bool(tensors):
                exchange.asked, exchange.as_tensors = None, bool(tensors)
                self._exchange_once()  # It breeds the same batch again.
            exchange.as_tensors = bool(tensors)
            while exchange.asked is None:
                if self.done and self._blueprint.function is None:
                    raise StateError(f"the search has stopped: {self.result().reason}")
                self._exchange_once()
            return exchange.batch()

    def tell(self, values: ArrayLike, violations: ArrayLike | None = None) -> None:
        """Give the scores of the batch that `ask` returned.

        Parameters
        ----------
        values : array_like or Tensor
            One a candidate, or with several goals a row of them. NaN ranks last.
        violations : array_like or Tensor, optional
            One a candidate, or a row with one for each constraint. Those above 0 add up.

        Examples
        --------
        >>> search = cd.Search(None, {"n": cd.Int(0, 99)}, seed=1, max_generations=10)
        >>> while not search.done:
        ...     n = search.ask()["n"]
        ...     search.tell(n, violations=40 - n)
        >>> search.result().x
        {'n': 40}
        """
        with self._held():
            self._exchange.accept(values, violations, self._blueprint.goals)
            self._exchange_once()
