//! A process tree as a process group.

use super::Priority;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus, Stdio};

const BACKGROUND_NICENESS: i32 = 10;

pub(in crate::game::launch) struct ProcessTree {
    root: Child,
    guard: Guard,
}

impl ProcessTree {
    pub fn start(mut command: Command, priority: Priority) -> io::Result<Self> {
        let guard = Guard::start()?;
        let root = command.process_group(guard.0.id() as i32).spawn()?;
        if priority == Priority::Background {
            let group = rustix::process::Pid::from_child(&guard.0);
            // It is refused where the editor is nicer than that already.
            let _ = rustix::process::setpriority_pgrp(Some(group), BACKGROUND_NICENESS);
        }
        Ok(Self { root, guard })
    }

    /// How the first process ended, if it has.
    pub fn root_status(&mut self) -> Option<ExitStatus> {
        self.root.try_wait().ok()?
    }

    pub fn kill(&mut self) {
        self.guard.kill_group();
        let _ = self.root.kill();
        let _ = self.root.wait();
    }
}

/// A shell that leads the process group, and kills all of it once our end of a pipe closes. The system
/// closes that however we end, so this works where no code of ours runs, as after SIGKILL.
struct Guard(Child);

impl Guard {
    fn start() -> io::Result<Self> {
        // It ignores what the whole group may be sent, as when the game touches the terminal.
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM TSTP TTIN TTOU; read line; kill -s KILL 0"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    fn kill_group(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.kill_group();
    }
}
