//! What building records, how it is shown, and its decisions in their own words.

use crate::actor::{Control, Mechanic, events};
use crate::mechanics::walk;
use crate::record::{
    Band, Catalog, Follows, Guide, Overlay, Plot, Rule, Signal, State, Tone, View, metrics, rules, table,
};
use crate::scene::Press;
use std::sync::{Arc, LazyLock};

table! { Sig in signals: Signal {
    UpDot => Signal::new("up_dot", "Normal's Z", ""),
    Placed => Signal::new("placed", "Placed", ""),
    SlopeChecks => Signal::new("slope_checks", "Slope", ""),
    BlockedChecks => Signal::new("blocked_checks", "Blocked", ""),
    DarkChecks => Signal::new("dark_checks", "Dark", ""),
}}

table! { Preview in preview_states: State {
    None => State::new("no preview", Tone::Quiet),
    Valid => State::new("valid", Tone::Good),
    Dark => State::new("dark", Tone::Info),
    Slope => State::new("slope", Tone::Caution),
    NoGround => State::new("no ground", Tone::Caution),
    Blocked => State::new("blocked", Tone::Alarm),
    Short => State::new("short", Tone::Caution),
    NoAuthority => State::new("no authority", Tone::Caution),
}}

table! { Bands in bands: Band {
    Preview => Band::new("preview", "Preview", preview_states()),
}}

table! { Layer in overlays: Overlay {
    Test => Overlay::new("Test box", "The ray that finds the surface, and the scaled box that is tested"),
    Radii => Overlay::new("Light radii", "How far each lit light lets pieces be placed"),
    Ground => Overlay::survey( "The verdict for the piece on each tile. Point at a tile to read it"),
}}

/// The three checks read the same whether they refuse a placement or turn the preview red.
macro_rules! site_rules {
    ($list:ident, $kind:literal) => {
        pub(super) static $list: [Rule; 4] = [
            Rule::new($kind, "no_ground", Tone::Caution, "there is no static surface here", ""),
            Rule::new(
                $kind,
                "slope",
                Tone::Caution,
                "{body} is too steep: its normal's Z, {0:3}, is under {1:3}",
                "Build.MinUpDot",
            ),
            Rule::new(
                $kind,
                "blocked",
                Tone::Alarm,
                "the box, scaled by {0:2}, overlaps {body}",
                "Build.ExtentScale",
            ),
            Rule::new($kind, "dark", Tone::Info, "no lit light is within {0:0} cm", "Build.LightRadius"),
        ];
    };
}
site_rules!(REFUSED, "placement_refused");
site_rules!(PREVIEWED, "preview_changed");

rules! {
    PLACED = "placed" / "valid", Good, "{body} is placed, and its ingredients are taken", [];
    NO_AUTHORITY = "placement_refused" / "no_authority", Caution, "the builder has no authority", [];
    NO_RECIPE = "placement_refused" / "no_recipe", Caution, "{body} is not a known recipe", [];
    INGREDIENTS = "placement_refused" / "ingredients", Caution, "{body} is short: {0:0} held, {1:0} needed; nothing is taken", [];
    VALID = "preview_changed" / "valid", Good, "the piece may stand here: flat enough, clear, and lit by {body}",
        ["Build.MinUpDot", "Build.ExtentScale", "Build.LightRadius"];
    LIT = "light" / "on", Info, "{body} is lit", ["Build.LightRadius"];
    PUT_OUT = "light" / "off", Info, "{body} goes out", ["Build.LightRadius"];

    SURFACE = "ray" / "surface", Info, "down at the aim, meets {body}", ["Build.MinUpDot"];
    TEST_BOX = "overlap" / "test_box", Info, "the box, scaled by {0:2}, overlaps {body} that blocks building", ["Build.ExtentScale"];
    HAS_AUTHORITY = "condition" / "authority", Good, "authority", [];
    HAS_RECIPE = "condition" / "recipe", Good, "recipe: {body}", [];
    IS_FLAT = "condition" / "slope", Good, "slope: Z {0:2}, at least {1:2} (ran {2:0})", [];
    IS_CLEAR = "condition" / "blocked", Good, "blocked by {body} (ran {0:0})", [];
    IS_LIT = "condition" / "dark", Good, "lit by {body} (ran {0:0})", [];
    HAS_INGREDIENT = "condition" / "ingredient", Good, "{body}: {0:0} held, {1:0} needed", [];
}

metrics! { in METRICS with walk::END_X, walk::END_Y, walk::END_Z;
    ATTEMPTS = "attempts", "", "Presses of the action key.";
    PLACED_COUNT = "placed", "", "Pieces placed.", Higher;
    SLOPE_CHECKS = "slope_checks", "", "How often the slope check ran, for the preview or a placement.", Lower;
    BLOCKED_CHECKS = "blocked_checks", "", "How often the overlap check ran.", Lower;
    DARK_CHECKS = "dark_checks", "", "How often the light check ran.", Lower;
}

pub(super) static MECHANIC: LazyLock<Mechanic> = LazyLock::new(|| Mechanic {
    catalog: Arc::new(Catalog {
        signals: signals(),
        bands: bands(),
        leading_bands: 1,
        shows_pairs: false,
        plots: vec![
            Plot::new("Slope", &[Sig::UpDot], &[Guide::CVar("Build.MinUpDot".into())]),
            Plot::new("Checks run", &[Sig::SlopeChecks, Sig::BlockedChecks, Sig::DarkChecks], &[]),
        ],
        is_on_foot: true,
        unasked_events: Vec::new(),
        is_reported: false,
        has_reported_verdicts: false,
        overlays: overlays(),
        events: events(&[
            &PLACED,
            &NO_AUTHORITY,
            &NO_RECIPE,
            &REFUSED[0],
            &REFUSED[1],
            &REFUSED[2],
            &REFUSED[3],
            &INGREDIENTS,
            &VALID,
            &PREVIEWED[0],
            &PREVIEWED[1],
            &PREVIEWED[2],
            &PREVIEWED[3],
            &LIT,
            &PUT_OUT,
            walk::EVENTS[0],
            walk::EVENTS[1],
            walk::EVENTS[2],
            walk::EVENTS[3],
            walk::EVENTS[4],
        ]),
    }),
    metrics: METRICS,
    cvar_groups: &["Build", "Move"],
    controls: &[
        Control::Aim,
        Control::Action("place"),
        Control::Walk,
        Control::Press(Press::NextRecipe, "next recipe"),
        Control::Press(Press::SwitchLight, "switch a light"),
        Control::Press(Press::SwitchAuthority, "switch authority"),
    ],
    view: View { yaw_deg: 70.0, pitch_deg: 42.0, distance_cm: 1750.0, follows: Follows::Actor },
    first_study: (&["Build.MinUpDot", "Build.ExtentScale"], "placed"),
    first_fit: &[],
    contest: None,
});
