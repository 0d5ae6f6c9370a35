//! Windows' console, which a program has, borrows or lacks. Other systems need none of this.

#[cfg(not(windows))]
pub use elsewhere::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(windows)]
mod windows {
    use std::io::IsTerminal;
    use std::os::windows::io::AsRawHandle;
    use windows_sys::Win32::System::Console::{
        ATTACH_PARENT_PROCESS, AttachConsole, FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE,
        STD_OUTPUT_HANDLE, SetStdHandle,
    };

    /// Has a program with no console of its own print to the one that started it, if one did.
    pub fn attach_to_parent() {
        // SAFETY: it takes no pointer.
        unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
    }

    /// How many processes share our console. It is 0 if we have none.
    fn process_count() -> u32 {
        let mut ids = [0; 2];
        // SAFETY: the length is that of the buffer.
        unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) }
    }

    /// Leaves our console, so that closing it or Ctrl+C there does not end us. Redirected output still flows.
    pub fn detach() {
        let streams = [
            (STD_OUTPUT_HANDLE, std::io::stdout().is_terminal()),
            (STD_ERROR_HANDLE, std::io::stderr().is_terminal()),
        ];
        // SAFETY: it takes no pointer.
        unsafe { FreeConsole() };
        for (stream, _) in streams.into_iter().filter(|(_, is_console)| *is_console) {
            // SAFETY: the standard library asks for the handle at each write, and takes a null one for no output.
            unsafe { SetStdHandle(stream, std::ptr::null_mut()) };
        }
    }

    /// Closes a console that Windows opened for this process alone. One that it was started from stays.
    pub fn close_if_ours() {
        if process_count() == 1 {
            detach();
        }
    }

    /// Shows an error in a dialog, if printing it would reach nobody.
    pub fn show_if_unseen(cause: &str) {
        if std::io::stderr().as_raw_handle().is_null() {
            let dialog = rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error);
            dialog.set_title("Feelbench").set_description(format!("The editor cannot go on: {cause}")).show();
        }
    }
}

#[cfg(not(windows))]
mod elsewhere {
    /// Does nothing here.
    pub fn attach_to_parent() {}

    /// Does nothing here.
    pub fn detach() {}

    /// Does nothing here.
    pub fn close_if_ours() {}

    /// Does nothing here.
    pub fn show_if_unseen(_cause: &str) {}
}
