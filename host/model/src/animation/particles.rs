//! A particle is a function of its number, its birth and its age, so only births are kept.

use glam::{Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4};
use rekindle::Emitter;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::sync::LazyLock;

/// Births that are this near to an even row count as one.
const SLACK_SECONDS: f64 = 1e-4;
pub(super) const MAX_LIFETIME: f32 = 60.0;
const BEARING_COUNT: usize = 1024;

/// All the way round. Looking one up is several times faster than a sine and a cosine.
static BEARINGS: LazyLock<[Vec2; BEARING_COUNT]> = LazyLock::new(|| {
    std::array::from_fn(|it| Vec2::from_angle(TAU * it as f32 / BEARING_COUNT as f32))
});

/// The living particles that an emitter gave off while it had these settings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plume {
    #[serde(with = "crate::as_field")]
    pub emitter: Emitter,
    /// The number of its oldest particle, from which chance follows. The others count on.
    first: u64,
    births: VecDeque<Births>,
}

/// Particles that were born at even steps of time and place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Births {
    pub count: u32,
    /// The game time of the first.
    pub time: f64,
    pub interval: f64,
    pub place: Vec3,
    pub stride: Vec3,
    pub facing: Quat,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub position: Vec3A,
    /// Its right edge in the picture's plane: as long as it is large.
    pub across: Vec2,
    /// sRGB and opacity.
    pub color: Vec4,
}

impl Births {
    pub fn at_once(count: u32, time: f64, place: Vec3, facing: Quat) -> Self {
        Self { count, time, interval: 0.0, place, stride: Vec3::ZERO, facing }
    }

    fn time_of(&self, index: u32) -> f64 {
        self.time + self.interval * f64::from(index)
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        (self.interval, self.place, self.facing) == (next.interval, next.place, next.facing)
            && [self.stride, next.stride] == [Vec3::ZERO; 2]
            && (self.time_of(self.count) - next.time).abs() < SLACK_SECONDS
    }
}

impl Plume {
    /// Plumes with different `seed`s differ.
    pub fn new(emitter: &Emitter, seed: u32) -> Self {
        Self { emitter: look_of(emitter), first: u64::from(seed) << 32, births: VecDeque::new() }
    }

    /// What an emitter would show after `seconds` if it stood still and had always been on, with that
    /// moment as time 0.
    pub fn preview(emitter: &Emitter, place: Vec3, facing: Quat, seconds: f64, most: u32) -> Self {
        let mut plume = Self::new(emitter, 0);
        let lifetime = f64::from(plume.lifetime());
        let (rate, period) = (f64::from(emitter.rate), lifetime + 0.3);
        let (births, skipped) = if rate > 0.0 {
            let skipped = ((seconds - lifetime) * rate).ceil();
            let count = (lifetime * rate + 1.0).min(most.into()) as u32;
            let first = Births::at_once(count, skipped / rate, place, facing);
            (Births { interval: rate.recip(), ..first }, skipped)
        } else {
            // Without a burst, it waits for `emit`.
            let count = if emitter.burst > 0 { emitter.burst.min(most) } else { 20 };
            let round = ((seconds + lifetime / 3.0) / period).floor();
            (
                Births::at_once(count, round * period - lifetime / 3.0, place, facing),
                round * f64::from(count),
            )
        };
        plume.first = skipped as i64 as u64;
        plume.add(Births { time: births.time - seconds, ..births });
        plume
    }

    /// Whether `emitter` gives particles like these.
    pub fn suits(&self, emitter: &Emitter) -> bool {
        self.emitter == look_of(emitter)
    }

    pub fn add(&mut self, births: Births) {
        match self.births.back_mut().filter(|last| last.is_continued_by(&births)) {
            Some(last) => last.count += births.count,
            None => self.births.push_back(births),
        }
    }

