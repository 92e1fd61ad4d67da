//! Sizes and durations as people type them.

use std::time::Duration;

/// `4G`, `512MiB`, `1.5 gb` or a plain number of bytes. Units are powers of 1024, as in Slurm.
pub fn bytes(text: &str) -> Result<u64, String> {
    let lower = text.trim().to_ascii_lowercase();
    let number = lower.trim_end_matches(char::is_alphabetic);
    let unit = lower[number.len()..].trim_end_matches("ib").trim_end_matches('b');
    let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected a size above zero, such as 512M or 4G".into()),
    }
}

/// `90s`, `1.5h`, `2h 30m` or a plain number of seconds.
pub fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_ascii_lowercase()).ok(),
    };
    parsed.ok_or_else(|| "expected a duration such as 500ms, 90s or 2h".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_any_usual_spelling() {
        for text in ["1536M", "1.5g", "1.5 GB", "1536MiB", "1610612736"] {
            assert_eq!(bytes(text), Ok(3 << 29), "{text}");
        }
        for text in ["", "G", "-1G", "0", "4X", "nan", "inf"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }

    #[test]
    fn durations_take_any_usual_spelling() {
        for text in ["90", "90s", "1.5m", "1M 30S", "90000ms"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(90)), "{text}");
        }
        for text in ["", "-1", "soon", "1e400"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
