//! The project that the world is measured with.

use crate::support::Project;
use crate::workshop;

pub fn project() -> Project {
    let project = workshop("crowd");
    project.fill(include_str!("fixtures/crowd.rs"), "");
    project.write("prefabs/mover.toml", &entities(1, "Mover"));
    project
}

/// Cubes in rows, each with this behaviour.
pub fn entities(count: usize, behaviour: &str) -> String {
    let entity = |n: usize| {
        let (x, z) = (n % 300, n / 300);
        format!(
            "[[entity]]\nid = \"{behaviour}{n}\"\nposition = [{x}.0, 0.0, {z}.0]\n\
             mesh = {{ shape = \"cube\" }}\n\n[[entity.script]]\nbehaviour = \"{behaviour}\"\n\n"
        )
    };
    (0..count).map(entity).collect()
}
