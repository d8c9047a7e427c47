//! Logs each frame and host call, with what the budget was charged since the one before.

use crate::callees::{Callee, Callees, Subject};
use crate::env::{
    budget::Budget, xdr::ContractCostType, Host, HostError, TraceEvent, TraceHook, Val,
};
use crate::log::{Log, Tag};
use crate::unmetered::{self, unmetered, ShadowLimits};
use crate::{ffi, value_text, words};
use std::{cell::RefCell, collections::HashSet, fmt::Debug, rc::Rc};

/// Room for turning storage keys into XDR. It is bounded, because a few objects that refer to each
/// other many times can stand for a huge value.
const VALUE_ALLOWANCE: ShadowLimits = ShadowLimits {
    cpu: 2_000_000_000,
    memory: 64 << 20,
};

/// What nearly every step is made of, the commonest first. The replay goes by the counts of the
/// first two, so at prices that make those free they are read at every step.
const COMMON_TYPES: [ContractCostType; 6] = [
    ContractCostType::WasmInsnExec,
    ContractCostType::DispatchHostFunction,
    ContractCostType::VisitObject,
    ContractCostType::MemCpy,
    ContractCostType::MemAlloc,
    ContractCostType::MemCmp,
];
const COUNTED_TYPES: usize = 2;

#[derive(Clone, Copy)]
struct Charged {
    kind: ContractCostType,
    count: u64,
    cpu: u64,
    memory: u64,
}

pub struct Recorder {
    pub log: Log,
    budget: Budget,
    limits: ShadowLimits,
    /// Every cost type as last read: the common ones, then the others that have been charged.
    charged: Vec<Charged>,
    types_in_use: usize,
    always_read: usize,
    cpu: u64,
    held: u64,
    after_pop: bool,
    details: bool,
    logged_objects: HashSet<u64>,
    logged_values: HashSet<u64>,
    callees: Callees,
    words: Vec<u64>,
    changes: Vec<Charged>,
}

pub type SharedRecorder = Rc<RefCell<Recorder>>;

pub fn hook(recorder: SharedRecorder) -> TraceHook {
    Rc::new(move |host, event| match recorder.try_borrow_mut() {
        Ok(mut recorder) => recorder.on_event(host, event),
        // One of our own reads, traced.
        Err(_) => Ok(()),
    })
}

impl Recorder {
    pub fn new(budget: &Budget, input: &ffi::HostInput) -> SharedRecorder {
        let unread = |kind| Charged {
            kind,
            count: 0,
            cpu: 0,
            memory: 0,
        };
        let rare = ContractCostType::VARIANTS
            .into_iter()
            .filter(|kind| !COMMON_TYPES.contains(kind));
        let is_priced = |kind: &ContractCostType| {
            let price = input.cpu_prices.get().get(*kind as usize);
            price.is_some_and(|price| price.constant > 0)
        };
        let all_priced = COMMON_TYPES[..COUNTED_TYPES].iter().all(is_priced);
        Rc::new(RefCell::new(Self {
            log: Log::default(),
            budget: budget.clone(),
            limits: ShadowLimits {
                cpu: input.cpu_limit,
                memory: input.memory_limit,
            },
            charged: COMMON_TYPES.into_iter().chain(rare).map(unread).collect(),
            types_in_use: COMMON_TYPES.len(),
            always_read: if all_priced { 0 } else { COUNTED_TYPES },
            cpu: 0,
            held: 0,
            after_pop: false,
            details: input.details,
            logged_objects: HashSet::new(),
            logged_values: HashSet::new(),
            callees: Callees::default(),
            words: Vec::new(),
            changes: Vec::new(),
        }))
    }

