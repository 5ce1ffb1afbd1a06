//! Frame times as a display and an imperfect timer give them.

/// SplitMix64. It is written out, since a library's generator may change its numbers.
pub(crate) struct Random(pub(crate) u64);

impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// From 0 to 1.
    pub(crate) fn uniform(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Close to a standard normal, without `ln` and `cos`, whose last bit differs between machines.
    fn bell(&mut self) -> f64 {
        let quarters = |x: u64| (x & 0xFFFF) + (x >> 16 & 0xFFFF) + (x >> 32 & 0xFFFF) + (x >> 48);
        let sum = quarters(self.bits()) + quarters(self.bits()) + quarters(self.bits());
        sum as f64 / 65535.0 - 6.0
    }
}

/// How a timer misreads the moment of a refresh.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Timer {
    /// By a normal error with this standard deviation, in seconds.
    Noisy(f64),
    /// It counts whole milliseconds, as some browsers' timers do.
    Coarse,
}

impl Timer {
    /// The two timers that `steady` is made for.
    pub(crate) const USUAL: [Self; 2] = [Self::Noisy(0.0004), Self::Coarse];

    /// What it reads for frames that really last `durations`.
    pub(crate) fn measure(self, durations: &[f64], seed: u64) -> Vec<f64> {
        let mut random = Random(seed);
        let mut now = random.uniform();
        let mut read = |now: f64| match self {
            Self::Noisy(deviation) => now + deviation * random.bell(),
            Self::Coarse => (now * 1000.0).floor() / 1000.0,
        };
        let mut previous = read(now);
        let measure = |duration: &f64| {
            now += duration;
            let reading = read(now).max(previous);
            reading - std::mem::replace(&mut previous, reading)
        };
        durations.iter().map(measure).collect()
    }
}

/// The true durations of the frames in `seconds` at `hertz`.
pub(crate) fn refreshes(hertz: f64, seconds: f64) -> Vec<f64> {
    vec![1.0 / hertz; (hertz * seconds).round() as usize]
}
