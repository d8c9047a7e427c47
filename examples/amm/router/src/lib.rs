//! Swaps along a path of tokens, with each pair paying the next.
#![no_std]

use soroban_sdk::{contract, contracterror, contractimpl, symbol_short, token, Address, Env, Vec};

mod factory_wasm {
    soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/factory.wasm");
}

mod pair_wasm {
    soroban_sdk::contractimport!(file = "../target/wasm32v1-none/release/pair.wasm");
}

#[contracterror]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SwapError {
    TooLittle = 1,
}

#[contract]
pub struct Router;

#[contractimpl]
impl Router {
    pub fn __constructor(env: Env, factory: Address) {
        env.storage()
            .instance()
            .set(&symbol_short!("factory"), &factory);
    }

    pub fn swap(
        env: Env,
        from: Address,
        path: Vec<Address>,
        amount: i128,
        least: i128,
    ) -> Result<i128, SwapError> {
        from.require_auth();
        let factory: Address = env
            .storage()
            .instance()
            .get(&symbol_short!("factory"))
            .unwrap();
        let factory = factory_wasm::Client::new(&env, &factory);
        let pair_at =
            |hop: u32| factory.pair(&path.get_unchecked(hop), &path.get_unchecked(hop + 1));

        let mut pair = pair_at(0);
        token::Client::new(&env, &path.get_unchecked(0)).transfer(&from, &pair, &amount);
        let mut received = 0;
        for hop in 0..path.len() - 1 {
            let is_last = hop + 2 == path.len();
            let next = if is_last {
                from.clone()
            } else {
                pair_at(hop + 1)
            };
            received = pair_wasm::Client::new(&env, &pair).swap(&path.get_unchecked(hop), &next);
            pair = next;
        }
        if received < least {
            return Err(SwapError::TooLittle);
        }
        Ok(received)
    }
}

#[cfg(test)]
mod test;
