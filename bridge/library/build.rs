//! Tells `scripts/build/cargo.sh` where the headers of the C libraries are.

use std::{env, fs, path::Path};

// As in `bridge/common`, this keeps another checkout's build of this script from passing for ours.
const _: Option<&str> = option_env!("SOROPROF_SOURCES");

fn main() {
    cxx_build::bridges(["src/lib.rs", "src/syntax.rs"])
        .std("c++20")
        .compile("soroprof-bridge-glue");
    let folders =
        ["DEP_CURL_INCLUDE", "DEP_PQ_SYS_SRC_INCLUDE"].map(|name| env::var(name).unwrap() + "\n");
    let list = Path::new(&env::var("OUT_DIR").unwrap()).join("../../../include-folders");
    fs::write(list, folders.concat()).unwrap();
    println!("cargo:rerun-if-changed=src/lib.rs");
    println!("cargo:rerun-if-changed=src/syntax.rs");
    println!("cargo:rerun-if-env-changed=SOROPROF_SOURCES");
}
