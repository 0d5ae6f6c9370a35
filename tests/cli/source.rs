//! Values on their way back into a game's source, under the game's own spelling.

use crate::Folder;

const RECOVERY: &str = "export const recovery = {\r\n  waitSec: 1.50, // seconds\r\n  tries: 3,\r\n};\r\n";

/// A folder with that source in `game`, and a preset whose schema says that `Recovery.waitSec` is in this file.
fn recovery_in(file: &str) -> Folder {
    let folder = Folder::new();
    folder.write("game/src/recovery.ts", format!("\u{feff}{RECOVERY}"));
    let cvars = format!(
        r#"(name: "Recovery.waitSec", default: 1.5, anchor: "{file}, key waitSec"),
           (name: "Recovery.tries", default: 3, anchor: "src/recovery.ts, key tries"), (name: "Recovery.lost", default: 1)"#
    );
    folder.write("p.cvars.ron", format!("Schema(version: 2, cvars: [{cvars}])"));
    folder.write("p.ron", r#"Preset(version: 2, schema: "p.cvars.ron", values: {})"#);
    folder
}

const WRITE: &str = "export p.ron --to source --into game";

#[test]
fn a_value_is_written_again_and_again_and_only_its_literal_changes() {
    let folder = recovery_in("src/recovery.ts");
    let source_with = |literal| format!("\u{feff}{}", RECOVERY.replace("1.50", literal));
    folder.ok("set p.ron waitSec=2");
    assert!(folder.ok(&format!("{WRITE} --dry-run")).contains("2 +   waitSec: 2.00, // seconds"));
    assert_eq!(folder.read("game/src/recovery.ts"), source_with("1.50"));
    folder.ok(WRITE);
    assert!(folder.ok(WRITE).contains("has these values already"));
    folder.ok("set p.ron waitSec=0.125");
    folder.ok(WRITE);
    assert_eq!(folder.read("game/src/recovery.ts"), source_with("0.125"));
}

#[test]
fn a_teammates_change_is_kept_or_asked_about() {
    let folder = recovery_in("src/recovery.ts");
    folder.ok("set p.ron waitSec=2 tries=3");
    folder.edit("game/src/recovery.ts", "tries: 3", "tries: 4");
    folder.edit("game/src/recovery.ts", "1.50", "1.75");
    folder.refuses(
        WRITE,
        &["recovery.ts:2: Recovery.waitSec has changed since it was read, from 1.5 to 1.75, and yours is 2"],
    );
    assert!(folder.ok(&format!("{WRITE} --force")).contains("from 3 to 4, and stays so"));
    assert!(folder.read("game/src/recovery.ts").contains("waitSec: 2.0, // seconds\r\n  tries: 4"));
}

#[test]
fn a_file_outside_the_folder_is_refused_and_then_nothing_at_all_is_written() {
    let folder = recovery_in("../outside.ts");
    folder.write("outside.ts", RECOVERY);
    folder.ok("set p.ron waitSec=2 tries=9");
    folder.refuses(&format!("{WRITE} --force"), &["nothing was written", "../outside.ts", "no file within"]);
    assert!(folder.read("outside.ts") == RECOVERY && folder.read("game/src/recovery.ts").ends_with(RECOVERY));
}

#[test]
fn a_value_with_no_place_is_told_of() {
    let folder = recovery_in("src/recovery.ts");
    folder.refuses(&format!("{WRITE} --set lost=2"), &["Recovery.lost is left out", "import SCENE"]);
    let output = folder.run(&format!("{WRITE} --set lost=2 --set tries=5"));
    assert!(output.status == 0 && output.err.contains("Recovery.lost is left out"), "{}", output.err);
}

#[test]
fn a_name_that_feelbench_spells_otherwise_comes_back_as_it_was_given() {
    let folder = Folder::new();
    folder.write("values.json", r#"{"Recovery.waitSec": 2.5, "Odd Name.x": 1}"#);
    folder.ok("import values.json --out p.ron");
    for format in ["json", "unity-json", "godot-cfg", "unreal-ini"] {
        let exported = folder.ok(&format!("export p.ron --to {format}"));
        assert!(exported.contains("waitSec") && !exported.contains("WaitSec"), "{format}: {exported}");
    }
}

const HEADER: &str = r#"#pragma once
class UCameraComponent;
UCLASS(config=Game)
class HOP_API AHopper : public ACharacter
{
	GENERATED_BODY()
public:
	AHopper();
	/** How far a dash goes. */
	UPROPERTY(EditAnywhere, meta=(ClampMin="0", Units="cm"))
	float DashDistance = 600.f;
	UPROPERTY(EditAnywhere) float CoyoteSec = 0.1f;
	UPROPERTY(EditAnywhere) int32 AirJumps{1};
	UPROPERTY(EditAnywhere) uint8 bCanDash : 1;
	UPROPERTY(EditAnywhere) float Grip;
	UPROPERTY(Config) float Boost = 2.f;
	UPROPERTY(EditAnywhere) float Reach = 2 * BaseReach;
	UPROPERTY(Transient) float TimeInAir;
	UPROPERTY(VisibleAnywhere) TObjectPtr<UCameraComponent> Camera;
#if 0
	UPROPERTY(EditAnywhere) float Dead = 1.f;
#endif
	float NoProperty = 3.f;
	UPROPERTY(EditAnywhere) float bIsOdd = false;
	UPROPERTY() float Mass = 8.f;
	UPROPERTY() float Drag = 1.f;
	UPROPERTY() float Lift = 1.f;
	void SetDash(float DashDistance = 600.f);
};
inline void AHopper::Reset() { DashDistance = 600.f; }
"#;
const SOURCE: &str = "#include \"Hopper.h\"
AHopper::AHopper() : Grip(0.8f)
{
	float Unused = 0.15f;
	CoyoteSec = 0.15f;
	bCanDash = true;
	Gain = Mass = 7.f;
	Drag *= 2.f;
	if (IsBig()) { Lift = 9.f; }
	PrimaryActorTick.bCanEverTick = true;
	bUseControllerRotationYaw = 0;
	GetCharacterMovement()->JumpZVelocity = 700.f;
}
void AHopper::Land() { CoyoteSec = 0.15f; }
";

fn hopper_project() -> Folder {
    let folder = Folder::new();
    folder.write("Hop/Hop.uproject", "{}");
    folder.write("Hop/Config/DefaultEngine.ini", "");
    folder.write("Hop/Config/DefaultGame.ini", "[/Script/Hop.Hopper]\nBoost=3\n");
    folder.write("Hop/Source/Hop/Hopper.h", HEADER);
    folder.write("Hop/Source/Hop/Hopper.cpp", SOURCE);
    folder
}

#[test]
fn an_unreal_import_takes_property_defaults_and_lists_those_that_it_passes_over() {
    let folder = hopper_project();
    let report = folder.ok("import Hop --out p.ron");
    let lines = [
        "Hopper.DashDistance = 600.0, its default",
        "Hopper.CoyoteSec = 0.15, its default",
        "Hopper.AirJumps = 1, its default",
        "Hopper.bCanDash = true, its default",
        "Hopper.Grip = 0.8, its default",
        "Hopper.Boost = 3.0, over a default of 2.0",
        "Hopper.CharacterMovement.JumpZVelocity = 700.0, its default",
        "Hopper.h:17: Hopper.Reach is not set to a literal",
        "Hopper.h:18: Hopper.TimeInAir has no default in C++",
        "Hopper.h:19: Hopper.Camera is of the type TObjectPtr<UCameraComponent>",
        "Took 7 CVars",
        "Skipped 7.",
    ];
    for line in lines {
        assert!(report.contains(line), "{line}:\n{report}");
    }
    assert!(folder.read("p.cvars.ron").contains("How far a dash goes."));
    assert!(folder.ok("import Hop/Source/Hop/Hopper.h --out one.ron").contains("Hopper.CoyoteSec = 0.15,"));
}

#[test]
fn a_property_is_written_where_the_game_gets_it_from() {
    let folder = hopper_project();
    folder.ok("import Hop --out p.ron");
    folder.ok("set p.ron DashDistance=650 CoyoteSec=0.2 AirJumps=2 bCanDash=false Grip=1 Boost=4 JumpZVelocity=820.5");
    folder.ok("export p.ron --to unreal-ini --into Hop");
    assert_eq!(
        folder.read("Hop/Source/Hop/Hopper.h"),
        HEADER.replacen("600.f", "650.f", 1).replace("{1}", "{2}")
    );
    let source = SOURCE.replace("(0.8f)", "(1.0f)").replace("\tCoyoteSec = 0.15f", "\tCoyoteSec = 0.2f");
    assert_eq!(
        folder.read("Hop/Source/Hop/Hopper.cpp"),
        source.replace("Dash = true", "Dash = false").replace("700.f", "820.5f")
    );
    assert!(folder.read("Hop/Config/DefaultGame.ini").contains("Boost=4"));
    assert_eq!(folder.read("Hop/Config/DefaultEngine.ini"), "");
    for format in ["unreal-ini", "console"] {
        assert!(
            !folder.ok(&format!("export p.ron --to {format}")).contains("Dash"),
            "{format} cannot set a property"
        );
    }

    folder.ok("set p.ron DashDistance=700");
    folder.edit("Hop/Source/Hop/Hopper.h", "650.f", "500.f");
    assert!(folder.run("import Hop --out p.ron --force").err.contains("from 650 to 500, and yours is 700"));
    folder.refuses("export p.ron --to unreal-ini --into Hop", &["Hopper.h:11", "from 650 to 500"]);
}

#[test]
fn a_plugin_with_no_config_has_its_properties_written() {
    let folder = Folder::new();
    folder.write("Plugin/Source/Hopper.h", HEADER);
    folder.ok("import Plugin --out p.ron");
    folder.ok("export p.ron --set DashDistance=650 --to unreal-ini --into Plugin");
    assert_eq!(folder.read("Plugin/Source/Hopper.h"), HEADER.replacen("600.f", "650.f", 1));
}

#[test]
fn a_line_that_has_moved_and_changed_is_asked_about_and_a_whole_number_takes_no_fraction() {
    let folder = Folder::new();
    let source =
        "const float kSkin = 0.1f;\nFB_CVAR(float, buffer, \"Jump.Buffer\", 0.15f);\nconst int lives = 3;\n";
    folder.write("game/a.cpp", source);
    let cvars = r#"(name: "Jump.Buffer", default: 0.1, anchor: "a.cpp, line 1"), (name: "Lives", default: 3.0, anchor: "a.cpp, line 3")"#;
    folder.write("p.cvars.ron", format!("Schema(version: 2, cvars: [{cvars}])"));
    folder.write("p.ron", r#"Preset(version: 2, schema: "p.cvars.ron", values: {})"#);
    folder.refuses(&format!("{WRITE} --set Jump.Buffer=0.2"), &["a.cpp:2", "from 0.1 to 0.15"]);
    folder.refuses(&format!("{WRITE} --set Lives=2.5"), &["a.cpp:3", "whole numbers"]);
    assert_eq!(folder.read("game/a.cpp"), source);
}
