//! The native tests, in one program because burn is slow to link. Those that need weights fetch them into the cache.

mod classify;
mod command_line;
mod downloads;
mod encoders;
#[path = "../files/support.rs"]
#[allow(dead_code, reason = "the tests of files use the rest")]
mod files;
mod head;
#[path = "../kernels/mod.rs"]
mod kernels;
mod languages;
mod model_folder;
mod names;
#[cfg(unix)]
mod outputs;
mod partial;
mod photos;
mod scores;
mod sharing;
mod stored_encoders;
mod support;
mod training;
mod versions;

use burn::tensor::{Device, read_sync};

#[test]
fn the_cpu_kernels_equal_the_plain_form() {
    assert_eq!(read_sync(kernels::failures(&Device::flex())), Vec::<String>::new());
}
