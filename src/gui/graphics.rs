//! Finding a graphics backend that works, and what to tell a user whose machine has none.

use eframe::egui_wgpu::{WgpuConfiguration, WgpuSetupCreateNew};
use eframe::wgpu::{Backend, Backends};
use std::path::PathBuf;

/// The backends to try together, in order: all, so that wgpu picks the best card, and then each alone.
/// Those that `WGPU_BACKEND` names are the only ones.
fn attempts() -> Vec<Backends> {
    let allowed = Backends::from_env().unwrap_or(Backends::PRIMARY | Backends::GL);
    let built_in = eframe::wgpu::Instance::enabled_backend_features();
    let order = [Backend::Metal, Backend::Vulkan, Backend::Dx12, Backend::Gl].map(Backends::from);
    let alone =
        order.into_iter().filter(|backend| (allowed & built_in).contains(*backend) && *backend != allowed);
    [allowed].into_iter().chain(alone).collect()
}

/// Calls `start` with each backend in turn until one works. `start` returns why a backend failed as its error.
/// The first `postponed` attempts come last.
pub(super) fn with_any_backend<T>(
    postponed: usize,
    mut start: impl FnMut(WgpuConfiguration) -> Result<T, String>,
) -> Result<T, String> {
    let mut causes = Vec::new();
    let mut attempts = attempts();
    let postponed = postponed % attempts.len();
    attempts.rotate_left(postponed);
    for backends in attempts {
        let mut setup = WgpuSetupCreateNew::without_display_handle();
        setup.instance_descriptor.backends = backends;
        match start(WgpuConfiguration { wgpu_setup: setup.into(), ..Default::default() }) {
            Ok(started) => return Ok(started),
            Err(cause) => causes.push(cause),
        }
    }
    // The first attempt was of the best card, so its failure says most.
    Err(no_driver(causes.first().map_or("", String::as_str)))
}

/// How many attempts to put last, because a driver has ended the whole process in them.
///
/// Such a crash cannot be caught. So before each attempt the count is stored as if it had come.
pub(super) struct FatalAttempts {
    file: Option<PathBuf>,
    pub count: usize,
    begun: usize,
}

impl FatalAttempts {
    pub fn stored_in(folder: Option<PathBuf>) -> Self {
        let folder = folder.filter(|folder| std::fs::create_dir_all(folder).is_ok());
        let file = folder.map(|folder| folder.join("graphics-attempts.txt"));
        let stored = file.as_ref().and_then(|file| std::fs::read_to_string(file).ok()?.parse::<u8>().ok());
        Self { file, count: stored.unwrap_or(0).into(), begun: 0 }
    }

    fn store(&self, count: usize) {
        if let Some(file) = &self.file {
            // Without it, only a crash in a driver is not got round.
            let _ = std::fs::write(file, count.to_string());
        }
    }

    /// Whether this process has made an attempt already.
    pub fn has_begun(&self) -> bool {
        self.begun > 0
    }

    pub fn begin_attempt(&mut self) {
        self.begun += 1;
        self.store(self.count + self.begun);
    }

    pub fn survive_attempt(&self) {
        self.store(self.count);
    }
}

/// Says that there is no graphics driver, and how to install one.
fn no_driver(cause: &str) -> String {
    let cure = match cfg!(target_os = "linux") {
        true => {
            "Install your card's Vulkan driver, or Mesa's, which needs no card:\n  \
                 apt install libvulkan1 mesa-vulkan-drivers\n  dnf install vulkan-loader mesa-vulkan-drivers\n  \
                 pacman -S vulkan-icd-loader vulkan-swrast"
        }
        false => "Install or update the graphics card's driver.",
    };
    format!("there is no graphics driver ({cause}).\n{cure}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui_wgpu::WgpuSetup;

    #[test]
    fn an_attempt_that_ended_the_process_stays_postponed() {
        let folder = tempfile::tempdir().unwrap();
        let start = || FatalAttempts::stored_in(Some(folder.path().into()));
        start().begin_attempt();
        let mut second = start();
        second.begin_attempt();
        second.survive_attempt();
        assert_eq!((second.count, start().count), (1, 1));
    }

    #[test]
    fn where_a_backend_fails_the_next_is_tried() {
        let last = *attempts().last().unwrap();
        let mut tried = Vec::new();
        let started = with_any_backend(0, |configuration| {
            let WgpuSetup::CreateNew(setup) = configuration.wgpu_setup else { unreachable!() };
            tried.push(setup.instance_descriptor.backends);
            if tried.contains(&last) { Ok("open") } else { Err("Parent device is lost".into()) }
        });
        assert_eq!(started, Ok("open"));
        assert!(std::env::var_os("WGPU_BACKEND").is_some() || tried.len() > 1, "{tried:?}");
        let error = with_any_backend(0, |_| Err::<(), _>("Parent device is lost".into())).unwrap_err();
        assert!(error.starts_with("there is no graphics driver (Parent device is lost)"), "{error}");
    }
}
