//! Links the XDR bridge, and the C libraries that Cargo builds for us, into one static library.

extern crate curl_sys;
extern crate libmimalloc_sys;
extern crate pq_src;
extern crate soroprof_xdr;

#[cxx::bridge(namespace = "soroprof::bridge")]
mod ffi {
    /// Each is empty where the system has none.
    struct Certificates {
        file: String,
        folder: String,
    }

    extern "Rust" {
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
