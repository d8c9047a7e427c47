#![no_std]
use soroban_sdk::{contract, contractimpl, symbol_short, Address, Bytes, Env, Symbol};

const THROW: Symbol = symbol_short!("throw");
const SIDES: u32 = 6;

#[contract]
pub struct Dice;

#[contractimpl]
impl Dice {
    pub fn __constructor(env: Env, first: u32) {
        env.storage()
            .instance()
            .set(&THROW, &Bytes::from_array(&env, &[first as u8]));
    }

    pub fn keep(env: Env, throw: Bytes) {
        env.storage().instance().set(&THROW, &throw); // kept
        env.storage().instance().extend_ttl(100, 200);
    }

    pub fn look(env: Env, round: u64) -> Option<u32> {
        if round & 1 == 0 {
            return None;
        }
        if round > 1_000_000 {
            env.storage().temporary().set(&round, &SIDES); // late
        }
        let throw: Bytes = env.storage().instance().get(&THROW)?;
        let noted = env.storage().temporary().get(&round);
        noted.or(throw.first().map(u32::from))
    }

    pub fn clear(env: Env, who: Address) {
        who.require_auth();
        env.storage().instance().remove(&THROW);
    }
}

#[cfg(test)]
mod test {
    extern crate std;
    use super::*;

    fn dice(env: &Env) -> DiceClient<'_> {
        DiceClient::new(env, &env.register(Dice, (1u32,)))
    }

    #[test]
    fn draws_from_the_clock() {
        let env = Env::default();
        let dice = dice(&env);
        for _ in 0..20 {
            let now = std::time::UNIX_EPOCH.elapsed().unwrap();
            let size = (now.subsec_micros() % 64) as usize;
            dice.keep(&Bytes::from_slice(&env, &[1; 64][..size]));
        }
    }

    #[test]
    fn loops() {
        let env = Env::default();
        let dice = dice(&env);
        dice.keep(&Bytes::from_array(&env, &[1; 8]));
        for round in 0..300 {
            dice.look(&round);
        }
    }
}
