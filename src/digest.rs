//! A short stand-in for a text or a file, where many have to be told apart.

pub type Digest = [u8; 16];

pub fn digest(bytes: &[u8]) -> Digest {
    *blake3::hash(bytes).as_bytes().first_chunk().expect("a BLAKE3 hash has 32 bytes")
}
