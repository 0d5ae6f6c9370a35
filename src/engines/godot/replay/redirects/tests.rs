//! Which calls are redirected, and what they become.

use super::*;
use crate::text::splice::apply;
use proptest::prelude::*;

fn played(script: &str, own_methods: &[&str]) -> String {
    let surroundings = Surroundings { own_methods, own_methods_here: own_methods, is_luck_uneven: true };
    apply(script, redirects(script, surroundings)).replace(STAND_IN, "S").replace(LUCK, "L")
}

#[test]
fn a_call_goes_to_the_stand_in_with_the_whole_of_its_object() {
    for (code, expected) in [
        ("x = 1 / Time.get_ticks_msec()", "x = 1 / S.get_ticks_msec()"),
        ("x = 7 % Time.get_ticks_msec()", "x = 7 % S.get_ticks_msec()"),
        (
            "var r := RandomNumberGenerator.new(); r.randomize()",
            "var r := S.new_generator(); S.reseed_generator(r)",
        ),
        ("randomize()", "S.reseed()"),
        ("x = -randf() + dice.randf()", "x = -L.own_randf() + dice.randf()"),
        ("[a, b].pick_random().is_on_screen()", "S.is_on_screen(L.own_pick_random([a, b]))"),
        ("aim(get_global_mouse_position())", "aim(S.get_global_mouse_position(self))"),
        ("if $Arm/Eye.is_on_screen(): pass", "if S.is_on_screen($Arm/Eye): pass"),
        ("x = not %Eye.is_on_screen()", "x = not S.is_on_screen(%Eye)"),
        ("$/root/A.is_on_screen()", "S.is_on_screen($/root/A)"),
        ("f(func():\n\tg()\n\t%Eye.is_on_screen())", "f(func():\n\tg()\n\tS.is_on_screen(%Eye))"),
        (
            "@warning_ignore(\"a\") static func f(): Input.is_key_pressed(1)",
            "@warning_ignore(\"a\") static func f(): Input.is_key_pressed(S.heard(null, 1))",
        ),
        ("x = a / b.get_local_mouse_position()", "x = a / S.get_local_mouse_position(b)"),
        ("return (a as B).c[0].d(1).is_on_screen()", "return S.is_on_screen((a as B).c[0].d(1))"),
        ("x = Input.get_axis(\"a\" + b, c)", "x = Input.get_axis(S.heard(self, \"a\" + b), c)"),
        (
            "static func f():\n\tInput.is_key_pressed(1)",
            "static func f():\n\tInput.is_key_pressed(S.heard(null, 1))",
        ),
    ] {
        assert_eq!(played(code, &[]), expected);
    }
}

#[test]
fn what_only_looks_like_such_a_call_is_left() {
    for code in [
        "# randomize()",
        "x = \"Time.get_ticks_msec()\"",
        "func randomize(): pass",
        "signal randomize()",
        "self.is_action_in(names)",
        "$Time.get_ticks_msec()",
    ] {
        assert_eq!(played(code, &[]), code);
    }
    let own = "is_on_screen()\nx = rig.get_mouse_position()";
    assert_eq!(played(own, &["is_on_screen", "get_mouse_position"]), own);
}

proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn any_code_keeps_its_lines(
        words in prop::collection::vec(
            prop::sample::select(&[
                "Input", "Time", ".", "(", ")", "()", "[", "]", "$", "%", "/", "\n", "\\\n", ",", "a ", "static ", "é",
                ".get_axis(", ".get_ticks_msec", ".is_on_screen()", "randomize()", "randf(", ".shuffle()", "\"", ";", "if ",
            ][..]),
            0..14,
        ),
    ) {
        let code = words.concat();
        prop_assert_eq!(played(&code, &[]).matches('\n').count(), code.matches('\n').count());
    }
}
