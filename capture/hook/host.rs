//! What sdk.rs needs of the host that tests run on, and cannot reach from outside it.
//!
//! It is compiled as a child of the host's `auth` module, and only for a user's tests. No figure is
//! ever taken from that host.

use super::AuthorizationMode;
use crate::budget::Budget;
use crate::host::frame::Frame;
use crate::storage::{AccessType, Footprint};
use crate::xdr::{LedgerKey, ScAddress, ScVal, SorobanAuthorizationEntry};
use crate::{Host, HostError, Val};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};

/// It is called as a constructor begins, and what it returns is dropped as the constructor ends.
type ConstructorWatcher = fn(&Host, ScAddress, &[Val]) -> Option<Box<dyn Any>>;

thread_local! {
    /// The host takes its auth entries apart, so they are kept here, by `soroprof_auth_key`.
    static ENTRIES: RefCell<HashMap<Vec<u64>, Vec<SorobanAuthorizationEntry>>> = RefCell::default();
    /// Each use of a key, and whether it is a write. The host's own footprint will not do, because
    /// in older hosts it holds the keys of all calls so far.
    static ACCESSES: RefCell<Vec<(Rc<LedgerKey>, bool)>> = RefCell::default();
    static WATCHER: Cell<Option<ConstructorWatcher>> = Cell::default();
}

impl Footprint {
    pub(crate) fn soroprof_record_access(
        &mut self,
        key: &Rc<LedgerKey>,
        access: AccessType,
        budget: &Budget,
    ) -> Result<(), HostError> {
        ACCESSES.with_borrow_mut(|all| all.push((key.clone(), access == AccessType::ReadWrite)));
        self.record_access(key, access, budget)
    }
}

#[doc(hidden)]
impl Host {
    /// The budget is put back afterwards, so a test that asserts on it sees nothing of `work`.
    pub fn soroprof_unmetered<T>(&self, work: impl FnOnce() -> T) -> T {
        let budget = self.budget_cloned();
        let before = budget.0.borrow().clone();
        let _ = budget.reset_unlimited();
        let result = work();
        *budget.0.borrow_mut() = before;
        result
    }

    /// It tells this host from any other, without keeping it alive.
    pub fn soroprof_identity(&self) -> Weak<dyn Any> {
        let budget: Rc<dyn Any> = self.budget_cloned().0;
        Rc::downgrade(&budget)
    }

    pub fn soroprof_watch_constructors(watcher: ConstructorWatcher) {
        WATCHER.set(Some(watcher));
    }

    pub fn soroprof_constructing(&self, contract: ScAddress, args: &[Val]) -> Option<Box<dyn Any>> {
        WATCHER.get()?(self, contract, args)
    }

    pub fn soroprof_forget_accesses() {
        ACCESSES.with_borrow_mut(Vec::clear);
    }

    pub fn soroprof_access_count() -> usize {
        ACCESSES.with_borrow(Vec::len)
    }

    /// The keys that were used after the first `skipped` accesses, in order and each once.
    pub fn soroprof_footprint(skipped: usize) -> Vec<(Rc<LedgerKey>, bool)> {
        let mut keys = ACCESSES.with_borrow(|all| all[skipped..].to_vec());
        keys.sort_by(|one, other| one.0.cmp(&other.0).then(other.1.cmp(&one.1)));
        keys.dedup_by(|later, first| later.0 == first.0);
        keys
    }

    pub fn soroprof_value(&self, value: Val) -> Option<ScVal> {
        self.from_host_val(value).ok()
    }

    /// Unlike `get_current_contract_address`, this makes no object.
    pub fn soroprof_current_contract(&self) -> Option<ScVal> {
        let id = self.get_current_contract_id_opt_internal().ok()??;
        Some(ScVal::Address(ScAddress::Contract(id)))
    }

    /// The error that the running native contract is panicking with, if it raised one.
    pub fn soroprof_raised_error(&self) -> Option<Val> {
        let raised = self.with_current_frame_opt(|frame| match frame {
            Some(Frame::TestContract(native)) => Ok(*native.panic.borrow()),
            _ => Ok(None),
        });
        Some(raised.ok()??.to_val())
    }

    pub fn soroprof_set_auths(
        &self,
        entries: Vec<SorobanAuthorizationEntry>,
    ) -> Result<(), HostError> {
        self.set_authorization_entries(entries.clone())?;
        if let Some(key) = self.soroprof_auth_key() {
            ENTRIES.with_borrow_mut(|known| known.insert(key, entries));
        }
        Ok(())
    }

    /// The entries that the next call is checked against, or nothing if all auth is mocked.
    pub fn soroprof_auths(&self) -> Option<Vec<SorobanAuthorizationEntry>> {
        let key = self.soroprof_auth_key()?;
        Some(ENTRIES.with_borrow(|known| known.get(&key).cloned().unwrap_or_default()))
    }

    /// Identifies the auth entries in force. A client swaps entries out and back in without calling
    /// `set_authorization_entries`, but each entry's address keeps a handle that no other has.
    fn soroprof_auth_key(&self) -> Option<Vec<u64>> {
        let manager = self.try_borrow_authorization_manager().ok()?;
        if matches!(manager.mode, AuthorizationMode::Recording(..)) {
            return None;
        }
        let mut key = vec![Rc::as_ptr(&self.budget_cloned().0) as u64];
        for tracker in manager.account_trackers.borrow().iter() {
            key.push(tracker.borrow().address.to_val().get_payload());
        }
        Some(key)
    }
}
