//! A photo as the photo encoder sees it.

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::U8x3;
use fast_image_resize::{FilterType, ResizeAlg, ResizeOptions, Resizer};
use image::{RgbImage, RgbaImage};

use crate::{ErrorCode, Result};

const SIDE: usize = 224;
const PATCH_SIDE: usize = 16;

/// A photo on white, squashed to 224 by 224.
#[derive(Clone, Debug)]
pub struct Pixels(Vec<u8>);

impl Pixels {
    pub(crate) const SIDE: usize = SIDE;
    pub(crate) const PATCHES: usize = (SIDE / PATCH_SIDE).pow(2);
    pub(crate) const PATCH_VALUES: usize = PATCH_SIDE * PATCH_SIDE * 3;

    /// From what [`Self::into_bytes`] gave.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        let fits = bytes.len() == SIDE * SIDE * 3;
        fits.then_some(Self(bytes)).ok_or_else(|| ErrorCode::BadPhoto.because("the pixels have the wrong size"))
    }

    /// Rows of red, green and blue.
    pub fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    /// From rows of red, green, blue and straight alpha, as a canvas gives them.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        let image = RgbaImage::from_raw(width, height, rgba).filter(|_| width > 0 && height > 0);
        let image = image.ok_or_else(|| ErrorCode::BadPhoto.because("the photo has no pixels"))?;
        Self::squash(&on_white(&image))
    }

    /// Decodes a JPEG, PNG, WebP, GIF, BMP or TIFF file, going by its content, and turns it as its EXIF data says.
    #[cfg(feature = "formats")]
    pub fn decode(file: &[u8]) -> Result<Self> {
        use image::{DynamicImage, ImageDecoder, ImageReader, ImageResult, Limits};

        const MAX_MEGAPIXELS: u64 = 120;

        let decode = || -> ImageResult<DynamicImage> {
            let refuse = |cause: &str| Err(std::io::Error::other(cause).into());
            match file {
                [] => return refuse("the file is empty"),
                [_, _, _, _, b'f', b't', b'y', b'p', ..] => return refuse("it is HEIC, AVIF or a video"),
                _ if is_cut_off_jpeg(file) => return refuse("the file is cut off"),
                _ => (),
            }
            let mut decoder = ImageReader::new(std::io::Cursor::new(file)).with_guessed_format()?.into_decoder()?;
            let (width, height) = decoder.dimensions();
            if u64::from(width) * u64::from(height) > MAX_MEGAPIXELS * 1_000_000 {
                return refuse(&format!("{width} by {height} is more than the limit of {MAX_MEGAPIXELS} megapixels"));
            }
            Limits::default().reserve(decoder.total_bytes())?;
            let orientation = decoder.orientation()?;
            let mut image = DynamicImage::from_decoder(decoder)?;
            image.apply_orientation(orientation);
            Ok(image)
        };
        let image = decode().map_err(|cause| {
            let advice = "use a whole JPEG, PNG, WebP, GIF, BMP or TIFF file";
            ErrorCode::BadPhoto
                .because(format!("the photo cannot be decoded ({}); {advice}", cause.to_string().trim()))
                .caused_by(cause)
        })?;
        Self::squash(&if image.has_alpha() { on_white(&image.into_rgba8()) } else { image.into_rgb8() })
    }

    /// A file that decodes to the same pixels.
    #[cfg(feature = "formats")]
    pub fn to_png(&self) -> Vec<u8> {
        let (mut file, side) = (std::io::Cursor::new(Vec::new()), SIDE as u32);
        image::write_buffer_with_format(
            &mut file,
            &self.0,
            side,
            side,
            image::ColorType::Rgb8,
            image::ImageFormat::Png,
        )
        .expect("memory takes any image");
        file.into_inner()
    }

    /// Bilinear and antialiased, as when the encoder was trained.
    fn squash(image: &RgbImage) -> Result<Self> {
        let mut squashed = vec![0; SIDE * SIDE * 3];
        let mut resize = || -> std::result::Result<(), Box<dyn std::error::Error>> {
            let source = TypedImageRef::<U8x3>::from_buffer(image.width(), image.height(), image)?;
            let mut target = TypedImage::from_buffer(SIDE as u32, SIDE as u32, &mut squashed)?;
            let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(FilterType::Bilinear));
            Ok(Resizer::new().resize_typed(&source, &mut target, &options)?)
        };
        resize().map_err(|cause| ErrorCode::BadPhoto.because(cause))?;
        Ok(Self(squashed))
    }

    /// `[patch][y][x][channel]`, scaled to -1..=1.
    pub(crate) fn patches(&self) -> Vec<f32> {
        let mut values = Vec::with_capacity(Self::PATCHES * Self::PATCH_VALUES);
        for strip in self.0.chunks(PATCH_SIDE * SIDE * 3) {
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

/// Whether a JPEG file lacks its end. Our decoder and Firefox's would fill in what is missing, and say nothing.
pub fn is_cut_off_jpeg(file: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let Some(mut rest) = file.strip_prefix(&[0xff, 0xd8]) else { return false };
    // Segments are skipped whole, because a thumbnail in one has an end marker of its own.
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    !rest.windows(2).any(|marker| marker == [0xff, 0xd9])
}
