//! The 64 bits of a host function's arguments and result, which the hook gets as `dyn Debug`.
//!
//! Printing and parsing each would take longer than most host calls do. The replay holds every
//! argument against the guest's own, so a wrong reading cannot go unnoticed.

use std::fmt::Debug;

/// The twin of the host's private wrapper for what a guest passes (`vm/dispatch.rs`).
#[expect(dead_code, reason = "only the host makes these")]
#[derive(Clone, Copy)]
enum TraceArg {
    Bad(i64),
    Ok(u64),
}

/// # Safety
/// If `value` has the size and alignment of a `T`, it must be laid out as one.
unsafe fn read_as<T: Copy>(value: &dyn Debug) -> Option<T> {
    let fits = size_of_val(value) == size_of::<T>() && align_of_val(value) == align_of::<T>();
    fits.then(|| *std::ptr::from_ref(value).cast::<T>())
}

/// Of a `Val` or an integer. It is 0 for a result that is nothing.
pub fn of_result(value: &dyn Debug) -> u64 {
    // SAFETY: each result type of that size wraps just a u64.
    unsafe { read_as::<u64>(value) }.unwrap_or(0)
}

/// Of a `Val` or an integer, which is wrapped unless the host passes it to itself.
pub fn of_argument(value: &dyn Debug) -> u64 {
    // SAFETY: those types are a u64 that may hold any bits, so the wrapper is laid out as its twin.
    match unsafe { read_as::<TraceArg>(value) } {
        Some(TraceArg::Bad(word)) => word as u64,
        Some(TraceArg::Ok(word)) => word,
        None => of_result(value),
    }
}

/// The wrapper of an enum may hide its tag in the enum's own, so these types are read from text.
pub fn variants_of(kind: &str) -> Option<[&'static str; 3]> {
    match kind {
        "StorageType" => Some(["Temporary", "Persistent", "Instance"]),
        "ContractTtlExtension" => Some(["InstanceAndCode", "Instance", "Code"]),
        _ => None,
    }
}

pub fn of_enum(value: &dyn Debug, variants: [&str; 3]) -> u64 {
    let text = format!("{value:?}");
    match text.strip_prefix("bad:") {
        Some(number) => number.parse::<i64>().unwrap_or(0) as u64,
        None => variants.iter().position(|it| *it == text).unwrap_or(0) as u64,
    }
}
