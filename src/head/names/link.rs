//! A concept's link to a category, and its stored form.

/// How many categories a concept is linked to.
pub const LINKS: usize = 8;
/// Levels below this are stored as zero, which compresses well. They stand for shares of less than 0.002%.
const LEAST_LEVEL: u32 = 16;

/// That some of a concept's products belong in a category.
#[derive(Clone, Copy, Debug, Default)]
pub struct Link {
    /// Its row among the selectable categories.
    pub category: usize,
    /// From 0 to 1.
    pub share: f32,
}

impl Link {
    /// The category is in the upper 24 bits. The lower 8 hold the fourth root of the share, from 0 to 255.
    pub fn pack(self) -> u32 {
        let level = (self.share.sqrt().sqrt() * 255.0).round() as u32;
        if level < LEAST_LEVEL { 0 } else { (self.category as u32) << 8 | level }
    }

    /// Undoes [`Self::pack`].
    pub fn unpack(packed: u32) -> Self {
        Self { category: (packed >> 8) as usize, share: ((packed & 0xff) as f32 / 255.0).powi(4) }
    }
}
