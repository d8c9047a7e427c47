//! Functions that come to pass each of the network's limits, and some that never do.
#![no_std]
use soroban_sdk::{
    contract, contractimpl, symbol_short, token::TokenClient, vec, Address, Bytes, BytesN, Env,
    IntoVal, String, Symbol, TryFromVal, Val, Vec,
};

const NOTES: Symbol = symbol_short!("notes");
const MEMBERS: Symbol = symbol_short!("members");
const PAGES: Symbol = symbol_short!("pages");
const TICKS: Symbol = symbol_short!("ticks");
const BOARD: Symbol = symbol_short!("board");

fn get<T: TryFromVal<Env, Val>>(env: &Env, key: impl IntoVal<Env, Val>) -> Option<T> {
    env.storage().persistent().get(&key)
}

fn set(env: &Env, key: impl IntoVal<Env, Val>, value: impl IntoVal<Env, Val>) {
    env.storage().persistent().set(&key, &value);
}

fn list<T>(env: &Env, key: Symbol) -> Vec<T>
where
    T: TryFromVal<Env, Val> + IntoVal<Env, Val>,
{
    get(env, key).unwrap_or(Vec::new(env))
}

fn members(env: &Env) -> Vec<Address> {
    list(env, MEMBERS)
}

fn kilobytes(env: &Env, count: u32) -> Bytes {
    let mut bytes = Bytes::new(env);
    let one = Bytes::from_array(env, &[7; 1000]);
    for _ in 0..count {
        bytes.append(&one);
    }
    bytes
}

fn count_up(env: &Env, key: Symbol) -> u32 {
    let count = get(env, &key).unwrap_or(0) + 1;
    set(env, key, count);
    count
}

fn hash_often(env: &Env, times: u64) {
    let bytes = kilobytes(env, 20);
    for _ in 0..times {
        env.crypto().keccak256(&bytes);
    }
}

#[contract]
pub struct Growing;

#[contractimpl]
impl Growing {
    pub fn __constructor(env: Env, admin: Address, token: Address) {
        set(&env, symbol_short!("admin"), admin);
        set(&env, symbol_short!("token"), token);
        set(&env, symbol_short!("start"), env.ledger().timestamp());
    }

    /// One entry, which only the admin adds to.
    pub fn note(env: Env) {
        let admin: Address = get(&env, symbol_short!("admin")).unwrap();
        admin.require_auth();
        let mut notes = list(&env, NOTES);
        notes.push_back(kilobytes(&env, 1));
        env.storage().persistent().set(&NOTES, &notes); // grows
    }

    pub fn notes(env: Env) -> Vec<Bytes> {
        list(&env, NOTES)
    }

    /// Each user can join once, and at most 500 do. The next four go through them all.
    pub fn join(env: Env, user: Address) {
        user.require_auth();
        let mut all = members(&env);
        assert!(get::<u32>(&env, &user).is_none() && all.len() < 500);
        set(&env, &user, 0u32);
        all.push_back(user);
        set(&env, MEMBERS, all);
    }

    pub fn tally(env: Env) -> u32 {
        let points = |user| get::<u32>(&env, user).unwrap();
        members(&env).iter().map(points).sum()
    }

    pub fn reset(env: Env) {
        for user in members(&env) {
            set(&env, user, 0u32);
        }
    }

    pub fn richest(env: Env) -> Option<i128> {
        let token = TokenClient::new(&env, &get(&env, symbol_short!("token")).unwrap());
        members(&env).iter().map(|user| token.balance(&user)).max()
    }

    pub fn pay_all(env: Env) {
        let token = TokenClient::new(&env, &get(&env, symbol_short!("token")).unwrap());
        for user in members(&env) {
            token.transfer(&env.current_contract_address(), &user, &1);
        }
    }

    /// No entry grows, but there are ever more of them.
    pub fn add_page(env: Env) {
        set(&env, count_up(&env, PAGES), kilobytes(&env, 4));
    }

