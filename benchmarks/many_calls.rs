//! 100 tests of 100 calls each, for benchmarks/suite.sh. No two calls are the same.
use jar::{Jar, JarClient};
use soroban_sdk::{testutils::Address as _, Address, Env};

fn make_calls(test: i128) {
    let env = Env::default();
    env.mock_all_auths();
    let jar = JarClient::new(&env, &env.register(Jar, ()));
    let users = [(); 5].map(|()| Address::generate(&env));
    for (round, user) in (0..50).zip(users.iter().cycle()) {
        let total = jar.put(user, &(test * 100 + round));
        assert_eq!(jar.total(user), total);
    }
}

macro_rules! tests {
    ($($ten:ident)*) => {$(
        mod $ten {
            tests!(@ten $ten a b c d e f g h i j);
        }
    )*};
    (@ten $ten:ident $($one:ident)*) => {$(
        #[test]
        fn $one() {
            let name = concat!(stringify!($ten), stringify!($one)).as_bytes();
            crate::make_calls(i128::from(name[0]) * 256 + i128::from(name[1]));
        }
    )*};
}

tests!(a b c d e f g h i j);
