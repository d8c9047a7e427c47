#![no_std]
use soroban_sdk::{
    contract, contracterror, contractevent, contractimpl, contracttype, panic_with_error,
    symbol_short, token, Address, Bytes, BytesN, Env, Map, MuxedAddress, String, Symbol, Vec, I256,
    U256,
};

#[contracttype]
pub struct Pair(u32, u32);
#[contracttype]
pub struct Crew {
    pub quorum: u32,
    pub members: Vec<Address>,
    pub delay: u64,
}
#[contracttype]
#[derive(Clone, Copy)]
pub enum Tier {
    Low = 0,
    High = 1,
}
#[contracttype]
pub enum Route {
    Direct,
    Via(Address),
    Split(u32, u32),
}
#[contracttype]
pub enum Key {
    Row(u32),
    Holder(Address),
}
#[contracterror]
#[derive(Clone, Copy)]
pub enum Refusal {
    Closed = 7,
}
#[contractevent]
pub struct Credited {
    #[topic]
    pub who: Address,
    pub amount: i128,
}
#[contractevent]
pub struct Blob {
    pub data: Bytes,
}
pub type Amount = i128;

#[contract]
pub struct Lab;

#[contractimpl]
impl Lab {
    pub fn pair(p: Pair) -> Pair {
        p
    }
    pub fn crew(crew_config: Crew) -> Crew {
        crew_config
    }
    pub fn tier(t: Tier) -> Tier {
        t
    }
    pub fn route(r: Route) -> Route {
        r
    }
    pub fn set_code(code_hash: BytesN<32>) -> BytesN<32> {
        code_hash
    }
    pub fn muxed(to: MuxedAddress) -> Address {
        to.address()
    }
    pub fn plain(to: Address) -> Address {
        to
    }
    pub fn signed(n: i128) -> i128 {
        n
    }
    pub fn wide(a: U256, b: I256) -> (U256, I256) {
        (a, b)
    }
    pub fn text(s: String) -> String {
        s
    }
    pub fn maybe(s: Option<String>) -> Option<String> {
        s
    }
    pub fn table(m: Map<u32, i128>) -> Map<u32, i128> {
        m
    }
    pub fn aliased(n: Amount) -> Amount {
        n
    }

    pub fn quote(env: Env, sell: u32, buy: u32, amount: u32) -> u32 {
        if sell == buy {
            panic!("both sides are one asset");
        }
        if amount == 0 {
            panic!("nothing to sell");
        }
        if sell == 9 {
            panic_with_error!(&env, Refusal::Closed);
        }
        let gross = amount.checked_add(buy).expect("gross is too large");
        let rate: u32 = if sell == 8 {
            env.storage()
                .instance()
                .get(&symbol_short!("rate"))
                .unwrap()
        } else {
            3
        };
        let scaled = gross * rate;
        scaled / (sell - 1)
    }

    pub fn long_key(env: Env, len: u32) {
        let mut key = Bytes::new(&env);
        for _ in 0..len {
            key.push_back(1);
        }
        env.storage().persistent().set(&key, &true);
    }

    pub fn put(env: Env, id: u32) {
        env.storage().persistent().set(&Key::Row(id), &id);
    }
    pub fn read(env: Env, id: u32) -> u32 {
        env.storage().persistent().get(&Key::Row(id)).unwrap()
    }
    pub fn keep_alive(env: Env, id: u32) {
        env.storage()
            .persistent()
            .extend_ttl(&Key::Row(id), 2_500_000, 3_000_000);
        env.storage().instance().extend_ttl(2_500_000, 3_000_000);
    }
    pub fn age(env: Env, since: u64) -> u64 {
        env.ledger().timestamp() - since
    }

    pub fn credit_all(env: Env, who: Vec<Address>, amounts: Vec<i128>) {
        if who.len() != amounts.len() {
            panic_with_error!(&env, Refusal::Closed);
        }
        for (who, amount) in who.iter().zip(amounts.iter()) {
            env.storage()
                .persistent()
                .set(&Key::Holder(who.clone()), &amount);
            Credited { who, amount }.publish(&env);
        }
    }
    pub fn credit_rows(env: Env, rows: Vec<(Address, i128)>) {
        for (who, amount) in rows.iter() {
            env.storage()
                .persistent()
                .set(&Key::Holder(who.clone()), &amount);
            Credited { who, amount }.publish(&env);
        }
    }
    pub fn shout(env: Env, len: u32) {
        let data = Bytes::from_slice(&env, &[7u8; 1000]);
        for _ in 0..len {
            Blob { data: data.clone() }.publish(&env);
        }
    }

    pub fn curve(rounds: u32) -> u64 {
        let mut x = 3u64;
        for _ in 0..rounds {
            x = field_mul(x, x ^ 5);
        }
        x
    }

    pub fn bundle(env: Env, asset: Address, from: Address, to: Address) {
        token::Client::new(&env, &asset).transfer(&from, &to, &1);
    }
    pub fn via_hub(env: Env, hub: Address, asset: Address) {
        use soroban_sdk::IntoVal;
        env.invoke_contract::<()>(
            &hub,
            &Symbol::new(&env, "pull"),
            (asset, env.current_contract_address()).into_val(&env),
        );
    }
}

#[inline(never)]
fn field_mul(a: u64, b: u64) -> u64 {
    ((a as u128 * b as u128) % 0xffff_ffff_0000_0001u128) as u64
}
