"""A game that Feelbench replays, written from docs/protocol.md alone."""

import json
import os
import socket
from typing import Any

CVARS = {"Hop.JumpSpeed": 700.0, "Hop.Gravity": 2000.0}

host, port = os.environ["FEELBENCH_ADDRESS"].rsplit(":", 1)
connection = socket.create_connection((host, int(port)))
connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
lines_in, lines_out = connection.makefile("r", encoding="utf-8"), connection.makefile("w")


def send(kind: str, **keys: object) -> None:
    lines_out.write(json.dumps({"type": kind, **keys}) + "\n")
    if kind != "frame":
        lines_out.flush()


def play(run: dict[str, Any]) -> None:
    changes = {line["tick"]: line["controls"] for line in run["input"]}
    values, tick_sec = run["values"], 1 / run["hz"]
    controls, height_cm, rise_cm_s = {"jump": 0.0}, 0.0, 0.0
    for tick in range(run["ticks"]):
        controls.update(changes.get(tick, {}))
        events = []
        if controls["jump"] and height_cm == 0:
            rise_cm_s = values["Hop.JumpSpeed"]
            events.append({"kind": "jump", "text": "on the ground", "cvars": ["Hop.JumpSpeed"]})
        slowing_cm_s = values["Hop.Gravity"] * tick_sec
        height_cm = max(height_cm + (rise_cm_s - slowing_cm_s / 2) * tick_sec, 0.0)
        rise_cm_s = rise_cm_s - slowing_cm_s if height_cm else 0.0
        at_cm = [300 * tick * tick_sec, 0, height_cm + 50]
        actor = {"shape": "actor", "at_cm": at_cm, "size_cm": [60, 60, 100]}
        send("frame", signals={"height_cm": height_cm}, events=events, shapes=[actor])


send("hello", version=1, game="Hop", hz=60, token=os.environ["FEELBENCH_TOKEN"], replay=True)
for message in map(json.loads, lines_in):
    if message["type"] == "welcome":
        for name, default in CVARS.items():
            send("cvar", name=name, default=default, range=[0, 3 * default])
        send("ready")
    elif message["type"] == "run":
        play(message)
        send("ready")