    /// Forgets the particles that had ended by `time`, and says how many those were.
    pub fn forget_ended(&mut self, time: f64) -> u32 {
        let (horizon, first) = (time - f64::from(self.lifetime()), self.first);
        while let Some(oldest) = self.births.front_mut().filter(|it| it.time < horizon) {
            // Without an interval this is infinite, and so all of them.
            let ended =
                (((horizon - oldest.time) / oldest.interval).ceil() as u32).min(oldest.count);
            self.first = self.first.wrapping_add(ended.into());
            oldest.time = oldest.time_of(ended);
            oldest.place += oldest.stride * ended as f32;
            oldest.count -= ended;
            if self.births.pop_front_if(|it| it.count == 0).is_none() {
                break;
            }
        }
        self.first.wrapping_sub(first) as u32
    }

    pub fn is_empty(&self) -> bool {
        self.births.is_empty()
    }

    fn lifetime(&self) -> f32 {
        if self.emitter.lifetime > 0.0 { self.emitter.lifetime.min(MAX_LIFETIME) } else { 0.0 }
    }

    /// Gives `take` each particle that is alive at `time`, oldest first.
    pub fn particles(&self, time: f64, mut take: impl FnMut(Particle)) {
        let Emitter { speed, radius, size, end_size, .. } = self.emitter;
        let (bearings, variety) = (&*BEARINGS, self.emitter.variety.clamp(0.0, 1.0));
        let opening = 1.0 - self.emitter.spread.clamp(0.0, 180.0).to_radians().cos();
        let [color, end_color] =
            [self.emitter.color, self.emitter.end_color].map(|it| Vec4::from(it.to_array()));
        let (fall, longest) = (Vec3A::from(self.emitter.gravity) / 2.0, self.lifetime());
        let turns = self.emitter.spin / 360.0;
        let bearing =
            |turns: f32| bearings[(turns * BEARING_COUNT as f32) as i32 as usize % BEARING_COUNT];
        // Evenly over the cap of a sphere that reaches `depth` down from its top.
        let direction = |depth: f32, turns: f32| {
            let flat = bearing(turns) * (depth * (2.0 - depth)).max(0.0).sqrt();
            Vec3A::new(flat.x, 1.0 - depth, flat.y)
        };
        let mut number = self.first;
        for births in &self.births {
            let (facing, oldest) = (Mat3A::from_quat(births.facing), (time - births.time) as f32);
            let (place, stride) = (Vec3A::from(births.place), Vec3A::from(births.stride));
            for index in 0..births.count {
                number = number.wrapping_add(1);
                let [depth, around, slower, shorter, smaller, turning] = chances(number);
                let age = oldest - births.interval as f32 * index as f32;
                let life = age / (longest * (1.0 - variety * shorter));
                if !(0.0..1.0).contains(&life) {
                    continue;
                }
                let velocity = facing
                    * direction(depth * opening, around)
                    * (speed * (1.0 - variety * slower));
                let mut position = place + stride * index as f32 + (velocity + fall * age) * age;
                if radius > 0.0 {
                    // The greatest of three chances fills a ball evenly.
                    let [depth, around, a, b, c, _] = chances(!number);
                    position += direction(depth * 2.0, around) * (radius * a.max(b).max(c));
                }
                let size = (size + (end_size - size) * life) * (1.0 - variety * smaller);
                let turned = if turns == 0.0 {
                    Vec2::X
                } else {
                    bearing(around + turns * (2.0 * turning - 1.0) * age)
                };
                take(Particle {
                    position,
                    across: turned * size,
                    color: color.lerp(end_color, life),
                });
            }
        }
    }
}

/// Without what only decides when particles are born.
fn look_of(emitter: &Emitter) -> Emitter {
    let mut look = *emitter;
    (look.rate, look.burst) = (0.0, 0);
    look
}

/// Numbers from 0 to 1 that follow from a particle's, by SplitMix64.
#[inline]
fn chances(number: u64) -> [f32; 6] {
    let mut bits = number.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^= bits >> 31;
    std::array::from_fn(|it| (bits >> (10 * it) & 1023) as i32 as f32 / 1024.0)
}
