//! Decimal to binary and back. The wording, "back the" included, is the assignment's own.

/// The eight binary digits of `value`.
pub fn to_binary(value: u8) -> String {
    format!("{value:08b}")
}

/// The value of one to eight binary digits.
pub fn from_binary(digits: &str) -> Option<u8> {
    let fits = (1..=8).contains(&digits.len());
    digits.chars().try_fold(0, |value: u8, digit| Some(value << 1 | digit.to_digit(2)? as u8)).filter(|_| fits)
}

/// The assignment's sentences about `value`.
pub fn sentences(value: u8, hex: bool) -> String {
    let binary = to_binary(value);
    let back = from_binary(&binary).unwrap_or_default();
    let second = format!("Binary number {binary} can be converted back the original decimal number {back}\n");
    if hex {
        format!(
            "The binary representation of decimal {value} is {binary}\n{second}\
             The hexadecimal representation of decimal {value} is {value:02X}\n"
        )
    } else {
        format!("The binary representation is: {binary}\n{second}")
    }
}

/// The digits alone.
pub fn plain(value: u8, hex: bool) -> String {
    if hex { format!("{} {value:02X}\n", to_binary(value)) } else { to_binary(value) + "\n" }
}
