//! Renders the editor to a PNG, with no display. It needs a Vulkan, Metal or DirectX driver; a
//! software one will do.
//!
//!     cargo run --example screenshot -- carry-wall heavy --time 1.4 --out wall.png

use clap::Parser;
use eframe::egui::{Theme, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use feelbench::internal::Still;
use std::path::PathBuf;

/// Render the editor to a PNG
#[derive(Parser)]
struct Arguments {
    /// Scenes and presets to open: files, or built-in names
    files: Vec<PathBuf>,
    /// Where the playhead stands, in seconds
    #[arg(long, default_value_t = 0.0)]
    time: f64,
    #[arg(long, default_value = "screenshot.png")]
    out: PathBuf,
    /// In points
    #[arg(long, default_value_t = 1600.0)]
    width: f32,
    #[arg(long, default_value_t = 900.0)]
    height: f32,
    /// Pixels to a point
    #[arg(long, default_value_t = 1.0)]
    scale: f32,
    /// Use the light theme
    #[arg(long)]
    light: bool,
    /// Click the control of this name first; may be repeated
    #[arg(long, value_name = "NAME")]
    click: Vec<String>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments = Arguments::parse();
    let mut harness = Harness::builder()
        .with_size(vec2(arguments.width, arguments.height))
        .with_pixels_per_point(arguments.scale)
        .wgpu()
        .build_eframe(|creation| Still::new(creation, &arguments.files, arguments.time));
    if let Some(error) = harness.state().error() {
        return Err(error.into());
    }
    harness.ctx.set_theme(if arguments.light { Theme::Light } else { Theme::Dark });
    for name in &arguments.click {
        harness.run_steps(3);
        harness
            .query_all_by_label(name)
            .last()
            .ok_or(format!("no control is named `{name}`"))?
            .click_accesskit();
    }
    harness.run_steps(4);
    Ok(harness.render()?.save(&arguments.out)?)
}
