//! Encodings, each one call to a crate.

use crate::ffi::Character;
use base64::prelude::*;
use cxx::CxxString;
use std::pin::Pin;

pub fn encode_hex(bytes: &[u8], text: Pin<&mut CxxString>) {
    text.push_str(&hex::encode(bytes));
}

pub fn decode_hex(text: &[u8], bytes: Pin<&mut CxxString>) -> bool {
    hex::decode(text).map(|it| bytes.push_bytes(&it)).is_ok()
}

pub fn encode_base64(bytes: &[u8], text: Pin<&mut CxxString>) {
    text.push_str(&BASE64_STANDARD.encode(bytes));
}

pub fn decode_base64(text: &[u8], bytes: Pin<&mut CxxString>) -> bool {
    let decoded = BASE64_STANDARD.decode(text);
    decoded.map(|it| bytes.push_bytes(&it)).is_ok()
}

pub fn encode_vlq(number: i64) -> Vec<u8> {
    let mut text = Vec::new();
    vlq::encode(number, &mut text).expect("a Vec takes any bytes");
    text
}

pub fn decode_vlqs(text: &[u8]) -> Result<Vec<i64>, &'static str> {
    let mut digits = text.iter().copied();
    std::iter::from_fn(|| (digits.len() > 0).then(|| vlq::decode(&mut digits)))
        .collect::<Result<_, _>>()
        .map_err(|_| "a number in it is damaged")
}

pub fn decode_by_mark(mut text: Pin<&mut CxxString>) {
    if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(text.as_bytes()) {
        let decoded = encoding.decode(text.as_bytes()).0.into_owned();
        text.as_mut().clear();
        text.push_str(&decoded);
    }
}

pub fn first_character(text: &[u8]) -> Character {
    let chunk = text[..text.len().min(4)].utf8_chunks().next();
    let first = chunk.and_then(|it| it.valid().chars().next());
    Character {
        code: first.map_or(0, u32::from),
        size: first.map_or(0, char::len_utf8),
    }
}

pub fn demangle(symbol: &[u8]) -> String {
    rustc_demangle::try_demangle(&String::from_utf8_lossy(symbol))
        .map_or_else(|_| String::new(), |it| format!("{it:#}"))
}

pub fn seed_of_secret_key(key: &[u8]) -> Vec<u8> {
    stellar_strkey::ed25519::PrivateKey::from_string(&String::from_utf8_lossy(key))
        .map_or_else(|_| Vec::new(), |it| it.0.to_vec())
}
