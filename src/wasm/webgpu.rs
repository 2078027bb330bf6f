//! Starting the GPU, and making sure that it can be trusted.

use std::sync::OnceLock;

use burn::tensor::Device;
use wasm_bindgen::prelude::*;

use crate::encoders::{dot, tiny_photo_vector};
use crate::ops::Tuned;
use crate::{Error, ErrorCode};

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

/// Starts the GPU, and fails if it disagrees with the CPU on a tiny model: some chips return wrong numbers without
/// any error. The tiny model runs the real shaders, so this compiles them too.
#[wasm_bindgen(js_name = startWebGpu)]
pub async fn start_web_gpu() -> Result<(), Error> {
    let gpu = Device::wgpu_options().init_async().await.map_err(|cause| ErrorCode::Device.because(cause))?;
    let agreement = dot(&tiny_photo_vector::<Tuned>(&gpu).await?, &tiny_photo_vector::<Tuned>(&Device::flex()).await?);
    if agreement < 0.999 {
        return Err(ErrorCode::Device.because("the GPU gives wrong numbers"));
    }
    DEVICE.get_or_init(|| gpu);
    Ok(())
}

/// The GPU, once it has passed its check.
pub fn device() -> crate::Result<Device> {
    DEVICE.get().cloned().ok_or_else(|| ErrorCode::Device.because("the GPU has not been started"))
}
