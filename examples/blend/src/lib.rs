//! As much of a SEP-40 price feed as Blend's pool calls.
#![no_std]

use soroban_sdk::{contract, contractimpl, contracttype, Address, Env, Map, Symbol};

#[contracttype]
pub enum Asset {
    Stellar(Address),
    Other(Symbol),
}

#[contracttype]
pub struct PriceData {
    price: i128,
    timestamp: u64,
}

#[contract]
pub struct Oracle;

#[contractimpl]
impl Oracle {
    pub fn __constructor(env: Env, prices: Map<Address, i128>) {
        for (asset, price) in prices {
            env.storage().instance().set(&Asset::Stellar(asset), &price);
        }
    }

    pub fn decimals() -> u32 {
        7
    }

    pub fn lastprice(env: Env, asset: Asset) -> Option<PriceData> {
        let price = env.storage().instance().get(&asset)?;
        let timestamp = env.ledger().timestamp();
        Some(PriceData { price, timestamp })
    }
}
