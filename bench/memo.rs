//! Puts vectors into one of the cache's tables, and prints how many it then has.
//!
//! Usage: `memo FILE WIDTH`. Standard input has records of a 16-byte digest and then `WIDTH` little-endian `f32`.

use std::io::{Read, stdin};

use aislewise::internal::head::Memo;

const KEY_BYTES: usize = 16;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, file, width] = std::env::args().collect::<Vec<_>>().try_into().map_err(|_| "name a file and a width")?;
    let (memo, mut records) = (Memo::open(file.into()), Vec::new());
    stdin().read_to_end(&mut records)?;
    memo.put_all(records.chunks_exact(KEY_BYTES + 4 * width.parse::<usize>()?).map(|it| it.split_at(KEY_BYTES)));
    println!("{}", memo.count());
    Ok(())
}
