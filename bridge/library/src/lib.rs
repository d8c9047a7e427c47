//! Links the bridge's crates into one static library.

extern crate soroprof_hosts;
extern crate soroprof_xdr;

// Checkouts share one target folder, and Cargo tells them apart by file times alone. Reading this
// variable makes a change of checkout rebuild the crate.
const _: Option<&str> = option_env!("SOROPROF_CHECKOUT");