    pub fn rewrite(env: Env) {
        for page in 1..=get(&env, PAGES).unwrap_or(0u32) {
            set(&env, page, get::<Bytes>(&env, page).unwrap());
        }
    }

    /// Only a number grows. The next three do work for each tick.
    pub fn tick(env: Env) {
        count_up(&env, TICKS);
    }

    pub fn hash_ticks(env: Env) {
        hash_often(&env, get(&env, TICKS).unwrap_or(0u32).into());
    }

    pub fn copy_ticks(env: Env) {
        let bytes = kilobytes(&env, 30);
        for _ in 0..10 * get(&env, TICKS).unwrap_or(0u32) {
            let _ = bytes.slice(1..);
        }
    }

    pub fn sign_ticks(env: Env, user: Address) {
        let bytes = kilobytes(&env, 4);
        let mut arguments = vec![&env];
        for _ in 0..get(&env, TICKS).unwrap_or(0u32) {
            arguments.push_back(bytes.to_val());
        }
        user.require_auth_for_args(arguments);
    }

    /// Each key is the one before it, and 16 bytes.
    pub fn descend(env: Env) {
        let mut path = Bytes::new(&env);
        for _ in 0..count_up(&env, symbol_short!("depth")) {
            path.extend_from_array(&[1; 16]);
        }
        set(&env, path, true);
    }

    /// It does work for each day since the deployment.
    pub fn accrue(env: Env) {
        let start: u64 = get(&env, symbol_short!("start")).unwrap();
        hash_often(&env, (env.ledger().timestamp() - start) / 86_400);
    }

    /// It adds something only on the first call of a day.
    pub fn snapshot(env: Env) {
        let today = env.ledger().timestamp() / 86_400;
        let mut days: Vec<(u64, Bytes)> = list(&env, symbol_short!("days"));
        if days.last().is_none_or(|(day, _)| day < today) {
            days.push_back((today, kilobytes(&env, 2)));
        }
        set(&env, symbol_short!("days"), days);
    }

    /// It adds something only on every twentieth call.
    pub fn archive(env: Env) {
        if count_up(&env, symbol_short!("calls")).is_multiple_of(20) {
            let mut items = list(&env, symbol_short!("archive"));
            items.push_back(kilobytes(&env, 4));
            set(&env, symbol_short!("archive"), items);
        }
    }

    /// Without its cap it would fail at 65.
    pub fn capped(env: Env) {
        let mut items = list(&env, symbol_short!("capped"));
        assert!(items.len() < 60);
        items.push_back(kilobytes(&env, 1));
        set(&env, symbol_short!("capped"), items);
    }

    /// It keeps the last 40.
    pub fn ring(env: Env) {
        let mut items = list(&env, symbol_short!("ring"));
        if items.len() == 40 {
            items.pop_front();
        }
        items.push_back(kilobytes(&env, 1));
        set(&env, symbol_short!("ring"), items);
    }

    /// A long motto leaves no room in their entry for the seal.
    pub fn set_motto(env: Env, motto: String) {
        set(&env, BOARD, (motto, None::<BytesN<32>>));
    }

    pub fn seal(env: Env, seal: BytesN<32>) {
        let (motto, _): (String, Val) = get(&env, BOARD).unwrap();
        set(&env, BOARD, (motto, seal));
    }

    pub fn hash(env: Env, times: u32) {
        hash_often(&env, times.into());
    }

    /// Anyone can choose how much work the next one does.
    pub fn set_rounds(env: Env, rounds: u32) {
        set(&env, symbol_short!("rounds"), rounds);
    }

    pub fn stretch(env: Env) {
        hash_often(
            &env,
            get(&env, symbol_short!("rounds")).unwrap_or(0u32).into(),
        );
    }

    pub fn spin(env: Env) {
        hash_often(&env, u64::MAX);
    }

    pub fn hog(env: Env) {
        kilobytes(&env, u32::MAX);
    }

    pub fn trap() {
        panic!();
    }
}
