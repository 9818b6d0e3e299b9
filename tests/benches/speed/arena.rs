//! An edit of each function of the arena sample, while it plays.

use crate::contenders::cargo;
use crate::report::{self, Samples};
use crate::support::{Project, run};
use syn::visit::Visit;

/// Where each function's body begins, but for those of tests and of constants.
#[derive(Default)]
struct Bodies(Vec<usize>);

impl Bodies {
    fn note(&mut self, signature: &syn::Signature, body: &syn::Block) {
        self.0.extend(
            signature.constness.is_none().then(|| body.brace_token.span.open().byte_range().end),
        );
    }
}

impl Visit<'_> for Bodies {
    fn visit_item_fn(&mut self, it: &syn::ItemFn) {
        self.note(&it.sig, &it.block);
    }

    fn visit_impl_item_fn(&mut self, it: &syn::ImplItemFn) {
        self.note(&it.sig, &it.block);
    }

    fn visit_item_mod(&mut self, _: &syn::ItemMod) {}
}

pub fn measure() {
    let [ours, plain] = [(); 2].map(|()| Project::sample("arena"));
    run(&mut cargo(&plain, "build"));
    let mut server = ours.open();
    server.ask("play");
    let ([mut whole, mut baseline], mut patched) =
        ([(); 2].map(|()| Samples::new("ms")), Vec::new());
    let files = std::fs::read_dir(ours.path("src/arena")).unwrap();
    for file in files.map(|it| format!("src/arena/{}", it.unwrap().file_name().display())) {
        let (mut source, mut bodies) = (ours.read(&file), Bodies::default());
        bodies.visit_file(&syn::parse_file(&source).unwrap());
        for start in bodies.0.into_iter().rev() {
            source.insert_str(start, "\n    std::hint::black_box(1);");
            patched.push(whole.time(|| {
                ours.write(&file, &source);
                server.reloaded()["patch"] == true
            }));
            server.ask("await_build");
            plain.write(&file, &source);
            baseline.time(|| run(&mut cargo(&plain, "build")));
        }
    }
    let count = patched.iter().filter(|it| **it).count();
    let measure = format!("A body in the arena, {count} of {} patched", patched.len());
    report::beside(&measure, &whole, ("`cargo build`", &baseline), 0.5);
}
