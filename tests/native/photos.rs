use std::io::Cursor;

use aislewise::internal::encoders::{Encoder, PhotoEncoder, dot, quantized};
use aislewise::internal::files::Pixels;
use burn::tensor::{Device, read_sync};
use image::metadata::Orientation;
use image::{DynamicImage, GrayImage, ImageFormat};

use crate::support::{photo, shared};

fn saved(image: &DynamicImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn seen(file: &[u8]) -> Vec<u8> {
    image::load_from_memory(&Pixels::decode(file).unwrap().to_png()).unwrap().into_bytes()
}

#[test]
fn every_format_and_orientation_gives_the_same_pixels() {
    let mug = DynamicImage::from(image::open(photo("mug.png")).unwrap().into_rgb8());
    let formats = [ImageFormat::WebP, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::Tiff];
    let mut files = formats.map(|format| saved(&mug, format)).to_vec();
    files.push(saved(&mug.to_rgb16().into(), ImageFormat::Png));
    for (tag, undoing) in (1..).zip([1, 2, 3, 4, 5, 8, 7, 6]) {
        let mut turned = mug.clone();
        turned.apply_orientation(Orientation::from_exif(undoing).unwrap());
        let exif = [b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[tag][..], &[0; 6]];
        let mut file = saved(&turned, ImageFormat::Jpeg);
        file.splice(2..2, exif.concat());
        files.push(file);
    }
    let expected = seen(&saved(&mug, ImageFormat::Png));
    for (index, file) in files.iter().enumerate() {
        let gap: usize = seen(file).iter().zip(&expected).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(gap < 3 * expected.len(), "file {index}: {gap}");
    }
}

#[test]
fn fine_stripes_become_grey_and_too_many_pixels_are_refused() {
    let stripes = GrayImage::from_fn(4000, 300, |x, _| [if x % 2 == 0 { 0 } else { 255 }].into());
    assert!(seen(&saved(&stripes.into(), ImageFormat::Png)).iter().all(|value| value.abs_diff(128) < 8));
    let mut huge = saved(&DynamicImage::new_rgb8(1, 1), ImageFormat::Bmp);
    huge[18..26].copy_from_slice(&[20_000_u32.to_le_bytes(); 2].concat());
    assert!(Pixels::decode(&huge).unwrap_err().to_string().contains("limit of 120 megapixels"));
}

#[test]
#[ignore = "needs ../shared"]
fn photos_from_other_programs_give_the_same_vector() {
    let folder = shared("inputs/photos");
    let encoder: PhotoEncoder = PhotoEncoder::load(quantized(Encoder::Photo).unwrap(), &Device::flex()).unwrap();
    let vector = |path| Pixels::decode(&std::fs::read(path).unwrap()).map(|it| read_sync(encoder.encode(&it)).unwrap());
    let plain = vector(folder.join("plain.png")).unwrap();
    for file in folder.read_dir().unwrap().flatten() {
        let (name, cosine) = (file.file_name().into_string().unwrap(), vector(file.path()).map(|it| dot(&it, &plain)));
        match name.as_str() {
            "cut-off.jpg" | "empty.jpg" => assert!(cosine.is_err(), "{name}"),
            "grey16.png" => assert!(*cosine.as_ref().unwrap() > 0.8, "{name}: {cosine:?}"),
            _ => assert!(*cosine.as_ref().unwrap() >= 0.98, "{name}: {cosine:?}"),
        }
    }
}
