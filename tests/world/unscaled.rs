//! Timers and coroutines that ignore the time scale, and easing.

use crate::support::*;
use rekindle::prelude::*;
use rekindle::{Ease, UnscaledTimer};

#[behaviour]
pub struct Blinker {
    pub scale: f32,
    beat: UnscaledTimer,
    slide: f32,
}

#[routine]
async fn slide_in(co: Co<Blinker>) {
    co.unscaled().wait(0.25).await;
    co.run(|_, _| info!("waited")).await;
    co.unscaled().each_frame(0.25, |it, _, progress| it.slide = progress).await;
    co.run(|it, _| info!("slid to {}", it.slide)).await;
    co.unscaled().timeout(0.25, async || co.wait(99.0).await).await;
    co.run(|_, _| info!("timed out")).await;
}

impl Behaviour for Blinker {
    fn start(&mut self, ctx: &mut Ctx) {
        ctx.set_time_scale(self.scale);
        ctx.start_coroutine(slide_in());
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        if self.beat.every(ctx, 0.4) {
            info!("beat");
        }
    }
}

#[test]
fn they_keep_the_same_time_at_every_scale() {
    let logs = [1.0, 0.0, 0.3, 4.0].map(|scale: f32| {
        let blinker = format!("it: {}", script("Blinker", &format!("scale = {scale:?}")));
        assert_survives(|| play(&[&blinker]), 55, |_, _| {})
    });
    assert_eq!(
        logs[0],
        ["1 beat", "16 waited", "25 beat", "31 slid to 1", "46 timed out", "49 beat"]
    );
    assert!(logs.iter().all(|it| *it == logs[0]), "{logs:?}");
}

#[test]
fn each_curve_runs_from_0_to_1_without_a_jump_and_has_its_known_values() {
    use Ease::*;
    for (forms, half_way) in [
        ([InQuad, OutQuad, InOutQuad], 0.25),
        ([InCubic, OutCubic, InOutCubic], 0.125),
        ([InSine, OutSine, InOutSine], 0.2929),
        ([InExpo, OutExpo, InOutExpo], 0.0303),
        ([InBack, OutBack, InOutBack], -0.0877),
        ([InElastic, OutElastic, InOutElastic], -0.0152),
        ([InBounce, OutBounce, InOutBounce], 0.2344),
    ] {
        for (ease, middle) in forms.into_iter().zip([half_way, 1.0 - half_way, 0.5]) {
            assert_eq!(
                [f32::NAN, -1.0, 0.0, 1.0, 2.0].map(|it| ease.at(it)),
                [0.0, 0.0, 0.0, 1.0, 1.0]
            );
            assert!((ease.at(0.5) - middle).abs() < 1e-3, "{ease:?}: {}", ease.at(0.5));
            let at = |step: u16| ease.at(f32::from(step) / 1000.0);
            assert!((0..1000).all(|step| (at(step + 1) - at(step)).abs() < 0.02), "{ease:?}");
        }
    }
}
