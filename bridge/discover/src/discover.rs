//! One call on the recording host, with each entry fetched from soroprof as it is needed.

use crate::env::{
    budget::Budget,
    e2e_invoke::{invoke_host_function_in_recording_mode, RecordingInvocationAuthMode as AuthMode},
    storage::{EntryWithLiveUntil, SnapshotSource},
    xdr::{
        ContractCostParamEntry, ContractCostParams, ExtensionPoint, Hash, LedgerKey, Limits,
        ReadXdr, ScErrorCode, ScErrorType, WriteXdr,
    },
    HostError, LedgerInfo,
};
use crate::{receive, send};
use serde_json::{from_value, json, Value};
use soroprof_common::Fallible;
use std::{cell::RefCell, collections::BTreeMap, rc::Rc};

fn decode<T: ReadXdr>(text: &Value) -> Fallible<T> {
    let text = text.as_str().ok_or("expected base64")?;
    Ok(T::from_xdr_base64(text, Limits::len(text.len()))?)
}

fn encode<T: WriteXdr>(values: &[T]) -> Fallible<Vec<String>> {
    let encoded = values.iter().map(|it| it.to_xdr_base64(Limits::none()));
    Ok(encoded.collect::<Result<_, _>>()?)
}

/// The host asks for each entry several times.
#[derive(Default)]
struct EntriesByPipe(RefCell<BTreeMap<Rc<LedgerKey>, Option<EntryWithLiveUntil>>>);

impl SnapshotSource for EntriesByPipe {
    fn get(&self, key: &Rc<LedgerKey>) -> Result<Option<EntryWithLiveUntil>, HostError> {
        if let Some(known) = self.0.borrow().get(key) {
            return Ok(known.clone());
        }
        let fetch = || -> Fallible<_> {
            send(&json!({ "need": key.to_xdr_base64(Limits::none())? }))?;
            let answer = receive()?;
            if answer["entry"].is_null() {
                return Ok(None);
            }
            let live_until = from_value(answer["live_until"].clone())?;
            Ok(Some((Rc::new(decode(&answer["entry"])?), live_until)))
        };
        let found = fetch().map_err(|_| (ScErrorType::Storage, ScErrorCode::InternalError))?;
        self.0.borrow_mut().insert(key.clone(), found.clone());
        Ok(found)
    }
}

fn cost_params(prices: &Value) -> Fallible<ContractCostParams> {
    let prices: Vec<(i64, i64)> = from_value(prices.clone())?;
    let entries = prices.into_iter().map(|price| ContractCostParamEntry {
        ext: ExtensionPoint::V0,
        const_term: price.0,
        linear_term: price.1,
    });
    Ok(ContractCostParams(entries.collect::<Vec<_>>().try_into()?))
}

/// Records auth wherever it is asked for, not only in the first contract.
fn recording_auth() -> AuthMode {
    #[cfg(any(feature = "p23", feature = "p24", feature = "p25", feature = "p26"))]
    return AuthMode::Recording(false);
    #[cfg(not(any(feature = "p23", feature = "p24", feature = "p25", feature = "p26")))]
    AuthMode::recording(false, false)
}

pub fn discover(request: &Value) -> Fallible<Value> {
    let wide = |name: &str| from_value::<u64>(request[name].clone());
    let narrow = |name: &str| from_value::<u32>(request[name].clone());
    let budget = Budget::try_from_configs(
        wide("cpu_limit")?,
        wide("memory_limit")?,
        cost_params(&request["cpu_prices"])?,
        cost_params(&request["memory_prices"])?,
    )?;
    let auth = match request["auth"].as_array() {
        Some(entries) => AuthMode::Enforcing(entries.iter().map(decode).collect::<Fallible<_>>()?),
        None => recording_auth(),
    };
    let found = invoke_host_function_in_recording_mode(
        &budget,
        false,
        &decode(&request["function"])?,
        &decode(&request["source"])?,
        auth,
        LedgerInfo {
            protocol_version: narrow("protocol")?,
            sequence_number: narrow("sequence")?,
            timestamp: wide("close_time")?,
            network_id: decode::<Hash>(&request["network_id"])?.0,
            base_reserve: narrow("base_reserve")?,
            min_temp_entry_ttl: narrow("min_temporary_ttl")?,
            min_persistent_entry_ttl: narrow("min_persistent_ttl")?,
            max_entry_ttl: narrow("max_ttl")?,
        },
        Rc::new(EntriesByPipe::default()),
        decode::<Hash>(&request["seed"])?.0,
        &mut Vec::new(),
    )?;
    Ok(json!({
        "succeeded": found.invoke_result.is_ok(),
        "read_only": encode(&found.resources.footprint.read_only)?,
        "read_write": encode(&found.resources.footprint.read_write)?,
        "auth": encode(&found.auth)?,
    }))
}
