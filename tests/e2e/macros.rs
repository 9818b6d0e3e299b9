//! A mistake in an attribute or a field's type is a compile error on that line, with the fix.

use crate::support::*;

/// Each line is a mistake, and what its error must say.
const MISTAKES: &[(&str, &str)] = &[
    (
        "#[behaviour] struct A { #[field(defualt = 1)] x: u8 }",
        "unknown option `defualt`: use `default`",
    ),
    (
        "#[behaviour(ordr = 1)] struct B;",
        "unknown option `ordr`: use `was`, `order`, `button` or `implements`",
    ),
    (
        "trait Gun {} #[behaviour(implements = Gun)] struct Y; impl Behaviour for Y {}",
        "`Y: Gun` is not satisfied",
    ),
    (
        "#[behaviour(implements = Clone)] #[derive(Clone)] struct Z; impl Behaviour for Z {}",
        "not dyn compatible",
    ),
    ("#[behaviour] struct C { #[field(range = 5)] x: u8 }", "write it like `range = 0.0..=1.0`"),
    ("#[behaviour] struct D { #[field(was = old)] x: u8 }", "write it like `was = \"old_name\"`"),
    (
        "#[behaviour] struct E { #[field(was = \"y\")] x: u8, y: u8 }",
        "`y` is still in use: remove this `was`",
    ),
    (
        "#[behaviour] struct F { #[field(skip, range = 0..1)] x: u8 }",
        "remove every option but `default`",
    ),
    (
        "#[behaviour] struct G { #[field(default = 1, default = 2)] x: u8 }",
        "given twice: remove one",
    ),
    ("#[behaviour] enum H { A }", "goes on a struct"),
    ("#[behaviour] struct I<T> { x: T }", "cannot be generic"),
    ("#[behaviour] struct J(u8);", "fields need names"),
    ("#[derive(Field)] struct K<'a>(&'a str);", "own the data"),
    ("#[derive(Field)] enum L { #[field(default = 1)] A }", "mark it `#[default]`"),
    ("#[behaviour] struct M { x: std::fs::File } impl Behaviour for M {}", "`#[field(skip)]`"),
    ("struct Plain; #[derive(Field)] struct N { x: Vec<Plain> }", "put `#[derive(Field)]` on it"),
    ("#[derive(Field)] struct O { #[field(range = 0..1)] x: String }", "remove `range`"),
    ("#[derive(Field)] struct P { #[field(skip)] x: std::fs::File }", "add `default = …`"),
    ("#[derive(Field)] struct Q { x: Ref<String> }", "use `Ref<Transform>`"),
    ("#[behaviour] struct R;", "add `impl Behaviour for R {}`"),
    ("#[derive(Field)] struct S { #[field(default = 90)] x: f32 }", "use a float literal"),
    ("#[global] enum T { A }", "`#[global]` goes on a struct"),
    ("#[global] struct U<T> { x: T }", "a global cannot be generic"),
    ("#[global(order = 1)] struct V;", "unknown option `order`"),
    ("fn w(ctx: &Ctx) { ctx.global::<Probe>(); }", "put `#[global]` on the struct"),
    ("#[routine] struct X;", "goes on an `async fn`"),
    ("#[routine] fn a(co: Co<Probe>) {}", "write `async fn`"),
    ("#[routine] async fn b() {}", "first parameter is `co: Co<TheBehaviour>`"),
    ("#[routine] async fn c(times: u32) {}", "first parameter is `co: Co<TheBehaviour>`"),
    ("#[routine] async fn d(&mut self) {}", "write `co: Co<TheBehaviour>` here"),
    ("#[routine] async fn e<T>(co: Co<Probe>, x: T) {}", "a routine cannot be generic"),
    ("#[routine] async fn f(co: Co<Probe>) -> u8 { 1 }", "a routine returns nothing"),
    ("#[routine] async fn g(co: Co<Probe>, x: Plain) {}", "put `#[derive(Field)]` on it"),
    (
        "#[routine] async fn h(co: Co<Probe>) { let mut n = 0; co.run(|_, _| n += 1).await; }",
        "captured variable in a `Fn` closure",
    ),
    (
        "#[routine] async fn i(co: Co<Probe>) { let n = std::cell::Cell::new(0); co.run(|_, _| n.set(1)).await; }",
        "cannot be shared",
    ),
];

#[test]
fn each_mistake_is_pointed_at_and_its_fix_named() {
    let lines: Vec<&str> = MISTAKES.iter().map(|(line, _)| *line).collect();
    let project = Project::new(&(probe("", "") + &lines.join("\n")), &scene_with(""));
    let diagnostics = project.serve().build_failed();
    for (line, advice) in MISTAKES {
        let here =
            diagnostics.as_array().unwrap().iter().filter(|it| it["line"] == project.line_of(line));
        let said: Vec<&str> = here.map(|it| it["rendered"].as_str().unwrap()).collect();
        assert!(said.first().is_some_and(|it| it.contains(advice)), "{line}\n{}", said.join("\n"));
    }
}

#[test]
fn an_unsupported_type_is_one_error_at_its_field() {
    let others = [
        "#[derive(Field)] struct A { x: Vec<Option<std::fs::File>> }",
        "#[derive(Field)] enum B { X, Y(std::fs::File) }",
        "#[global] struct C { pub x: std::cell::Cell<u8> }",
        "#[behaviour] struct D { #[field(default = std::time::Instant::now())] x: std::time::Instant } impl Behaviour for D {}",
    ];
    let source = probe("fine: u8,\nfile: std::fs::File,", "") + &others.join("\n");
    let project = Project::new(&source, &scene_with(""));
    let diagnostics = project.serve().build_failed();
    let errors = diagnostics.as_array().unwrap().iter().filter_map(|it| it["line"].as_u64());
    let mut lines = Vec::from_iter(errors.map(|it| it as usize));
    lines.sort_unstable();
    let expected = ["file:"].iter().chain(&others).map(|it| project.line_of(it));
    assert_eq!(lines, Vec::from_iter(expected), "{diagnostics:#}");
}
