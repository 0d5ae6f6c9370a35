//! Which sections Unreal reads from which ini file, and which of them wins.

use std::path::Path;

/// What Unreal reads an ini file as, going by its name.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum IniKind {
    Engine,
    ConsoleVariables,
    DeviceProfiles,
    Scalability,
    /// A file of class settings alone, by its lower-case category, such as `game`.
    Settings(String),
    /// Unreal reads no file of this name. It may be a copy of any, so every section is trusted.
    Unknown,
}

/// What stands before the category in a file's name: a layer or a platform.
const LAYERS: [&str; 9] = ["default", "base", "user", "windows", "linux", "mac", "android", "ios", ""];
const SETTINGS_CATEGORIES: [&str; 4] = ["game", "input", "editor", "gameusersettings"];

impl IniKind {
    pub fn of(path: impl AsRef<Path>) -> Self {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        let category = LAYERS.iter().find_map(|layer| stem.strip_prefix(layer)).unwrap_or(stem);
        match category {
            "consolevariables" if stem == category => Self::ConsoleVariables,
            _ if category.ends_with("engine") => Self::Engine,
            _ if category.ends_with("deviceprofiles") => Self::DeviceProfiles,
            _ if category.ends_with("scalability") => Self::Scalability,
            _ if SETTINGS_CATEGORIES.contains(&category)
                || stem.starts_with("default") && !category.is_empty() =>
            {
                Self::Settings(category.into())
            }
            _ => Self::Unknown,
        }
    }

    /// The section for a CVar that has no line yet, if this kind of file has one.
    pub fn cvar_section(&self) -> Option<&'static str> {
        match self {
            Self::Engine | Self::Unknown => Some("ConsoleVariables"),
            Self::ConsoleVariables => Some("Startup"),
            Self::DeviceProfiles | Self::Scalability | Self::Settings(_) => None,
        }
    }

    /// Says why Unreal does not read this section from this kind of file, if it does not.
    pub fn check(&self, section: &str) -> Result<(), String> {
        use SectionKind::*;
        let (home, its_files) = match SectionKind::of(section) {
            Headless => return Err("Unreal ignores lines above any section".into()),
            _ if *self == Self::Unknown => return Ok(()),
            ProjectSettings | SystemSettings | ConsoleVariables => (Self::Engine, "an Engine.ini"),
            Startup | PlatformStartup => (Self::ConsoleVariables, "ConsoleVariables.ini"),
            DeviceProfile => (Self::DeviceProfiles, "a DeviceProfiles.ini"),
            ScalabilityGroup => (Self::Scalability, "a Scalability.ini"),
            Class if *self == Self::ConsoleVariables => {
                return Err("Unreal reads only [Startup] from ConsoleVariables.ini".into());
            }
            Class => return Ok(()),
        };
        let section = crate::text::excerpt(section);
        (*self == home).then_some(()).ok_or_else(|| format!("Unreal reads [{section}] only from {its_files}"))
    }
}

/// What a section is for. Of two that set one CVar, the later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SectionKind {
    /// A class's config properties, or other settings that are no CVars.
    Class,
    ScalabilityGroup,
    DeviceProfile,
    /// The lines above any section.
    Headless,
    ProjectSettings,
    SystemSettings,
    ConsoleVariables,
    Startup,
    PlatformStartup,
}

impl SectionKind {
    pub fn of(section: &str) -> Self {
        const BACKED_BY_CVARS: [&str; 5] =
            ["renderer", "rendereroverride", "streaming", "garbagecollection", "network"];
        let name = section.to_lowercase();
        let settings = name.strip_prefix("/script/engine.").and_then(|rest| rest.strip_suffix("settings"));
        match &*name {
            "" => Self::Headless,
            "systemsettings" => Self::SystemSettings,
            "consolevariables" => Self::ConsoleVariables,
            "startup" => Self::Startup,
            _ if name.starts_with("startup_") => Self::PlatformStartup,
            _ if settings.is_some_and(|own| BACKED_BY_CVARS.contains(&own)) => Self::ProjectSettings,
            _ if name.ends_with(" deviceprofile") => Self::DeviceProfile,
            _ if name.contains('@') => Self::ScalabilityGroup,
            _ => Self::Class,
        }
    }

    /// Whether its lines are CVars that need no choosing.
    pub fn holds_cvars(self) -> bool {
        self >= Self::Headless
    }
}

/// Why a line for a CVar that is declared `ECVF_Cheat` does nothing.
pub(super) const CHEAT_RULE: &str =
    "it is declared ECVF_Cheat, and Unreal sets such a CVar only from [Startup] in ConsoleVariables.ini";

/// What the user should know before trusting a line in this file.
pub(super) fn caveat(path: &Path) -> Option<String> {
    let in_engine = || crate::text::folder_of(path).is_some_and(|folder| folder.ends_with("Engine/Config"));
    let caveat = match IniKind::of(path) {
        IniKind::Unknown => {
            "Unreal reads no file of this name; its CVars take effect once they are in Config/DefaultEngine.ini"
        }
        IniKind::ConsoleVariables if in_engine() => "shipping builds skip this file",
        IniKind::ConsoleVariables => {
            "Unreal looks for this file in the engine's own Engine/Config folder, and shipping builds skip it"
        }
        _ => return None,
    };
    Some(format!("{}: {caveat}", path.display()))
}
