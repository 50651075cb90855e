//! The signals that ask the program to stop.

use std::io;

/// Ctrl-C.
pub(crate) const INTERRUPT: i32 = 2;
/// What schedulers and containers send before they kill.
pub(crate) const TERMINATE: i32 = 15;
pub(crate) const HANG_UP: i32 = 1;
pub(crate) const QUIT: i32 = 3;

#[cfg(unix)]
pub(crate) fn handle(signals: &[i32], handler: impl FnMut(i32) + Send + 'static) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new(signals)?;
    std::thread::Builder::new().spawn(move || signals.forever().for_each(handler)).map(drop)
}

#[cfg(not(unix))]
pub fn handle(_signals: &[i32], mut handler: impl FnMut(i32) + Send + 'static) -> io::Result<()> {
    ctrlc::set_handler(move || handler(INTERRUPT)).map_err(io::Error::other)
}

/// Makes a write past the limit on file sizes fail like any other, where it would end the program.
pub(crate) fn survive_large_files() {
    #[cfg(unix)]
    {
        static UNREAD: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, &UNREAD);
    }
}
