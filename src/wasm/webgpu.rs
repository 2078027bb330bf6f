//! Starting the GPU, and making sure that it can be trusted.

use std::sync::OnceLock;

use burn::tensor::Device;
use wasm_bindgen::prelude::*;

use super::from_js;
use crate::encoders::{dot, tiny_photo_vector};
use crate::ops::{Tuned, use_product};
use crate::{Error, ErrorCode};

/// The cosine between the GPU's vector and the CPU's. Their rounding alone differs by less.
const LEAST_AGREEMENT: f32 = 0.999;

/// burn can start a GPU only once.
static DEVICE: OnceLock<Device> = OnceLock::new();

/// Unless this is called by name, the linker runs every static constructor again on each exported call.
#[wasm_bindgen(start)]
#[allow(unsafe_code)]
fn run_constructors() {
    unsafe extern "C" {
        fn __wasm_call_ctors();
    }
    // SAFETY: the linker provides this function, and wasm-bindgen calls `start` once, before anything else.
    unsafe { __wasm_call_ctors() }
}

/// Starts the GPU.
#[wasm_bindgen(js_name = startWebGpu)]
pub async fn start_web_gpu() -> Result<(), Error> {
    let gpu = Device::wgpu_options().init_async().await.map_err(|cause| ErrorCode::Device.because(cause))?;
    DEVICE.get_or_init(|| gpu);
    Ok(())
}

/// Takes a form of the product, and fails if the GPU then disagrees with the CPU on a tiny model: some chips return wrong
/// numbers without any error. The tiny model runs the real shaders, so this compiles them too.
#[wasm_bindgen(js_name = useProduct)]
pub async fn use_checked_product(product: JsValue) -> Result<(), Error> {
    use_product(from_js(product)?);
    let (on_gpu, on_cpu) =
        (tiny_photo_vector::<Tuned>(&device()?).await?, tiny_photo_vector::<Tuned>(&Device::flex()).await?);
    if dot(&on_gpu, &on_cpu) < LEAST_AGREEMENT {
        return Err(ErrorCode::Device.because("the GPU gives wrong numbers"));
    }
    Ok(())
}

/// The GPU, once it has been started.
pub fn device() -> crate::Result<Device> {
    DEVICE.get().cloned().ok_or_else(|| ErrorCode::Device.because("the GPU has not been started"))
}
