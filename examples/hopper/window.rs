//! The game in a window, where Space jumps.

use crate::game::{CRATE_LENGTH_CM, CRATES_CM, Hopper, LAP_CM, SIZE_CM};
use eframe::egui::{Align2, Color32, FontId, Key, Rect, Ui, ViewportBuilder, ViewportCommand, pos2, vec2};
use feelbench::link::Link;

/// A longer frame counts as this long, so that a stall is not rushed through.
const LONGEST_FRAME_SEC: f32 = 0.25;

struct Window<'a> {
    hopper: &'a mut Hopper,
    link: &'a mut Link,
    tick_sec: f32,
    /// Time that has passed and is not yet a whole tick.
    owed_sec: f32,
    /// Whether the key has gone down since the last tick. A tap may be shorter than one.
    was_tapped: bool,
}

/// Returns once the window is closed, or at once if there can be none.
pub fn play(hopper: &mut Hopper, link: &mut Link, hz: u32) -> eframe::Result {
    let viewport = ViewportBuilder::default().with_inner_size([900.0, 240.0]);
    let window = Window { hopper, link, tick_sec: 1.0 / hz as f32, owed_sec: 0.0, was_tapped: false };
    eframe::run_native(
        "Hopper",
        eframe::NativeOptions { viewport, ..Default::default() },
        Box::new(|_| Ok(Box::new(window))),
    )
}

impl eframe::App for Window<'_> {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.owed_sec += ui.input(|input| input.unstable_dt).min(LONGEST_FRAME_SEC);
        self.was_tapped |= ui.input(|input| input.key_pressed(Key::Space));
        // The step is fixed, whatever the frame rate, so that a take replays as it was played.
        while self.owed_sec >= self.tick_sec {
            self.owed_sec -= self.tick_sec;
            self.hopper.is_key_down =
                std::mem::take(&mut self.was_tapped) || ui.input(|input| input.key_down(Key::Space));
            if !crate::step(self.hopper, self.link) {
                return ui.ctx().send_viewport_cmd(ViewportCommand::Close);
            }
        }
        self.draw(ui);
        ui.ctx().request_repaint();
    }
}

impl Window<'_> {
    fn draw(&self, ui: &Ui) {
        let (screen, painter, hopper) = (ui.max_rect(), ui.painter(), &*self.hopper);
        let scale = screen.width() / LAP_CM;
        let block = |left_cm: f32, bottom_cm: f32, [width_cm, height_cm]: [f32; 2], colour| {
            let corner = pos2(left_cm * scale, screen.bottom() - 30.0 - (bottom_cm + height_cm) * scale);
            painter.rect_filled(Rect::from_min_size(corner, vec2(width_cm, height_cm) * scale), 0.0, colour);
        };
        block(0.0, -1000.0, [LAP_CM, 1000.0], Color32::DARK_GRAY);
        CRATES_CM
            .iter()
            .for_each(|(start, height)| block(*start, 0.0, [CRATE_LENGTH_CM, *height], Color32::BROWN));
        block(hopper.x_cm - SIZE_CM[0] / 2.0, hopper.z_cm, [SIZE_CM[0], SIZE_CM[2]], Color32::LIGHT_BLUE);
        let text = format!("Space jumps. Bumps: {}", hopper.bumps);
        painter.text(
            screen.min + vec2(10.0, 10.0),
            Align2::LEFT_TOP,
            text,
            FontId::proportional(16.0),
            Color32::WHITE,
        );
    }
}
