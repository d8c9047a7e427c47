//! Slices and vectors with a layout that C++ can rely on.

use std::{marker::PhantomData, mem::ManuallyDrop, ops::Deref};

/// Items that the caller lends for the length of a call.
#[repr(C)]
pub struct Slice<'a, T> {
    data: *const T,
    size: usize,
    lent: PhantomData<&'a [T]>,
}

impl<'a, T> Slice<'a, T> {
    pub fn get(&self) -> &'a [T] {
        // C++ gives an empty range a null pointer, which no Rust slice may have.
        if self.size == 0 {
            return &[];
        }
        // SAFETY: only the caller makes these, of items that outlive the call.
        unsafe { std::slice::from_raw_parts(self.data, self.size) }
    }
}

impl<T> Deref for Slice<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.get()
    }
}

/// The parts of a `Vec`.
#[repr(C)]
pub struct List<T> {
    data: *mut T,
    size: usize,
    capacity: usize,
}

pub type Text = List<u8>;

impl<T> From<Vec<T>> for List<T> {
    fn from(items: Vec<T>) -> Self {
        let mut items = ManuallyDrop::new(items);
        Self {
            data: items.as_mut_ptr(),
            size: items.len(),
            capacity: items.capacity(),
        }
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        text.as_bytes().to_vec().into()
    }
}

impl<T> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Vec::from_iter(items).into()
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T> Drop for List<T> {
    fn drop(&mut self) {
        // SAFETY: these came from a `Vec`, and nothing changes them.
        drop(unsafe { Vec::from_raw_parts(self.data, self.size, self.capacity) });
    }
}
