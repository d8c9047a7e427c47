//! Pays a team in a token, with a bonus that compounds for each month of service.
//! It is written to be read in a profile, and has costs worth removing.
#![no_std]

use soroban_sdk::{contract, contractevent, contractimpl, contracttype, token, Address, Env, Vec};

/// Rates are in millionths.
const ONE: i128 = 1_000_000;

#[contracttype]
enum Key {
    Admin,
    Token,
    Team,
    MonthlyRaise,
    Employee(Address),
}

#[contracttype]
struct Employee {
    salary: i128,
    months: u32,
}

#[contractevent]
struct Paid {
    #[topic]
    to: Address,
    amount: i128,
}

#[contract]
pub struct Payroll;

#[contractimpl]
impl Payroll {
    pub fn __constructor(env: Env, admin: Address, token: Address, monthly_raise: i128) {
        env.storage().instance().set(&Key::Admin, &admin);
        env.storage().instance().set(&Key::Token, &token);
        let storage = env.storage().persistent();
        storage.set(&Key::MonthlyRaise, &monthly_raise);
        storage.set(&Key::Team, &Vec::<Address>::new(&env));
    }

    /// Adds someone who has already served for `months`.
    pub fn hire(env: Env, who: Address, salary: i128, months: u32) {
        require_admin(&env);
        let storage = env.storage().persistent();
        let mut team: Vec<Address> = storage.get(&Key::Team).unwrap();
        team.push_back(who.clone());
        storage.set(&Key::Team, &team);
        storage.set(&Key::Employee(who), &Employee { salary, months });
    }

    /// Pays everyone for one month, and returns the amounts.
    pub fn pay(env: Env) -> Vec<i128> {
        require_admin(&env);
        let token: Address = env.storage().instance().get(&Key::Token).unwrap();
        let token = token::Client::new(&env, &token);
        let team: Vec<Address> = env.storage().persistent().get(&Key::Team).unwrap();
        let mut amounts = Vec::new(&env);
        for to in team {
            let amount = serve_one_month(&env, &to);
            token.transfer(&env.current_contract_address(), &to, &amount);
            amounts.push_back(amount);
            Paid { to, amount }.publish(&env);
        }
        amounts
    }
}

fn require_admin(env: &Env) {
    let admin: Address = env.storage().instance().get(&Key::Admin).unwrap();
    admin.require_auth();
}

fn serve_one_month(env: &Env, who: &Address) -> i128 {
    let storage = env.storage().persistent();
    let key = Key::Employee(who.clone());
    let mut employee: Employee = storage.get(&key).unwrap();
    let raise: i128 = storage.get(&Key::MonthlyRaise).unwrap();
    employee.months += 1;
    storage.set(&key, &employee);
    compound(employee.salary, raise, employee.months)
}

fn compound(salary: i128, raise: i128, months: u32) -> i128 {
    let mut amount = salary;
    for _ in 0..months {
        amount = scale(amount, ONE + raise);
    }
    amount
}

#[inline(always)]
fn scale(amount: i128, rate: i128) -> i128 {
    amount * rate / ONE
}
