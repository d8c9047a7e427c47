//! Finds a call's footprint and auth on a host built with `recording_mode`. That feature changes
//! what an ordinary call costs, so it lives in this executable and measures nothing.
//!
//! soroprof starts it and they speak JSON, a message a line, with XDR as base64: a request in, a
//! `need` out and its answer in for each entry that the call reads, then `found` or `failed` out.

mod discover;

#[cfg(feature = "p23")]
use host23 as env;
#[cfg(feature = "p24")]
use host24 as env;
#[cfg(feature = "p25")]
use host25 as env;
#[cfg(feature = "p26")]
use host26 as env;
#[cfg(feature = "p27")]
use host27 as env;
#[cfg(feature = "p28")]
use host28 as env;
#[cfg(feature = "p29")]
use host29 as env;
#[cfg(feature = "p30")]
use host30 as env;

use discover::discover;
use serde_json::{json, Value};
use soroprof_common::Fallible;
use std::io::Write;

fn send(message: &Value) -> Fallible<()> {
    let mut output = std::io::stdout().lock();
    writeln!(output, "{message}")?;
    Ok(output.flush()?)
}

fn receive() -> Fallible<Value> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

fn main() {
    while let Ok(request) = receive() {
        let reply = match discover(&request) {
            Ok(found) => json!({ "found": found }),
            Err(failure) => json!({ "failed": failure.to_string() }),
        };
        if send(&reply).is_err() {
            break;
        }
    }
}
