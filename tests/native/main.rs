//! The native tests, in one program because burn is slow to link. Those that need weights fetch them into the cache.

mod catalogue;
mod classify;
mod command_line;
mod downloads;
mod encoders;
mod head;
#[path = "../kernels/mod.rs"]
mod kernels;
mod languages;
mod layouts;
mod model_folder;
mod names;
#[cfg(unix)]
mod outputs;
mod partial;
mod photos;
mod results;
mod scores;
mod support;
mod taxonomy;
mod training;
mod versions;

use burn::tensor::{Device, read_sync};

#[test]
fn the_cpu_kernels_equal_the_plain_form() {
    assert_eq!(read_sync(kernels::failures(&Device::flex())), Vec::<String>::new());
}
