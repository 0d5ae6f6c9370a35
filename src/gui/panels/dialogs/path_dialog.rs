//! Asking for a path: in the system's dialog where there is one, and always in a text field.

use super::buttons;
use super::folder_list::{FolderList, split};
use crate::editor::{Answer, PathPurpose, Place, Subject, Workspace};
use crate::gui::{theme, widgets};
use crate::job::{Job, Waker};
use crate::record::file::EXTENSION;
use eframe::egui::{Context, Id, Key, Modifiers, RichText, TextEdit, Ui};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

const ID: &str = "path";
/// With no portal the system's dialog answers as if it were cancelled, but sooner than a person can.
const HUMAN_DELAY: Duration = Duration::from_millis(900);

pub(super) struct PathDialog {
    pub purpose: PathPurpose,
    text: String,
    /// The folder that the field began with.
    folder: String,
    is_typed_in: bool,
    list: FolderList,
    /// The name that was suggested, which does not narrow the list.
    suggested: String,
    /// The system dialog's answer, and how long that took.
    picked: Option<Job<(Option<PathBuf>, Duration)>>,
}

fn title(purpose: PathPurpose) -> (String, &'static str) {
    match purpose {
        PathPurpose::Open => ("Open a preset, a scene, a level, a recording or a log".into(), "Open"),
        PathPurpose::OpenProject => ("Open a project's folder".into(), "Open"),
        PathPurpose::OpenLog => ("Open a play log: a CSV or text file".into(), "Open"),
        PathPurpose::Program(program) => {
            (format!("Where is {}? Choose its program", program.title), "Use it")
        }
        PathPurpose::Import => ("Import an ini file, DumpCVars output or C++".into(), "Import"),
        PathPurpose::ImportFolder => ("Import an Unreal project's folder".into(), "Import"),
        PathPurpose::ExportInto => ("Write the values into a project or an ini file".into(), "Show changes"),
        PathPurpose::Variant => ("Compare with a preset, a recording or a log".into(), "Compare"),
        PathPurpose::Save(subject) => (format!("Save the {} as", subject.noun()), "Save file"),
    }
}

/// A folder, and a file name where one is to be made.
fn suggestion(purpose: PathPurpose, workspace: &Workspace) -> (PathBuf, String) {
    let (current_file, name) = match purpose {
        PathPurpose::Open
        | PathPurpose::OpenProject
        | PathPurpose::OpenLog
        | PathPurpose::Program(_)
        | PathPurpose::Variant
        | PathPurpose::Import
        | PathPurpose::ImportFolder => (None, String::new()),
        PathPurpose::ExportInto => {
            let ini = workspace.files.write_back_target(&workspace.document);
            (ini.map(PathBuf::from), ini.map(|path| Place::file(path).title()).unwrap_or_default())
        }
        PathPurpose::Save(subject) => match (workspace.files.place_of(subject, &workspace.document), subject)
        {
            (place, Subject::Take) => {
                (None, format!("{}-take.scene.ron", place.title().split('.').next().unwrap_or_default()))
            }
            (_, Subject::Recording) => {
                let title = &workspace.playback.run().conditions.title;
                let stem = title
                    .rsplit(['/', '\\'])
                    .next()
                    .and_then(|name| name.split('.').next())
                    .unwrap_or_default();
                (None, format!("{}.{EXTENSION}", if stem.is_empty() { "run" } else { stem }))
            }
            (Place::Project(folder), _) => (None, format!("{}.scene.ron", Place::file(&folder).title())),
            (Place::Level(path), _) => {
                (Some(path.clone()), Place::file(&path.with_extension("scene.ron")).title())
            }
            (Place::BuiltIn(name), Subject::Export | Subject::Import) => (None, name),
            (Place::BuiltIn(name), Subject::Preset) => (None, format!("my-{name}.ron")),
            (Place::BuiltIn(name), _) => (None, format!("my-{name}.scene.ron")),
            (place, _) => (place.path().map(PathBuf::from), place.title()),
        },
    };
    let is_saving = matches!(purpose, PathPurpose::Save(_));
    let folder = current_file
        .as_ref()
        .or(workspace.files.recent.first())
        // What is saved of a project belongs inside it.
        .and_then(|path| if is_saving && path.is_dir() { Some(path.as_path()) } else { path.parent() })
        .map(PathBuf::from);
    (folder.or_else(|| std::env::current_dir().ok()).unwrap_or_default(), name)
}

