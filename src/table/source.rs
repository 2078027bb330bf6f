//! A file's bytes, and the text that they spell.

use std::io::{self, BufReader, Read, Write};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{MAX_UNPACKED_BYTES, at_row, bad, unreadable, unwritable};
use crate::{Result, text};

const MAX_ROW_BYTES: u64 = 16 << 20;

/// Bytes that can be read from the start any number of times.
#[derive(Clone)]
pub struct Source(Arc<dyn Fn() -> io::Result<Box<dyn Read>> + Send + Sync>);

impl Source {
    pub fn new<R: Read + 'static>(open: impl Fn() -> io::Result<R> + Send + Sync + 'static) -> Self {
        Self(Arc::new(move || Ok(Box::new(open()?))))
    }

    pub fn of(bytes: impl Into<Arc<[u8]>>) -> Self {
        let bytes = bytes.into();
        Self::new(move || Ok(io::Cursor::new(bytes.clone())))
    }

    /// Fails if the bytes can no longer be had, as when their file has changed.
    pub fn check(&self) -> Result<()> {
        self.start().map(drop)
    }

    /// The same source, or what it holds if it is gzip.
    pub(super) fn unpacked(self) -> Result<Self> {
        if !text::is_gzip(&self.start()?) {
            return Ok(self);
        }
        text::gunzip(&self.first(MAX_UNPACKED_BYTES)?, MAX_UNPACKED_BYTES as usize).map(Self::of).map_err(bad)
    }

    /// Enough to tell what kind of file it is.
    pub(super) fn start(&self) -> Result<Vec<u8>> {
        self.first(8)
    }

    pub(super) fn first(&self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.0().and_then(|reader| reader.take(count).read_to_end(&mut bytes)).map_err(unreadable)?;
        Ok(bytes)
    }
}

#[derive(Clone)]
pub struct Text {
    source: Source,
    pub(super) encoding: &'static Encoding,
    byte_order_mark: bool,
}

/// UTF-8 that ends early if one row takes too much of it, so that a missing quote or line end cannot fill the memory.
pub(super) type Reader = io::Take<BufReader<Box<dyn Read>>>;

/// Gives the next row its allowance.
pub(super) fn start_row(reader: &mut Reader) {
    reader.set_limit(MAX_ROW_BYTES);
}

/// Fails if the row has used up its allowance.
pub(super) fn end_row(reader: &Reader, number: usize) -> Result<()> {
    if reader.limit() == 0 {
        return Err(at_row(number, format!("it is longer than the limit of {} MiB", MAX_ROW_BYTES >> 20)));
    }
    Ok(())
}

impl Text {
    pub(super) fn new(source: Source) -> Result<Self> {
        let marked = Encoding::for_bom(&source.start()?).map(|(encoding, _)| encoding);
        let encoding = marked.map_or_else(|| source.0().and_then(text::encoding_of), Ok).map_err(unreadable)?;
        Ok(Self { source, encoding, byte_order_mark: marked.is_some() })
    }

    pub(super) fn is_unicode(&self) -> bool {
        [UTF_8, UTF_16LE, UTF_16BE].contains(&self.encoding)
    }

    pub(super) fn reader(&self) -> Result<Reader> {
        // Broken UTF-8 passes through, so that it is refused with its row and not replaced.
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(Some(self.encoding).filter(|&encoding| encoding != UTF_8))
            .utf8_passthru(true)
            .strip_bom(true)
            .build(self.source.0().map_err(unreadable)?);
        Ok(BufReader::new(Box::new(decoder) as Box<dyn Read>).take(MAX_ROW_BYTES))
    }

    /// The first two bytes that are not white space.
    pub(super) fn first_characters(&self) -> Result<Vec<u8>> {
        let bytes = self.reader()?.bytes().filter(|byte| !byte.as_ref().is_ok_and(u8::is_ascii_whitespace));
        bytes.take(2).collect::<io::Result<_>>().map_err(unreadable)
    }

    pub(super) fn writer<'a>(&self, for_excel: bool, output: &'a mut dyn Write) -> Result<Writer<'a>> {
        let encoding = if for_excel && !self.is_unicode() { UTF_8 } else { self.encoding };
        let mut writer = Writer { encoding, output };
        if for_excel || self.byte_order_mark {
            writer.write("\u{feff}")?;
        }
        Ok(writer)
    }
}

pub(super) struct Writer<'a> {
    encoding: &'static Encoding,
    output: &'a mut dyn Write,
}

impl Writer<'_> {
    pub fn write(&mut self, text: &str) -> Result<()> {
        // encoding_rs only reads UTF-16.
        if [UTF_16LE, UTF_16BE].contains(&self.encoding) {
            let bytes = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return self.output.write_all(&Vec::from_iter(text.encode_utf16().flat_map(bytes))).map_err(unwritable);
        }
        match self.encoding.encode(text) {
            (bytes, _, false) => self.output.write_all(&bytes).map_err(unwritable),
            _ => Err(bad(format!("{} lacks a letter of a category; save the file as UTF-8", self.encoding.name()))),
        }
    }
}

pub(super) fn as_text(bytes: &[u8], number: usize) -> Result<&str> {
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| at_row(number, "it is not text; save the file as CSV in UTF-8, or as XLSX"))
}
