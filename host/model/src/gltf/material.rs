//! Materials, and the images and samplers of their textures.

use super::container::{Container, Resource};
use super::json::{self, TextureUse, Whole, damaged};
use super::model::{AlphaMode, Image, Map, Material, Model, Sampler, Wrap};
use glam::{Affine2, Vec2, Vec3, Vec4};

impl Model {
    pub(super) fn read_materials(&mut self, file: &Container<'_>) -> Result<(), String> {
        for image in &file.json.images {
            self.images.push(match (&image.uri, image.buffer_view) {
                (Some(uri), _) => match file.resolve(uri) {
                    Ok(Resource::Bytes(bytes)) => Image::Bytes(bytes),
                    Ok(Resource::File(path)) => Image::File(path),
                    Err(cause) => Image::Unreadable(cause),
                },
                (None, Some(view)) => {
                    let bytes = file.view(view)?.0;
                    file.spend(bytes.len() / size_of::<f32>())?;
                    Image::Bytes(bytes.to_vec())
                }
                (None, None) => Image::Unreadable(damaged("an image has no data")),
            });
        }
        for source in &file.json.materials {
            let json::MaterialExtensions { specular, gloss, .. } = &source.extensions;
            if specular.specular_texture.is_some()
                || specular.specular_color_texture.is_some()
                || gloss.as_ref().is_some_and(|it| it.specular_glossiness_texture.is_some())
            {
                self.omissions.push("specular maps".into());
            }
            self.materials.push(material(source, &file.json)?);
        }
        Ok(())
    }
}

fn material(source: &json::Material, json: &json::Document) -> Result<Material, String> {
    let json::Material { pbr_metallic_roughness: metal, extensions, .. } = source;
    let map = |texture: &Option<TextureUse>| texture.as_ref().map(|it| map(it, json)).transpose();
    let ior = extensions.refraction.ior.unwrap_or(1.5);
    let tint = extensions.specular.specular_color_factor.unwrap_or(Vec3::ONE);
    let mut material = Material {
        color: metal.base_color_factor.unwrap_or(Vec4::ONE),
        emission: source.emissive_factor * extensions.glow.emissive_strength.unwrap_or(1.0),
        metallic: metal.metallic_factor.unwrap_or(1.0),
        roughness: metal.roughness_factor.unwrap_or(1.0),
        reflectance: (tint * ((ior - 1.0) / (ior + 1.0)).powi(2)).min(Vec3::ONE),
        specular: extensions.specular.specular_factor.unwrap_or(1.0),
        normal_scale: source.normal_texture.as_ref().map_or(0.0, |it| it.scale.unwrap_or(1.0)),
        occlusion_strength: source
            .occlusion_texture
            .as_ref()
            .and_then(|it| it.strength)
            .unwrap_or(1.0),
        alpha: match source.alpha_mode.as_deref() {
            None | Some("OPAQUE") => AlphaMode::Opaque,
            Some("MASK") => AlphaMode::Mask(source.alpha_cutoff.unwrap_or(0.5)),
            Some("BLEND") => AlphaMode::Blend,
            Some(_) => return Err(damaged("a material has an unknown alpha mode")),
        },
        is_double_sided: source.double_sided,
        is_unlit: extensions.unlit.is_some(),
        maps: [
            map(&metal.base_color_texture)?,
            map(&metal.metallic_roughness_texture)?,
            map(&source.normal_texture)?,
            map(&source.occlusion_texture)?,
            map(&source.emissive_texture)?,
        ],
    };
    if let Some(gloss) = &extensions.gloss {
        material.color = gloss.diffuse_factor.unwrap_or(Vec4::ONE);
        material.metallic = 0.0;
        material.maps[..2].copy_from_slice(&[map(&gloss.diffuse_texture)?, None]);
        // With a map, the factors are mostly 1, and alone would make a mirror.
        if gloss.specular_glossiness_texture.is_none() {
            material.reflectance = gloss.specular_factor.unwrap_or(Vec3::ONE);
            material.roughness = 1.0 - gloss.glossiness_factor.unwrap_or(1.0);
        }
    }
    Ok(material)
}

fn map(source: &TextureUse, json: &json::Document) -> Result<Map, String> {
    let texture = source.index.of(&json.textures, "texture")?;
    let image =
        texture.source.ok_or("a texture has no PNG or JPEG image: export it again with those")?;
    image.of(&json.images, "image")?;
    let sampler = texture.sampler.map(|it| it.of(&json.samplers, "sampler")).transpose()?;
    let json::UvTransform { offset, rotation, scale, tex_coord } = source.extensions.transform;
    Ok(Map {
        image: image.0,
        sampler: sampler.map(sampler_of).unwrap_or_default(),
        uv_set: tex_coord.unwrap_or(source.tex_coord).0,
        // V points down, so this turns the coordinates anticlockwise as they are seen.
        transform: Affine2::from_scale_angle_translation(
            scale.unwrap_or(Vec2::ONE),
            -rotation,
            offset,
        ),
    })
}

/// The codes are OpenGL's.
fn sampler_of(source: &json::Sampler) -> Sampler {
    const NEAREST: usize = 9728;
    const LINEAR: usize = 9729;
    const NEAREST_MIPMAP_NEAREST: usize = 9984;
    const LINEAR_MIPMAP_NEAREST: usize = 9985;
    const NEAREST_MIPMAP_LINEAR: usize = 9986;
    const CLAMP_TO_EDGE: usize = 33071;
    const MIRRORED_REPEAT: usize = 33648;
    let wrap = |Whole(code)| match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let shrinking = source.min_filter.0;
    Sampler {
        wrap: [source.wrap_s, source.wrap_t].map(wrap),
        enlarges_sharply: source.mag_filter.0 == NEAREST,
        shrinks_sharply: matches!(
            shrinking,
            NEAREST | NEAREST_MIPMAP_NEAREST | NEAREST_MIPMAP_LINEAR
        ),
        steps_between_mipmaps: matches!(shrinking, NEAREST_MIPMAP_NEAREST | LINEAR_MIPMAP_NEAREST),
        lacks_mipmaps: matches!(shrinking, NEAREST | LINEAR),
    }
}
