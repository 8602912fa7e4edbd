//! Outside Linux no runtime stays between runs, so a host never starts.

use std::io;

use super::command::Command;
use super::invocation::{Input, Ran};
use crate::grade::model::confinement::Limits;

pub enum HostProcess {}

impl HostProcess {
    pub fn start<R>(
        _runner: &R,
        _command: &Command,
        _has_terminal: bool,
        _limits: &Limits,
    ) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub fn run<R>(
        self,
        _runner: &R,
        _order: &str,
        _input: Input<'_>,
        _limits: &Limits,
    ) -> io::Result<(Option<Self>, Option<Ran>)> {
        match self {}
    }
}
