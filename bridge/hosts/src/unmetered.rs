//! Reads the host's objects from inside the hook without charging the call for it.
//!
//! The host bills diagnostics to a second, shadow budget. It has no public way to switch to it, but
//! `map_err` formats its error there. So the reading is done by the `Debug` of a made-up error.
//! The call then runs under its real limits, and its totals need no correction.

use crate::env::{
    xdr::{Limits, ScErrorCode, ScErrorType, ScVal, WriteXdr},
    BytesObject, Env, EnvBase, Error, ErrorHandler, Host, HostError, MapObject, StringObject,
    Symbol, SymbolObject, SymbolStr, TryFromVal, U32Val, Val, VecObject,
};
use std::{cell::Cell, fmt};

#[derive(Clone, Copy)]
pub struct ShadowLimits {
    pub cpu: u64,
    pub memory: u64,
}

impl ShadowLimits {
    /// For reads that cost no more than the objects that the call has already paid for.
    pub const NONE: Self = Self {
        cpu: u64::MAX,
        memory: u64::MAX,
    };
}

struct ReadWhenFormatted<'a>(&'a dyn Fn());

impl fmt::Debug for ReadWhenFormatted<'_> {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0)();
        Ok(())
    }
}

impl From<ReadWhenFormatted<'_>> for Error {
    fn from(_: ReadWhenFormatted<'_>) -> Self {
        Error::from_type_and_code(ScErrorType::Context, ScErrorCode::InternalError)
    }
}

/// Runs `read` on the shadow budget under `during`, and leaves that budget's limits at `after`.
pub fn unmetered<T>(
    host: &Host,
    during: ShadowLimits,
    after: ShadowLimits,
    read: impl Fn() -> Result<T, HostError>,
) -> Option<T> {
    let result = Cell::new(None);
    host.set_shadow_budget_limits(during.cpu, during.memory)
        .ok()?;
    let _ = host.map_err::<(), _>(Err(ReadWhenFormatted(&|| {
        result.set(read().ok());
        // With no shadow budget left, the host keeps no diagnostic event of the made-up error.
        let _ = host.set_shadow_budget_limits(0, 0);
    })));
    host.set_shadow_budget_limits(after.cpu, after.memory)
        .ok()?;
    result.into_inner()
}

/// What an object holds: the bytes of bytes and text, the items of a vector, and the values of a
/// map, with each of its keys that is a symbol (else nothing) as a zero-ended string.
#[derive(Default)]
pub struct Contents {
    pub bytes: Vec<u8>,
    pub items: Vec<u64>,
}

pub fn contents(host: &Host, object: Val) -> Result<Contents, HostError> {
    let mut found = Contents::default();
    let start = U32Val::from(0);
    let zeros = |length: U32Val| vec![0; u32::from(length) as usize];
    if let Ok(bytes) = BytesObject::try_from(object) {
        found.bytes = zeros(host.bytes_len(bytes)?);
        host.bytes_copy_to_slice(bytes, start, &mut found.bytes)?;
    } else if let Ok(string) = StringObject::try_from(object) {
        found.bytes = zeros(host.string_len(string)?);
        host.string_copy_to_slice(string, start, &mut found.bytes)?;
    } else if let Ok(symbol) = SymbolObject::try_from(object) {
        found.bytes = zeros(host.symbol_len(symbol)?);
        host.symbol_copy_to_slice(symbol, start, &mut found.bytes)?;
    } else if let Ok(vector) = VecObject::try_from(object) {
        let mut items = vec![Val::VOID.to_val(); u32::from(host.vec_len(vector)?) as usize];
        host.vec_unpack_to_slice(vector, &mut items)?;
        found.items = items.iter().map(|item| item.get_payload()).collect();
    } else if let Ok(map) = MapObject::try_from(object) {
        for index in (0..u32::from(host.map_len(map)?)).map(U32Val::from) {
            if let Ok(key) = Symbol::try_from(host.map_key_by_pos(map, index)?) {
                let key = SymbolStr::try_from_val(host, &key)?;
                found.bytes.extend_from_slice(key.as_ref());
            }
            found.bytes.push(0);
            let value = host.map_val_by_pos(map, index)?;
            found.items.push(value.get_payload());
        }
    }
    Ok(found)
}

pub fn value_xdr(host: &Host, value: Val) -> Result<Vec<u8>, HostError> {
    Ok(ScVal::try_from_val(host, &value)?.to_xdr(Limits::none())?)
}

/// The running contract's address, as an `ScVal`, and the hash of its Wasm if it has any.
pub fn running_contract(host: &Host, has_wasm: bool) -> Result<(Vec<u8>, Vec<u8>), HostError> {
    let address = host.get_current_contract_address()?;
    let mut wasm_hash = Vec::new();
    if has_wasm {
        // The host has just decoded these entries, so this cannot save it a later decoding.
        let executable = VecObject::try_from(host.get_address_executable(address)?)?;
        wasm_hash = contents(host, host.vec_back(executable)?)?.bytes;
    }
    Ok((value_xdr(host, address.to_val())?, wasm_hash))
}
