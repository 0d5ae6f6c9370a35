"""The conformance game, which tests/cli/clients/runner.rs describes."""

import math

from feelbench import Link

link = Link("Runner", hz=60)
link.declare("Run.Speed", 2.0, range=[0, 10], unit="m/s", help="Its pace.")
link.declare("Run.Lives", 3)
link.declare("Run.IsTired", False)
link.declare("Run.Gait", "walk", choices=["walk", "trot"])
for run in link.runs():
    for tick in link.ticks():
        link.signal("pace_m_s", run.values["Run.Speed"] * (1 + link.control("boost")))
        link.signal("lives", run.values["Run.Lives"])
        link.signal("is_tired", run.values["Run.IsTired"])
        link.signal("lost", math.nan)
        link.state("gait", run.values["Run.Gait"])
        if tick % 10 == 0:
            link.event("step", "due", "a foot came down", ["Run.Speed"])
        link.shape("box", at_cm=[10, 0, -20], size_cm=[30, 4, 40])
