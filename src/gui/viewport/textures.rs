//! Unpacking the game's pictures for the screen, on another thread.

use crate::job::{Job, UNTIL_DONE, Waker, lock};
use eframe::egui::{ColorImage, Context, TextureHandle, TextureOptions};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A picture no wider than this is pixel art, whose pixels are kept sharp.
const MAX_PIXEL_ART_WIDTH: usize = 512;
/// No picture that a driver sends is larger.
const MAX_SIDE_PX: u32 = 4096;

/// Is held while a picture is unpacked. Two panes take turns, since on two cores they would crowd out the editor's frame.
static UNPACKING: Mutex<()> = Mutex::new(());

/// A picture on the screen.
pub(super) struct Unpacked {
    pub texture: TextureHandle,
    /// The tick that it is of, which is the playhead's or else one that it has just left.
    pub tick: usize,
    jpeg: Arc<[u8]>,
}

/// The texture of one pane of the Game view.
pub(super) struct PictureTexture {
    shown: Option<Unpacked>,
    job: Job<(usize, Arc<[u8]>, ColorImage)>,
}

fn unpack(jpeg: &[u8]) -> image::ImageResult<ColorImage> {
    let _turn = lock(&UNPACKING);
    let mut reader = image::ImageReader::with_format(std::io::Cursor::new(jpeg), image::ImageFormat::Jpeg);
    let mut limits = image::Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(MAX_SIDE_PX), Some(MAX_SIDE_PX));
    reader.limits(limits);
    let pixels = reader.decode()?.into_rgb8();
    Ok(ColorImage::from_rgb([pixels.width() as usize, pixels.height() as usize], &pixels))
}

impl PictureTexture {
    pub fn new(ctx: &Context) -> Self {
        let ctx = ctx.clone();
        let wake: Waker = Arc::new(move || ctx.request_repaint());
        Self { shown: None, job: Job::new("the unpacking of a picture", &wake) }
    }

    /// Forgets its picture, so that it does not show for an instant in place of a much later one.
    pub fn clear(&mut self) {
        self.shown = None;
        self.job.cancel();
    }

    /// The picture to show for a tick: this one if it has been unpacked or `must_wait` is set, and else the last.
    pub fn show(
        &mut self,
        ctx: &Context,
        tick: usize,
        jpeg: &Arc<[u8]>,
        must_wait: bool,
    ) -> Option<&Unpacked> {
        self.collect(ctx, Duration::ZERO);
        if !self.job.is_running() && self.shown.as_ref().is_none_or(|shown| !Arc::ptr_eq(&shown.jpeg, jpeg)) {
            let jpeg = jpeg.clone();
            self.job.start(move |task| {
                // One that cannot be read is black, and is not tried again.
                let image = unpack(&jpeg)
                    .unwrap_or_else(|_| ColorImage::filled([16, 9], eframe::egui::Color32::BLACK));
                task.send((tick, jpeg, image));
                Ok(())
            });
        }
        if must_wait {
            self.collect(ctx, UNTIL_DONE);
        }
        self.shown.as_ref()
    }

    fn collect(&mut self, ctx: &Context, wait: Duration) {
        let Some(Ok((tick, jpeg, image))) = self.job.result(wait) else { return };
        let mut options = TextureOptions::LINEAR;
        if image.width() <= MAX_PIXEL_ART_WIDTH {
            options.magnification = TextureOptions::NEAREST.magnification;
        }
        let texture = match self.shown.take() {
            Some(Unpacked { mut texture, .. }) => {
                texture.set(image, options);
                texture
            }
            None => ctx.load_texture("the game's picture", image, options),
        };
        self.shown = Some(Unpacked { texture, tick, jpeg });
    }
}
