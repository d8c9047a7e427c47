//! Fails in each way that Rust can. The tests find the lines by their comments.
#![no_std]
use soroban_sdk::{
    contract, contracterror, contractimpl, panic_with_error, symbol_short, Address, Env, Vec,
};

#[contracterror]
#[derive(Clone, Copy)]
pub enum Refusal {
    /// The market does not trade at night.
    Closed = 7,
    Empty = 8,
}

#[contract]
pub struct Panics;

#[contractimpl]
impl Panics {
    pub fn settle(env: Env, amount: u32, rate: u32, parts: u32, slot: u32) -> u32 {
        if amount == 1 {
            panic!("too small"); // panic
        }
        assert!(rate != 7, "unlucky"); // assert
        let gross = amount * rate; // overflow
        let share = gross / parts; // division
        let weights = [amount, rate, parts, share];
        let weight = weights[slot as usize]; // index
        let net = weight.checked_sub(3).expect("too light"); // expect
        if net == 96 {
            return env
                .storage()
                .instance()
                .get::<_, u32>(&symbol_short!("bonus"))
                .unwrap(); // unwrap
        }
        halve(net)
    }

    pub fn wide(a: i128, b: i128, c: i128) -> i128 {
        let sum = a + b; // wide sum
        let product = sum * b; // wide product
        product / c // wide division
    }

    pub fn pick(items: Vec<u32>, at: u32) -> u32 {
        items.get_unchecked(at) // host index
    }

    pub fn close(env: Env) {
        panic_with_error!(&env, Refusal::Closed); // closed
    }

    pub fn empty() -> Result<u32, Refusal> {
        Err(Refusal::Empty)
    }

    pub fn relay(env: Env, other: Address) {
        PanicsClient::new(&env, &other).close(); // relay
    }

    pub fn retry(env: Env, other: Address) -> Result<u32, Refusal> {
        match PanicsClient::new(&env, &other).try_close() {
            Ok(_) => Ok(1),
            Err(_) => Err(Refusal::Empty),
        }
    }

    pub fn remember(env: Env) {
        env.storage().temporary().set(&symbol_short!("note"), &1u32);
    }

    pub fn recall(env: Env) -> u32 {
        env.storage()
            .temporary()
            .get(&symbol_short!("note"))
            .unwrap()
    }
}

#[inline(never)]
fn halve(number: u32) -> u32 {
    assert_eq!(number % 2, 0); // helper
    number / 2
}
