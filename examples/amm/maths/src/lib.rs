//! The arithmetic of a constant-product pool, with a fee of 0.3%.
#![no_std]

const WHOLE: i128 = 1000;
const AFTER_FEE: i128 = 997;

/// What a pool with these reserves pays for `amount_in`.
pub fn amount_out(amount_in: i128, reserve_in: i128, reserve_out: i128) -> i128 {
    let kept = amount_in * AFTER_FEE;
    kept * reserve_out / (reserve_in * WHOLE + kept)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_trade_moves_the_price_and_pays_the_fee() {
        assert_eq!(super::amount_out(1_000, 10_000, 10_000), 906);
    }
}
