//! Which lines of one text are those of another.

use crate::ffi::LineRun;
use cxx::{CxxString, CxxVector};
use similar::{capture_diff_slices_deadline, Algorithm};
use std::time::{Duration, Instant};

pub fn diff_lines(before: &CxxVector<CxxString>, after: &CxxVector<CxxString>) -> Vec<LineRun> {
    let [before, after] =
        [before, after].map(|lines| lines.iter().map(CxxString::as_bytes).collect::<Vec<_>>());
    // Past this it matches fewer lines, so that two huge and unlike texts hold nobody up.
    let deadline = Instant::now() + Duration::from_millis(200);
    capture_diff_slices_deadline(Algorithm::Patience, &before, &after, Some(deadline))
        .iter()
        .map(|step| (step.old_range(), step.new_range()))
        // Where a block has grown or shrunk, nothing says which of its lines is which.
        .filter(|(old, new)| old.len() == new.len())
        .map(|(old, new)| LineRun {
            before: old.start,
            after: new.start,
            count: old.len(),
        })
        .collect()
}
