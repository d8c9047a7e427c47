//! Writes the recording. `src/host/log_reader.cpp` reads it, and describes the format.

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
    pub fn tag(&mut self, tag: Tag) {
        self.bytes.push(tag as u8);
    }

    pub fn number(&mut self, mut number: u64) {
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    pub fn numbers(&mut self, numbers: &[u64]) {
        self.number(numbers.len() as u64);
        numbers.iter().for_each(|number| self.number(*number));
    }

    pub fn blob(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.bytes.extend_from_slice(bytes);
    }
}
