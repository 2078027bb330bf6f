//! A catalogue named on the command line, and its products as listings.

use std::path::{Path, PathBuf};

use super::arguments::Rows;
use super::outputs::Outputs;
use crate::catalogue::{Catalogue, Product};
use crate::native::Fetcher;
use crate::{Cache, ErrorCode, Listing, Photo, Result};

pub const FETCH_HINT: &str = "pass --fetch-photos to download them";

pub struct Input {
    pub catalogue: Catalogue,
    /// What photos' paths are relative to.
    folder: PathBuf,
    fetcher: Option<Fetcher>,
    /// What none of its photos may be.
    outputs: Outputs,
}

impl Input {
    /// Says which columns it took.
    pub fn open(
        Rows { catalogue: path, columns, fetch_photos }: &Rows,
        cache: &Cache,
        outputs: Outputs,
    ) -> Result<Self> {
        let catalogue = Catalogue::read(path, columns)?;
        eprintln!("{}", catalogue.describe());
        let folder = path.parent().filter(|_| !path.is_dir()).unwrap_or(Path::new("")).into();
        Ok(Self { catalogue, folder, outputs, fetcher: fetch_photos.then(|| Fetcher::new(&cache.folder)).transpose()? })
    }

    pub fn fetches_photos(&self) -> bool {
        self.fetcher.is_some()
    }

    pub fn listings(&self, products: &[Product]) -> Result<Vec<Listing>> {
        let photos = products.iter().filter_map(|product| Some(self.folder.join(product.photo.as_ref()?)));
        self.outputs.spare(photos.filter(|photo| photo.is_file()))?;
        let urls: Vec<_> = products.iter().filter_map(Product::photo_url).collect();
        let mut fetched = self.fetcher.as_ref().map(|fetcher| fetcher.fetch(&urls)).unwrap_or_default().into_iter();
        let skipped =
            || Photo::Missing(ErrorCode::BadPhoto.because("there is only a photo's URL; pass --fetch-photos"));
        let listing = |product: &Product| {
            let photo = match product.photo_url() {
                Some(_) => fetched.next().or_else(|| product.title.is_none().then(skipped)),
                None => product.photo.as_ref().map(|path| Photo::File(self.folder.join(path))),
            };
            Listing { title: product.title.clone(), photos: Vec::from_iter(photo), features: None }
        };
        Ok(products.iter().map(listing).collect())
    }
}

/// Shows the first few rows' troubles, and counts the rest.
#[derive(Default)]
pub struct Warnings(usize);

impl Warnings {
    const SHOWN: usize = 5;

    pub fn add(&mut self, catalogue: &Catalogue, row: usize, trouble: &str) {
        self.0 += 1;
        if self.0 <= Self::SHOWN {
            eprintln!("warning: {}: {trouble}", catalogue.place(row));
        }
    }
}

impl Drop for Warnings {
    fn drop(&mut self) {
        if self.0 > Self::SHOWN {
            eprintln!("warning: and {} more rows like those", self.0 - Self::SHOWN);
        }
    }
}
