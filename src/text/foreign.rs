//! The one sentence for a file of a kind that is not read.

use super::{FileError, has_ending};
use std::path::Path;

const WHAT_IS_READ: &str = "Feelbench opens its own presets, scenes, schemas and recordings, play logs, glTF levels and Godot projects' folders, and \
    imports Unreal projects, ini files, C++ and DumpCVars output, Godot ConfigFiles and Unity JSON";

/// What files seem to be, by their endings.
const KINDS: &[(&[&str], &str)] = &[
    (&["gd"], "a GDScript file"),
    (&["tscn", "tres", "scn", "res"], "a Godot scene or resource"),
    (&["asset", "prefab", "unity", "meta"], "a Unity asset"),
    (&["uasset", "umap"], "an Unreal asset"),
    (&["cs"], "C# source"),
    (
        &["c", "rs", "py", "js", "ts", "lua", "java", "go", "sh", "bat", "ps1", "as", "gml", "glsl", "hlsl"],
        "source code",
    ),
    (&["yaml", "yml"], "YAML"),
    (&["toml"], "TOML"),
    (&["xml", "html"], "XML"),
    (&["md"], "a Markdown page"),
    (&["fbx", "obj", "blend", "usd", "usdz", "dae"], "a model that is not glTF"),
    (&["png", "jpg", "jpeg", "gif"], "a picture"),
    (&["zip", "pak", "pck", "7z", "gz"], "an archive"),
];

/// The error for a file that seems to be `kind`, such as "a Unity asset".
pub(crate) fn not_read(path: &Path, kind: &str) -> FileError {
    FileError::new(path.display(), format!("this seems to be {kind}, which is not read; {WHAT_IS_READ}"))
}

/// Fails if the file's ending tells of a kind that is not read.
pub(crate) fn refuse_foreign(path: &Path) -> Result<(), FileError> {
    let kind = KINDS.iter().find(|(endings, _)| has_ending(path, endings));
    kind.map_or(Ok(()), |(_, kind)| Err(not_read(path, kind)))
}
