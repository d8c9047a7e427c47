//! Writes the recording. `src/engine/host/log_reader.cpp` reads it, and describes the format.

#[derive(Clone, Copy)]
pub enum Tag {
    // Notes, which tell of the step that follows them.
    Name = 0,
    Object = 1,
    Value = 2,
    Freed = 3,
    // Steps, each with the charges made since the step before.
    Entry = 4,
    EntriesDone = 5,
    Begin = 6,
    Auth = 7,
    AuthDone = 8,
    Push = 9,
    Pop = 10,
    Call = 11,
    Return = 12,
    End = 13,
    Finish = 14,
}

#[derive(Default)]
pub struct Log {
    pub bytes: Vec<u8>,
}

impl Log {
    #[inline]
    pub fn tag(&mut self, tag: Tag) {
        self.bytes.push(tag as u8);
    }

    /// Appends each as LEB128. The length is kept in a register, since a call writes millions.
    #[inline(always)]
    pub fn put(&mut self, numbers: &[u64]) {
        const LONGEST: usize = 10;
        self.bytes.reserve(LONGEST * numbers.len());
        let room = self.bytes.spare_capacity_mut();
        let mut size = 0;
        for mut number in numbers.iter().copied() {
            while number >= 0x80 {
                room[size].write(number as u8 | 0x80);
                size += 1;
                number >>= 7;
            }
            room[size].write(number as u8);
            size += 1;
        }
        // SAFETY: that many bytes have just been written after the end.
        unsafe { self.bytes.set_len(self.bytes.len() + size) }
    }

    pub fn number(&mut self, number: u64) {
        self.put(&[number]);
    }

    #[inline]
    pub fn numbers(&mut self, numbers: &[u64]) {
        self.put(&[numbers.len() as u64]);
        self.put(numbers);
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }
}
