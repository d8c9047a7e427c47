//! Every kind of argument, with auth, storage, errors and a factory.
#![no_std]

use soroban_sdk::{
    contract, contracterror, contractimpl, contracttype, symbol_short, token, Address, Bytes,
    BytesN, Env, Map, String, Symbol, Timepoint, Val, Vec, U256,
};

#[contracttype]
pub struct Order {
    owner: Address,
    amount: i128,
    memo: Option<String>,
}

#[contracttype]
pub struct Range(u32, i64);

#[contracttype]
pub enum Shape {
    Empty,
    Circle(u32),
    Rectangle(u32, u32),
}

#[contracttype]
#[derive(Clone, Copy)]
pub enum Side {
    Buy = 1,
    Sell = 2,
}

#[contracterror]
#[derive(Clone, Copy)]
pub enum Refusal {
    TooMuch = 7,
}

#[contract]
pub struct Kitchen;

#[contractimpl]
impl Kitchen {
    pub fn __constructor(env: Env, admin: Address) {
        env.storage()
            .instance()
            .set(&symbol_short!("admin"), &admin);
    }

    pub fn admin(env: Env) -> Address {
        env.storage()
            .instance()
            .get(&symbol_short!("admin"))
            .unwrap()
    }

    /// Returns what it is given.
    pub fn numbers(
        small: i32,
        wide: i128,
        huge: U256,
        at: Timepoint,
    ) -> (i32, i128, U256, Timepoint) {
        (small, wide, huge, at)
    }

    pub fn texts(
        name: Symbol,
        text: String,
        data: Bytes,
        is_on: bool,
    ) -> (Symbol, String, Bytes, bool) {
        (name, text, data, is_on)
    }

    pub fn order(order: Order) -> Order {
        order
    }

    pub fn shapes(shapes: Vec<Shape>, side: Side, range: Range) -> (Vec<Shape>, Side, Range) {
        (shapes, side, range)
    }

    pub fn shares(
        shares: Map<Address, u128>,
        extra: Option<Val>,
    ) -> (Map<Address, u128>, Option<Val>) {
        (shares, extra)
    }

    pub fn add(env: Env, who: Address, amount: u32) -> Result<u32, Refusal> {
        who.require_auth();
        let storage = env.storage().persistent();
        let sum = storage.get(&who).unwrap_or(0) + amount;
        if sum > 100 {
            return Err(Refusal::TooMuch);
        }
        storage.set(&who, &sum);
        Ok(sum)
    }

    pub fn deposit(env: Env, asset: Address, from: Address, amount: i128) {
        from.require_auth();
        token::Client::new(&env, &asset).transfer(&from, env.current_contract_address(), &amount);
    }

    pub fn clock(env: Env) -> (u32, u64) {
        (env.ledger().sequence(), env.ledger().timestamp())
    }

    pub fn spawn(env: Env, hash: BytesN<32>, salt: BytesN<32>) -> Address {
        env.deployer()
            .with_current_contract(salt)
            .deploy_v2(hash, ())
    }
}
