//! A catalogue, for the demo and the Node command line.

use js_sys::{Object, Reflect, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::{from_js, to_js};
use crate::catalogue::{self, Format, Placement, RowOutcome, Summary};
use crate::taxonomy::Labels;
use crate::{Error, ErrorCode, Taxonomy};

/// A shop's export.
#[wasm_bindgen]
pub struct Catalogue {
    rows: catalogue::Catalogue,
    /// Of its results.
    format: Format,
    extension: String,
}

#[wasm_bindgen]
impl Catalogue {
    /// From a user's file. `extension` may say what kind of file its results are.
    pub fn parse(
        bytes: &[u8],
        file_name: &str,
        #[wasm_bindgen(unchecked_param_type = "Columns")] columns: JsValue,
        extension: Option<String>,
    ) -> Result<Catalogue, Error> {
        let columns: Option<_> = from_js(columns)?;
        let catalogue = catalogue::Catalogue::parse(bytes, file_name, &columns.unwrap_or_default())?;
        let extension = extension.unwrap_or_else(|| catalogue.extension().into());
        let format = catalogue.check_inputs().and_then(|()| catalogue.format_for(&extension))?;
        Ok(Self { rows: catalogue, format, extension })
    }

    /// The largest file that is read.
    #[wasm_bindgen(js_name = maxBytes)]
    pub fn max_bytes() -> usize {
        catalogue::Catalogue::MAX_BYTES
    }

    /// Which columns and dialect were taken.
    pub fn describe(&self) -> String {
        self.rows.describe()
    }

    /// Its products.
    #[wasm_bindgen(unchecked_return_type = "Product[]")]
    pub fn listings(&self) -> Result<JsValue, Error> {
        Ok(to_js(&self.rows.products()?.collect::<Result<Vec<_>, _>>()?))
    }

    /// Fails if [`Self::filled`] would refuse this column.
    #[wasm_bindgen(js_name = checkFill)]
    pub fn check_fill(&self, taxonomy: &str, column: &str) -> Result<(), Error> {
        self.rows.check_fill(&Taxonomy::parse(taxonomy.as_bytes(), "taxonomy")?, column).map(drop)
    }

    /// For each listing, what is wrong with its own category, if anything.
    #[wasm_bindgen(unchecked_return_type = "(string | null)[]")]
    pub fn doubts(&self, taxonomy: &str, outcomes: JsValue) -> Result<JsValue, Error> {
        let (taxonomy, placements) = self.placements(taxonomy, outcomes)?;
        Ok(to_js(&self.rows.doubts(&taxonomy, placements)?))
    }

    /// The file with our columns, from an `{ answer }`, an `{ error }` or a `{ chosen }` id for each listing.
    #[wasm_bindgen(js_name = withAnswers)]
    pub fn with_answers(&self, taxonomy: &str, outcomes: JsValue) -> Result<Object, Error> {
        let ((taxonomy, placements), mut bytes) = (self.placements(taxonomy, outcomes)?, Vec::new());
        let summary =
            self.rows.write_answers(&taxonomy, &mut placements.into_iter().map(Ok), self.format, &mut bytes)?;
        Ok(self.result(&[("bytes", &bytes)], &summary))
    }

    /// The file with a column filled in, and an XLSX file of the products to review.
    pub fn filled(&self, taxonomy: &str, outcomes: JsValue, column: &str) -> Result<Object, Error> {
        let ((taxonomy, placements), mut bytes, mut review) = (self.placements(taxonomy, outcomes)?, vec![], vec![]);
        let placements = &mut placements.into_iter().map(Ok);
        let summary = self.rows.write_filled(&taxonomy, placements, column, self.format, [&mut bytes, &mut review])?;
        Ok(self.result(&[("bytes", &bytes), ("review", &review)], &summary))
    }

    fn placements(&self, taxonomy: &str, outcomes: JsValue) -> Result<(Taxonomy, Vec<Placement>), Error> {
        let (taxonomy, outcomes) = (Taxonomy::parse(taxonomy.as_bytes(), "taxonomy")?, from_js::<Vec<_>>(outcomes)?);
        if outcomes.len() != self.rows.product_count() {
            return Err(ErrorCode::BadOption.because("there must be one outcome for each listing"));
        }
        let labels = Labels::new(&taxonomy);
        let placements = outcomes.into_iter().map(|it: RowOutcome| it.placement(&labels)).collect::<Result<_, _>>()?;
        Ok((taxonomy, placements))
    }

    fn result(&self, files: &[(&str, &[u8])], summary: &Summary) -> Object {
        let result = Object::new();
        let files = files.iter().map(|&(key, bytes)| (key, JsValue::from(Uint8Array::from(bytes))));
        let texts = [("extension", self.extension.as_str().into()), ("summary", summary.to_string().into())];
        for (key, value) in files.chain(texts) {
            Reflect::set(&result, &key.into(), &value).unwrap_throw();
        }
        result
    }
}

/// A catalogue that `train` reads, from rows with a `title`, a `photo` and a `category`.
#[wasm_bindgen(js_name = labelledCsv)]
pub fn labelled_csv(rows: JsValue) -> Result<Vec<u8>, Error> {
    #[derive(Deserialize)]
    struct Labelled {
        title: Option<String>,
        photo: Option<String>,
        category: String,
    }
    let cells = |row: Labelled| [row.title.unwrap_or_default(), row.photo.unwrap_or_default(), row.category];
    catalogue::labelled_csv(from_js::<Vec<_>>(rows)?.into_iter().map(cells))
}
