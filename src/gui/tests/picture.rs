use super::*;

#[test]
#[ignore = "needs Vulkan"]
fn the_viewport_shows_the_lit_actor_and_a_ghost() {
    let mut editor = Driver::open_with(builder().wgpu(), &["carry-wall"]);
    editor.click("Time ruler");
    let view = editor.get_by_label("Viewport").rect().shrink(70.0);
    let count = |editor: &mut Driver, is_wanted: fn([i32; 3]) -> bool| {
        let picture = editor.0.render().unwrap();
        let pixels =
            picture.enumerate_pixels().filter(|(x, y, _)| view.contains(Pos2::new(*x as f32, *y as f32)));
        pixels.filter(|(.., pixel)| is_wanted([0, 1, 2].map(|n| i32::from(pixel[n])))).count()
    };
    let is_item = |[red, _, blue]: [i32; 3]| red > blue + 80;
    let is_ghost = |[red, green, blue]: [i32; 3]| red > green + 8 && blue > green + 20;
    assert!(count(&mut editor, is_item) > 500);
    assert!(count(&mut editor, is_ghost) < 100);
    editor.key(Key::B);
    editor.enter("Move.WalkSpeed value", "150");
    assert!(count(&mut editor, is_ghost) > 2000);
}

#[test]
#[ignore = "needs Vulkan"]
fn a_hit_reddens_the_wall_around_it_and_leaves_the_rest_alone() {
    let mut editor = Driver::open_with(builder().wgpu(), &["carry-wall"]);
    editor.click("Numbers");
    editor.seek(3.0);
    let view = editor.get_by_label("Viewport").rect();
    let marked = editor.0.render().unwrap();
    editor.click("Guard sweep");
    editor.click("Lift sweep");
    let plain = editor.0.render().unwrap();
    let places = marked.enumerate_pixels().filter(|(x, y, pixel)| plain.get_pixel(*x, *y) != *pixel);
    let places = places
        .map(|(x, y, _)| Pos2::new(x as f32, y as f32))
        .filter(|place| view.shrink(90.0).contains(*place));
    let share = places.count() as f32 / view.area();
    assert!((0.008..0.08).contains(&share), "{share}");
}
