use crate::note;
use rekindle::prelude::*;
use rekindle::{LightKind, Projection};
use std::collections::{HashMap, HashSet};

#[derive(Field, Debug, PartialEq)]
pub enum Mood {
    Calm,
    #[field(was = "Cross")]
    Angry(u8),
    Chasing {
        target: Entity,
        patience: f32,
    },
}

#[derive(Field)]
pub struct Tree<T> {
    #[field(default = 1, range = 0..=9, was = "mass")]
    weight: u8,
    leaf: T,
    branches: Vec<Tree<T>>,
}

/// A field of every type.
#[behaviour(was = "Sampler", order = -10, button = count)]
pub struct Fields {
    pub truth: bool,
    pub signed: (i8, i16, i32, i64, i128, isize),
    pub unsigned: (u8, u16, u32, u64, u128, usize),
    /// With a tooltip.
    #[field(default = 90.0, range = 0.0..=720.0, was = "rate", group = "Numbers")]
    pub speed: f32,
    pub odd: [f64; 3],
    #[field(default = "hello")]
    pub text: String,
    pub floats: (Vec2, Vec3, Vec4),
    pub integers: (IVec2, IVec3, IVec4, UVec2, UVec3, UVec4),
    pub turn: Quat,
    pub place: Transform,
    pub colors: Vec<Color>,
    pub delay: Duration,
    pub timer: Timer,
    pub options: (Option<u8>, Option<u8>, Option<Option<u8>>),
    pub boxed: Box<u8>,
    pub queue: VecDeque<u8>,
    pub maps: (HashMap<String, u8>, BTreeMap<u8, String>),
    pub sets: (HashSet<u8>, BTreeSet<String>),
    pub moods: Vec<Mood>,
    pub tree: Tree<bool>,
    pub references: (Entity, Ref<Transform>, Ref<Mesh>, Ref<Fields>),
    pub files: (Asset<Prefab>, Asset<Scene>, Asset<Text>),
    pub media: (Asset<Image>, Asset<Model>, Asset<Sound>),
    pub topic: Topic<f32>,
    pub controls: (Key, Mouse, Pad, Anchor),
    pub kinds: (Shape, Projection, LightKind, ColliderShape, BodyKind),
    #[field(serde)]
    pub path: std::path::PathBuf,
    counted: u32,
    #[field(skip)]
    cache: Option<std::time::Instant>,
}

impl Fields {
    fn count(&mut self, _: &mut Ctx) {
        self.counted += 1;
    }
}

impl Behaviour for Fields {
    fn start(&mut self, ctx: &mut Ctx) {
        assert!(self.cache.is_none());
        assert_eq!(self.references.3.entity(), ctx.entity());
        assert_eq!(Entity::from(self.references.3), Ref::<Mesh>::from(ctx.entity()).into());
        assert_eq!((self.topic.name(), self.topic), ("hurt", Topic::from("hurt")));
        assert!(self.files.0.is_set() && !self.media.1.is_set());
        assert_eq!(self.files.2.path(), Asset::<Text>::new("assets/note.txt").path());
        assert_eq!(ctx.text(self.files.2), Some("A note.\n"));
        assert_ne!(ctx.revision(self.files.2), ctx.revision("assets/level.waves"));

        let all =
            [Color::WHITE, Color::BLACK, Color::RED, Color::GREEN, Color::BLUE, Color::YELLOW];
        assert_eq!(all[0].lerp(all[1], 1.0), Color::rgb(0.0, 0.0, 0.0));
        assert_eq!(Color::hex(0xff0000).to_array(), [1.0, 0.0, 0.0, 1.0]);
        assert_eq!(Color::rgba(0.0, 1.0, 0.0, 1.0), Color { r: 0.0, g: 1.0, b: 0.0, a: 1.0 });
        assert_eq!(Color::from([1.0; 4]), all[0]);
        assert_eq!(vec4(1.0, 2.0, 3.0, 4.0).truncate().xy().yx(), vec2(2.0, 1.0));
        assert_eq!(Quat::from_euler(EulerRot::YXZ, 0.0, 0.0, 0.0), rekindle::glam::Quat::IDENTITY);
        debug!("debug");
        info!("{} starts", ctx.name());
        warn!("warning");
        error!("error");
        note(ctx, "fields");
    }

    fn changed(&mut self, ctx: &mut Ctx) {
        note(ctx, "changed");
    }

    fn reloaded(&mut self, _: &mut Ctx) {
        self.cache = Some(std::time::Instant::now());
    }
}
