//! Tells `scripts/build/cargo.sh` where the headers of the C libraries are.

use std::{env, fs, path::Path};

fn main() {
    cxx_build::bridge("src/lib.rs")
        .std("c++20")
        .compile("soroprof-bridge-glue");
    let folders =
        ["DEP_CURL_INCLUDE", "DEP_PQ_SYS_SRC_INCLUDE"].map(|name| env::var(name).unwrap() + "\n");
    let list = Path::new(&env::var("OUT_DIR").unwrap()).join("../../../include-folders");
    fs::write(list, folders.concat()).unwrap();
    println!("cargo:rerun-if-changed=src/lib.rs");
    println!("cargo:rerun-if-env-changed=SOROPROF_SOURCES");
}
