//! `picture` and `clip`.

use super::Folder;

/// The pixels that have the item's orange, with the mean of their heights.
fn item_in(picture: &image::RgbaImage) -> (usize, f32) {
    let is_orange = |[red, green, blue, _]: [u8; 4]| {
        red > 140 && (0.6..0.75).contains(&(f32::from(green) / f32::from(red))) && blue < red / 2
    };
    let rows: Vec<_> = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| is_orange(pixel.0))
        .map(|(_, y, _)| y as f32)
        .collect();
    (rows.len(), rows.iter().sum::<f32>() / rows.len() as f32)
}

#[test]
#[ignore = "needs Vulkan"]
fn a_picture_shows_the_item_that_was_asked_for_from_a_scene_or_a_recording() {
    let folder = Folder::new();
    folder.write("big.ron", r#"Preset(version: 1, loadout: "Wardrobe")"#);
    folder.ok("run carry-wall --preset big.ron --record big.fbrun");
    let item = |flags: &str| {
        folder.ok(&format!(
            "picture {flags} --at 0.5 --view side --no-plots --width 640 --height 480 --out a.png"
        ));
        let picture = image::open(folder.path("a.png")).unwrap().into_rgba8();
        assert_eq!(picture.dimensions(), (640, 480));
        item_in(&picture)
    };
    let (small, big) = (item("carry-wall --loadout microwave"), item("big.fbrun"));
    // From the side they are 50 by 30 cm and 55 by 170, and the wardrobe's middle is higher.
    assert!((5.0..8.5).contains(&(big.0 as f32 / small.0 as f32)) && big.1 < small.1, "{small:?} {big:?}");
}

#[test]
#[ignore = "needs Vulkan"]
fn a_clip_lasts_as_long_as_its_stretch() {
    let folder = Folder::new();
    folder.ok("clip carry-wall --preset bouncy --variant default --from 1.2 --to 1.7 --width 480 --height 360 --out a.gif");
    let mut clip = gif::Decoder::new(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    let frames: Vec<_> = std::iter::from_fn(|| clip.read_next_frame().unwrap().cloned()).collect();
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 50);
    assert!(frames.windows(2).all(|pair| pair[0].buffer != pair[1].buffer));
    let has_red =
        frames[0].palette.as_ref().unwrap().chunks(3).any(|colour| colour[0] > 220 && colour[1] < 130);
    assert!(has_red, "the legend's small red mark keeps its colour");
}

#[test]
fn what_cannot_be_filmed_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("preset.png", "Preset(version: 1)");
    folder.write("long.scene.ron", "Scene(version: 1, duration_sec: 40, actor: Carrier(at: (0, 0, 0)))");
    folder.refuses("picture carry-wall --at 9 --out a.png", &["--at 9", "0 to 5 s"]);
    folder.refuses("picture carry-wall --at NaN --out a.png", &["--at NaN"]);
    folder.refuses("picture carry-wall --out a.gif", &["a.gif", ".png"]);
    folder.refuses("picture carry-wall --preset preset.png --out preset.png", &["preset.png"]);
    folder.refuses("clip carry-wall --from 2 --to 1 --out a.gif", &["must come after"]);
    folder.refuses("clip long.scene.ron --to 35 --out a.gif", &["limit of 30 s"]);
    assert_eq!(folder.read("preset.png"), "Preset(version: 1)");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_driver_the_message_names_a_package() {
    let folder = Folder::new();
    let output =
        folder.command("picture carry-wall --out a.png").env("WGPU_BACKEND", "metal").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
}
