//! One of several equal shares of some work.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// Share `I` of `N`, counted from 0. It is written and stored as `I/N`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// All of the work.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    const MOST: usize = 10_000;

    /// Fails unless `index` is below `count`.
    pub fn new(index: usize, count: usize) -> Result<Self> {
        if !(1..=Self::MOST).contains(&count) {
            Err(Error::input(format!("the number of shards must be from 1 to {}", Self::MOST)))
        } else if index >= count {
            let last = count - 1;
            Err(Error::input(format!("shards count from 0, so the last is {last}/{count}")))
        } else {
            Ok(Self { index, count })
        }
    }

    /// Which share this is.
    pub fn index(self) -> usize {
        self.index
    }

    /// How many shares there are.
    pub fn count(self) -> usize {
        self.count
    }

    /// Whether the unit with this number is ours. Units are dealt out in turn, like cards.
    pub fn owns(self, unit: usize) -> bool {
        unit % self.count == self.index
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse().ok();
        match text.split_once('/').and_then(|(index, count)| number(index).zip(number(count))) {
            Some((index, count)) => Self::new(index, count),
            None => Err(Error::input(format!("expected a shard such as 0/4, not '{text}'"))),
        }
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_share_that_exists_is_read() {
        assert_eq!("2 / 3".parse::<Shard>().unwrap().to_string(), "2/3");
        for text in ["", "3", "3/3", "0/0", "-1/3", "a/b", "1/2/3", "0/99999999999"] {
            assert!(text.parse::<Shard>().is_err(), "{text}");
        }
    }
}