    /// Writes a step's tag and charges.
    pub fn step(&mut self, tag: Tag) -> Result<(), HostError> {
        let cpu = self.budget.get_cpu_insns_consumed()?;
        let remaining = self.budget.get_mem_bytes_remaining()?;
        // Past the limit the running count cannot be read.
        let held = (remaining > 0).then(|| self.limits.memory - remaining);
        self.changes.clear();
        // Reading stops once the totals are explained, unless memory given back could hide a charge.
        let explained = |read: &Self| read.cpu == cpu && Some(read.held) == held && !read.after_pop;
        let mut next = 0;
        while next < self.always_read || (next < COMMON_TYPES.len() && !explained(self)) {
            self.read_type(next)?;
            next += 1;
        }
        // A rare type comes with others that may be free, such as the counts of an instantiation.
        if !explained(self) || matches!(tag, Tag::Push) {
            self.read_types(next..self.types_in_use)?;
            if !explained(self) || matches!(tag, Tag::Push | Tag::Pop) {
                self.read_types(self.types_in_use..self.charged.len())?;
            }
        }
        self.after_pop = matches!(tag, Tag::Pop);
        if let Some(held) = held.filter(|held| *held < self.held) {
            self.log.tag(Tag::Freed);
            self.log.number(self.held - held);
            self.log.number(self.budget.get_mem_bytes_consumed()?);
            self.held = held;
        }
        self.log.put(&[tag as u64, self.changes.len() as u64]);
        for change in &self.changes {
            self.log
                .put(&[change.kind as u64, change.count, change.cpu, change.memory]);
        }
        Ok(())
    }

    fn read_types(&mut self, mut range: std::ops::Range<usize>) -> Result<(), HostError> {
        range.try_for_each(|index| self.read_type(index))
    }

    #[inline(always)]
    fn read_type(&mut self, index: usize) -> Result<(), HostError> {
        let before = self.charged[index];
        let now = self.budget.get_tracker(before.kind)?;
        if now.iterations == before.count {
            return Ok(());
        }
        let change = Charged {
            kind: before.kind,
            count: now.iterations - before.count,
            cpu: now.cpu - before.cpu,
            memory: now.mem - before.memory,
        };
        self.cpu = self.cpu.saturating_add(change.cpu);
        self.held = self.held.saturating_add(change.memory);
        self.changes.push(change);
        self.charged[index] = Charged {
            kind: before.kind,
            count: now.iterations,
            cpu: now.cpu,
            memory: now.mem,
        };
        if index >= self.types_in_use {
            self.charged.swap(index, self.types_in_use);
            self.types_in_use += 1;
        }
        Ok(())
    }

    fn on_event(&mut self, host: &Host, event: TraceEvent) -> Result<(), HostError> {
        match event {
            TraceEvent::Begin => self.step(Tag::Begin)?,
            TraceEvent::End => self.step(Tag::End)?,
            TraceEvent::PushCtx(..) => self.on_push(host, &event.to_string())?,
            TraceEvent::PopCtx(.., result) => {
                if let Ok(value) = result {
                    self.note_details(host, &[value.get_payload()]);
                }
                self.step(Tag::Pop)?;
                self.outcome(result.map(|value| value.get_payload()));
            }
            TraceEvent::EnvCall(name, arguments) => self.on_call(host, name, arguments)?,
            TraceEvent::EnvRet(name, result) => {
                let Callee {
                    number, is_storage, ..
                } = self.callee(name);
                let result = result.map(words::of_result);
                match result {
                    Ok(value) if is_storage => self.note_details(host, &[value]),
                    // The cause of a failure names what the function was given.
                    Err(_) => self.note_details(host, &self.words.clone()),
                    Ok(_) => {}
                }
                self.step(Tag::Return)?;
                self.log.put(&[number]);
                self.outcome(result);
            }
        }
        Ok(())
    }

    /// Its first use writes the note that gives its number a name.
    #[inline]
    fn callee(&mut self, name: &'static str) -> Callee {
        let (callee, is_new) = self.callees.find(name);
        if is_new {
            self.log.tag(Tag::Name);
            self.log.blob(name.as_bytes());
        }
        callee
    }

    fn outcome(&mut self, result: Result<u64, &HostError>) {
        let word = result.unwrap_or_else(|failure| failure.error.to_val().get_payload());
        self.log.put(&[result.is_ok().into(), word]);
    }

