"""An example game: a box that runs along and jumps. hop.scene.ron has Feelbench replay it."""

from feelbench import Link, Run

RUN_SPEED_CM_S = 300.0
SIZE_CM = [60.0, 60.0, 100.0]


def play(link: Link, run: Run) -> None:
    """Plays one run from its start."""
    tick_sec = 1 / run.hz
    height_cm = 0.0
    rise_cm_s = 0.0
    for tick in link.ticks():
        if link.control("jump") and height_cm == 0:
            rise_cm_s = run.values["Hop.JumpSpeed"]
            link.event("jump", text="on the ground", cvars=["Hop.JumpSpeed"])
        slowing_cm_s = run.values["Hop.Gravity"] * tick_sec
        height_cm = max(height_cm + (rise_cm_s - slowing_cm_s / 2) * tick_sec, 0.0)
        rise_cm_s = rise_cm_s - slowing_cm_s if height_cm > 0 else 0.0

        link.signal("height_cm", height_cm)
        centre_cm = [RUN_SPEED_CM_S * tick * tick_sec, 0.0, height_cm + SIZE_CM[2] / 2]
        link.shape("actor", at_cm=centre_cm, size_cm=SIZE_CM)


def main() -> None:
    """Declares the CVars, and plays each run that Feelbench asks for."""
    link = Link("Hop", hz=60)
    link.declare("Hop.JumpSpeed", 700.0, range=[0, 2100], unit="cm/s")
    link.declare("Hop.Gravity", 2000.0, range=[0, 6000], unit="cm/s²")
    for run in link.runs():
        play(link, run)


if __name__ == "__main__":
    main()
