//! The kernel checks as a WebAssembly module, built once for each module that ships.

#[path = "mod.rs"]
mod kernels;

use wasm_bindgen::prelude::*;

/// Resolves to the cases that failed.
#[wasm_bindgen(js_name = kernelFailures)]
pub async fn kernel_failures() -> Result<Vec<String>, aislewise::Error> {
    Ok(kernels::failures(&aislewise::internal::encoders::device()?).await)
}
