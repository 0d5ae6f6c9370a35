//! A process tree as a job object. Windows kills the job when our handle closes, however we end.

use super::Priority;
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use std::io;
use std::process::{Command, ExitStatus};

/// Without this, an editor that has no console would open one for each run of a console program.
pub(crate) const CREATE_NO_WINDOW: u32 = 0x0800_0000;
const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;

pub(in crate::game::launch) struct ProcessTree {
    job: Box<dyn ChildWrapper>,
}

impl ProcessTree {
    pub fn start(command: Command, priority: Priority) -> io::Result<Self> {
        let flags = match priority {
            Priority::Normal => CREATE_NO_WINDOW,
            Priority::Background => CREATE_NO_WINDOW | BELOW_NORMAL_PRIORITY_CLASS,
        };
        let job =
            CommandWrap::from(command).wrap(CreationFlags(flags)).wrap(KillOnDrop).wrap(JobObject).spawn()?;
        Ok(Self { job })
    }

    /// How the first process ended, if it has.
    pub fn root_status(&mut self) -> Option<ExitStatus> {
        self.job.inner_mut().try_wait().ok()?
    }

    /// Returns once every process has ended, since Windows cannot remove a folder that one still uses.
    pub fn kill(&mut self) {
        let _ = self.job.kill();
    }
}