    /// `text` is `push KIND:ID:FUNCTION(ARGUMENTS)`, where KIND is VM, SAC or a host function's type.
    fn on_push(&mut self, host: &Host, text: &str) -> Result<(), HostError> {
        let text = text.trim_start_matches("push ");
        let (head, arguments) = text[..text.len() - 1].split_once('(').unwrap_or((text, ""));
        let mut parts = head.split(':');
        let kind = parts.next().unwrap_or_default();
        let mut function = parts.nth(1).unwrap_or_default().as_bytes().to_vec();
        if let Some(handle) = head
            .split_once("sym#")
            .and_then(|it| it.1.parse::<u64>().ok())
        {
            let symbol = Val::from_payload(handle << 32 | value_text::SYMBOL_OBJECT_TAG);
            let read = self.read(host, || unmetered::contents(host, symbol));
            function = read.unwrap_or_default().bytes;
        }
        let (contract, wasm_hash) = matches!(kind, "VM" | "SAC")
            .then(|| self.read(host, || unmetered::running_contract(host, kind == "VM")))
            .flatten()
            .unwrap_or_default();
        let arguments = value_text::parse_list(arguments);
        self.note_details(host, &arguments);
        self.step(Tag::Push)?;
        for field in [kind.as_bytes(), &function, &contract, &wasm_hash] {
            self.log.blob(field);
        }
        self.log.numbers(&arguments);
        Ok(())
    }

    fn on_call(
        &mut self,
        host: &Host,
        name: &'static str,
        arguments: &[&dyn Debug],
    ) -> Result<(), HostError> {
        let callee = self.callee(name);
        self.words.clear();
        for (argument, (_, kind)) in arguments.iter().zip(callee.parameters) {
            self.words.push(match words::variants_of(kind) {
                Some(variants) => words::of_enum(*argument, variants),
                None => words::of_argument(*argument),
            });
        }
        match callee.subject {
            Subject::Object(index) => self.note_object(host, self.words[index]),
            Subject::Key => self.note_value(host, self.words[0]),
            Subject::None => {}
        }
        if self.details && callee.is_detailed {
            self.note_details(host, &self.words.clone());
        }
        self.step(Tag::Call)?;
        self.log.put(&[callee.number]);
        self.log.numbers(&self.words);
        Ok(())
    }

    fn read<T>(&self, host: &Host, read: impl Fn() -> Result<T, HostError>) -> Option<T> {
        unmetered(host, ShadowLimits::NONE, self.limits, read)
    }

    fn note_object(&mut self, host: &Host, word: u64) {
        if !self.logged_objects.insert(word) {
            return;
        }
        if let Some(found) = self.read(host, || unmetered::contents(host, Val::from_payload(word)))
        {
            self.log.tag(Tag::Object);
            self.log.number(word);
            self.log.blob(&found.bytes);
            self.log.numbers(&found.items);
        }
    }

    fn note_details(&mut self, host: &Host, words: &[u64]) {
        if self.details {
            words.iter().for_each(|word| self.note_value(host, *word));
        }
    }

    fn note_value(&mut self, host: &Host, word: u64) {
        let value = Val::from_payload(word);
        if !value.is_good() || !self.logged_values.insert(word) {
            return;
        }
        let room = ShadowLimits {
            cpu: self.limits.cpu.saturating_add(VALUE_ALLOWANCE.cpu),
            memory: self.limits.memory.saturating_add(VALUE_ALLOWANCE.memory),
        };
        if let Some(xdr) = unmetered(host, room, self.limits, || {
            unmetered::value_xdr(host, value)
        }) {
            self.log.tag(Tag::Value);
            self.log.number(word);
            self.log.blob(&xdr);
        }
    }
}

/// A list of inputs that logs a step as the host takes each one, which prices them one by one.
pub struct Marked<T> {
    items: std::vec::IntoIter<(usize, T)>,
    marks: Option<(SharedRecorder, Tag, Tag)>,
}

impl<T> Marked<T> {
    /// Each item comes with the number that its step carries.
    pub fn new(items: Vec<(usize, T)>, by: Option<&SharedRecorder>, each: Tag, done: Tag) -> Self {
        Self {
            items: items.into_iter(),
            marks: by.map(|recorder| (recorder.clone(), each, done)),
        }
    }
}

impl<T> Iterator for Marked<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let (number, item) = self.items.next()?;
        if let Some((recorder, each, _)) = &self.marks {
            let mut recorder = recorder.borrow_mut();
            if recorder.step(*each).is_ok() {
                recorder.log.number(number as u64);
            }
        }
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

impl<T> ExactSizeIterator for Marked<T> {}

impl<T> Drop for Marked<T> {
    fn drop(&mut self) {
        if let Some((recorder, _, done)) = &self.marks {
            if let Ok(mut recorder) = recorder.try_borrow_mut() {
                let _ = recorder.step(*done);
            }
        }
    }
}
