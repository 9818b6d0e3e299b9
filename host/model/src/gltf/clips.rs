//! Animations.

use super::container::Container;
use super::json::{self, Whole, damaged};
use super::model::Model;
use super::nodes::{Order, unit};
use crate::animation::{Channel, Clip, Interpolation, Property};
use std::collections::HashMap;
use std::collections::hash_map::Entry;

impl Model {
    pub(super) fn read_clips(&mut self, file: &Container<'_>, order: &Order) -> Result<(), String> {
        // Each needs a name of its own to be played by. This has the last number that was tried for each.
        let mut uses = HashMap::<String, usize>::new();
        for (index, source) in file.json.animations.iter().enumerate() {
            let wished =
                if source.name.is_empty() { index.to_string() } else { source.name.clone() };
            let mut name = wished.clone();
            while uses.contains_key(&name) {
                name = format!(
                    "{wished} {}",
                    uses.entry(wished.clone()).and_modify(|it| *it += 1).or_default()
                );
            }
            uses.insert(name.clone(), 1);
            let clip = self.read_clip(file, source, name, order)?;
            self.rig.clips.push(clip);
        }
        Ok(())
    }

    fn read_clip(
        &mut self,
        file: &Container<'_>,
        source: &json::Animation,
        name: String,
        order: &Order,
    ) -> Result<Clip, String> {
        let mut clip = Clip { name, seconds: 0.0, times: Vec::new(), channels: Vec::new() };
        let mut known_times = HashMap::<Whole, usize>::new();
        for channel in &source.channels {
            let keys = channel.sampler.of(&source.samplers, "animation sampler")?;
            let times = match known_times.entry(keys.input) {
                Entry::Occupied(known) => *known.get(),
                Entry::Vacant(new) => *new
                    .insert(add_times(&mut clip, file.floats::<1>(keys.input)?.into_flattened())?),
            };
            let node = channel.target.node.map(|it| it.of(order, "node")).transpose()?;
            let Some(&Some(node)) = node else { continue };
            let (property, values) = match channel.target.path.as_str() {
                "translation" => {
                    (Property::Position, file.floats::<3>(keys.output)?.into_flattened())
                }
                "scale" => (Property::Scale, file.floats::<3>(keys.output)?.into_flattened()),
                "rotation" => (Property::Rotation, rotations(file, keys)?),
                "weights" if !self.rig.nodes[node].weights.is_empty() => {
                    (Property::Weights, file.floats::<1>(keys.output)?.into_flattened())
                }
                _ => continue,
            };
            self.rig.nodes[node].matrix.take_if(|_| property != Property::Weights);
            clip.channels.push(Channel {
                node,
                property,
                interpolation: keys.interpolation,
                times,
                values,
            });
        }
        clip.channels.sort_by_key(|channel| channel.times);
        if !clip.suits(&self.rig.nodes) {
            return Err(damaged(format!("the clip `{}` lacks values for its keys", clip.name)));
        }
        clip.channels.retain(|channel| !channel.is_idle(&self.rig.nodes[channel.node]));
        Ok(clip)
    }
}

/// Returns their index in the clip.
fn add_times(clip: &mut Clip, times: Vec<f32>) -> Result<usize, String> {
    if !times.is_sorted() {
        return Err(damaged(format!("the keys of the clip `{}` are out of order", clip.name)));
    }
    clip.seconds = clip.seconds.max(times.last().copied().unwrap_or(0.0));
    // Some exporters write the same times for every channel.
    let same = clip.times.iter().take(4).position(|known| *known == times);
    Ok(same.unwrap_or_else(|| {
        clip.times.push(times);
        clip.times.len() - 1
    }))
}

fn rotations(file: &Container<'_>, keys: &json::Keys) -> Result<Vec<f32>, String> {
    let mut values = file.floats::<4>(keys.output)?;
    // Quantised ones are not quite of length 1. A spline's tangents are not meant to be.
    if keys.interpolation != Interpolation::CubicSpline {
        values.iter_mut().for_each(|rotation| *rotation = unit(*rotation).into());
    }
    Ok(values.into_flattened())
}
