//! Assembles a seccomp program, in classic BPF.

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_JSET, BPF_K, BPF_LD, BPF_RET, BPF_W};
use libc::{c_long, sock_filter};

pub type Code = Vec<sock_filter>;

/// Where the kernel's `seccomp_data` holds the call's number, and the architecture.
pub const CALL_OFFSET: u32 = 0;
pub const ARCHITECTURE_OFFSET: u32 = 4;

/// The ways to compare what is loaded with a constant.
#[derive(Clone, Copy)]
pub enum Test {
    Equals,
    AtLeast,
    HasAnyBitOf,
}

impl Test {
    pub fn opcode(self) -> u16 {
        let comparison = match self {
            Self::Equals => BPF_JEQ,
            Self::AtLeast => BPF_JGE,
            Self::HasAnyBitOf => BPF_JSET,
        };
        (BPF_JMP | comparison | BPF_K) as u16
    }
}

fn statement(opcode: u32, constant: u32) -> sock_filter {
    sock_filter { code: opcode as u16, k: constant, jt: 0, jf: 0 }
}

pub fn load(offset: u32) -> sock_filter {
    statement(BPF_LD | BPF_W | BPF_ABS, offset)
}

/// Loads the low half of the argument of this `number`, from 0.
pub fn load_argument(number: u32) -> sock_filter {
    load(16 + 8 * number)
}

pub fn mask(bits: u32) -> sock_filter {
    statement(BPF_ALU | BPF_AND | BPF_K, bits)
}

pub fn answer(action: u32) -> sock_filter {
    statement(BPF_RET | BPF_K, action)
}

/// Skips so many instructions if the test holds, and so many if it does not.
pub fn jump(test: Test, constant: u32, if_true: usize, if_false: usize) -> sock_filter {
    sock_filter { code: test.opcode(), k: constant, jt: if_true as u8, jf: if_false as u8 }
}

/// Answers `hit` if what is loaded passes `test` against any of `values`, and else `miss`.
pub fn answer_by_value(test: Test, values: &[u32], hit: u32, miss: u32) -> Code {
    let mut code: Code =
        values.iter().enumerate().map(|(index, &value)| jump(test, value, values.len() - index, 0)).collect();
    code.extend([answer(miss), answer(hit)]);
    code
}

/// Runs the code of the call whose number is loaded, and gives `default` for any other. `rules` must be sorted.
///
/// It is a binary search. The kernel tries the filter on every number as it installs it, so a plain list would cost
/// every case a noticeable time.
pub fn dispatch(rules: &[(c_long, Code)], default: u32) -> Code {
    const LONGEST_LIST: usize = 4;
    let mut code = Code::new();
    if rules.len() > LONGEST_LIST {
        let (low, high) = rules.split_at(rules.len() / 2);
        let (first_high_call, _) = high[0];
        let low_code = dispatch(low, default);
        code.push(jump(Test::AtLeast, first_high_call as u32, low_code.len(), 0));
        code.extend(low_code);
        code.extend(dispatch(high, default));
        return code;
    }
    for (call, body) in rules {
        code.push(jump(Test::Equals, *call as u32, 0, body.len()));
        code.extend(body);
    }
    code.push(answer(default));
    code
}
