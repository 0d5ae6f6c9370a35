use super::*;
use crate::preset::shipped;

/// The subjects of the scene's expectations that fail under a shipped preset.
fn failures(scene: &str, preset: &str, hz: u32) -> Vec<String> {
    let values = shipped::named(preset, registry()).unwrap().values();
    let plan =
        Plan::new(Arc::new(built_in::named(scene, crate::testing::registry()).unwrap()), values, Some(hz))
            .unwrap();
    let checks = Simulation::complete(plan, Detail::Metrics).into_run().results.checks;
    assert!(!checks.is_empty(), "{scene} has no expectations");
    checks.iter().filter(|checked| !checked.passed()).map(|checked| checked.expectation.subject()).collect()
}

#[test]
fn honest_tuning_passes_every_scene_at_every_rate() {
    for (scene, hz) in built_in::names().flat_map(|scene| [30, 60, 120].map(|hz| (scene, hz))) {
        for preset in ["default", "heavy", "bouncy", "fragile"] {
            assert_eq!(failures(scene, preset, hz), [""; 0], "{preset} in {scene} at {hz} Hz");
        }
    }
}

#[test]
fn each_fault_preset_fails_its_own_scene_for_its_own_reason() {
    let below_step = "hit_filtered (below_step) events";
    let expected: [(&str, &[&str]); 6] = [
        ("low-items-pass", &["impacts", "max_penetration_cm"]),
        ("hits-discarded", &["impacts", "max_penetration_cm", below_step]),
        ("props-as-walls", &["impacts", "damage_events"]),
        ("rattle", &["impacts"]),
        ("pose-left-crooked", &["yaw_error_deg"]),
        ("floating-at-a-ledge", &["item_bob_cm"]),
    ];
    assert_eq!(expected.len(), shipped::FAULTS.len());
    for (preset, subjects) in expected {
        let scene = shipped::named(preset, registry()).unwrap().scene.unwrap();
        for hz in [30, 60, 120] {
            let found = failures(&scene, preset, hz);
            assert!(
                subjects.iter().all(|subject| found.contains(&subject.to_string())),
                "{preset} at {hz} Hz: {found:?}"
            );
            assert_eq!(found.contains(&below_step.to_owned()), preset == "hits-discarded");
        }
    }
}

#[test]
fn every_rule_and_guide_names_real_cvars() {
    for actor in crate::mechanics::ActorSpec::all() {
        let catalog = &actor.mechanic().unwrap().catalog;
        let guides = catalog.plots.iter().flat_map(|plot| &plot.guides).filter_map(|guide| match guide {
            crate::record::Guide::CVar(name) | crate::record::Guide::Limit(name) => Some(&**name),
            crate::record::Guide::Fixed(..) => None,
        });
        for name in catalog.events.iter().flat_map(|rule| rule.cvars.split_whitespace()).chain(guides) {
            assert_eq!(&registry().get(registry().resolve(name).unwrap()).name, name);
        }
    }
}
