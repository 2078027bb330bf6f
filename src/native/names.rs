//! Makes the parts of a model that come from reading texts: the concepts, and a taxonomy's names.

use std::cell::OnceCell;

use burn::tensor::read_sync;
use rayon::prelude::*;

use super::files::Shards;
use super::vectors::VectorCache;
use super::{Cache, Model};
use crate::digest::digest;
use crate::encoders::{Encoder, TextEncoder, Vector};
use crate::head::names::{Concepts, PhotoNames, RECIPE, Reading, TitleNames, Words, texts};
use crate::language::{Scripts, scripts_of};
use crate::format::{Part, Weights};
use crate::{Result, Task, Taxonomy};

/// Categories read between reports of progress.
const AT_ONCE: usize = 64;

pub(super) struct NameMaker<'a> {
    pub model: &'a Model,
    pub cache: &'a Cache,
}

impl NameMaker<'_> {
    /// From the cache, if it has been made before.
    pub fn part(&self, part: Part) -> Result<Shards> {
        let (small, large, taxonomy) = (Encoder::SmallText, Encoder::LargeText, self.model.taxonomy());
        let own = |encoders: &[Encoder], make: &dyn Fn(&[&Reading]) -> Result<Weights>| {
            self.remember(part, encoders, &taxonomy.to_json(), || {
                let readings = encoders.iter().map(|&encoder| self.reading(encoder)).collect::<Result<Vec<_>>>()?;
                make(&Vec::from_iter(&readings))
            })
        };
        let for_titles = |readings: &[&Reading]| TitleNames::build(taxonomy, readings);
        match part {
            Part::Words => self.remember(part, &[], &taxonomy.to_json(), || Ok(Words::build(taxonomy))),
            Part::ConceptWords => self.remember(part, &[], "", || Ok(Words::build(&Taxonomy::built_in()))),
            Part::SmallTextConcepts | Part::SmallTextLabels => self.concepts(small, part),
            Part::LargeTextConcepts | Part::LargeTextLabels => self.concepts(large, part),
            Part::SmallTextNames if self.model.uses_large_text && TitleNames::gains_from_large_text(taxonomy) => {
                own(&[small, large], &for_titles)
            }
            Part::SmallTextNames => own(&[small], &for_titles),
            Part::LargeTextNames => own(&[large], &for_titles),
            _ => own(&[large], &|readings| PhotoNames::build(readings[0])),
        }
    }

    fn concepts(&self, encoder: Encoder, part: Part) -> Result<Shards> {
        self.remember(part, &[encoder], "", || {
            let pool = Taxonomy::built_in();
            let vectors = self.read(encoder, &pool, Task::ReadConcepts, |vectors| vectors)?;
            let [concepts, labels] = Concepts::build(encoder, &pool, &vectors);
            if part == Part::labels(encoder) {
                return Ok(labels);
            }
            self.remember(Part::labels(encoder), &[encoder], "", || Ok(labels)).map(|_| concepts)
        })
    }

    fn reading(&self, encoder: Encoder) -> Result<Reading> {
        self.part(Part::concepts(encoder))?;
        let names = self.read(encoder, self.model.taxonomy(), Task::ReadNames, |vectors| texts::combine(&vectors))?;
        Reading::new(encoder, names, &mut |part| self.part(part)?.unpack())
    }

    /// What `finish` makes of the vectors of each selectable category's texts. Each text's vector is kept, so a new
    /// version of a tree costs only its new names.
    fn read<T>(
        &self,
        encoder: Encoder,
        taxonomy: &Taxonomy,
        task: Task,
        finish: fn(Vec<Vector>) -> T,
    ) -> Result<Vec<T>> {
        let texts: Vec<_> = taxonomy.selectable().into_iter().map(|at| texts::of(encoder, taxonomy, at)).collect();
        let scripts = scripts_of(texts.iter().flatten(), usize::MAX);
        let file = format!("names-{}", self.model.fingerprint(encoder, &scripts)?);
        let kept = VectorCache::open(&self.cache.folder, &file, encoder.width());
        let (loaded, load) = (OnceCell::new(), || self.model.text_encoder_for(encoder, &scripts));
        let mut results = Vec::with_capacity(texts.len());
        for batch in texts.chunks(AT_ONCE) {
            let all = batch.concat();
            let known: Vec<_> = all.iter().map(|text| kept.get(&digest(text.as_bytes()))).collect();
            let unread: Vec<_> = all.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|it| it.0).collect();
            let mut fresh = Vec::new();
            if !unread.is_empty() {
                let reader: &TextEncoder = loaded.get_or_init(load).as_ref().map_err(Clone::clone)?;
                let shares = unread.par_chunks(unread.len().div_ceil(rayon::current_num_threads()));
                fresh = shares.map(|texts| read_sync(reader.encode(texts))).collect::<Result<Vec<_>>>()?.concat();
                unread.iter().zip(&fresh).for_each(|(text, vector)| kept.put(&digest(text.as_bytes()), vector));
            }
            let mut fresh = fresh.into_iter();
            let mut vectors = known.into_iter().filter_map(|vector| vector.or_else(|| fresh.next()));
            results.extend(batch.iter().map(|texts| finish(vectors.by_ref().take(texts.len()).collect())));
            if loaded.get().is_some() {
                self.cache.report(task, results.len() as u64, texts.len() as u64);
            }
        }
        Ok(results)
    }

    fn remember(
        &self,
        part: Part,
        encoders: &[Encoder],
        tree: &str,
        make: impl FnOnce() -> Result<Weights>,
    ) -> Result<Shards> {
        let encoders = encoders.iter().map(|&encoder| self.model.fingerprint(encoder, &Scripts::new()));
        self.cache.remember(&format!("{part:?} {} {} {tree}", recipe(), encoders.collect::<Result<String>>()?), make)
    }
}

/// Changes whenever the same names and encoders would give other parts.
pub(super) fn recipe() -> String {
    format!("{RECIPE} {}", Taxonomy::built_in_hash())
}
