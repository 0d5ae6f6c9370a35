use super::Folder;

#[test]
fn a_bad_flag_is_refused_with_its_cause() {
    let folder = Folder::new();
    for (line, word) in [
        ("run carry-wall --set WalBounce=1", "Carry.WallBounce"),
        ("run carry-wall --set WallBounce=NaN", "finite"),
        ("run carry-wall --set WallBounce=-1", "hard limits"),
        ("run carry-wall --set WallBounce", "NAME=VALUE"),
        ("run carry-wall --hz 0", "tick rate"),
        ("run cary-wall", "carry-wall"),
        ("chek", "check"),
    ] {
        folder.refuses(line, &[word]);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let folder = Folder::new();
    let padding = "\n".repeat(38);
    folder.write(
        "bad.ron",
        format!("Preset(version: 1, values: {{\n{padding}\"Damage\": 1.0\n\"Padding\": 0.5}})"),
    );
    folder.refuses("cvars --preset bad.ron", &["bad.ron:40:", "comma"]);
    folder.write("bad.ron", "Preset(version: 3)");
    folder.refuses("cvars --preset bad.ron", &["bad.ron:1:", "version 3"]);
    folder.write("bad.ron", folder.read("wall.scene.ron").replace("(20, 1000, 300)", "(0, 1000, 300)"));
    folder.refuses("run bad.ron", &["bad.ron:", "`size` must be"]);
}

#[test]
fn a_refused_set_leaves_the_file_alone() {
    let folder = Folder::new();
    let before = folder.read("heavy.ron");
    folder.refuses("set heavy.ron WallBounce=0.9 Padding=7", &["Padding"]);
    assert_eq!(folder.read("heavy.ron"), before);
}

#[test]
fn every_actor_names_the_line_of_a_bad_field() {
    let folder = Folder::new();
    for (scene, old, new, word) in [
        ("drive-stuck", "length: 2700", "length: 900", "radius"),
        ("drive-stuck", "1800, 5600", "5600, 1800", "in order"),
        ("drive-stuck", "throttle: 1, lane", "throttle: 2, lane", "`throttle`"),
        ("vault", "yaw: 0", "yaw: NaN", "`yaw`"),
        ("chest", "(100, 100, 100), ingredients", "(100, 0, 100), ingredients", "`size`"),
        ("chest", "authority", "autority", "authority"),
        ("arena", "(760, 0)", "(inf, 0)", "`enemies`"),
    ] {
        let text = folder.read(&format!("{scene}.scene.ron"));
        let line = text.lines().position(|line| line.contains(old)).unwrap() + 1;
        folder.write("bad.ron", text.replace(old, new));
        folder.refuses("run bad.ron", &[&format!("bad.ron:{line}:"), word]);
    }
}
