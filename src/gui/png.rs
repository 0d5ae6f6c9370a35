//! From a picture to the bytes of a PNG.

use eframe::egui;

pub(super) fn to_png(picture: &egui::ColorImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let [width, height] = picture.resolution().map(|side| side as u32);
    let written = image::write_buffer_with_format(
        &mut bytes,
        picture.as_raw(),
        width,
        height,
        image::ColorType::Rgba8,
        image::ImageFormat::Png,
    );
    written.expect("a whole picture encodes into memory");
    bytes.into_inner()
}
