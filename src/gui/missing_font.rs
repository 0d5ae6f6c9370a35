//! Telling which font to install, where some text has letters that no font here has.

use crate::job::lock;
use eframe::egui::{self, FallbackRequest, FontInsert, FontProvider};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use unicode_script::{Script, UnicodeScript};

/// Is asked for a letter after every real source of fonts, and only takes note.
#[derive(Default)]
pub(super) struct MissingFonts {
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    told: BTreeSet<String>,
    untold: Vec<String>,
}

/// What to tell of a letter that cannot be drawn.
fn advice(letter: char) -> String {
    let (writing, font, package) = match letter.script() {
        Script::Hangul | Script::Han | Script::Hiragana | Script::Katakana | Script::Bopomofo => {
            ("Chinese, Japanese or Korean", "Noto Sans CJK".to_owned(), "fonts-noto-cjk")
        }
        Script::Common | Script::Inherited | Script::Unknown => {
            ("some symbols", "Noto Sans Symbols 2 and Noto Emoji".to_owned(), "fonts-noto-core")
        }
        script => (
            script.full_name(),
            format!("Noto Sans {}", script.full_name().replace('_', " ")),
            "fonts-noto-core",
        ),
    };
    let source = if cfg!(target_os = "linux") { format!(" (the package {package})") } else { String::new() };
    format!(
        "No font here has {writing}, so some text shows as boxes. Install {font}{source}, and start Feelbench again"
    )
}

impl FontProvider for MissingFonts {
    fn font_for(&self, request: &FallbackRequest) -> Option<FontInsert> {
        let advice = advice(request.cluster.chars().next()?);
        let mut state = lock(&self.state);
        if state.told.insert(advice.clone()) {
            state.untold.push(advice);
        }
        None
    }
}

impl MissingFonts {
    pub fn watch(ctx: &egui::Context) -> Arc<Self> {
        let watcher = Arc::new(Self::default());
        ctx.add_font_provider(watcher.clone());
        watcher
    }

    /// The advice for the kinds of writing that have just been found to have no font. Each is given once.
    pub fn take_advice(&self) -> Option<String> {
        Some(std::mem::take(&mut lock(&self.state).untold).join(". ")).filter(|text| !text.is_empty())
    }
}
