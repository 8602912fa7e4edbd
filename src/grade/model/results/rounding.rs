//! Rounds points as results store them.

/// `score` to two places. Only a full mark is shown as full, and only nothing as 0.
pub fn rounded(score: f64, max_score: f64) -> f64 {
    if max_score - score < 1e-9 * max_score {
        return max_score;
    }
    if score < 1e-12 {
        return 0.0;
    }
    let just_below_full = hundredths(max_score - 0.01);
    let just_above_nothing = 0.01_f64.min(max_score / 2.0);
    hundredths(score).min(just_below_full).max(just_above_nothing)
}

/// `value` to two places.
pub fn hundredths(value: f64) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (value * 100.0).round() / 100.0 + 0.0
}
