//! From pictures to the bytes of a PNG or a GIF.

use eframe::egui::{self, ColorImage};
use std::collections::BTreeMap;

/// The place in a GIF's palette that stands for no change.
const CLEAR: u8 = 255;
/// A change of this much in a colour's parts is not drawn.
const UNSEEN: u8 = 2;

pub(in crate::gui) fn to_png(picture: &egui::ColorImage) -> Vec<u8> {
    let (mut bytes, [width, height]) =
        (std::io::Cursor::new(Vec::new()), picture.resolution().map(|side| side as u32));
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

/// A GIF that loops, made frame by frame.
pub(super) struct Gif {
    encoder: gif::Encoder<Vec<u8>>,
    /// What each pixel was when it was last drawn.
    shown: Vec<Option<egui::Color32>>,
}

impl Gif {
    pub fn new([width, height]: [u32; 2]) -> Result<Self, gif::EncodingError> {
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self { encoder, shown: Vec::new() })
    }

    pub fn add(&mut self, picture: &ColorImage, hundredths: u16) -> Result<(), gif::EncodingError> {
        let (pixels, mut changed) = (picture.pixels(), Vec::new());
        // A pixel that has hardly changed is left clear, which costs next to nothing.
        self.shown.resize(pixels.len(), None);
        for (index, (pixel, shown)) in pixels.iter().zip(&mut self.shown).enumerate() {
            if shown.is_none_or(|shown| (0..3).any(|part| shown[part].abs_diff(pixel[part]) > UNSEEN)) {
                *shown = Some(*pixel);
                changed.push((index, pixel.to_opaque().to_array()));
            }
        }
        // Each colour counts once, or a small red mark would be lost among the greys.
        let mut colours: BTreeMap<_, _> = changed.iter().map(|(_, colour)| (*colour, 0)).collect();
        let mut palette: Vec<u8> = colours.keys().flat_map(|colour| &colour[..3]).copied().collect();
        colours.values_mut().zip(0..CLEAR).for_each(|(entry, place)| *entry = place);
        if colours.len() > usize::from(CLEAR) {
            let samples: Vec<_> =
                colours.keys().flatten().copied().cycle().take(4 * colours.len().max(20_000)).collect();
            let quantiser = color_quant::NeuQuant::new(1, usize::from(CLEAR), &samples);
            colours.iter_mut().for_each(|(colour, entry)| *entry = quantiser.index_of(colour) as u8);
            palette = quantiser.color_map_rgb();
        }
        let mut indices = vec![CLEAR; pixels.len()];
        changed.iter().for_each(|(index, colour)| indices[*index] = colours[colour]);
        let [width, height] = picture.resolution().map(|side| side as u16);
        palette.resize(3 * 256, 0);
        let frame = gif::Frame::from_palette_pixels(width, height, indices, palette, Some(CLEAR));
        self.encoder.write_frame(&gif::Frame {
            delay: hundredths,
            dispose: gif::DisposalMethod::Keep,
            ..frame
        })
    }

    pub fn finish(self) -> Result<Vec<u8>, gif::EncodingError> {
        self.encoder.into_inner()
    }
}
