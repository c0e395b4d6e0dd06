use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Work that ends sooner shows nothing.
const PATIENCE: Duration = Duration::from_millis(400);
const TICK: Duration = Duration::from_millis(100);

/// Takes the steps done, and the steps known to be needed.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// Runs `work`. If it is long and standard error is a terminal, that shows a spinner, or a bar
/// once the work reports its progress.
pub fn show<T>(label: &'static str, work: impl FnOnce(Progress) -> T) -> T {
    let bar =
        &ProgressBar::with_draw_target(None, ProgressDrawTarget::hidden()).with_message(label);
    let (running, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut wait = PATIENCE;
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                bar.set_style(style(bar.length().is_some()));
                if std::mem::replace(&mut wait, TICK) == PATIENCE {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
                bar.tick();
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work(&|done, total| {
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })
    })
}

fn style(has_length: bool) -> ProgressStyle {
    let template = if has_length {
        "{msg} {bar:40} {percent}% {elapsed}"
    } else {
        "{msg} {spinner} {elapsed}"
    };
    ProgressStyle::with_template(template).expect("the templates are valid")
}
