"""A Python game's end of Feelbench's replay protocol. Copy this file beside the game.

It serves a game that Feelbench launches, as hop.py shows. It has no live link and no takes.
"""

import json
import math
import os
import socket
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

PROTOCOL_VERSION = 1

Message = dict[str, Any]


@dataclass(frozen=True)
class Run:
    """How to play the game from its start."""

    hz: int
    """Ticks a second. Step the game by its inverse, and never by the clock."""
    seed: int
    """The seed for all that is random in the game."""
    values: dict[str, Any]
    """The value of each CVar, by its name."""


class Link:
    """A game's CVars and reports, and the runs that Feelbench asks of it."""

    def __init__(self, game: str, hz: int, **details: object) -> None:
        """Connects to the Feelbench that launched a game of this name and tick rate.

        The details are its `unit` and `axes`, and `edits=True` if it reads `Run.values` on every tick.
        """
        address = os.environ.get("FEELBENCH_ADDRESS")
        if address is None:
            raise RuntimeError("Feelbench did not launch this game: open its scene in Feelbench")
        host, port = address.rsplit(":", 1)
        connection = socket.create_connection((host, int(port)))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._reader = connection.makefile("r", encoding="utf-8")
        self._connection = connection
        self._request: Message = {}
        self._controls: dict[str, float] = {}
        self._frame: Message = {}
        token = os.environ["FEELBENCH_TOKEN"]
        hello = {"version": PROTOCOL_VERSION, "game": game, "hz": hz, "token": token, "replay": True}
        self._send("hello", **hello, **details)
        if self._wait_for("welcome") is None:
            raise ConnectionError("Feelbench did not welcome the game")

    def declare(self, name: str, default: float | bool | str, **details: object) -> None:
        """Adds a CVar, before the first run. The details are the other keys of a `cvar`."""
        self._send("cvar", name=name, default=default, integer=type(default) is int, **details)

    def runs(self) -> Iterator[Run]:
        """Yields each run to play from the start, until Feelbench has no more."""
        while True:
            self._send("ready")
            request = self._wait_for("run")
            if request is None:
                return
            self._request = request
            yield Run(hz=request["hz"], seed=request["seed"], values=request["values"])

    def ticks(self) -> Iterator[int]:
        """Yields the number of each tick of the run, and then sends what was reported on it."""
        changes = {line["tick"]: line["controls"] for line in self._request["input"]}
        edits = {line["tick"]: line["values"] for line in self._request.get("edits", [])}
        self._controls = {}
        for tick in range(self._request["ticks"]):
            self._controls.update(changes.get(tick, {}))
            self._request["values"].update(edits.get(tick, {}))
            self._frame = {}
            yield tick
            self._send("frame", **self._frame)

    def control(self, name: str) -> float:
        """Returns a control's value on this tick, such as 1 for a button that is down."""
        return self._controls.get(name, 0.0)

    def signal(self, name: str, value: float) -> None:
        """Reports a number to plot. One that JSON cannot hold is left out."""
        if math.isfinite(value):
            self._frame.setdefault("signals", {})[name] = value

    def state(self, name: str, state: str) -> None:
        """Reports the state that something is in, which is drawn as a band."""
        self._frame.setdefault("states", {})[name] = state

    def event(self, kind: str, reason: str = "", text: str = "", cvars: Sequence[str] = ()) -> None:
        """Reports what happened, with a sentence that says why and the CVars that decided it."""
        event = {"kind": kind, "reason": reason, "text": text, "cvars": list(cvars)}
        self._frame.setdefault("events", []).append(event)

    def shape(self, shape: str, **keys: object) -> None:
        """Reports a solid, a guide or a cast, with the keys that the protocol gives it."""
        self._frame.setdefault("shapes", []).append({"shape": shape, **keys})

    def report(self, **keys: object) -> None:
        """Reports the frame's `player`, `camera`, `limits` or `gauges`, as the protocol has them."""
        self._frame.update(keys)

    def scenery(self, shapes: Sequence[Message], *, append: bool = False) -> None:
        """Reports shapes that stand still: in place of the last, or as well as those."""
        self._send("scenery", shapes=list(shapes), append=append)

    def _send(self, kind: str, **keys: object) -> None:
        line = json.dumps({"type": kind, **keys}) + "\n"
        self._connection.sendall(line.encode())

    def _wait_for(self, kind: str) -> Message | None:
        """Returns the next message of this type, or nothing if the connection closes first."""
        for line in self._reader:
            message: Message = json.loads(line)
            if message["type"] == kind:
                return message
        return None
