//! Counts the compiler's work against the limits, and looks at the clock as it goes.

use crate::report::{Diagnostic, Span, Stop, error, limits};

/// How many steps pass between looks at the limit and the clock.
const PERIOD: u64 = 1024;

pub(crate) struct Budget<'a> {
    /// The request's and the loader's.
    stops: [&'a Stop; 2],
    steps: u64,
    calls: u64,
    call_depth: usize,
    is_stopped: bool,
}

impl<'a> Budget<'a> {
    pub fn new(stops: [&'a Stop; 2]) -> Self {
        Budget { stops, steps: 0, calls: 0, call_depth: 0, is_stopped: false }
    }

    /// One that comes with either of its own.
    pub fn stop(&self) -> Stop {
        let stops = self.stops.map(Stop::clone);
        Stop::when(move || stops.iter().any(Stop::is_due))
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Whether the last error was only that a stop had come.
    pub fn is_stopped(&self) -> bool {
        self.is_stopped
    }

    /// Refuses work that would go past the limit on steps.
    pub fn afford(&self, steps: u128, span: Span) -> Result<(), Diagnostic> {
        let total = steps + u128::from(self.steps);
        limits::check(total, limits::STEPS, "loop turns and other steps", span)
    }

    #[inline]
    pub fn tick(&mut self, steps: u64, span: Span) -> Result<(), Diagnostic> {
        let before = self.steps;
        self.steps += steps;
        if before / PERIOD == self.steps / PERIOD { Ok(()) } else { self.check(span) }
    }

    #[cold]
    pub fn check(&mut self, span: Span) -> Result<(), Diagnostic> {
        self.afford(0, span)?;
        self.is_stopped = self.stops.iter().any(|stop| stop.is_due());
        if self.is_stopped { Err(error!(span, "stopped")) } else { Ok(()) }
    }

    /// Refuses a call of a def that is one too many or too deep. The library's own are not counted.
    pub fn afford_call(&mut self, is_counted: bool, span: Span) -> Result<(), Diagnostic> {
        self.calls += u64::from(is_counted);
        limits::check(self.calls.into(), limits::CALLS, "calls", span)?;
        if self.call_depth >= limits::NESTING { Err(limits::too_deep(span)) } else { Ok(()) }
    }

    pub fn enter_call(&mut self) {
        self.call_depth += 1;
    }

    pub fn leave_call(&mut self) {
        self.call_depth -= 1;
    }
}
