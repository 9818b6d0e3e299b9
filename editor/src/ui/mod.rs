//! The windows. Every panel is drawn afresh each frame from what the session last said.

mod action;
mod console;
mod dialog_parts;
mod dialogs;
mod dropped_files;
mod editor;
mod fields;
mod folder_browser;
mod gizmo;
mod hierarchy;
mod inspector;
mod layout;
mod menus;
mod messages;
mod notices;
mod panels;
mod perform;
mod play_edits;
mod preferences;
mod preset;
mod problems;
mod project;
mod prompt;
mod selection;
mod shell;
mod switch;
mod theme;
mod timeline;
mod toast;
mod transport;
mod viewport;
mod widgets;
mod wireframes;

pub use editor::Editor;
