//! Finds a call's footprint and auth on a host built with `recording_mode`. That feature changes
//! what an ordinary call costs, so it lives in this executable and measures nothing.
//!
//! soroprof starts it and they speak JSON, a message a line, with XDR as base64: a request in, a
//! `need` out and its answer in for each entry that the call reads, then `found` or `failed` out.

// `per_protocol/` is compiled once for each host, against that host's own types.
#![allow(clippy::duplicate_mod)]

use serde_json::{json, Value};
// Sharing this crate keeps the features of all common crates alike, so they are compiled once.
use soroprof_xdr::Fallible;
use std::io::Write;

// Checkouts share one target folder: see the bridge's `library` crate.
const _: Option<&str> = option_env!("SOROPROF_CHECKOUT");

macro_rules! hosts {
    ($($feature:literal $module:ident: $host:ident, $mode:ident($($switch:expr),*);)*) => {
        $(
            #[cfg(feature = $feature)]
            #[path = "per_protocol"]
            mod $module {
                pub use $host as env;
                use env::e2e_invoke::RecordingInvocationAuthMode as AuthMode;
                pub mod discover;

                /// Records auth wherever it is asked for, not only in the first contract.
                fn recording_auth() -> AuthMode {
                    AuthMode::$mode($($switch),*)
                }
            }
        )*
        fn discover(request: &Value) -> Fallible<Value> {
            $(
                #[cfg(feature = $feature)]
                if request["protocol"] == $module::env::meta::INTERFACE_VERSION.protocol {
                    return $module::discover::discover(request);
                }
            )*
            Err(format!("no host for protocol {}", request["protocol"]).into())
        }
    };
}

hosts! {
    "p23" p23: host23, Recording(false);
    "p24" p24: host24, Recording(false);
    "p25" p25: host25, Recording(false);
    "p26" p26: host26, Recording(false);
    "p27" p27: host27, recording(false, false);
    "p28" p28: host28, recording(false, false);
    "p29" p29: host29, recording(false, false);
    "p30" p30: host30, recording(false, false);
}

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
