//! Hosts have this function of their own from version 23.

use crate::storage::EntryWithLiveUntil;
use crate::xdr::LedgerKey;
use crate::{Host, HostError};
use std::rc::Rc;

type Stored = (Rc<LedgerKey>, Option<EntryWithLiveUntil>);

#[doc(hidden)]
impl Host {
    pub fn get_stored_entries(&self) -> Result<Vec<Stored>, HostError> {
        self.with_mut_storage(|storage| Ok(storage.map.map.clone()))
    }
}
