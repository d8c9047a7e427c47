//! Costly habits, each beside a function that does the same without it.
#![no_std]

use soroban_sdk::{
    contract, contractevent, contractimpl, symbol_short, Address, Bytes, BytesN, Env, Symbol, Vec,
};

const RATE: Symbol = symbol_short!("rate");
const TOTAL: Symbol = symbol_short!("total");
const NOTES: Symbol = symbol_short!("notes");

#[contractevent]
struct Said {
    text: Bytes,
}

#[contract]
pub struct Habits;

#[contractimpl]
impl Habits {
    pub fn __constructor(env: Env) {
        env.storage().persistent().set(&RATE, &3u32);
    }

    pub fn ping() -> u32 {
        1
    }

    pub fn read_each_time(env: Env, count: u32) -> u32 {
        let mut sum = 0;
        for item in 0..count {
            let rate: u32 = env.storage().persistent().get(&RATE).unwrap(); // reads
            sum += item * rate;
        }
        sum
    }

    pub fn read_once(env: Env, count: u32) -> u32 {
        let rate: u32 = env.storage().persistent().get(&RATE).unwrap();
        (0..count).map(|item| item * rate).sum()
    }

    pub fn write_each_time(env: Env, count: u32) {
        for total in 1..=count {
            env.storage().persistent().set(&TOTAL, &total); // writes
        }
    }

    pub fn write_once(env: Env, count: u32) {
        env.storage().persistent().set(&TOTAL, &count);
    }

    pub fn push_each(env: Env) -> Vec<u32> {
        let mut items = Vec::new(&env);
        for item in 0..100 {
            items.push_back(item); // pushes
        }
        items
    }

    pub fn make_once(env: Env) -> Vec<u32> {
        Vec::from_array(&env, core::array::from_fn::<_, 100, _>(|item| item as u32))
    }

    pub fn hash_each_time(env: Env, data: Bytes, count: u32) -> u32 {
        let mut sum = 0;
        for _ in 0..count {
            let hash: BytesN<32> = env.crypto().sha256(&data).into(); // hashes
            sum += u32::from(hash.get_unchecked(0));
        }
        sum
    }

    pub fn hash_once(env: Env, data: Bytes, count: u32) -> u32 {
        let hash: BytesN<32> = env.crypto().sha256(&data).into();
        count * u32::from(hash.get_unchecked(0))
    }

    pub fn ask_each_time(env: Env, other: Address, count: u32) -> u32 {
        let other = HabitsClient::new(&env, &other);
        (0..count).map(|_| other.ping()).sum() // asks
    }

    pub fn ask_once(env: Env, other: Address, count: u32) -> u32 {
        count * HabitsClient::new(&env, &other).ping()
    }

    pub fn double(item: u32) -> u32 {
        2 * item
    }

    pub fn double_all(items: Vec<u32>) -> u32 {
        items.iter().map(|item| 2 * item).sum()
    }

    pub fn call_for_each(env: Env, other: Address, items: Vec<u32>) -> u32 {
        let other = HabitsClient::new(&env, &other);
        items.iter().map(|item| other.double(&item)).sum() // calls each
    }

    pub fn call_for_all(env: Env, other: Address, items: Vec<u32>) -> u32 {
        HabitsClient::new(&env, &other).double_all(&items)
    }

    pub fn relay(env: Env, mut path: Vec<Address>) -> u32 {
        match path.pop_front() {
            Some(next) => HabitsClient::new(&env, &next).relay(&path), // relays
            None => 1,
        }
    }

    pub fn notes_in_instance(env: Env, size: u32) {
        env.storage().instance().set(&NOTES, &filler(&env, size));
    }

    pub fn notes_apart(env: Env, size: u32) {
        env.storage().persistent().set(&NOTES, &filler(&env, size));
    }

    pub fn say(env: Env, size: u32) {
        let text = filler(&env, size);
        Said { text }.publish(&env); // publishes
    }

    pub fn keep(env: Env, ledgers: u32) {
        let storage = env.storage().persistent();
        storage.extend_ttl(&RATE, ledgers, ledgers); // extends
    }

    pub fn branch_inside(count: u32, rare: u32) -> u64 {
        let mut state = 1;
        for round in 0..count {
            if round == rare {
                state = scramble(state);
            }
            state ^= u64::from(round);
        }
        state
    }

    pub fn branch_apart(count: u32, rare: u32) -> u64 {
        let mut state = 1;
        for round in 0..count {
            if round == rare {
                state = scramble_apart(state);
            }
            state ^= u64::from(round);
        }
        state
    }
}

fn filler(env: &Env, size: u32) -> Bytes {
    env.prng().gen_len(size)
}

macro_rules! stir {
    ($state:ident, $($shift:literal)*) => {
        $($state = ($state ^ ($state >> $shift)).wrapping_mul(0x9e37_79b9 + 2 * $shift);)* // stirs
    };
}

#[inline(always)]
fn scramble(mut state: u64) -> u64 {
    stir!(state, 3 5 7 9 11 13 15 17 19 21 23 25 27 29 31 33 35 37 39 41 43 45 47 49 51 53 55 57);
    state
}

#[inline(never)]
fn scramble_apart(state: u64) -> u64 {
    scramble(state)
}
