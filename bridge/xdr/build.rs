fn main() {
    cxx_build::bridge("src/lib.rs")
        .std("c++20")
        .compile("soroprof-xdr-glue");
    println!("cargo:rerun-if-changed=src/lib.rs");
    println!("cargo:rerun-if-env-changed=SOROPROF_SOURCES");
}
