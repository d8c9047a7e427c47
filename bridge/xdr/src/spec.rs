//! Arguments and results typed by a contract's spec, with stellar-cli's own parser.

use crate::{Fallible, MAX_DEPTH};
use soroban_spec::shaking;
use soroban_spec_tools::{contract, wasm::replace_custom_section, Spec};
use spec_xdr::{Limited, Limits, ReadXdr, ScSpecEntry, ScVal, WriteXdr};

fn limits(bytes: &[u8]) -> Limits {
    Limits {
        depth: MAX_DEPTH,
        len: bytes.len(),
    }
}

fn entries(section: &[u8]) -> Fallible<Vec<ScSpecEntry>> {
    let mut reader = Limited::new(section, limits(section));
    Ok(ScSpecEntry::read_xdr_iter(&mut reader).collect::<Result<_, _>>()?)
}

pub fn to_json(section: &[u8]) -> Fallible<String> {
    Ok(serde_json::to_string(&entries(section)?)?)
}

pub fn parse_argument(section: &[u8], kind: &str, text: &str) -> Fallible<Vec<u8>> {
    let value = Spec::new(&entries(section)?).from_string(text, &serde_json::from_str(kind)?)?;
    Ok(value.to_xdr(Limits::none())?)
}

pub fn print_result(section: &[u8], kind: &str, value: &[u8]) -> Fallible<String> {
    let value = ScVal::from_xdr(value, limits(value))?;
    let json = Spec::new(&entries(section)?).xdr_to_json(&value, &serde_json::from_str(kind)?)?;
    Ok(json.to_string())
}

pub fn shake(wasm: &[u8]) -> Fallible<Vec<u8>> {
    let contract = contract::Spec::new(wasm)?;
    // Only these SDKs mark the entries that are in use.
    if shaking::spec_shaking_version_for_meta(&contract.meta) != 2 {
        return Ok(wasm.into());
    }
    let mut kept: Vec<Vec<u8>> = Vec::new();
    for entry in shaking::filter(contract.spec, &shaking::find_all(wasm)) {
        let entry = entry.to_xdr(Limits::none())?;
        if !kept.contains(&entry) {
            kept.push(entry);
        }
    }
    let section = kept.concat();
    Ok(replace_custom_section(wasm, "contractspecv0", &section)?)
}
