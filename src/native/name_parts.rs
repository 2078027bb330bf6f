//! Reads texts for the parts that come from them, and keeps those in the cache: the concepts, and a taxonomy's names.

use std::cell::OnceCell;

use super::files::Shards;
use super::memo::Memo;
use super::reader::text_vectors;
use super::{Cache, Model};
use crate::build::names::{RECIPE, concept_parts, texts, word_part};
use crate::encoders::{Encoder, Vector};
use crate::engine::NameMaker;
use crate::format::{Part, Weights, unusable};
use crate::script::{Scripts, scripts_of};
use crate::{Result, Task, Taxonomy};

/// Categories read between reports of progress.
const AT_ONCE: usize = 64;

pub(super) struct NameParts<'a> {
    model: &'a Model,
    cache: &'a Cache,
    maker: NameMaker,
}

impl<'a> NameParts<'a> {
    pub fn new(model: &'a Model, cache: &'a Cache) -> Self {
        Self { model, cache, maker: NameMaker::new(model.taxonomy.clone(), model.blueprint.parameters.clone()) }
    }

    /// Changes whenever the same encoders would give other parts.
    pub fn key(&self) -> String {
        format!("{} {}", Taxonomy::built_in_hash(), self.maker.key())
    }

    /// From the cache, if it has been made before.
    pub fn part(&self, part: Part) -> Result<Shards> {
        let Some(readers) = self.maker.readers(part, self.model.uses_large_text) else { return self.shared_part(part) };
        self.remember(part, &readers, &self.key(), || {
            let mut maker = self.maker.clone();
            for &encoder in &readers {
                // First, so that the one-off wait for the concepts is told apart from that for the names.
                self.shared_part(encoder.text().concepts)?;
                let rows =
                    self.read(encoder, &maker.texts(encoder), Task::ReadNames, |vectors| maker.combine(&vectors))?;
                maker.add(encoder, rows.into_iter().enumerate())?;
            }
            maker.make(part, &readers, &mut |part| self.shared_part(part)?.unpack())
        })
    }

    /// A part about the concepts, which is the same for every taxonomy.
    fn shared_part(&self, part: Part) -> Result<Shards> {
        let (build, pool) = (&self.model.blueprint.parameters.build, Taxonomy::built_in);
        let key = format!("{RECIPE} {} {:?} {}", Taxonomy::built_in_hash(), build.words, build.concept_shrinkage);
        if part == Part::ConceptWords {
            return self.remember(part, &[], &key, || Ok(word_part(&pool(), &build.words)));
        }
        let has_part =
            |it: &Encoder| it.traits().text.as_ref().is_some_and(|text| [text.concepts, text.labels].contains(&part));
        let encoder = Encoder::ALL.into_iter().find(has_part).ok_or_else(|| unusable(&format!("{part:?}")))?;
        self.remember(part, &[encoder], &key, || {
            let vectors = self.read(encoder, &texts::of(encoder, &pool()), Task::ReadConcepts, |vectors| vectors)?;
            let [concepts, labels] = concept_parts(encoder, &pool(), &vectors, build.concept_shrinkage);
            if part == encoder.text().labels {
                return Ok(labels);
            }
            self.remember(encoder.text().labels, &[encoder], &key, || Ok(labels)).map(|_| concepts)
        })
    }

    /// What `finish` makes of the vectors of each group of texts. Each text's vector is kept, so a new version of a
    /// tree costs only its new names.
    fn read<T>(
        &self,
        encoder: Encoder,
        groups: &[Vec<String>],
        task: Task,
        finish: impl Fn(Vec<Vector>) -> T,
    ) -> Result<Vec<T>> {
        let scripts = scripts_of(groups.iter().flatten(), usize::MAX);
        let memo = Memo::of_vectors(&self.cache.folder, &self.model.fingerprint(encoder, &scripts)?);
        let loaded = OnceCell::new();
        let load = || loaded.get_or_init(|| self.model.text_encoder(encoder, &scripts)).as_ref().map_err(Clone::clone);
        let mut results = Vec::with_capacity(groups.len());
        for batch in groups.chunks(AT_ONCE) {
            let mut vectors = text_vectors(&batch.concat(), Some(&memo), load)?.into_iter();
            results.extend(batch.iter().map(|texts| finish(vectors.by_ref().take(texts.len()).collect())));
            if loaded.get().is_some() {
                self.cache.report(task, results.len() as u64, groups.len() as u64);
            }
        }
        Ok(results)
    }

    fn remember(
        &self,
        part: Part,
        encoders: &[Encoder],
        key: &str,
        make: impl FnOnce() -> Result<Weights>,
    ) -> Result<Shards> {
        let encoders = encoders.iter().map(|&encoder| self.model.fingerprint(encoder, &Scripts::new()));
        self.cache.remember(&format!("{part:?} {} {key}", encoders.collect::<Result<String>>()?), make)
    }
}
