//! What the hook must log of each host function, worked out once from its name.

/// The argument whose contents a replay needs.
#[derive(Clone, Copy)]
pub enum Subject {
    None,
    Object(usize),
    Key,
}

#[derive(Clone, Copy)]
pub struct Callee {
    pub number: u64,
    /// The host's calls on slices of its own memory have nothing that a replay needs.
    pub has_words: bool,
    pub subject: Subject,
    pub is_storage: bool,
    pub is_detailed: bool,
}

impl Callee {
    fn new(name: &str, number: u64) -> Self {
        let subject = if name.ends_with("_to_linear_memory") || name == "upload_wasm" {
            Subject::Object(0)
        } else if name.starts_with("create_contract") {
            Subject::Object(1)
        } else if name.contains("contract_data") || name.starts_with("extend_contract_") {
            Subject::Key
        } else {
            Subject::None
        };
        Self {
            number,
            has_words: !["slice", "slices", "strs"]
                .iter()
                .any(|end| name.ends_with(end)),
            subject,
            is_storage: name.ends_with("contract_data"),
            is_detailed: name.starts_with("require_auth")
                || matches!(name, "contract_event" | "put_contract_data"),
        }
    }
}

/// By the name's address. A call uses a few dozen, so searching beats hashing.
#[derive(Default)]
pub struct Callees(Vec<(&'static str, Callee)>);

impl Callees {
    /// Also says whether this is the name's first use.
    #[inline]
    pub fn find(&mut self, name: &'static str) -> (Callee, bool) {
        if let Some((_, known)) = self.0.iter().find(|it| std::ptr::eq(it.0, name)) {
            return (*known, false);
        }
        let callee = Callee::new(name, self.0.len() as u64);
        self.0.push((name, callee));
        (callee, true)
    }
}
