//! The checks of the other built-in scenes of the open mechanic. A value that cures one scene often
//! breaks its neighbour, and the user should not have to open each to find out.

use super::Waker;
use crate::cvar::Values;
use crate::record::Detail;
use crate::run::{Plan, Scene, Simulation, built_in};
use crate::study::{Checked, checks};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::Duration;

/// During a drag, the open scene's replay has the cores to itself.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Clone, PartialEq)]
pub(super) struct Request {
    pub open: String,
    pub values: Values,
    pub hz: Option<u32>,
}

pub(crate) struct Sibling {
    pub name: &'static str,
    pub failures: Vec<Checked>,
}

pub(crate) struct Siblings {
    /// As of the last request that was answered.
    pub checked: Vec<Sibling>,
    asked: Option<Request>,
    is_answered: bool,
    requests: Sender<Request>,
    results: Receiver<(Request, Vec<Sibling>)>,
}

fn check(scenes: &[(&'static str, Arc<Scene>)], Request { open, values, hz }: &Request) -> Vec<Sibling> {
    let actor = scenes.iter().find(|(name, _)| name == open).map(|(_, scene)| scene.actor.name());
    let run = |(name, scene): &(&'static str, Arc<Scene>)| {
        let run = Simulation::complete(Plan::new(scene.clone(), values.clone(), *hz).ok()?, Detail::Metrics);
        Some(Sibling { name, failures: checks(&run).into_iter().filter(|check| !check.passed()).collect() })
    };
    scenes
        .iter()
        .filter(|(name, scene)| name != open && Some(scene.actor.name()) == actor)
        .filter_map(run)
        .collect()
}

impl Siblings {
    pub(super) fn new(wake: Waker) -> Self {
        let ((requests, inbox), (outbox, results)) = (channel(), channel());
        std::thread::spawn(move || {
            let scenes: Vec<_> = built_in::names()
                .filter_map(|name| Some((name, built_in::named(name).ok()?.into())))
                .collect();
            while let Ok(mut request) = inbox.recv() {
                while let Ok(newer) = inbox.recv_timeout(QUIET) {
                    request = newer;
                }
                let checked = check(&scenes, &request);
                let _ = outbox.send((request, checked));
                wake();
            }
        });
        Self { checked: Vec::new(), asked: None, is_answered: true, requests, results }
    }

    /// There is no request for a scene of the user's own, whose values owe nothing to ours.
    pub(super) fn ask(&mut self, request: Option<Request>) {
        if request == self.asked {
            return;
        }
        if request.as_ref().map(|new| &new.open) != self.asked.as_ref().map(|old| &old.open) {
            self.checked.clear();
        }
        self.is_answered = request.clone().is_none_or(|request| self.requests.send(request).is_err());
        self.asked = request;
    }

    pub fn collect(&mut self, wait: Duration) {
        while !self.is_answered {
            match self.results.recv_timeout(wait) {
                Ok((request, checked)) if self.asked.as_ref() == Some(&request) => {
                    (self.checked, self.is_answered) = (checked, true)
                }
                Ok(_) => {}
                Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => return,
            }
        }
    }
}
