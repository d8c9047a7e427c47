//! Functions that each treat storage and TTLs in a way of their own, for forecasts to age.
#![no_std]
use soroban_sdk::{
    contract, contracterror, contractimpl, contracttype, panic_with_error, token, Address, Bytes,
    Env, Vec,
};

const DAY: u32 = 17280;

#[contracttype]
enum Key {
    Count,
    Total,
    Token,
    Balance(Address),
    Profile(Address),
    Price(u64),
    Latest,
    Order(u32),
    Filled,
    Quota,
    Slot(u32),
    Log,
    Page(u32),
    Epoch,
    Checkpoint(u32),
    Reserves,
}

#[contracterror]
#[derive(Copy, Clone)]
pub enum Refusal {
    OverCap = 1,
    Slippage = 2,
}

fn next_count(env: &Env) -> u32 {
    let count = env.storage().instance().get(&Key::Count).unwrap_or(0u32) + 1;
    env.storage().instance().set(&Key::Count, &count);
    count
}

#[contract]
pub struct Policies;

#[contractimpl]
impl Policies {
    pub fn __constructor(env: Env, token: Address) {
        env.storage().instance().set(&Key::Token, &token);
    }

    /// Extends nothing.
    pub fn count(env: Env) -> u32 {
        next_count(&env)
    }

    /// Extends a day before its threshold, as the example token does.
    pub fn deposit(env: Env, from: Address, amount: i128) -> i128 {
        from.require_auth();
        env.storage().instance().extend_ttl(6 * DAY, 7 * DAY); // INSTANCE
        let token: Address = env.storage().instance().get(&Key::Token).unwrap();
        token::Client::new(&env, &token).transfer(&from, env.current_contract_address(), &amount);
        let key = Key::Balance(from);
        let balance = env.storage().persistent().get(&key).unwrap_or(0i128) + amount;
        env.storage().persistent().set(&key, &balance);
        env.storage()
            .persistent()
            .extend_ttl(&key, 29 * DAY, 30 * DAY);
        balance
    }

    /// Extends as far as it can, in every call.
    pub fn touch(env: Env, who: Address) {
        who.require_auth();
        let most = env.storage().max_ttl();
        env.storage().instance().extend_ttl(most, most);
        let key = Key::Profile(who);
        env.storage()
            .persistent()
            .set(&key, &env.ledger().sequence());
        env.storage().persistent().extend_ttl(&key, most, most);
    }

    /// Keeps each round for two days, and seldom extends itself.
    pub fn publish(env: Env, timestamp: u64, price: i128) {
        assert!(timestamp <= env.ledger().timestamp());
        env.storage().instance().set(&Key::Latest, &timestamp);
        env.storage().instance().extend_ttl(10 * DAY, 100 * DAY);
        env.storage()
            .temporary()
            .set(&Key::Price(timestamp), &price);
        env.storage()
            .temporary()
            .extend_ttl(&Key::Price(timestamp), 2 * DAY, 2 * DAY);
    }

    pub fn latest(env: Env) -> i128 {
        let timestamp = env.storage().instance().get(&Key::Latest).unwrap();
        env.storage()
            .temporary()
            .get(&Key::Price(timestamp))
            .unwrap()
    }

    pub fn supply(env: Env, amount: i128, cap: i128) {
        let total = env.storage().persistent().get(&Key::Total).unwrap_or(0i128) + amount;
        if total > cap {
            panic_with_error!(&env, Refusal::OverCap); // CAP
        }
        env.storage().persistent().set(&Key::Total, &total);
    }

    pub fn order(env: Env, amount: i128) {
        env.storage()
            .persistent()
            .set(&Key::Order(next_count(&env)), &amount);
    }

    /// Takes the oldest order.
    pub fn fill(env: Env) -> i128 {
        let id = env.storage().instance().get(&Key::Filled).unwrap_or(0u32) + 1;
        env.storage().instance().set(&Key::Filled, &id);
        let amount = env.storage().persistent().get(&Key::Order(id)).unwrap();
        env.storage().persistent().remove(&Key::Order(id));
        amount
    }

    /// Counts in an entry that expires each day.
    pub fn use_quota(env: Env) {
        let used = env.storage().temporary().get(&Key::Quota).unwrap_or(0u32);
        env.storage().temporary().set(&Key::Quota, &(used + 1));
    }

    pub fn rotate(env: Env, slots: u32) {
        let key = Key::Slot(next_count(&env) % slots);
        env.storage()
            .persistent()
            .set(&key, &env.ledger().timestamp());
        env.storage()
            .persistent()
            .extend_ttl(&key, 29 * DAY, 30 * DAY);
    }

    pub fn append(env: Env, who: Address) {
        let mut log: Vec<Address> = env
            .storage()
            .persistent()
            .get(&Key::Log)
            .unwrap_or(Vec::new(&env));
        log.push_back(who);
        env.storage().persistent().set(&Key::Log, &log);
    }

    /// Keeps a list in pages of 20.
    pub fn file(env: Env, who: Address) {
        let key = Key::Page((next_count(&env) - 1) / 20);
        let mut page = env
            .storage()
            .persistent()
            .get(&key)
            .unwrap_or(Vec::new(&env));
        page.push_back(who);
        env.storage().persistent().set(&key, &page);
    }

    /// Saves a checkpoint at random, once in so many calls.
    pub fn draw(env: Env, odds: u64) {
        let count = next_count(&env);
        if env.prng().gen_range::<u64>(0..odds) == 0 {
            env.storage()
                .persistent()
                .set(&Key::Checkpoint(count), &count);
        }
    }

    /// Saves a checkpoint in about one call of ten, which a hash of the count picks.
    pub fn sample(env: Env) {
        let count = next_count(&env);
        let bytes = Bytes::from_array(&env, &count.to_be_bytes());
        if env.crypto().sha256(&bytes).to_array()[0] < 26 {
            env.storage()
                .persistent()
                .set(&Key::Checkpoint(count), &count);
        }
    }

    /// Saves a checkpoint in every so many calls.
    pub fn tally(env: Env, every: u32) {
        let count = next_count(&env);
        if count.is_multiple_of(every) {
            env.storage()
                .persistent()
                .set(&Key::Checkpoint(count), &count);
        }
    }

    /// Saves a checkpoint in the first call of each week.
    pub fn accrue(env: Env) {
        let week = env.ledger().sequence() / (7 * DAY);
        if env.storage().instance().get(&Key::Epoch) != Some(week) {
            env.storage().instance().set(&Key::Epoch, &week);
            env.storage()
                .persistent()
                .set(&Key::Checkpoint(week), &week);
        }
    }

    /// Trades one way in a pool of constant product, so each call gets less than the last.
    pub fn swap(env: Env, amount: i128, least: i128) -> i128 {
        let start = (1_000_000_000_000i128, 1_000_000_000_000i128);
        let (paid, left) = env
            .storage()
            .instance()
            .get(&Key::Reserves)
            .unwrap_or(start);
        let out = left * amount / (paid + amount);
        if out < least {
            panic_with_error!(&env, Refusal::Slippage);
        }
        env.storage()
            .instance()
            .set(&Key::Reserves, &(paid + amount, left - out));
        out
    }
}
