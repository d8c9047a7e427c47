//! Allocates from the guest's own heap.
#![no_std]

extern crate alloc;

use alloc::{boxed::Box, vec::Vec};
use core::hint::black_box;
use soroban_sdk::{contract, contractimpl};

#[contract]
pub struct Heap;

#[contractimpl]
impl Heap {
    pub fn boxes(count: u32) {
        for item in 0..count {
            black_box(Box::new([item; 25])); // boxes
        }
    }

    pub fn buffer(size: u32) {
        black_box(Vec::<u8>::with_capacity(size as usize)); // reserves
    }

    pub fn grow(count: u32) {
        let mut items = Vec::new();
        for item in 0..count {
            items.push(item);
        }
        black_box(items);
    }
}
