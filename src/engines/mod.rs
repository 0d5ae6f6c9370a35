//! Values in and out of other engines.
//!
//! Each engine's folder reads its files into `Findings` and writes `Exported` values. `import` and
//! `export` choose among the engines, which never call back into them.

pub(crate) mod export;
mod exported;
mod file_edit;
mod findings;
pub(crate) mod godot;
pub(crate) mod import;
mod imported;
mod literal;
mod reimport;
#[cfg(test)]
mod tests;
mod transaction;
mod unity;
pub(crate) mod unreal;
pub(crate) mod write_back;

pub(crate) use exported::Exported;
pub(crate) use file_edit::{DiffLine, FileEdit};
pub(crate) use imported::Imported;
pub(crate) use literal::{as_declared, is_plain_name, is_plain_text};
pub(crate) use transaction::recover;
pub(crate) use write_back::{PlannedFile, WriteBack};