impl PathDialog {
    pub fn new(purpose: PathPurpose, workspace: &Workspace, ctx: &Context, asks_system: bool) -> Self {
        let (folder, name) = suggestion(purpose, workspace);
        let text = folder.join(&name).to_string_lossy().into_owned();
        widgets::focus_text(
            ctx,
            Id::unique(ID),
            &text,
            text.chars().count().saturating_sub(name.chars().count()),
        );
        let picked = asks_system.then(|| {
            let dialog = rfd::AsyncFileDialog::new().set_title(title(purpose).0).set_directory(&folder);
            match purpose {
                PathPurpose::Save(_) => wait_for(dialog.set_file_name(&name).save_file(), ctx),
                PathPurpose::ImportFolder | PathPurpose::OpenProject => wait_for(dialog.pick_folder(), ctx),
                _ => wait_for(dialog.pick_file(), ctx),
            }
        });
        Self {
            purpose,
            text,
            folder: folder.join("").to_string_lossy().into_owned(),
            is_typed_in: false,
            list: FolderList::default(),
            suggested: name,
            picked,
        }
    }

    pub fn system_answer(&mut self) -> Option<Answer> {
        let picked = self.picked.as_mut()?.result(Duration::ZERO)?;
        self.picked = None;
        // If the system's dialog fails, the field is still there to type in.
        let (path, took) = picked.ok()?;
        path.map(Answer::Path).or((took > HUMAN_DELAY && !self.is_typed_in).then_some(Answer::Cancel))
    }

    /// Puts a name of the listed folder after that folder.
    fn end_with(&mut self, name: &str, ctx: &Context) {
        let folder = expand(split(&self.text).0, &self.folder);
        let path = folder
            .parent()
            .filter(|_| name.trim_end_matches(std::path::is_separator) == "..")
            .map_or_else(|| folder.join(name), |above| above.join(""));
        self.text = path.to_string_lossy().into_owned();
        self.is_typed_in = true;
        widgets::focus_text(ctx, Id::unique(ID), &self.text, usize::MAX);
    }

    pub fn show(&mut self, ui: &mut Ui, error: Option<&str>) -> Option<Answer> {
        let (title, verb) = title(self.purpose);
        ui.label(RichText::new(title).heading().strong());
        ui.label(if self.picked.is_some() {
            "Choose in the system's dialog, or type a path. Tab completes it."
        } else {
            "Type a path, or click one. Tab completes it."
        });
        self.list.read(&expand(split(&self.text).0, &self.folder));
        // Where there is nothing to complete, Tab goes on to the buttons.
        let completed = self
            .list
            .complete(split(&self.text).1)
            .filter(|_| ui.memory(|memory| memory.has_focus(Id::unique(ID))));
        let completes = completed.is_some();
        if let Some(name) =
            completed.filter(|_| ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Tab)))
        {
            self.end_with(&name, ui.ctx());
        }
        let field = TextEdit::singleline(&mut self.text).id(Id::unique(ID)).lock_focus(completes);
        let field = ui.add(field.margin(5).desired_width(f32::INFINITY)).accessible_name("Path");
        self.is_typed_in |= field.changed();
        if field.changed() {
            ui.ctx().request_repaint();
        }
        let start = Some(split(&self.text).1).filter(|start| *start != self.suggested).unwrap_or_default();
        if let Some(name) = self.list.show(ui, start) {
            self.end_with(&name, ui.ctx());
        }
        if let Some(error) = error {
            ui.colored_label(theme::of(ui).alarm, error);
        }
        let answer = Answer::Path(expand(&self.text, &self.folder));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        buttons(ui, vec![(verb, answer.clone())]).or(is_entered.then_some(answer))
    }
}

/// A path as it is typed or pasted: perhaps quoted, perhaps from the home folder, and perhaps whole
/// behind the folder that was offered.
fn expand(text: &str, offered: &str) -> PathBuf {
    let plain = |text: &str| {
        let text = text.trim().trim_matches('"');
        let from_home = text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        from_home.unwrap_or_else(|| text.into())
    };
    text.strip_prefix(offered).map(plain).filter(|path| path.has_root()).unwrap_or_else(|| plain(text))
}

/// Awaits the dialog on a thread of its own, so that the editor keeps drawing.
fn wait_for(
    dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
    ctx: &Context,
) -> Job<(Option<PathBuf>, Duration)> {
    let ctx = ctx.clone();
    let start = Instant::now();
    let mut job = Job::new("the file dialog", &(Arc::new(move || ctx.request_repaint()) as Waker));
    job.start(move |task| {
        task.send((pollster::block_on(dialog).map(|file| file.path().to_owned()), start.elapsed()));
        Ok(())
    });
    job
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_whole_path_pasted_behind_the_offered_folder_stands_alone() {
        for (typed, meant) in
            [("/a/b.ini", "/a/b.ini"), ("/a//c/b.ini", "/c/b.ini"), ("/a/\"/c/b.ini\"", "/c/b.ini")]
        {
            assert_eq!(super::expand(typed, "/a/"), std::path::Path::new(meant));
        }
    }
}
