use super::Folder;

fn rows(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().map(|line| line.split(',').collect()).collect()
}

#[test]
fn each_row_of_a_sweep_equals_a_run_whatever_the_threads() {
    let folder = Folder::new();
    let line = "sweep carry-wall --vary WobbleDecay=0:7:4 --vary hz=30,60 --preset heavy.ron";
    folder.ok(&format!("{line} --threads 1 --out one.csv"));
    folder.ok(&format!("{line} --threads 3 --out three.csv"));
    let csv = folder.read("one.csv");
    assert_eq!(csv, folder.read("three.csv"));
    let rows = rows(&csv);
    assert_eq!((&rows[0][..3], rows.len()), (&["Carry.WobbleDecay", "hz", "impacts"][..], 9));
    assert!(rows[1].contains(&""), "with no decay it never settles");
    for row in &rows[1..] {
        let run = folder
            .json(&format!("run carry-wall --preset heavy.ron --set WobbleDecay={} --hz {}", row[0], row[1]));
        for (name, cell) in rows[0].iter().zip(row).skip(2).take(row.len() - 3) {
            assert_eq!(cell.parse().ok(), run["metrics"][name].as_f64(), "{name} in {row:?}");
        }
    }
}

#[test]
fn a_bad_study_is_refused_before_any_work() {
    let folder = Folder::new();
    for (vary, word) in [
        ("WalBounce=0:1:3", "Carry.WallBounce"),
        ("WallBounce=0:1:x", "whole number"),
        ("WallBounce=0:1:3:4", "LO:HI:N"),
        ("WallBounce=0:1:0", "2 steps"),
        ("WallBounce=1:0:3", "low to high"),
        ("WallBounce=0:9:3", "hard limits"),
        ("WallBounce=0:NaN:3", "finite"),
        ("Guard=0:1:2", "Swept"),
        ("bodies.wal.size.z=1,2", "wall"),
        ("actor.item.reech=1,2", "actor.item.reach"),
        ("WallBounce wallbounce", "twice"),
        ("WallBounce=0:1:9999999999 Damage=0:1:99999999999", "limit"),
    ] {
        folder.refuses(&format!("sweep carry-wall --out out.csv --vary {vary}"), &[word]);
    }
    folder.refuses("sensitivity carry-wall --vary Damage --metric impcts", &["impacts"]);
    folder.refuses("solve carry-wall --vary Damage --target impacts=many --out out.csv", &["finite"]);
    assert!(!folder.path("out.csv").exists());
}

#[test]
fn a_users_text_stays_text_in_the_csv() {
    let folder = Folder::new();
    folder.write(
        "s.ron",
        r#"Schema(version: 1, cvars: [(name: "@Cell", default: "=1+1", choices: ["=1+1"])])"#,
    );
    folder.write("p.ron", r#"Preset(version: 1, schema: "s.ron")"#);
    folder.ok("sweep carry-wall --preset p.ron --vary @Cell --out out.csv");
    assert_eq!(
        rows(&folder.read("out.csv")).iter().map(|row| row[0]).collect::<Vec<_>>(),
        ["'@Cell", "'=1+1"]
    );
}

#[test]
fn sensitivity_repeats_from_its_seed() {
    let folder = Folder::new();
    let line = "sensitivity carry-wall --hz 30 --vary Damage=0:9 WobbleDecay=3:9 --metric wobble_settle_sec --samples 32";
    let ranked = folder.json(&format!("{line} --threads 1"));
    assert_eq!(ranked, folder.json(&format!("{line} --threads 3")));
    assert_ne!(ranked, folder.json(&format!("{line} --seed 1")));
    assert_eq!((&ranked[0]["name"], &ranked[1]["total"]), (&"Carry.WobbleDecay".into(), &0.0.into()));
}

#[test]
fn a_solved_preset_gives_the_target_and_a_miss_exits_1() {
    let folder = Folder::new();
    folder.ok("solve carry-wall --set BounceSpin=20 --vary WobbleDecay=1:20 --target wobble_settle_sec=0.4 --out quick.ron");
    let metrics = &folder.json("run carry-wall --preset quick.ron")["metrics"];
    assert!(
        (metrics["wobble_settle_sec"].as_f64().unwrap() - 0.4).abs() < 0.004
            && metrics["wobble_peak_deg"] == 20
    );
    let missed = folder
        .run("solve carry-wall --hz 30 --vary WobbleDecay=3:4 --target wobble_settle_sec=0.4 --out no.ron");
    assert!(missed.status == 1 && missed.out.contains("closest") && !folder.path("no.ron").exists());
}

#[test]
#[cfg(unix)]
fn an_interrupted_sweep_keeps_its_finished_rows() {
    let folder = Folder::new();
    let mut sweep = folder
        .command("sweep carry-wall --vary WallBounce=0:1:900000 --out out.csv")
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    while !std::fs::read_to_string(folder.path("out.csv")).is_ok_and(|csv| csv.lines().count() > 1) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", sweep.id())]).status().unwrap();
    assert_eq!(sweep.wait().unwrap().code(), Some(130));
    let csv = folder.read("out.csv");
    let rows = rows(&csv);
    assert!(rows.len() > 1 && rows.iter().all(|row| row.len() == rows[0].len()));
}

#[test]
fn a_study_does_not_write_over_a_preset_unasked() {
    let folder = Folder::new();
    let before = folder.read("heavy.ron");
    folder.refuses("sweep carry-wall --vary WallBounce --out heavy.ron", &["not a .csv"]);
    folder.refuses("solve carry-wall --vary WallBounce --target impacts=1 --out heavy.ron", &["--force"]);
    assert_eq!(folder.read("heavy.ron"), before);
}
