//! Actions as menu entries, buttons and tabs. A click on one asks for its action.

use super::action::Action;
use super::icons::Icon;
use super::request::Cx;
use super::widgets;
use eframe::egui::{self, Button, Ui};

impl Action {
    pub fn keys(self, ctx: &egui::Context) -> String {
        self.shortcut().map(|shortcut| ctx.format_shortcut(&shortcut)).unwrap_or_default()
    }

    /// Asks for the action if the widget was clicked, and gives it the action's tooltip.
    pub fn offer(self, response: egui::Response, cx: &mut Cx) {
        let why_off = self.why_off(cx);
        let tooltip = |ui: &mut Ui| {
            ui.set_max_width(ui.spacing().tooltip_width);
            ui.horizontal(|ui| {
                ui.strong(self.label());
                ui.weak(self.keys(ui.ctx()));
            });
            ui.label(self.help());
            if let Some(reason) = why_off {
                ui.weak(reason);
            }
        };
        if response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked() {
            cx.ask(self);
        }
    }

    pub fn menu_entry(self, ui: &mut Ui, cx: &mut Cx) {
        self.named_menu_entry(ui, cx, self.label());
    }

    pub fn named_menu_entry(self, ui: &mut Ui, cx: &mut Cx, label: &str) {
        let button = Button::selectable(self.is_on(cx), label).shortcut_text(self.keys(ui.ctx()));
        let entry = ui.add_enabled(self.is_enabled(cx), button).accessible_name(label);
        if entry.clicked() {
            ui.close();
        }
        self.offer(entry, cx);
    }

    pub fn button(self, ui: &mut Ui, cx: &mut Cx, label: &str) {
        self.offer(ui.add_enabled(self.is_enabled(cx), Button::new(label).selected(self.is_on(cx))), cx);
    }

    pub fn icon_button(self, ui: &mut Ui, cx: &mut Cx, icon: Icon) {
        self.offer(widgets::icon_button(ui, icon, self.label(), self.is_on(cx)), cx);
    }

    /// Shows a bar of tabs, each of which is an action.
    pub fn tabs(ui: &mut Ui, cx: &mut Cx, actions: &[Self]) {
        let tabs: Vec<_> = actions.iter().map(|action| (*action, action.label(), action.help())).collect();
        let current = actions.iter().find(|action| action.is_on(cx)).unwrap_or(&actions[0]);
        if let Some(clicked) = widgets::tabs(ui, *current, &tabs) {
            cx.ask(clicked);
        }
    }

    /// The id of the action's tab, if it has one.
    pub fn tab_id(self) -> Option<egui::Id> {
        use Action::*;
        matches!(
            self,
            ShowCVars
                | ShowScene
                | ShowStudy
                | ShowGame
                | ShowMetrics
                | ShowCompare
                | ShowGrid
                | ShowTakes
                | ShowEvents
                | ShowQueries
        )
        .then(|| widgets::tab_id(self.help()))
    }
}
