//! Links the XDR bridge, some crates for encodings, and the C libraries that Cargo builds for us,
//! into one static library.

extern crate curl_sys;
extern crate libmimalloc_sys;
extern crate pq_src;
extern crate soroprof_xdr;

mod assemble;
mod codecs;
mod diff;
mod nesting;
mod syntax;
mod toml_items;
mod toml_value;

use assemble::assemble;
use codecs::*;
use diff::diff_lines;
use toml_items::parse_toml;
use toml_value::set_toml_value;

#[cxx::bridge(namespace = "soroprof::bridge")]
mod ffi {
    /// Each is empty where the system has none.
    struct Certificates {
        file: String,
        folder: String,
    }

    /// The size is 0 for bytes that are not UTF-8.
    struct Character {
        code: u32,
        size: usize,
    }

    /// A value at a JSON pointer. A table or a list is empty here, and its items follow.
    struct TomlItem {
        pointer: String,
        json: String,
        line: usize,
    }

    #[derive(Default)]
    struct Toml {
        items: Vec<TomlItem>,
        error: String,
        error_line: usize,
    }

    /// So many lines from `before` on stand from `after` on, as they were or edited.
    struct LineRun {
        before: usize,
        after: usize,
        count: usize,
    }

    struct WasmInstruction {
        opcode: u8,
        immediate: i64,
    }

    /// All its values are i64, and it returns one. An import has a `module` and no `code`.
    struct WasmFunction {
        module: String,
        name: String,
        parameters: usize,
        code: Vec<WasmInstruction>,
    }

    extern "Rust" {
        fn encode_hex(bytes: &[u8], text: Pin<&mut CxxString>);
        fn decode_hex(text: &[u8], bytes: Pin<&mut CxxString>) -> bool;
        fn encode_base64(bytes: &[u8], text: Pin<&mut CxxString>);
        fn decode_base64(text: &[u8], bytes: Pin<&mut CxxString>) -> bool;
        fn encode_vlq(number: i64) -> Vec<u8>;
        fn decode_vlqs(text: &[u8]) -> Result<Vec<i64>>;
        /// Turns text that has a byte-order mark into UTF-8 that has none.
        fn decode_by_mark(text: Pin<&mut CxxString>);
        fn first_character(text: &[u8]) -> Character;
        /// Empty if it is no symbol of Rust's.
        fn demangle(symbol: &[u8]) -> String;
        /// Empty if it is no secret key.
        fn seed_of_secret_key(key: &[u8]) -> Vec<u8>;
        fn diff_lines(before: &CxxVector<CxxString>, after: &CxxVector<CxxString>) -> Vec<LineRun>;
        fn parse_toml(text: &[u8]) -> Toml;
        /// Keeps the comments. In a list, the last of `keys` is an index, which may be its length.
        fn set_toml_value(text: &str, keys: &[String], value: &str) -> Result<String>;
        /// A module that exports each function that has code. Each of those has one local.
        fn assemble(functions: &[WasmFunction], data: &[u8]) -> Vec<u8>;

        /// Where this system keeps the authorities that it trusts, or where `SSL_CERT_FILE` and
        /// `SSL_CERT_DIR` say.
        fn system_certificates() -> Certificates;
    }
}

fn system_certificates() -> ffi::Certificates {
    let found = openssl_probe::probe();
    let text = |path: Option<&std::path::PathBuf>| {
        path.map_or_else(String::new, |it| it.display().to_string())
    };
    ffi::Certificates {
        file: text(found.cert_file.as_ref()),
        folder: text(found.cert_dir.first()),
    }
}
