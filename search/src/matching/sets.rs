//! Disjoint sets of numbers.

/// A union-find forest. Each set is named by one of its members.
pub struct Sets(Vec<u32>);

impl Sets {
    /// Each number below `len` in a set of its own.
    pub fn new(len: usize) -> Self {
        Self((0..len as u32).collect())
    }

    /// The name of the set that holds `member`.
    pub fn find(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            self.0[member as usize] = self.0[self.0[member as usize] as usize];
            member = self.0[member as usize];
        }
        member
    }

    /// Unites the sets of `a` and `b`. False if they were one already.
    pub fn join(&mut self, a: u32, b: u32) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.attach(a.max(b), a.min(b));
        a != b
    }

    /// Hangs `member`, with all that hangs from it, from `parent`.
    pub(super) fn attach(&mut self, member: u32, parent: u32) {
        self.0[member as usize] = parent;
    }
}
