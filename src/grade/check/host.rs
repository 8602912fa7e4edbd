//! Plays a program's runs in one runtime, for as long as that is seen to change nothing.

use std::cell::RefCell;
use std::io;

use crate::grade::build::{Builder, Program};
use crate::grade::model::confinement::Limits;
use crate::grade::sandbox::{HostedRunner, Invocation, Ran};

/// A run that a host gives up is made again alone. So it is dropped after this many, if it gave up most.
const MOST_GIVEN_UP: usize = 3;

enum State<'a> {
    Untried,
    Open { hosted_runner: Box<HostedRunner<'a>>, given: usize, given_up: usize },
    Closed,
}

pub struct Host<'a> {
    builder: &'a Builder<'a>,
    state: RefCell<State<'a>>,
}

/// What a [`ProgramRunner`](crate::grade::check::Bench) needs of a shortcut, however long that lives.
pub trait Quick {
    /// Opens it for `program`, and says whether that has happened just now. Whoever opens it must try it.
    fn open(&self, program: &Program) -> bool;

    fn is_open(&self) -> bool;

    /// Closes it for good.
    fn close(&self);

    /// The run, unless it must be made alone.
    fn invoke(&self, invocation: Invocation<'_>, limits: &Limits) -> io::Result<Option<Ran>>;
}

impl<'a> Host<'a> {
    pub fn new(builder: &'a Builder<'a>) -> Self {
        Self { builder, state: RefCell::new(State::Untried) }
    }
}

impl Quick for Host<'_> {
    fn open(&self, program: &Program) -> bool {
        let is_untried = matches!(*self.state.borrow(), State::Untried);
        if is_untried {
            let open = |hosted_runner| State::Open { hosted_runner: Box::new(hosted_runner), given: 0, given_up: 0 };
            self.state.replace(self.builder.hosted_runner(program).map_or(State::Closed, open));
        }
        is_untried && self.is_open()
    }

    fn is_open(&self) -> bool {
        matches!(*self.state.borrow(), State::Open { .. })
    }

    fn close(&self) {
        self.state.replace(State::Closed);
    }

    fn invoke(&self, invocation: Invocation<'_>, limits: &Limits) -> io::Result<Option<Ran>> {
        let mut state = self.state.borrow_mut();
        let State::Open { hosted_runner, given, given_up } = &mut *state else { return Ok(None) };
        let ran = hosted_runner.invoke(invocation, limits)?;
        *given += usize::from(ran.is_some());
        *given_up += usize::from(ran.is_none());
        if *given_up > MOST_GIVEN_UP.max(*given) {
            *state = State::Closed;
        }
        Ok(ran)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests;
