//! The carrier in a scene: the carry rules joined to casts.

mod cage;
mod carrier;
mod catalog;
mod filters;
mod grip;
mod guard;
mod item;
mod lift;
mod pose;
mod reasons;
mod spec;
mod stats;
mod survey;

pub(crate) use spec::CarrierSpec;
