//! Habits that only many calls make dear, each beside a function that does without it.
#![no_std]

use soroban_sdk::{
    contract, contractevent, contractimpl, contracttype, symbol_short, xdr::ToXdr, Address, Bytes,
    Env, IntoVal, Symbol, Vec,
};

const DAY: u32 = 17_280;
const LEVELS: u32 = 8;
const PAGE: u32 = 50;
const ALL_LEVELS: Symbol = symbol_short!("levels");
const COUNT: Symbol = symbol_short!("count");
const NOTES: Symbol = symbol_short!("notes");
const BOOK: Symbol = symbol_short!("book");
const LIST: Symbol = symbol_short!("list");

#[contracttype]
pub enum Key {
    Level(u32),
    Weight(u32),
    Page(u32),
    Balance(u32),
}

#[contracttype]
pub struct Book {
    pub count: u32,
    pub notes: Vec<i128>,
}

#[contractevent]
struct Priced {
    #[topic]
    round: u64,
    prices: Vec<i128>,
    total: i128,
}

#[contractevent]
struct Summed {
    #[topic]
    round: u64,
    total: i128,
}

fn numbers(env: &Env, count: u32) -> Vec<i128> {
    let mut numbers = Vec::new(env);
    for number in 0..count {
        numbers.push_back(number.into());
    }
    numbers
}

fn weight(level: u32) -> u64 {
    1 << level
}

fn count_of(env: &Env) -> u32 {
    env.storage().persistent().get(&COUNT).unwrap_or(0)
}

fn extend(env: &Env) {
    env.storage().instance().extend_ttl(100, 1000); // extends again
}

#[contract]
pub struct Bills;

#[contractimpl]
impl Bills {
    pub fn __constructor(env: Env) {
        let storage = env.storage().persistent();
        for level in 0..LEVELS {
            storage.set(&Key::Level(level), &0u64);
            storage.set(&Key::Weight(level), &weight(level));
        }
        storage.set(&ALL_LEVELS, &Vec::from_array(&env, [0u64; LEVELS as usize]));
        storage.set(&COUNT, &0u32);
    }

    pub fn levels_apart(env: Env, value: u64) {
        for level in 0..LEVELS {
            env.storage().persistent().set(&Key::Level(level), &value); // sets levels
        }
    }

    pub fn levels_together(env: Env, value: u64) {
        let mut levels: Vec<u64> = env.storage().persistent().get(&ALL_LEVELS).unwrap();
        for level in 0..LEVELS {
            levels.set(level, value);
        }
        env.storage().persistent().set(&ALL_LEVELS, &levels);
    }

    pub fn set_two(env: Env, first: u32, second: u32) {
        for id in [first, second] {
            env.storage().persistent().set(&Key::Balance(id), &1i128);
        }
    }

    pub fn weigh_stored(env: Env) -> u64 {
        let storage = env.storage().persistent();
        storage.set(&COUNT, &(count_of(&env) + 1));
        let mut sum = 0;
        for level in 0..LEVELS {
            sum += storage.get::<_, u64>(&Key::Weight(level)).unwrap(); // reads weights
        }
        sum
    }

    pub fn weigh_computed(env: Env) -> u64 {
        let storage = env.storage().persistent();
        storage.set(&COUNT, &(count_of(&env) + 1));
        (0..LEVELS).map(weight).sum()
    }

    pub fn set_weight(env: Env, level: u32, weight: u64) {
        env.storage().persistent().set(&Key::Weight(level), &weight);
    }

    pub fn fill(env: Env, notes_in_instance: bool) {
        let (storage, notes) = (env.storage().persistent(), numbers(&env, 200));
        if notes_in_instance {
            env.storage().instance().set(&NOTES, &notes);
        } else {
            storage.set(&NOTES, &notes);
        }
        env.storage().instance().set(&COUNT, &0u32);
        storage.set(&LIST, &notes);
        storage.set(&Key::Page(1), &numbers(&env, PAGE));
        storage.set(&BOOK, &Book { count: 0, notes });
    }

    pub fn note_in_instance(env: Env) -> u32 {
        env.storage().instance().set(&COUNT, &1u32); // counts in instance
        let notes: Vec<i128> = env.storage().instance().get(&NOTES).unwrap();
        notes.len()
    }

    pub fn note_apart(env: Env) -> u32 {
        env.storage().instance().set(&COUNT, &1u32);
        let notes: Vec<i128> = env.storage().persistent().get(&NOTES).unwrap();
        notes.len()
    }

    pub fn count_in_book(env: Env) -> u32 {
        let mut book: Book = env.storage().persistent().get(&BOOK).unwrap();
        book.count += 1;
        env.storage().persistent().set(&BOOK, &book); // counts in book
        book.notes.len()
    }

    pub fn count_beside_book(env: Env) -> u32 {
        let storage = env.storage().persistent();
        storage.set(&COUNT, &(count_of(&env) + 1));
        storage.get::<_, Vec<i128>>(&NOTES).unwrap().len()
    }

    pub fn edit_list(env: Env, index: u32) {
        let mut list: Vec<i128> = env.storage().persistent().get(&LIST).unwrap();
        list.set(index, -1);
        env.storage().persistent().set(&LIST, &list); // edits the list
    }

    pub fn edit_page(env: Env, index: u32) {
        let key = Key::Page(index / PAGE);
        let mut page: Vec<i128> = env.storage().persistent().get(&key).unwrap();
        page.set(index % PAGE, -1);
        env.storage().persistent().set(&key, &page);
    }

    pub fn post(env: Env, round: u64, prices: Vec<i128>, ledgers: u32) {
        let storage = env.storage().temporary();
        storage.set(&round, &prices);
        storage.extend_ttl(&round, ledgers, ledgers); // keeps the round
    }

    pub fn has_round(env: Env, round: u64) -> bool {
        env.storage().temporary().has(&round)
    }

    pub fn allow_until(env: Env, ledger: u32) {
        let (storage, left) = (env.storage().temporary(), ledger - env.ledger().sequence());
        storage.set(&COUNT, &ledger);
        storage.extend_ttl(&COUNT, left, left);
    }

    pub fn extend_each_time(env: Env, times: u32) {
        for _ in 0..times {
            extend(&env);
        }
    }

    pub fn extend_once(env: Env) {
        extend(&env);
    }

    pub fn top_up(env: Env) {
        env.storage().instance().extend_ttl(10 * DAY, 30 * DAY); // tops up
    }

    pub fn top_up_capped(env: Env, cap: u32) {
        let storage = env.storage().instance();
        storage.extend_ttl_with_limits(30 * DAY, cap, cap);
    }

    pub fn sign_all(who: Address, prices: Vec<i128>) -> u32 {
        who.require_auth(); // signs
        prices.len()
    }

    pub fn sign_hash(env: Env, who: Address, prices: Vec<i128>) -> u32 {
        let arguments: Bytes = (&who, &prices).to_xdr(&env);
        who.require_auth_for_args((env.crypto().sha256(&arguments),).into_val(&env));
        prices.len()
    }

    pub fn tell_all(env: Env, round: u64, prices: Vec<i128>) {
        let total = prices.iter().sum();
        let event = Priced {
            round,
            prices,
            total,
        };
        event.publish(&env); // tells prices
    }

    pub fn tell_sum(env: Env, round: u64, prices: Vec<i128>) {
        let total = prices.iter().sum();
        Summed { round, total }.publish(&env);
    }
}
