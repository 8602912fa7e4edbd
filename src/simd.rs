//! Chooses the processor's vector instructions at run time. A kernel is plain Rust, written once; it is
//! compiled once for each level, so every level gives the same bytes.

#[cfg(target_arch = "x86_64")]
use pulp::x86::{V3, V4};

/// An instruction set that this machine has.
#[derive(Clone, Copy, Debug)]
pub enum Level {
    /// The target's baseline, which includes SSE2 on x86-64 and NEON on 64-bit Arm.
    Portable,
    /// 256-bit vectors.
    #[cfg(target_arch = "x86_64")]
    Avx2(V3),
    /// 512-bit vectors.
    #[cfg(target_arch = "x86_64")]
    Avx512(V4),
}

impl Level {
    /// Every level that works here, slowest first.
    pub fn all() -> Vec<Self> {
        let levels = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            V3::try_new().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            V4::try_new().map(Self::Avx512),
        ];
        levels.into_iter().flatten().collect()
    }

    /// The fastest level that works here.
    pub fn best() -> Self {
        Self::all().pop().unwrap_or(Self::Portable)
    }

    /// Runs `kernel`. It, and all that it calls, must be `#[inline(always)]` to be compiled for this level.
    #[inline(always)]
    pub fn run<T>(self, kernel: impl FnOnce() -> T) -> T {
        match self {
            Self::Portable => kernel(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(simd) => simd.vectorize(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(simd) => simd.vectorize(kernel),
        }
    }
}
