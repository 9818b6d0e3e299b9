//! Every colour, size and font.

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame, Margin};
use egui::{Stroke, TextStyle, Vec2, vec2};
use rekindle_host::diagnostic::Level;

pub(super) const BACKDROP: Color32 = Color32::from_rgb(13, 14, 17);
pub(super) const PANEL: Color32 = Color32::from_rgb(20, 22, 26);
pub(super) const HEADER: Color32 = Color32::from_rgb(29, 32, 38);
pub(super) const WELL: Color32 = Color32::from_rgb(37, 41, 49);
pub(super) const HOVER: Color32 = Color32::from_rgb(50, 55, 66);

pub(super) const TEXT_STRONG: Color32 = Color32::from_rgb(236, 238, 242);
pub(super) const TEXT: Color32 = Color32::from_rgb(184, 190, 202);
pub(super) const TEXT_FAINT: Color32 = Color32::from_rgb(124, 131, 146);

pub(super) const ACCENT: Color32 = Color32::from_rgb(240, 140, 66);
pub(super) const ACCENT_DIM: Color32 = Color32::from_rgb(92, 56, 32);
pub(super) const PLAY_TINT: Color32 = Color32::from_rgb(54, 35, 23);
pub(super) const GOOD: Color32 = Color32::from_rgb(112, 200, 140);
pub(super) const WARNING: Color32 = Color32::from_rgb(232, 196, 92);
pub(super) const ERROR: Color32 = Color32::from_rgb(244, 112, 112);
/// Behind the HUD's text, bars and buttons.
pub(super) const HUD_SHADE: Color32 = Color32::from_black_alpha(150);
pub(super) const COLLIDER: Color32 = Color32::from_rgb(96, 232, 128);
pub(super) const TRIGGER: Color32 = Color32::from_rgb(96, 208, 255);
pub(super) const LOOP: Color32 = Color32::from_rgb(100, 156, 244);
/// The lines of a plot.
pub(super) const SERIES: [Color32; 5] =
    [LOOP, GOOD, WARNING, ERROR, Color32::from_rgb(190, 140, 240)];
/// X, Y, Z and W.
pub(super) const AXES: [Color32; 4] = [ERROR, GOOD, LOOP, TEXT_FAINT];

pub(super) const ROW: f32 = 24.0;
pub(super) const GAP: f32 = 8.0;
pub(super) const INDENT: f32 = 14.0;
pub(super) const RADIUS: u8 = 4;
/// The share of a property row that its label takes.
pub(super) const LABEL_SHARE: f32 = 0.34;

pub(super) const WINDOW_SIZE: Vec2 = vec2(1280.0, 720.0);
pub(super) const MIN_WINDOW_SIZE: Vec2 = vec2(900.0, 500.0);
pub(super) const BAR_HEIGHT: f32 = 40.0;
pub(super) const MENU_WIDTH: f32 = 250.0;
pub(super) const DIALOG_WIDTH: f32 = 460.0;
/// The height of a list in a dialog.
pub(super) const LIST_HEIGHT: f32 = 10.0 * ROW;

const TEXT_SIZE: f32 = 12.5;

pub(super) fn strong_font() -> FontId {
    FontId::new(TEXT_SIZE, FontFamily::Name("strong".into()))
}

pub(super) fn icon_font() -> FontId {
    FontId::new(14.0, FontFamily::Name("icons".into()))
}

pub(super) fn level_color(level: Level) -> Color32 {
    match level {
        Level::Debug => TEXT_FAINT,
        Level::Info => TEXT,
        Level::Warning => WARNING,
        Level::Error => ERROR,
    }
}

/// A filled area with room at its sides.
pub(super) fn band(fill: Color32) -> Frame {
    Frame::new().fill(fill).inner_margin(Margin::symmetric(GAP as i8, 2))
}

pub(super) fn apply(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        for text in [TextStyle::Body, TextStyle::Button] {
            style.text_styles.insert(text, FontId::proportional(TEXT_SIZE));
        }
        style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(GAP / 2.0, 0.0);
        style.spacing.button_padding = vec2(GAP - 1.0, 2.0);
        style.spacing.interact_size = vec2(ROW, ROW - 4.0);
        style.spacing.slider_rail_height = 4.0;
        style.spacing.icon_width = 14.0;

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (PANEL, HEADER, WELL);
        (visuals.warn_fg_color, visuals.error_fg_color) = (WARNING, ERROR);
        visuals.window_stroke = Stroke::new(1.0, HOVER);
        visuals.selection.bg_fill = ACCENT_DIM;
        visuals.selection.stroke = Stroke::new(1.0, TEXT_STRONG);
        visuals.slider_trailing_fill = true;
        visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.45 };
        let widgets = &mut visuals.widgets;
        for (widget, fill, text) in [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, WELL, TEXT_STRONG),
            (&mut widgets.hovered, HOVER, TEXT_STRONG),
            (&mut widgets.active, HOVER, TEXT_STRONG),
            (&mut widgets.open, HOVER, TEXT_STRONG),
        ] {
            (widget.bg_fill, widget.weak_bg_fill) = (fill, fill);
            (widget.bg_stroke, widget.fg_stroke) = (Stroke::NONE, Stroke::new(1.0, text));
            (widget.corner_radius, widget.expansion) = (CornerRadius::same(RADIUS), 0.0);
        }
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, BACKDROP);
    });
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [(&str, FontFamily, &'static [u8]); 3] = [
        ("Inter", FontFamily::Proportional, include_bytes!("../../fonts/Inter-Regular.otf")),
        ("Inter SemiBold", strong_font().family, include_bytes!("../../fonts/Inter-SemiBold.otf")),
        ("Lucide", icon_font().family, lucide_icons::LUCIDE_FONT_BYTES),
    ];
    for (name, family, bytes) in faces {
        fonts.font_data.insert(name.to_owned(), FontData::from_static(bytes).into());
        fonts.families.insert(family, [vec![name.to_owned()], fallbacks.clone()].concat());
    }
    fonts
}

pub(super) fn dock_style(style: &egui::Style) -> egui_dock::Style {
    let mut dock = egui_dock::Style::from_egui(style);
    dock.main_surface_border_stroke = Stroke::NONE;
    (dock.separator.width, dock.separator.extra) = (2.0, ROW * 4.0);
    (dock.separator.color_idle, dock.separator.color_hovered, dock.separator.color_dragged) =
        (BACKDROP, HOVER, ACCENT);
    (dock.tab_bar.bg_fill, dock.tab_bar.hline_color, dock.tab_bar.height) =
        (HEADER, HEADER, ROW + 2.0);
    dock.tab_bar.corner_radius = CornerRadius::ZERO;
    dock.overlay.selection_color = ACCENT.gamma_multiply(0.3);
    let tab = &mut dock.tab;
    (tab.tab_body.inner_margin, tab.tab_body.stroke, tab.tab_body.bg_fill) =
        (Margin::ZERO, Stroke::NONE, PANEL);
    tab.tab_body.corner_radius = CornerRadius::ZERO;
    for (look, bg_fill, text_color) in [
        (&mut tab.active, PANEL, TEXT_STRONG),
        (&mut tab.focused, PANEL, TEXT_STRONG),
        (&mut tab.inactive, HEADER, TEXT_FAINT),
        (&mut tab.hovered, WELL, TEXT_STRONG),
    ] {
        *look = egui_dock::TabInteractionStyle {
            outline_color: bg_fill,
            corner_radius: CornerRadius::ZERO,
            bg_fill,
            text_color,
        };
    }
    dock
}
