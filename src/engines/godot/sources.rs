//! Reading a project's scripts, scenes, resources and settings.

use super::binary;
use super::resource::ResourceFile;
use super::script::Script;
use super::setters::Setters;
use super::settings::SETTINGS;
use super::tree::Sources;
use crate::engines::file_edit::read_large_bytes;
use crate::text::{FileError, decode_text, has_ending, read_bytes, read_text};
use std::path::{Path, PathBuf};

/// A larger binary resource is art, such as a mesh.
const MAX_BINARY_RESOURCE_BYTES: u64 = 64 << 10;

fn read_settings(folder: &Path) -> Result<ResourceFile, FileError> {
    let file = folder.join("project.godot");
    let settings = ResourceFile::parse(read_text(&file)?.0);
    let version = settings.setting("", "config_version").and_then(|number| number.parse::<u32>().ok());
    if version.is_some_and(|number| number < 5) {
        let cause = "this is a Godot 3 project, and only Godot 4 is replayed. Convert it in Godot 4, or tune it live \
                     with the feelbench.gd of Feelbench 0.1.0";
        return Err(FileError::new(file.display(), cause));
    }
    Ok(settings)
}

/// Reads a project's files. For each that cannot be read, a message is added to `unread`.
pub(super) fn read_sources(
    folder: &Path,
    files: &[PathBuf],
    unread: &mut Vec<String>,
) -> Result<Sources, FileError> {
    let mut sources = Sources::default();
    let settings = read_settings(folder)?;
    let own_overrides = settings.setting("application", "config/project_settings_override");
    let own_overrides =
        own_overrides.and_then(|path| path.strip_prefix("res://")).map(|path| folder.join(path));
    for file in files.iter().chain(own_overrides.iter().filter(|file| file.is_file())) {
        let path = file.strip_prefix(folder).unwrap_or(file).to_string_lossy().replace('\\', "/");
        let path = format!("res://{path}");
        if has_ending(file, &["scn", "res"]) {
            sources.add_binary(path, file, unread);
        } else if !has_ending(file, &["cs"]) {
            match decode_text(file, &read_large_bytes(file)?) {
                Ok((text, _)) if has_ending(file, &["gd"]) => sources.add_script(path, file, text),
                Ok((text, _)) => sources.add_resource(path, text),
                Err(error) => unread.push(error.into()),
            }
        }
    }
    sources.resources.insert(SETTINGS.into(), settings);
    sources.setters = Setters::of(&sources);
    Ok(sources)
}

impl Sources {
    fn add_script(&mut self, path: String, file: &Path, text: String) {
        let script = Script::parse(text);
        if let Ok((uid, _)) = read_text(&file.with_extension("gd.uid")) {
            self.paths_by_uid.insert(uid.trim().into(), path.clone());
        }
        if let Some(class) = &script.class_name {
            self.paths_by_class.insert(class.clone(), path.clone());
        }
        self.counted.extend(script.counted.iter().cloned());
        self.scripts.insert(path, script);
    }

    fn add_resource(&mut self, path: String, text: String) {
        let resource = ResourceFile::parse(text);
        if let Some(uid) = resource.uid() {
            self.paths_by_uid.insert(uid.into(), path.clone());
        }
        self.resources.insert(path, resource);
    }

    fn add_binary(&mut self, path: String, file: &Path, unread: &mut Vec<String>) {
        let is_scene = path.ends_with(".scn");
        let most_bytes = if is_scene { binary::MAX_BYTES as u64 } else { MAX_BINARY_RESOURCE_BYTES };
        match read_bytes(file, most_bytes).ok().and_then(|bytes| binary::as_text(&bytes)) {
            Some(text) => {
                self.binaries.insert(path.clone());
                self.add_resource(path, text);
            }
            None if is_scene => unread.push(format!(
                "{}: this binary scene cannot be read, so its values are not seen. In Godot, save it as a .tscn",
                file.display()
            )),
            None => {}
        }
    }
}

/// The paths of the user's own scenes, which are those outside `addons`.
pub(super) fn own_scenes(sources: &Sources) -> impl Iterator<Item = &String> {
    let is_scene = |path: &str| path.ends_with(".tscn") || path.ends_with(".scn");
    sources.resources.keys().filter(move |path| is_scene(path) && !path.starts_with("res://addons/"))
}
