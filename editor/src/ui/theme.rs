//! The player's theme, with what only the panels need: icons, and the look of the dock.

use egui::{CornerRadius, FontFamily, FontId, Margin, Stroke};
pub(super) use rekindle_player::theme::*;

pub(super) fn apply_with_icons(context: &egui::Context) {
    apply(context, &[("Lucide", icon_font().family, lucide_icons::LUCIDE_FONT_BYTES)]);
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

pub(super) fn icon_font() -> FontId {
    FontId::new(14.0, FontFamily::Name("icons".into()))
}
