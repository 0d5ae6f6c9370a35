"""The conformance game, which tests/cli/clients/runner.rs describes."""

import math

from feelbench import Link

MAX_STEP_CM = 45.0

link = Link("Runner", hz=60, edits=True)
link.declare("Run.Speed", 2.0, range=[0, 10], unit="m/s", help="Its pace.")
link.declare("Run.Lives", 3)
link.declare("Run.IsTired", False)
link.declare("Run.Gait", "walk", choices=["walk", "trot"])
link.declare("Run.maxStep", MAX_STEP_CM, unit="cm", source={"file": __file__, "key": "MAX_STEP_CM"})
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
        height_cm = max(30 - 10 * abs(tick - 13), 0)
        link.report(player={"at": [tick, 0, height_cm], "stands": height_cm == 0})
        is_low = run.values["Run.maxStep"] >= 30
        link.shape(
            "sweep",
            name="guard",
            at=[0, 0, 55],
            size=[44, 36, 6],
            to=[7, 0, 55],
            hit={"at": [28, 0, 30], "body": "sill"},
            verdict="dropped" if is_low else "blocks",
            reason="below_step" if is_low else "too_high",
            gauges=[{"name": "top", "value": 30, "cvar": "Run.maxStep"}],
        )
        post = {"at": [40, 0, 10], "body": "post"}
        link.shape("sweep", name="ball", at=[0, 0, 10], radius=10, to=[50, 0, 10], hit=post)
