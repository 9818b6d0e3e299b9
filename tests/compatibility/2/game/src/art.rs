use crate::note;
use rekindle::prelude::*;
use rekindle::{Blend, Ease, Emitter, Filter, Font, Frames, Parts, Socket, Sprite};

#[behaviour]
pub struct Artist {
    pub hero: Entity,
    pub torch: Entity,
    pub sparks: Entity,
    pub ease: Ease,
    pub font: Asset<Font>,
}

#[routine]
async fn perform(co: Co<Artist>, hero: Entity) {
    co.unscaled().wait(0.125).await;
    co.run(|_, ctx| {
        ctx.animate(hero, "jump").fade(0.0).speed(4.0).once().restart();
    })
    .await;
    co.clip_end(hero).await;
    co.run(|_, ctx| {
        assert!(ctx.clip_has_ended(hero) && ctx.clip_progress(hero) == 1.0);
        note(ctx, "jumped");
    })
    .await;
    co.play_clip("blink").await;
    co.run(|_, ctx| note(ctx, "blinked")).await;
}

impl Behaviour for Artist {
    fn start(&mut self, ctx: &mut Ctx) {
        assert_eq!(
            (self.ease.at(0.5), Ease::Linear.at(0.25), Ease::OutBounce.at(1.0)),
            (0.25, 0.25, 1.0)
        );
        ctx.animate(self.hero, "run");
        assert!(ctx.bone(self.hero, "flame").is_some());
        ctx.attach_to_bone(self.torch, self.hero, "flame");
        assert_eq!(ctx.component::<Socket>(self.torch).unwrap().bone, "flame");
        ctx.show_part(self.hero, "flame", true);
        assert!(ctx.component::<Parts>(self.hero).is_none_or(|it| it.hidden.is_empty()));
        ctx.emit(self.sparks, 5);
        assert_eq!(ctx.component::<Emitter>(self.sparks).unwrap().blend, Blend::Add);

        let mut sprite = Sprite::new("assets/dot.png");
        sprite.filter = Filter::Sharp;
        sprite.clips.insert("still".into(), Frames::new(0, 0, 1.0));
        ctx.set_component(self.torch, sprite);
        ctx.start_coroutine(perform(self.hero));

        let sound = || ctx.sound("assets/jump.wav");
        sound().volume(0.5).pitch(2.0).at(Vec3::X).reach(10.0).play();
        sound().from(self.hero).play();
        sound().music().repeat();
    }

    fn update(&mut self, ctx: &mut Ctx, _: f32) {
        ctx.hud().above(self.hero, 2.0).font(self.font).text("Hero");
        ctx.hud().in_world(Vec3::Y).size(20.0, 10.0).fill(Color::RED).panel();
    }
}
