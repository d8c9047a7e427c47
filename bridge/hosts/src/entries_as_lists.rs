//! Up to protocol 27 the host takes the entries that exist and their TTLs as two lists.

use crate::env::{
    e2e_invoke::{invoke_host_function, InvokeHostFunctionResult},
    HostError,
};
use crate::hook::{hook, Marked};
use crate::invoke::Call;
use crate::{log::Tag, Fallible};

pub fn invoke(call: Call) -> Fallible<Result<InvokeHostFunctionResult, HostError>> {
    let input = call.input;
    let present = || {
        let slots = input.slots.iter().enumerate();
        slots.filter(|(_, slot)| !slot.entry.is_empty())
    };
    let ttl_entries: Vec<Vec<u8>> = present()
        .map(|(_, slot)| match slot.key_hash.get() {
            [] => Vec::new(),
            hash => [hash, &slot.live_until.to_be_bytes()].concat(),
        })
        .collect();
    let entries = present()
        .map(|(index, slot)| (index, slot.entry.get()))
        .collect();
    let ttls = ttl_entries.iter().map(Vec::as_slice).enumerate().collect();
    let auth = input.auth.iter().map(|it| it.get()).enumerate().collect();
    Ok(invoke_host_function(
        call.budget,
        true,
        input.function.get(),
        input.resources.get(),
        input.restored.get(),
        input.source.get(),
        Marked::new(auth, call.recorder, Tag::Auth, Tag::AuthDone),
        call.ledger,
        Marked::new(entries, call.recorder, Tag::Entry, Tag::EntriesDone),
        Marked::new(ttls, None, Tag::Entry, Tag::EntriesDone),
        input.seed.get(),
        call.diagnostics,
        call.recorder.cloned().map(hook),
        Some(call.cache),
    ))
}
