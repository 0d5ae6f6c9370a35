use super::entries::{check_shape, names_in, read_entries};
use super::{About, Preset, UnrealNotes, schema};
use crate::cvar::{Origin, Registry, Values};
use crate::text::{FileError, Source, Step};
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

const MAX_LAYERS: usize = 32;

#[derive(serde::Deserialize)]
#[serde(rename = "Preset", deny_unknown_fields)]
struct Header {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(default)]
    name: String,
    #[serde(default)]
    description: String,
    #[serde(default)]
    loadout: String,
    scene: Option<String>,
    extends: Option<String>,
    schema: Option<String>,
    #[serde(default)]
    engine_names: schema::EngineNames,
    #[serde(rename = "values")]
    _values: Option<IgnoredAny>,
}

impl Preset {
    /// Reads `source` and the chain of files that it extends.
    pub(crate) fn from_source(source: Source, built_in: &Arc<Registry>) -> Result<Self, FileError> {
        let mut registry = built_in.clone();
        let mut schemas = Vec::new();
        let mut unreal = UnrealNotes::default();
        let mut chain = Vec::new();
        let mut next = Some(source);
        while let Some(source) = next.take() {
            source.expect_any_version("Preset")?;
            // The entries have the more helpful errors, so their shape is checked first.
            check_shape(&source)?;
            let header: Header = source.deserialize()?;
            if let Some(relative) = &header.schema {
                let schema = follow(&source, "schema", relative)?;
                if !schemas.contains(&identity(&schema)) {
                    unreal
                        .add_farther(schema::declare_schema(&schema, Arc::make_mut(&mut registry))?, &schema);
                    schemas.push(identity(&schema));
                }
            }
            let parent = header.extends.as_ref();
            next = parent.map(|p| follow(&source, "extends", p)).transpose()?;
            chain.push((source, header));
            if let Some(parent) = &next {
                refuse_cycle(&chain, parent)?;
            }
        }

        for (source, header) in chain.iter().rev().filter(|(_, header)| !header.engine_names.is_empty()) {
            schema::rename(source, &header.engine_names, Arc::make_mut(&mut registry))?;
        }
        let extended = chain.iter().skip(1).map(|(source, _)| identity(source));
        let linked = extended.chain(schemas.clone()).flatten().collect();
        let (source, header) = chain.remove(0);
        let mut preset = Self {
            about: About { name: header.name, description: header.description, loadout: header.loadout },
            scene: header.scene,
            source: Arc::new(source),
            inherited: Arc::new(Values::defaults(Arc::default())),
            own: Default::default(),
            linked,
            parents: chain.into_iter().rev().map(|(source, _)| Arc::new(source)).collect(),
            unsaved_cvars: Default::default(),
            bases: BTreeMap::new(),
            schemas: schemas.into_iter().flatten().collect(),
            unreal: Arc::new(unreal),
            warnings: Vec::new(),
        };
        preset.layer_over(registry).map(|()| preset)
    }

    /// What its schemas say of an Unreal project now. They may have been written to since it was read.
    pub(crate) fn current_unreal_notes(&self) -> Result<UnrealNotes, FileError> {
        let mut notes = UnrealNotes::default();
        for path in &self.schemas {
            let schema = Source::read(path)?;
            notes.add_farther(schema::unreal_notes(&schema)?, &schema);
        }
        Ok(notes)
    }

    /// The project that it was imported from, if its schemas say so and that is still there.
    pub(crate) fn imported_project(&self) -> Result<Option<std::path::PathBuf>, FileError> {
        for path in &self.schemas {
            if let Some(folder) = schema::project(&Source::read(path)?)? {
                return Ok(dunce::canonicalize(&folder).ok());
            }
        }
        Ok(None)
    }

    /// Reads the values of every layer from the texts in hand. Nothing changes if one is at fault.
    pub(super) fn layer_over(&mut self, registry: Arc<Registry>) -> Result<(), FileError> {
        let read = |source| read_entries(source, &registry, &*names_in(source, &registry));
        let mut inherited = Values::defaults(registry.clone());
        let mut warnings = Vec::new();
        for parent in &self.parents {
            let entries = read(parent)?;
            warnings.extend(entries.warnings);
            inherited.layer(&Origin::Preset(parent.label.as_str().into()), entries.known);
        }
        let entries = read(&self.source)?;
        warnings.extend(entries.warnings);
        warnings.extend(registry.shadow_warnings().map(|cause| FileError::new(&self.source.label, cause)));
        self.inherited = Arc::new(inherited);
        self.own = entries.known;
        self.warnings = warnings;
        Ok(())
    }
}

fn follow(source: &Source, field: &str, relative: &str) -> Result<Source, FileError> {
    let blame = |cause: String| source.error_in(&[Step::Field(field)], cause);
    let path = source
        .locate(relative)
        .ok_or_else(|| blame(format!("`{field}` needs the preset to be read from a file")))?;
    Source::read(&path).map_err(|error| match error.line() {
        Some(_) => error,
        None => blame(error.to_string()),
    })
}

fn identity(source: &Source) -> Option<PathBuf> {
    dunce::canonicalize(source.path.as_ref()?).ok()
}

fn refuse_cycle(chain: &[(Source, Header)], parent: &Source) -> Result<(), FileError> {
    let repeats = |(source, _): &(Source, Header)| identity(source) == identity(parent);
    let cause = if let Some(first) = chain.iter().position(repeats) {
        let files: Vec<_> = chain[first..].iter().map(|(s, _)| &*s.label).collect();
        format!("`extends` forms a cycle: {} -> {}", files.join(" -> "), files[0])
    } else if chain.len() >= MAX_LAYERS {
        format!("`extends` goes deeper than the limit of {MAX_LAYERS} presets")
    } else {
        return Ok(());
    };
    let child = chain.last().map_or(parent, |(source, _)| source);
    Err(child.error_in(&[Step::Field("extends")], cause))
}
