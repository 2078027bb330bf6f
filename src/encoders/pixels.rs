//! A photo as the photo encoder sees it.

use image::imageops::{FilterType, resize};
use image::{RgbImage, RgbaImage};

use crate::{ErrorCode, Result};

const SIDE: usize = 224;
const PATCH_SIDE: usize = 16;

/// A photo on white, squashed to 224 by 224.
#[derive(Clone, Debug)]
pub struct Pixels(RgbImage);

impl Pixels {
    pub(crate) const PATCHES: usize = (SIDE / PATCH_SIDE).pow(2);
    pub(crate) const PATCH_VALUES: usize = PATCH_SIDE * PATCH_SIDE * 3;

    /// From rows of red, green, blue and straight alpha, as a canvas gives them.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        let image = RgbaImage::from_raw(width, height, rgba).filter(|_| width > 0 && height > 0);
        let image = image.ok_or_else(|| ErrorCode::BadPhoto.because("the photo has no pixels"))?;
        Ok(Self::squash(on_white(&image)))
    }

    /// Decodes a JPEG, PNG, WebP, GIF, BMP or TIFF file, going by its content, and turns it as its EXIF data says.
    #[cfg(feature = "native")]
    pub fn decode(file: &[u8]) -> Result<Self> {
        use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits};

        let decode = || -> ImageResult<DynamicImage> {
            let mut decoder = ImageReader::new(std::io::Cursor::new(file)).with_guessed_format()?.into_decoder()?;
            Limits::default().reserve(decoder.total_bytes())?;
            let orientation = decoder.orientation()?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image)
        };
        let image = decode().map_err(|cause| {
            let cause = cause.to_string();
            let advice = "use a whole JPEG, PNG, WebP, GIF, BMP or TIFF file";
            ErrorCode::BadPhoto.because(format!("the photo cannot be decoded ({}); {advice}", cause.trim()))
        })?;
        Ok(Self::squash(if image.has_alpha() { on_white(&image.into_rgba8()) } else { image.into_rgb8() }))
    }

    /// Bilinear and antialiased, as when the encoder was trained.
    fn squash(image: RgbImage) -> Self {
        Self(resize(&image, SIDE as u32, SIDE as u32, FilterType::Triangle))
    }

    /// `[patch][y][x][channel]`, scaled to -1..=1.
    pub(crate) fn patches(&self) -> Vec<f32> {
        let mut values = Vec::with_capacity(Self::PATCHES * Self::PATCH_VALUES);
        for strip in self.0.as_raw().chunks(PATCH_SIDE * SIDE * 3) {
            for left in (0..SIDE).step_by(PATCH_SIDE) {
                for line in strip.chunks(SIDE * 3) {
                    values.extend(line[left * 3..][..PATCH_SIDE * 3].iter().map(|&byte| f32::from(byte) / 127.5 - 1.0));
                }
            }
        }
        values
    }
}

fn on_white(image: &RgbaImage) -> RgbImage {
    let mut opaque = RgbImage::new(image.width(), image.height());
    for (opaque, pixel) in opaque.pixels_mut().zip(image.pixels()) {
        let [red, green, blue, alpha] = pixel.0.map(u16::from);
        opaque.0 = [red, green, blue].map(|value| (255 - ((255 - value) * alpha + 127) / 255) as u8);
    }
    opaque
}
