//! From pictures to the bytes of a GIF.

use eframe::egui::{self, ColorImage};
use std::collections::{BTreeMap, HashSet};

/// The place in a GIF's palette that stands for no change.
const CLEAR: u8 = 255;
/// A change of this much in a colour's parts is not drawn.
const UNSEEN: u8 = 2;
/// How many of a frame's commonest colours are kept exactly. A background that was off would show where things had been.
const EXACT: usize = 100;

/// A palette's bytes for these pixels, and each colour's place in it.
fn choose_palette(pixels: impl Iterator<Item = [u8; 4]>) -> (Vec<u8>, BTreeMap<[u8; 4], u8>) {
    let mut counts = BTreeMap::<_, usize>::new();
    for colour in pixels {
        *counts.entry(colour).or_default() += 1;
    }
    let mut colours: Vec<_> = counts.keys().copied().collect();
    colours.sort_by_key(|colour| std::cmp::Reverse(counts[colour]));
    let (exact, rest) = colours.split_at(if colours.len() <= CLEAR.into() { colours.len() } else { EXACT });
    let mut palette: Vec<u8> = exact.iter().flat_map(|colour| &colour[..3]).copied().collect();
    let mut places: BTreeMap<_, _> = exact.iter().copied().zip(0..CLEAR).collect();
    if !rest.is_empty() {
        // Each colour counts once, or a small red mark would be lost among the greys.
        let samples: Vec<_> =
            rest.iter().flatten().copied().cycle().take(4 * rest.len().max(20_000)).collect();
        let quantiser = color_quant::NeuQuant::new(1, usize::from(CLEAR) - EXACT, &samples);
        places.extend(rest.iter().map(|colour| (*colour, (EXACT + quantiser.index_of(colour)) as u8)));
        palette.extend(quantiser.color_map_rgb());
    }
    (palette, places)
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
        let pixels = picture.pixels();
        let mut changed = Vec::new();
        // A pixel that has hardly changed is left clear, which costs next to nothing.
        self.shown.resize(pixels.len(), None);
        for (index, (pixel, shown)) in pixels.iter().zip(&mut self.shown).enumerate() {
            if shown.is_none_or(|shown| (0..3).any(|part| shown[part].abs_diff(pixel[part]) > UNSEEN)) {
                *shown = Some(*pixel);
                changed.push((index, pixel.to_opaque().to_array()));
            }
        }
        // A background is common in the whole picture, even where only a line of it is drawn again.
        let needed: HashSet<_> = changed.iter().map(|(_, colour)| *colour).collect();
        let all = pixels.iter().map(|pixel| pixel.to_opaque().to_array());
        let (mut palette, colours) = choose_palette(all.filter(|colour| needed.contains(colour)));
        let mut indices = vec![CLEAR; pixels.len()];
        for (index, colour) in &changed {
            indices[*index] = colours[colour];
        }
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_background_keeps_its_colour_among_thousands() {
        let background = [23, 25, 31, 255];
        let others = (0..4000u32).map(|n| (n.wrapping_mul(0x9e37_79b9) | 0xff00_0000).to_le_bytes());
        let (palette, places) = super::choose_palette(others.chain([background; 50]));
        assert_eq!(palette[3 * usize::from(places[&background])..][..3], background[..3]);
        assert!(places.values().all(|place| *place != super::CLEAR));
    }

    #[test]
    fn a_mark_leaves_no_trace_beside_a_picture_that_keeps_changing() {
        use eframe::egui::{Color32, ColorImage};
        let background = Color32::from_rgb(23, 25, 31);
        let mut gif = super::Gif::new([100, 100]).unwrap();
        for frame in 0..2u8 {
            let art = (0..5000u16)
                .map(|n| Color32::from_rgb((n % 250) as u8, 100 + 50 * frame, 200 + (n / 250 % 4) as u8));
            let mut pixels: Vec<_> = art.chain([background; 5000]).collect();
            pixels[9998 + usize::from(frame)] = Color32::WHITE;
            gif.add(&ColorImage::new([100, 100], pixels), 5).unwrap();
        }
        let bytes = gif.finish().unwrap();
        let last = gif::Decoder::new(&bytes[..]).unwrap().into_iter().last().unwrap().unwrap();
        assert_eq!(last.palette.unwrap()[3 * usize::from(last.buffer[9998])..][..3], [23, 25, 31]);
    }
}
